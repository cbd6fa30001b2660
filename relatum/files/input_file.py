"""A user's file as a stream of bytes, unpacked if it is packed."""

import bz2
import errno
import gzip
import io
import lzma
import os
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Protocol, cast

from relatum.errors import InputError, quoted
from relatum.files.frames import as_csv

MAX_EXPANSION = 200
ALWAYS_UNPACKED = 100_000_000
SAVE_AS_TEXT = "Save it as text, or a table as CSV, TSV or xlsx."
_DAMAGED = "the file is damaged or incomplete, and cannot be read to its end."
Progress = Callable[[float], None]


@dataclass(frozen=True)
class InputFile:
    """A file to read, with the name that messages call it by."""

    name: str
    opener: Callable[[], IO[bytes]]
    beside: Callable[[str], "InputFile | None"] = lambda name: None
    """Finds another file in the same folder or archive."""
    size: int | None = None
    form: str | None = None
    """What it was made from, if that is a table in memory. Its bytes are then CSV."""
    has_header: bool | None = None

    @cached_property
    def tar_members(self) -> dict[str, "InputFile"]:
        """The files in a tar archive, by their paths. Any other file has none."""
        return _tar_members(self)

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @classmethod
    def of(cls, file: "TableLike") -> "InputFile":
        if isinstance(file, InputFile):
            return file
        if not isinstance(file, str | os.PathLike):
            form, content, has_header = as_csv(file)
            return cls(f"The {form}", lambda: io.BytesIO(content), form=form, has_header=has_header)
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


class Frame(Protocol):
    """A data frame of pandas, Polars or any other library that Narwhals knows."""

    @property
    def columns(self) -> Any: ...


FileLike = str | Path | InputFile
TableLike = FileLike | Frame | Iterable[Any]
"""A file, a data frame, or rows as tuples or dicts."""


@contextmanager
def unpacked(file: InputFile) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    """Open a file, through gz, bz2, xz, zip or tar if it is one, and tell how much was read."""
    if members := file.tar_members:
        file = members[_only_name(file, list(members))]
    with _decompressed(file) as opened:
        yield opened


@contextmanager
def _decompressed(file: InputFile) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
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
            if getattr(error, "errno", None) == errno.ENOSPC:
                cause = "the disk is full. Free some space, or set TMPDIR."
                raise InputError(file.name, cause, code="cannot_write") from error
            raise InputError(file.name, _DAMAGED, code="damaged_file") from error


def refuse_expansion(file: InputFile, *, packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed):
        cause = (
            f"it unpacks to over {MAX_EXPANSION} times its size, which is unusual for real data."
        )
        raise InputError(
            file.name, f"{cause} If you trust it, unpack it first.", code="unpacks_too_large"
        )


def archive_members(file: InputFile) -> dict[str, InputFile]:
    """The files in a zip or tar, by their names without folders. Any other file has none."""
    try:
        with file.opener() as stream:
            entries = _entries(zipfile.ZipFile(stream)) if stream.read(2) == b"PK" else None
    except (OSError, zipfile.BadZipFile):
        return {}
    found: list[tuple[str, Callable[[], IO[bytes]], int | None]]
    if entries is None:
        found = [(path, one.opener, one.size) for path, one in file.tar_members.items()]
    else:
        found = [(e.filename, partial(_Member, file, e.filename), e.file_size) for e in entries]
    members: dict[str, InputFile] = {}
    for path, opener, size in found:
        name = PurePosixPath(path).name
        members[name] = InputFile(f"{file.name}, {name}", opener, members.get, size)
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


def _is_zip(file: InputFile) -> bool:
    with suppress(OSError), file.opener() as stream:
        return stream.read(4) == b"PK\x03\x04"
    return False


def _tar_members(file: InputFile) -> dict[str, InputFile]:
    if _is_zip(file):
        return {}
    with _decompressed(file) as (stream, _):
        start = stream.read(tarfile.BLOCKSIZE)
        if not (start.startswith(b"ustar", 257) and b"\0" in start):
            return {}
        # Going back in a compressed stream means starting again, so members are read from a copy.
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            copy.write(start)
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            archive = tarfile.TarFile(fileobj=copy, errors="replace")
            entries = [e for e in archive if e.isreg() and not e.issparse() and _is_data(e.name)]
        except BaseException as error:
            copy.close()
            if isinstance(error, tarfile.TarError):
                raise InputError(file.name, _DAMAGED, code="damaged_file") from error
            raise
    weakref.finalize(archive, copy.close)
    if not entries:
        raise InputError(file.name, "the archive is empty.", code="empty_file")
    open_entry = cast(Callable[[tarfile.TarInfo], IO[bytes]], archive.extractfile)
    return {
        path: InputFile(f"{file.name}, {path}", partial(open_entry, entry), size=entry.size)
        for entry in entries
        if (path := entry.name.removeprefix("./"))
    }


def _entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [entry for entry in archive.infolist() if _is_data(entry.filename)]


def _is_data(path: str) -> bool:
    """Not a folder, nor what macOS adds to an archive."""
    is_added = path.startswith("__MACOSX/") or PurePosixPath(path).name.startswith("._")
    return not (is_added or path.endswith(("/", ".DS_Store")))


def _only_member(file: InputFile, archive: zipfile.ZipFile) -> IO[bytes]:
    names = [entry.filename for entry in _entries(archive)]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(
            file.name, f"this is an office document. {SAVE_AS_TEXT}", code="office_document"
        )
    return open_member(file, archive, _only_name(file, names))


def _only_name(file: InputFile, names: list[str]) -> str:
    papers = ("readme", "licence", "license")
    data = [n for n in names if not PurePosixPath(n).name.lower().startswith(papers)] or names
    if len(data) != 1:
        some = ", ".join(map(quoted, data[:5]))
        cause = f"the archive holds {len(data)} files ({some}). Unpack it and choose one."
        raise InputError(file.name, cause, code="several_files")
    return data[0]
