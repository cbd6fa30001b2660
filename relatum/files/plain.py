"""A fast way through a large table: NumPy finds the plain lines, which need no parsing.

A plain line has the right number of cells, and nothing that `Table.parse` or a check of its cells
would act on. Every other line takes the usual way, so that the result is the same.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Ints
from relatum.files.input_file import Progress
from relatum.files.table import MAX_LINES_IN_A_CELL, Table
from relatum.files.text import UNDECODABLE
from relatum.words import MAX_WORD_LENGTH

JOINER = "\x1f"
_LINE_FEED, _SPACE, _QUOTE, _HASH, _BACKSLASH, _DELETE = b'\n "#\\\x7f'
# White space and controls beyond ASCII, by the first three bytes that they start.
_SPECIAL = [
    int.from_bytes(sign.encode().ljust(3, b"\0"))
    for sign in (*map(chr, range(0x80, 0x3001)), UNDECODABLE)
    if sign.isspace() or sign <= "\xa0" or sign == UNDECODABLE
]


def has_plain_lines(table: Table) -> bool:
    return table.form == "text" and table.separator in ("\t", ",", ";", "|")


@dataclass
class PlainLineFilter:
    table: Table
    needed: Sequence[int]
    """Columns whose cells must be filled and stripped."""
    word: int
    """The one of them that must also be short."""
    never_first: str = ""
    """A character that its cell may not start with."""
    trailing: bool = False
    """Whether words run on to the end of the line. They are then joined by `JOINER`."""
    _careful_until: int = 0

    def other_lines(
        self, keep: Callable[[bytes], None], progress: Progress | None = None
    ) -> Iterator[tuple[int, str]]:
        """Hand the plain lines to `keep`, as UTF-8, and yield the others with their numbers."""
        for first, text in self.table.blocks(progress):
            data = text.encode()
            block = _Block(data, ord(self.table.separator or "\t"))
            numbers = first + np.arange(len(block.line_ends))
            is_data = numbers >= self.table.first_line
            plain = self._plain(block, numbers) & is_data
            kept = block.joined_from(self.word) if self.trailing else block.bytes
            if not plain.all():
                kept = kept[np.repeat(plain, block.line_ends + 1 - block.line_starts)]
            keep(kept.tobytes())
            for at in np.flatnonzero(is_data & ~plain).tolist():
                yield first + at, data[block.line_starts[at] : block.line_ends[at]].decode()

    def _plain(self, block: "_Block", numbers: Ints) -> np.ndarray:
        table, signs, widths = self.table, block.bytes, block.widths
        plain = widths >= table.width if self.trailing else widths == table.width
        plain &= signs[block.line_starts] != _HASH
        plain[block.lines_at(block.special_places())] = False
        starts, ends, reach = block.starts, block.ends, np.zeros(len(plain), dtype=np.int64)
        if table.is_escaped and _BACKSLASH in block.data:
            plain[block.lines_at(np.flatnonzero(signs == _BACKSLASH))] = False
            reach[signs[block.line_ends - 1] == _BACKSLASH] = 1
        elif not table.split and _QUOTE in block.data:
            places = np.flatnonzero(signs == _QUOTE)
            quotes = np.bincount(block.lines_at(places), minlength=len(plain))
            wrapped = (signs[starts] == _QUOTE) & (signs[ends - 1] == _QUOTE) & (ends - starts > 1)
            plain &= quotes == 2 * np.add.reduceat(wrapped, block.first_cells, dtype=np.int64)
            starts, ends = starts + wrapped, ends - wrapped
            before = signs[places - 1]
            may_open = (before <= _SPACE) | (before == block.separator) | (before >= 0x80)
            reach[block.lines_at(places[may_open])] = MAX_LINES_IN_A_CELL
            reach *= quotes % 2
        # The lines that a cell may run on into must reach the parser too.
        until = np.maximum.accumulate(np.maximum(numbers + reach, self._careful_until))
        plain[1:] &= until[:-1] < numbers[1:]
        plain[0] &= self._careful_until < numbers[0]
        self._careful_until = int(until[-1])

        like_header = np.full(len(plain), table.header is not None and not table.split)
        for column in self.needed:
            cells = np.minimum(block.first_cells + column, len(ends) - 1)
            start, end = starts[cells], ends[cells]
            first, last = signs[start], signs[end - 1]
            plain &= (end > start) & (first > _SPACE) & (last > _SPACE)
            name = table.columns[column].encode()
            like_header &= (end - start == len(name)) & (last == name[-1])
            if column == self.word:
                plain &= end - start <= MAX_WORD_LENGTH
                plain &= first != ord(self.never_first or "\0")
        if self.trailing:
            long = np.flatnonzero(ends - starts > MAX_WORD_LENGTH)
            lines = block.lines_at(starts[long])
            plain[lines[long - block.first_cells[lines] > self.word]] = False
        return plain & ~like_header


class _Block:
    """Whole lines as bytes, and where their cells start and end."""

    def __init__(self, data: bytes, separator: int) -> None:
        self.data, self.separator = data, separator
        signs = self.bytes = np.frombuffer(data, np.uint8)
        self.ends = np.flatnonzero((signs == separator) | (signs == _LINE_FEED))
        self.starts = np.concatenate([[0], self.ends[:-1] + 1])
        last_cells = np.flatnonzero(signs[self.ends] == _LINE_FEED)
        self.widths = np.diff(last_cells, prepend=-1)
        self.first_cells = last_cells + 1 - self.widths
        self.line_starts, self.line_ends = self.starts[self.first_cells], self.ends[last_cells]

    def lines_at(self, places: Ints) -> Ints:
        return np.searchsorted(self.line_ends, places)

    def special_places(self) -> Ints:
        """Where control characters stand, and white space other than the space."""
        signs = self.bytes
        low = signs < _SPACE
        expected = len(self.ends if self.separator < _SPACE else self.line_ends)
        places = np.empty(0, dtype=np.int64)
        if np.count_nonzero(low) > expected or _DELETE in self.data:
            low[self.ends] = False
            places = np.flatnonzero(low | (signs == _DELETE))
        if self.data.isascii():
            return places
        leads = np.flatnonzero(signs >= 0xC2)
        a, b, c = (signs[leads + step].astype(np.int64) for step in range(3))
        codes = a << 16 | b << 8 | np.where(a < 0xE0, 0, c)
        return np.concatenate([places, leads[np.isin(codes, _SPECIAL)]])

    def joined_from(self, column: int) -> np.ndarray:
        signs = self.bytes.copy()
        place = np.arange(len(self.ends)) - np.repeat(self.first_cells, self.widths)
        between = self.ends[place >= column]
        signs[between[signs[between] != _LINE_FEED]] = ord(JOINER)
        return signs
