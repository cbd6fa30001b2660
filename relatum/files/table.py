"""A table as a header and numbered rows, whatever file it came from."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

from relatum.errors import InputError, Message, Noted, quoted
from relatum.files.cells import SEPARATORS, filled_width, split_cells, split_escaped
from relatum.files.input_file import InputFile, Progress
from relatum.files.standard import split_records, valid_lines
from relatum.files.text import lines_of, read_blocks
from relatum.words import listed

Row = tuple[int, list[str]]
Roles = Mapping[str, Sequence[str]]
"""For each role that a column can play, the names it goes by, likeliest first."""

SIMULATED_REMARK = "# Simulated raters"
SAMPLE_ROWS = 200
MAX_LINES_IN_A_CELL = 500
MAX_ROWS_IN_MEMORY = 1_000_000
NO_COLUMN = "none"
_COLUMNS_NAMED = 8
_CHARACTERS_TO_VALIDATE = 10_000_000


class Described(Noted, Protocol):
    """What a reader gives: one line on how it read its file, and notes on what to check."""

    @property
    def reading(self) -> str: ...


@dataclass(frozen=True)
class TableFormat:
    """Corrections to what the reader detects. None leaves a choice to the reader.

    Examples:
        >>> commas = relatum.TableFormat(separator="comma", header=True)
        >>> len(relatum.read_benchmark("pairs.csv", table_format=commas).pairs)
        12
    """

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a role such as `word1`, its column by header or by number, or `none`."""
    shape: str | None = None
    """For ratings: `long`, `wide`, `survey`, `mturk`, `jspsych` or `label-studio`."""
    missing: Sequence[str] = ()
    """Codes that stand for no rating or score, such as `-99`. With `none`, every number counts."""
    without: Sequence[str] = ()
    """For ratings: columns to leave out, by header or by number."""
    decimal: str | None = None
    """`point` or `comma`, which settles whether `1,204` is a thousand or one."""


@dataclass(frozen=True)
class Table:
    file: InputFile
    roles: Roles
    encoding: str
    separator: str | None
    header: list[str] | None
    width: int
    first_line: int
    notes: tuple[str, ...] = ()
    """Guesses that the user should check."""
    told: TableFormat = field(default_factory=TableFormat)
    """The user's corrections."""
    form: str = "text"
    lenient: bool = False
    """Whether undecodable bytes are left in the cells, for the caller to judge."""
    split: Callable[[str], list[str]] | None = None
    """For a known layout, in which quotes and `#` mean nothing."""
    keeps_every_row: bool = False
    """Whether a full row counts even if it is empty, repeats the header or starts as a comment."""
    open_column: int | None = None
    """The only column of text, so that a separator too many in a row must belong to it."""
    questions: Sequence[str] = ()
    """A second row of the header, in which survey tools write out each column's question."""

    @property
    def chosen(self) -> Mapping[str, str]:
        """The user's columns, by role."""
        return self.told.columns

    @cached_property
    def _valid_lines(self) -> int:
        """How many lines are known to follow RFC 4180: none, or all that were checked."""
        lines, size, is_cut = list[tuple[int, str]](), 0, False
        for line in lines_of(self.blocks()):
            lines.append(line)
            if is_cut := (size := size + len(line[1]) + 1) > _CHARACTERS_TO_VALIDATE:
                break
        return valid_lines(split_records(lines, self.separator, is_cut=is_cut))

    @property
    def columns(self) -> list[str]:
        names = self.header or [""] * self.width
        return [name or f"column {at}" for at, name in enumerate(names, 1)]

    @property
    def separator_name(self) -> str:
        return next((name for name, s in SEPARATORS.items() if s == self.separator), "none")

    @property
    def is_escaped(self) -> bool:
        return self.split is split_escaped

    @property
    def simulated(self) -> bool:
        """Whether it bears one of the marks that Relatum puts on simulated raters' files."""
        if self.header and self.header[-1] == "simulated":
            return self.sample(1)[0][1][-1].lower() == "true"
        return self.form == "text" and next(self.blocks())[1].startswith(SIMULATED_REMARK)

    def find(self, role: str) -> int | None:
        """The column that the user chose, or else the one headed by a known name for the role."""
        if chosen := self.chosen.get(role):
            return None if chosen == NO_COLUMN else self.locate(chosen)
        return find_named(self.header or [], self.roles[role])

    def locate(self, column: str) -> int:
        """The column that a user names by its header, or by its number counted from 1."""
        keys = [column_key(name) for name in self.header or []]
        if column.isascii() and column.isdigit() and 1 <= int(column[:9]) <= self.width:
            return int(column) - 1
        if column_key(column) in keys:
            return keys.index(column_key(column))
        raise self.error(
            f"there is no column {quoted(column)}. {self.describe_columns()}", code="unknown_column"
        )

    def column_label(self, at: int) -> str:
        return f"column {quoted(self.header[at]) if self.header and self.header[at] else at + 1}"

    def short_label(self, at: int) -> str:
        """As in `“score”`, or `column 3` if it has no name."""
        is_named = self.header and (self.header[at] or self.questions)
        return quoted(self.title(at), limit=30) if is_named else f"column {at + 1}"

    def describe_format(self) -> str:
        """As in `utf-8, comma-separated, with a header`."""
        parts = [self.form]
        if self.form == "text":
            cells = f"{self.separator_name}-separated" if self.separator else "one column"
            parts = [self.encoding, cells]
        if self.file.form:
            return f"a {self.file.form}"
        if self.form in ("text", "Excel"):
            parts.append(f"{'with' if self.header and self.first_line > 1 else 'without'} a header")
        return ", ".join(parts)

    def describe_reading(self, taken: str, used: Iterable[int]) -> Message:
        """One line on how it was read: what was `taken`, and the columns beside those `used`."""
        used = set(used)
        left = [
            self.short_label(at) for at in range(self.width) if at not in used and self.cells(at)
        ]
        if len(left) > _COLUMNS_NAMED + 1:
            left[_COLUMNS_NAMED:] = [f"{len(left) - _COLUMNS_NAMED:,} more"]
        left_out = f"; left out: {listed(left)}" if left else ""
        return self.note("reading", f"{taken}{left_out} ({self.describe_format()}).")

    def title(self, at: int) -> str:
        """A column's question, or else its name."""
        return "".join(self.questions[at : at + 1]) or self.columns[at]

    def cells(self, at: int) -> list[str]:
        """The filled cells of a column, in the first rows."""
        return [cells[at] for _, cells in self._first_rows if at < len(cells) and cells[at]]

    def with_word_columns(self, names: Sequence[str]) -> dict[str, Any]:
        """The fields of a table like this, with two more columns that hold its pairs' words."""
        words = {"word1": str(self.width + 1), "word2": str(self.width + 2)}
        return {one.name: getattr(self, one.name) for one in fields(Table)} | {
            "header": self.header and [*self.header, *names],
            "width": self.width + 2,
            "told": replace(self.told, columns={**words, **self.chosen}),
        }

    def describe_columns(self) -> str:
        if self.header is None:
            return f"The file has {self.width} columns and no header."
        return f"The columns are {', '.join(quoted(name) for name in self.columns[:20])}."

    def note(self, code: str, text: str) -> Message:
        return Message(code, f"{self.file.name}: {text}")

    def error(self, cause: str, line: int | None = None, *, code: str) -> InputError:
        return InputError(self.file.name, cause, line=line, code=code)

    def sample(self, count: int = SAMPLE_ROWS) -> list[Row]:
        return list(self._first_rows if count == SAMPLE_ROWS else islice(self.rows(), count))

    @cached_property
    def _first_rows(self) -> list[Row]:
        return list(islice(self.rows(), SAMPLE_ROWS))

    def all_rows(self) -> list[Row]:
        rows = self.sample(MAX_ROWS_IN_MEMORY + 1)
        if len(rows) > MAX_ROWS_IN_MEMORY:
            raise self.error(
                f"a file of this kind has at most {MAX_ROWS_IN_MEMORY:,} rows.",
                code="too_many_rows",
            )
        return rows

    def blocks(self, progress: Progress | None = None) -> Iterator[tuple[int, str]]:
        # MySQL leaves carriage returns inside its cells unescaped.
        options = {"lenient": self.lenient, "any_line_end": not self.is_escaped}
        return read_blocks(self.file, self.encoding, progress, **options)

    def rows(self, progress: Progress | None = None) -> Iterator[Row]:
        """Yield the data rows. One with missing or extra cells is the caller's to judge."""
        return self.parse(islice(lines_of(self.blocks(progress)), self.first_line - 1, None))

    def parse(self, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
        if self.split:
            whole = _with_escaped_line_ends(lines) if self.is_escaped else lines
            yield from ((number, self.split(line)) for number, line in whole if line.strip())
            return
        separator, width, header = self.separator, self.width, self.header
        ahead: deque[tuple[int, str]] = deque()
        while current := (ahead.popleft() if ahead else next(lines, None)):
            number, line = current
            cells = split_cells(line, separator)
            if '"' in line and line.count('"') % 2 and any(c[:1] == '"' for c in cells):
                ahead.extend(islice(lines, MAX_LINES_IN_A_CELL - len(ahead)))
                cells = self._continued(current, ahead) or cells
            if len(cells) > width:
                del cells[max(width, filled_width(cells)) :]
                if self.open_column is not None and len(cells) > width:
                    cells = self._rejoined(line, cells, self.open_column)
            if not any(cells) or cells == header:
                is_blank = not (line.strip(" ") if self.form == "text" else line.strip())
                if self.keeps_every_row and len(cells) == width and not is_blank:
                    yield number, cells
            elif line[0] not in "#`" or not self._is_comment(line, cells):
                yield number, cells

    def _rejoined(self, line: str, cells: list[str], at: int) -> list[str]:
        pieces, end = line.split(self.separator), at + 1 + len(cells) - self.width
        if self.separator is None or any(cell.startswith('"') for cell in pieces[:end]):
            return cells
        return [*cells[:at], self.separator.join(pieces[at:end]).strip(), *cells[end:]]

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """The standard knows no comments, so in a valid file a row of values is a row."""
        if line[0] == "`":  # The fence around a table that was copied from Markdown.
            return line.strip() == "```"
        may_be_row = self.keeps_every_row or filled_width(cells) > 1
        if not is_comment(cells, self.width):
            return False
        return not (may_be_row and len(cells) >= self.width and self._valid_lines)

    def _continued(self, start: tuple[int, str], ahead: deque[tuple[int, str]]) -> list[str] | None:
        """Complete a quoted cell that spans lines. In a faulty file, the quote may be a stray."""
        number, line = start
        first, parts = split_cells(line, self.separator), [line]
        for _, following in ahead:
            parts.append(following)
            if following.count('"') % 2:
                break
        else:
            if len(ahead) == MAX_LINES_IN_A_CELL and number <= self._valid_lines:
                cause = f"a quoted cell runs over more than {MAX_LINES_IN_A_CELL} lines."
                raise self.error(cause, number, code="cell_too_long")
            return None
        cells = split_cells("\n".join(parts), self.separator)
        others = [split_cells(part, self.separator) for part in parts[1:] if part.strip()]
        alike = sum(len(first) >= self.width <= len(one) and _is_like(one, first) for one in others)
        fits = filled_width(cells) <= self.width and len(cells) >= min(self.width, len(first) + 1)
        if 2 * alike > len(others) or not fits:
            record = next(split_records(enumerate(parts, 1), self.separator, is_cut=False))
            if not (record.is_valid and len(record.cells) >= self.width and self._valid_lines):
                return None
        for _ in parts[1:]:
            ahead.popleft()
        return cells

    def find_two(
        self, first: str, second: str, *, otherwise: tuple[int, int] = (0, 1)
    ) -> tuple[int, int]:
        """The columns of two roles: by their headers. A table of just two needs no headers."""
        if (one := self.find(first)) is not None and (other := self.find(second)) is not None:
            return one, other
        if self.width != 2:
            cause = f"give two columns the headers “{first}” and “{second}”."
            raise self.error(f"{cause} {self.describe_columns()}", code="unclear_columns")
        return otherwise

    def require_width(self, row: Row, *, needed: int) -> None:
        if cause := self.check_width(row, needed=needed):
            raise self.error(cause, row[0], code="wrong_cell_count")

    def check_width(self, row: Row, *, needed: int) -> str | None:
        """Why a row's cells cannot be trusted to be in their columns, or None if they can."""
        count = len(row[1])
        if needed <= count <= self.width:
            return None
        cause = f"the row has {count} {'cell' if count == 1 else 'cells'}, not {self.width}."
        if count > self.width and not self.split:
            cause += f" Put quotes around a cell that holds a {self.separator_name}."
        return cause


def column_key(name: str) -> str:
    """Reduce `User ID`, `#user_id` and `userId` to one form."""
    return re.sub(r"[\W_]+", "", name.casefold())


def find_named(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = [column_key(cell) for cell in header]
    return next((keys.index(name) for name in names if name in keys), None)


def is_comment(cells: list[str], width: int) -> bool:
    """Tell a remark from a row that starts with a word like `#hashtag`."""
    first = cells[0]
    return first.startswith(("# ", "##")) or first == "#" or filled_width(cells) == 1 < width


def _is_like(cells: list[str], model: list[str]) -> bool:
    return all(b[:1].isdigit() for a, b in zip(model, cells, strict=False) if a.isdigit())


def _with_escaped_line_ends(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        parts = [line]
        while (len(line) - len(line.rstrip("\\"))) % 2 and len(parts) < 100 * MAX_LINES_IN_A_CELL:
            parts.append(line := next(lines, (0, ""))[1])
        yield number, "\n".join(parts)
