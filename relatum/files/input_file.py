"""A user's file as a stream of bytes, unpacked if it is packed."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from relatum.errors import InputError, quoted

MAX_EXPANSION = 200
ALWAYS_UNPACKED = 100_000_000
SAVE_AS_TEXT = "Save it as text, or a table as CSV, TSV or xlsx."
Progress = Callable[[float], None]


@dataclass(frozen=True)
class InputFile:
    """A file to read, with the name that messages call it by."""

    name: str
    opener: Callable[[], IO[bytes]]
    beside: Callable[[str], "InputFile | None"] = lambda name: None
    """Finds another file in the same folder or archive."""
    size: int | None = None

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @classmethod
    def of(cls, file: "FileLike") -> "InputFile":
        if isinstance(file, InputFile):
            return file
        path = Path(file)

        def beside(name: str) -> InputFile | None:
            other = path.parent / name
            return cls.of(other) if other.is_file() and not other.samefile(path) else None

        with suppress(OSError):  # Opening it names the cause.
            if path.is_fifo():  # A pipe can be read only once, and tables are read twice.
                return cls.from_bytes(str(file), path.read_bytes())
        return cls(str(file), lambda: path.open("rb"), beside)

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> "InputFile":
        return cls(name, lambda: io.BytesIO(content))


FileLike = str | Path | InputFile


@contextmanager
def unpacked(file: InputFile) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    """Open a file, through gz, bz2, xz or zip if it is one, and tell how much has been read."""
    with ExitStack() as stack:
        try:
            raw = stack.enter_context(file.opener())
        except OSError as error:
            cause = (error.strerror or "it cannot be opened").lower()
            raise InputError(file.name, f"{cause}.", code="cannot_open") from error
        try:
            size = file.size or raw.seek(0, io.SEEK_END)
            raw.seek(0)
            magic = raw.read(10)
            raw.seek(0)
            packed: Any = None
            if magic.startswith(b"\x1f\x8b"):
                packed = gzip.GzipFile(fileobj=raw, mode="rb")
            elif magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
                packed = bz2.BZ2File(raw)
            elif magic.startswith(b"\xfd7zXZ"):
                packed = lzma.LZMAFile(raw)  # noqa: SIM115
            elif magic.startswith(b"PK\x03\x04"):
                packed = _only_member(file, zipfile.ZipFile(raw))
            stream = raw
            if packed:
                bounded = _Bounded(file, stack.enter_context(packed), raw)
                stream = cast(IO[bytes], io.BufferedReader(bounded))
            yield stream, lambda: raw.tell() / max(size, 1)
        except (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            cause = "the file is damaged or incomplete, and cannot be read to its end."
            raise InputError(file.name, cause, code="damaged_file") from error


def refuse_expansion(file: InputFile, *, packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed):
        cause = (
            f"it unpacks to over {MAX_EXPANSION} times its size, which is unusual for real data."
        )
        raise InputError(
            file.name, f"{cause} If you trust it, unpack it first.", code="unpacks_too_large"
        )


def archive_members(file: InputFile) -> dict[str, InputFile]:
    """The files in a zip, by their names without folders. Any other file has none."""
    try:
        with file.opener() as stream:
            entries = _entries(zipfile.ZipFile(stream)) if stream.read(2) == b"PK" else []
    except (OSError, zipfile.BadZipFile):
        return {}

    def open_entry(name: str) -> IO[bytes]:
        return _Member(file, name)

    members: dict[str, InputFile] = {}
    for entry in entries:
        name, opener = PurePosixPath(entry.filename).name, partial(open_entry, entry.filename)
        members[name] = InputFile(f"{file.name}, {name}", opener, members.get, entry.file_size)
    return members


def open_member(file: InputFile, archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    entry = archive.getinfo(name)
    refuse_expansion(file, packed=entry.compress_size, unpacked=entry.file_size)
    try:
        return archive.open(entry)
    except (RuntimeError, NotImplementedError, zipfile.BadZipFile) as error:
        cause = "the archive is damaged, encrypted or packed in an unusual way. Unpack it first."
        raise InputError(file.name, cause, code="damaged_archive") from error


def write_zip(files: Mapping[str, bytes]) -> bytes:
    """With no times in it, so that the same files give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


class _Member(io.BufferedReader):
    """A file in a zip, which closes the zip with itself."""

    def __init__(self, file: InputFile, name: str) -> None:
        with ExitStack() as stack:
            archive = zipfile.ZipFile(stack.enter_context(file.opener()))
            super().__init__(cast(io.RawIOBase, open_member(file, archive, name)))
            self._outer = stack.pop_all()

    def close(self) -> None:
        super().close()
        self._outer.close()


class _Bounded(io.RawIOBase):
    def __init__(self, file: InputFile, stream: IO[bytes], raw: IO[bytes]) -> None:
        self._file, self._stream, self._raw, self._given = file, stream, raw, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._stream.read(len(buffer))
        buffer[: len(block)] = block
        self._given += len(block)
        refuse_expansion(self._file, packed=self._raw.tell(), unpacked=self._given)
        return len(block)


def _entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [
        entry
        for entry in archive.infolist()
        if not entry.filename.endswith(("/", ".DS_Store"))
        and not entry.filename.startswith("__MACOSX/")
    ]


def _only_member(file: InputFile, archive: zipfile.ZipFile) -> IO[bytes]:
    names = [entry.filename for entry in _entries(archive)]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(
            file.name, f"this is an office document. {SAVE_AS_TEXT}", code="office_document"
        )
    papers = ("readme", "licence", "license")
    data = [n for n in names if not PurePosixPath(n).name.lower().startswith(papers)] or names
    if len(data) != 1:
        some = ", ".join(map(quoted, data[:5]))
        cause = f"the archive holds {len(data)} files ({some}). Unpack it and choose one."
        raise InputError(file.name, cause, code="several_files")
    return open_member(file, archive, data[0])
