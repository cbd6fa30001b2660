"""From bytes to lines of text: encodings and line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import cast

from relatum.errors import InputError, Message, quoted
from relatum.files.input_file import SAVE_AS_TEXT, InputFile, Progress, unpacked

MAX_LINE_LENGTH = 1_000_000
NOT_IN_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
UNDECODABLE = "\uffff"
"""Stands for bytes that mean nothing in the encoding. It is no character, so no text holds it."""
_BLOCK = 1 << 20
_DETECT_WITHIN = 32 << 20
_WESTERN = "windows-1252"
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
    """UTF-16 by its mark or its zero bytes; else UTF-8 if the first 32 MB are; else Western."""
    with unpacked(file) as (stream, _):
        block = stream.read(_BLOCK)
        refuse_other_formats(file, block)
        if wide := wide_encoding(block):
            return wide
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        broken = sound = seen = 0
        while True:
            text = decoder.decode(block, final=not block)
            if not text.isascii():
                faults = text.count("\ufffd") - block.count("\ufffd".encode())
                broken += faults
                sound += len(text) - len(text.encode("ascii", "ignore")) - faults
            seen += len(block)
            if not block or seen >= _DETECT_WITHIN:
                # UTF-8 with a few broken bytes stays UTF-8, so that reading it names their line.
                return _WESTERN if broken > sound else "utf-8"
            block = stream.read(_BLOCK)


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
