"""From bytes to lines of text: encodings and line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import cast

import chardet

from relatum.errors import InputError, Message, quoted
from relatum.files.input_file import SAVE_AS_TEXT, InputFile, Progress, unpacked

MAX_LINE_LENGTH = 1_000_000
NOT_IN_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
UNDECODABLE = "\uffff"
"""Stands for bytes that mean nothing in the encoding. It is no character, so no text holds it."""
_BLOCK = 1 << 20
_BLOCKS_TO_DETECT = 32
_LINES_TO_DETECT = 300
# What spreadsheets and editors save. Each further candidate makes wrong guesses likelier.
_ENCODINGS = (
    *("utf-8", "utf-16-le", "utf-16-be", "utf-16", "utf-32-le", "utf-32-be", "utf-32", "utf-8-sig"),
    *(f"cp125{digit}" for digit in range(7)),
    *("iso8859-1", "iso8859-2", "iso8859-7", "iso8859-9", "koi8-r", "cp874"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_NOT_FOR_FILES = ("unicode-escape", "raw-unicode-escape", "utf-7", "idna", "punycode")
_NOT_TEXT = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"%PDF": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"SQLite format": "a database",
}
_UNWRITABLE = re.compile(r"[\0\ud800-\udfff]")
_ARCHIVES = {b"7z\xbc\xaf": (0, "7z"), b"Rar!\x1a": (0, "rar"), b"ustar": (257, "tar")}


def detect_encoding(file: InputFile) -> str:
    """The encoding that chardet names. Binary data has none, and is refused where it is read."""
    found = chardet.detect(_sample(file), include_encodings=_ENCODINGS, prefer_superset=True)
    return (found["encoding"] or "utf-8").lower()


def encoding_notes(file: InputFile, encoding: str) -> list[str]:
    """Show a word in the detected `encoding`, unless that is Unicode. Any other is a guess."""
    if encoding.startswith("utf"):
        return []
    words = re.split(r"[\s,;|\"]+", _sample(file)[:10_000].decode(encoding, "replace"))
    some = ", ".join(map(quoted, islice(dict.fromkeys(w for w in words if not w.isascii()), 3)))
    advice = "If that is wrong, name the encoding (--encoding), or save the file as UTF-8."
    note = f"{file.name}: it is not UTF-8, and was read as {encoding}, as in {some}. {advice}"
    return [Message("encoding_guessed", note)]


def _sample(file: InputFile) -> bytes:
    """The first lines that are more than ASCII, since chardet weighs only the first 16 kB."""

    def is_telling(text: bytes) -> bool:
        return not text.isascii() or b"\0" in text

    with unpacked(file) as (stream, _):
        blocks: Iterator[bytes] = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
        start = next(blocks, b"")
        refuse_other_formats(file, start)
        blocks = chain([start], islice(blocks, _BLOCKS_TO_DETECT - 1))
        lines = (
            line
            for block in blocks
            if is_telling(block)
            for line in block.splitlines(keepends=True)
        )
        return b"".join(islice((line for line in lines if is_telling(line)), _LINES_TO_DETECT))


def refuse_other_formats(file: InputFile, start: bytes) -> None:
    for magic, what in _NOT_TEXT.items():
        if start.startswith(magic):
            raise InputError(
                file.name, f"this is {what}, not text. {SAVE_AS_TEXT}", code="not_text"
            )
    for magic, (at, what) in _ARCHIVES.items():
        if start.startswith(magic, at) and b"\0" in start[:512]:
            raise InputError(
                file.name, f"this is a {what} archive. Unpack it first.", code="unread_archive"
            )


def text_lines(
    file: InputFile,
    progress: Progress | None = None,
    *,
    encoding: str | None = None,
    longest: int = MAX_LINE_LENGTH,
) -> Iterator[tuple[int, str]]:
    """The numbered lines of a file, in `encoding` or else the one that it seems to have."""
    return lines_of(read_blocks(file, encoding or detect_encoding(file), progress, longest=longest))


def lines_of(blocks: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for first, text in blocks:
        yield from enumerate(text[:-1].split("\n"), first)


def read_blocks(
    file: InputFile,
    encoding: str,
    progress: Progress | None = None,
    *,
    longest: int = MAX_LINE_LENGTH,
    lenient: bool = False,
    any_line_end: bool = True,
) -> Iterator[tuple[int, str]]:
    """Yield runs of whole lines, each ended by a line feed, with the number of the first.

    If `lenient`, undecodable bytes are left as `UNDECODABLE` for the caller to judge.
    """
    decoder = io.IncrementalNewlineDecoder(_decoder(file, encoding), translate=any_line_end)
    number, rest = 1, ""
    with unpacked(file) as (stream, share_read):
        while True:
            block = stream.read(max(_BLOCK, len(rest)))
            try:
                text = rest + decoder.decode(block, final=not block)
            except UnicodeError as error:
                raise InputError(
                    file.name, f"it is not valid {encoding}.", code="bad_encoding"
                ) from error
            if "\ufeff" in text:  # Joined files carry a byte order mark at each join.
                text = text.replace("\n\ufeff", "\n").removeprefix("\ufeff")
            _check_text(file, text, encoding, first_line=number, lenient=lenient)
            end = text.rfind("\n") + 1
            if max(text.find("\n"), 0 if end else len(text)) > longest:
                cause = f"the line is longer than {longest:,} characters."
                raise InputError(file.name, cause, line=number, code="line_too_long")
            if end:
                yield number, text[:end]
                number += text.count("\n")
            rest = text[end:]
            if not block:
                break
            if progress:
                progress(share_read())
    if rest := rest.rstrip("\x1a"):  # The end-of-file mark of DOS programs.
        yield number, rest + "\n"


def writable(text: str) -> str:
    """Replace what escapes in JSON or Turtle can give, and no file or database can hold."""
    return _UNWRITABLE.sub("\ufffd", text)


def undecodable(encoding: str) -> Message:
    advice = "Save the file as UTF-8, or name its encoding."
    return Message("bad_character", f"a character is not valid {encoding}. {advice}")


def _decoder(file: InputFile, encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError
    except (LookupError, ValueError):
        raise InputError(
            file.name, f"there is no text encoding {quoted(encoding)}.", code="unknown_encoding"
        ) from None
    return codecs.getincrementaldecoder(encoding)("relatum-mark")


codecs.register_error("relatum-mark", lambda e: (UNDECODABLE, cast(UnicodeDecodeError, e).end))


def _check_text(
    file: InputFile, text: str, encoding: str, *, first_line: int, lenient: bool
) -> None:
    faults = {"\0": Message("binary_data", f"this is binary data, not text. {SAVE_AS_TEXT}")}
    if not lenient:
        faults[UNDECODABLE] = undecodable(encoding)
    for mark, cause in faults.items():
        if (at := text.find(mark)) >= 0:
            line = first_line + text.count("\n", 0, at)
            raise InputError(file.name, cause, line=line, code=cause.code)
