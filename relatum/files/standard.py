"""RFC 4180, with any separator. A valid file is read as it says. Only others are repaired."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from relatum.files.cells import split_cells

_QUOTED = r'"(?:[^"]++|"")*+'


class Record(NamedTuple):
    line: int
    last_line: int
    text: str
    cells: list[str]
    is_valid: bool
    """Whether its quotes are as the standard asks."""


def split_records(
    lines: Iterable[tuple[int, str]], separator: str | None, *, is_cut: bool
) -> Iterator[Record]:
    """Join the numbered `lines` that a quoted cell spans. A line with a stray quote stands alone.

    Blank lines may be missing from `lines`. If they are only the start of a file, `is_cut`, a last
    cell that is still open does not count against them.
    """
    parts, number = [], 0
    for following, line in lines:
        parts.append("\n" * (following - number - 1) + line + "\n")
        number = following
    text, at, number = "".join(parts), 0, 1
    whole, unfinished = _patterns(separator or "\0")
    widths = Counter[int | None]()
    while at < len(text):
        found = whole.match(text, at)
        is_steady = len(widths) == 1 < widths.total() and None not in widths
        if not found and is_cut and is_steady and unfinished.fullmatch(text, at):
            return
        end = found.end() if found else text.index("\n", at) + 1
        piece = text[at : end - 1]
        last = number + piece.count("\n")
        if piece.strip():
            cells = split_cells(piece, separator)
            widths[len(cells) if found else None] += 1
            yield Record(number, last, piece, cells, bool(found))
        at, number = end, last + 1


def valid_lines(records: Iterable[Record]) -> int:
    """The last line of the `records`, if all are valid and have the same number of cells, or 0."""
    width = last = 0
    for record in records:
        width, last = width or len(record.cells), record.last_line
        if not record.is_valid or len(record.cells) != width:
            return 0
    return last


@cache
def _patterns(separator: str) -> Sequence[re.Pattern[str]]:
    """A whole record, and one that ends inside a quoted cell."""
    gap = re.escape(separator)
    plain = f'[^"\\n{gap}]*+' if len(separator) == 1 else f'(?:(?!{gap})[^"\\n])*+'
    cell = f'(?:{_QUOTED}"|{plain})'
    before = f"(?:{cell}{gap})*+"
    return re.compile(f"{before}{cell}\\n"), re.compile(before + _QUOTED)
