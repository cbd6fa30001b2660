"""A table as a header and numbered rows, whatever file it came from."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from relatum.errors import InputError, quoted
from relatum.files.cells import SEPARATORS, filled_width, split_cells, split_escaped
from relatum.files.input_file import InputFile, Progress
from relatum.files.text import lines_of, read_blocks

Row = tuple[int, list[str]]
Roles = Mapping[str, Sequence[str]]
"""For each role that a column can play, the names it goes by, likeliest first."""

SIMULATED_REMARK = "# Simulated raters"
SAMPLE_ROWS = 200
MAX_LINES_IN_A_CELL = 500
MAX_ROWS_IN_MEMORY = 1_000_000
NO_COLUMN = "none"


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
    chosen: Mapping[str, str] = field(default_factory=dict)
    """The user's columns, by role."""
    form: str = "text"
    lenient: bool = False
    """Whether undecodable bytes are left in the cells, for the caller to judge."""
    split: Callable[[str], list[str]] | None = None
    """For a known layout, in which quotes and `#` mean nothing."""
    keeps_empty_rows: bool = False
    """Whether a full row of empty cells is a row."""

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

    def describe_format(self) -> str:
        """As in `utf-8, comma-separated, with a header`."""
        parts = [self.form]
        if self.form == "text":
            cells = f"{self.separator_name}-separated" if self.separator else "one column"
            parts = [self.encoding, cells]
        if self.form in ("text", "Excel"):
            parts.append(f"{'with' if self.header and self.first_line > 1 else 'without'} a header")
        return ", ".join(parts)

    def describe_columns(self) -> str:
        if self.header is None:
            return f"The file has {self.width} columns and no header."
        return f"The columns are {', '.join(quoted(name) for name in self.columns[:20])}."

    def error(self, cause: str, line: int | None = None, *, code: str) -> InputError:
        return InputError(self.file.name, cause, line=line, code=code)

    def sample(self, count: int = SAMPLE_ROWS) -> list[Row]:
        return list(islice(self.rows(), count))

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
                cells = self._continued(line, ahead) or cells
            if len(cells) > width:
                del cells[max(width, filled_width(cells)) :]
            is_empty = not any(cells)
            if is_empty and not (self.keeps_empty_rows and len(cells) == width and line.strip()):
                continue
            if cells == header or (line[0] == "#" and is_comment(cells, width)):
                continue
            yield number, cells

    def _continued(self, line: str, ahead: deque[tuple[int, str]]) -> list[str] | None:
        """Complete a quoted cell that spans lines, unless most of them look like rows."""
        first, parts = split_cells(line, self.separator), [line]
        for _, following in ahead:
            parts.append(following)
            if following.count('"') % 2:
                break
        else:
            return None
        cells = split_cells("\n".join(parts), self.separator)
        others = [split_cells(part, self.separator) for part in parts[1:] if part.strip()]
        alike = sum(len(first) >= self.width <= len(one) and _is_like(one, first) for one in others)
        if 2 * alike > len(others) or not filled_width(cells) <= self.width <= len(cells):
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
