"""From a user's bytes to lines of text: unpacking, encodings and line ends."""

import bz2
import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from relatum.errors import InputError, quoted

MAX_LINE_LENGTH = 1_000_000
_BLOCK = 1 << 20
_NOT_TEXT = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"%PDF": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\xfd7zXZ": "an xz archive",
    b"7z\xbc\xaf": "a 7z archive",
}
_SAVE_AS_TEXT = "Save it as text, or a table as CSV, TSV or xlsx."


@dataclass(frozen=True)
class InputFile:
    """A file to read, with the name that messages call it by."""

    name: str
    opener: Callable[[], IO[bytes]]

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @classmethod
    def of(cls, file: "FileLike") -> "InputFile":
        if isinstance(file, InputFile):
            return file
        path = Path(file)
        if path.is_fifo():  # A pipe can be read only once, and tables are read twice.
            return cls.from_bytes(str(file), path.read_bytes())
        return cls(str(file), lambda: path.open("rb"))

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> "InputFile":
        return cls(name, lambda: io.BytesIO(content))


FileLike = str | Path | InputFile
Progress = Callable[[float], None]


def detect_encoding(file: InputFile) -> str:
    """UTF-16 by its mark or its zero bytes; else UTF-8 if the whole file is; else Windows-1252."""
    with unpacked(file) as (stream, _):
        block = stream.read(_BLOCK)
        refuse_other_formats(file, block)
        if wide := wide_encoding(block):
            return wide
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        broken = sound = 0
        while True:
            text = decoder.decode(block, final=not block)
            if not text.isascii():
                faults = text.count("\ufffd") - block.count("\ufffd".encode())
                broken += faults
                sound += len(text) - len(text.encode("ascii", "ignore")) - faults
            if not block:
                # UTF-8 with a few broken bytes stays UTF-8, so that reading it names their line.
                return "windows-1252" if broken > sound else "utf-8"
            block = stream.read(_BLOCK)


def refuse_other_formats(file: InputFile, start: bytes) -> None:
    for magic, what in _NOT_TEXT.items():
        if start.startswith(magic):
            raise InputError(file.name, f"this is {what}, not text. {_SAVE_AS_TEXT}")


def text_lines(
    file: InputFile, progress: Progress | None = None, *, longest: int = MAX_LINE_LENGTH
) -> Iterator[tuple[int, str]]:
    """The numbered lines of a file, in the encoding that it seems to have."""
    return read_lines(file, detect_encoding(file), progress, longest=longest)


def read_lines(
    file: InputFile,
    encoding: str,
    progress: Progress | None = None,
    *,
    longest: int = MAX_LINE_LENGTH,
) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, counted from 1, whichever way lines end."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(file.name, f"there is no text encoding {quoted(encoding)}.") from None
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding)("relatum-mark"), translate=True
    )
    number, rest = 0, ""
    with unpacked(file) as (stream, share_read):
        while True:
            block = stream.read(max(_BLOCK, len(rest)))
            text = rest + decoder.decode(block, final=not block)
            if "\ufeff" in text:  # Joined files carry a byte order mark at each join.
                text = text.replace("\n\ufeff", "\n").removeprefix("\ufeff")
            _check_text(file, text, encoding, first_line=number + 1)
            *lines, rest = text.split("\n")
            yield from enumerate(lines, number + 1)
            number += len(lines)
            if len(rest) > longest:
                cause = f"the line is longer than {longest:,} characters."
                raise InputError(file.name, cause, line=number + 1)
            if not block:
                break
            if progress:
                progress(share_read())
    if rest := rest.rstrip("\x1a"):  # The end-of-file mark of DOS programs.
        yield number + 1, rest


_UNDECODABLE = "\udfff"
codecs.register_error("relatum-mark", lambda e: (_UNDECODABLE, cast(UnicodeDecodeError, e).end))


def _check_text(file: InputFile, text: str, encoding: str, *, first_line: int) -> None:
    faults = {
        "\0": f"this is binary data, not text. {_SAVE_AS_TEXT}",
        _UNDECODABLE: f"a character is not valid {encoding}. Save the file as UTF-8, "
        "or name its encoding.",
    }
    for mark, cause in faults.items():
        if (at := text.find(mark)) >= 0:
            raise InputError(file.name, cause, line=first_line + text.count("\n", 0, at))


def wide_encoding(start: bytes) -> str | None:
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if start.startswith("\ufeff".encode(encoding)):
            return encoding
    even, odd = start[0:2000:2], start[1:2000:2]
    if odd.count(0) > 0.6 * len(odd) and 0 not in even:
        return "utf-16-le"
    if even.count(0) > 0.6 * len(even) and 0 not in odd:
        return "utf-16-be"
    return None


@contextmanager
def unpacked(file: InputFile) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    """Open a file, through gz, bz2 or zip if it is one, and tell how much of it has been read."""
    with ExitStack() as stack:
        try:
            raw = stack.enter_context(file.opener())
        except OSError as error:
            cause = (error.strerror or "it cannot be opened").lower()
            raise InputError(file.name, f"{cause}.") from error
        try:
            size = raw.seek(0, io.SEEK_END)
            raw.seek(0)
            magic = raw.read(10)
            raw.seek(0)
            stream = raw
            if magic.startswith(b"\x1f\x8b"):
                stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=raw, mode="rb")))
            elif magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
                stream = stack.enter_context(bz2.BZ2File(raw))
            elif magic.startswith(b"PK\x03\x04"):
                stream = stack.enter_context(_only_member(file, zipfile.ZipFile(raw)))
            yield stream, lambda: raw.tell() / max(size, 1)
        except (EOFError, OSError, zlib.error, zipfile.BadZipFile) as error:
            cause = "the file is damaged or cut short, and cannot be read to its end."
            raise InputError(file.name, cause) from error


def _only_member(file: InputFile, archive: zipfile.ZipFile) -> IO[bytes]:
    names = [
        name
        for name in archive.namelist()
        if not name.endswith(("/", ".DS_Store")) and not name.startswith("__MACOSX/")
    ]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(file.name, f"this is an office document. {_SAVE_AS_TEXT}")
    if len(names) != 1:
        cause = f"the archive holds {len(names)} files. Unpack it and choose one."
        raise InputError(file.name, cause)
    return open_member(file, archive, names[0])


def open_member(file: InputFile, archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    try:
        return archive.open(name)
    except (RuntimeError, NotImplementedError, zipfile.BadZipFile) as error:
        cause = "the archive is damaged, encrypted or packed in an unusual way. Unpack it first."
        raise InputError(file.name, cause) from error
