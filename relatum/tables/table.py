"""A delimited text file as a header and numbered rows."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from relatum.errors import InputError, quoted, unknown
from relatum.tables.cells import (
    SEPARATORS,
    detect_separator,
    filled_width,
    parse_number,
    split_cells,
)
from relatum.tables.text import FileLike, InputFile, Progress, detect_encoding, read_lines
from relatum.tables.workbook import as_text_table

Row = tuple[int, list[str]]
Roles = Mapping[str, Sequence[str]]
"""For each role that a column can play, the names it goes by, likeliest first."""

SIMULATED_REMARK = "# Simulated raters"
_SAMPLE_LINES = 200
_MAX_TITLE_ROWS = 30
_MAX_LINES_IN_A_CELL = 50


@dataclass(frozen=True)
class TableFormat:
    """Corrections to what the reader detects. None leaves a choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None


@dataclass(frozen=True)
class Table:
    file: InputFile
    roles: Roles
    encoding: str
    separator: str | None
    header: list[str] | None
    width: int
    first_line: int
    notes: tuple[str, ...]
    """Guesses that the user should check."""

    @property
    def columns(self) -> list[str]:
        names = self.header or [""] * self.width
        return [name or f"column {at}" for at, name in enumerate(names, 1)]

    @property
    def separator_name(self) -> str:
        return next((name for name, s in SEPARATORS.items() if s == self.separator), "none")

    @property
    def simulated(self) -> bool:
        """Whether it bears one of the marks that Relatum puts on simulated raters' files."""
        if self.header and self.header[-1] == "simulated":
            return self.sample(1)[0][1][-1].lower() == "true"
        return next(read_lines(self.file, self.encoding))[1].startswith(SIMULATED_REMARK)

    def find(self, role: str) -> int | None:
        """The column whose header is a known name for the role."""
        return _find(self.header or [], self.roles[role])

    def locate(self, column: str) -> int:
        """The column that a user names by its header, or by its number counted from 1."""
        keys = [column_key(name) for name in self.header or []]
        if column.isascii() and column.isdigit() and 1 <= int(column[:9]) <= self.width:
            return int(column) - 1
        if column_key(column) in keys:
            return keys.index(column_key(column))
        raise self.error(f"there is no column {quoted(column)}. {self.describe_columns()}")

    def describe_columns(self) -> str:
        if self.header is None:
            return f"The file has {self.width} columns and no header."
        return f"The columns are {', '.join(quoted(name) for name in self.columns[:20])}."

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(self.file.name, cause, line=line)

    def sample(self, count: int = _SAMPLE_LINES) -> list[Row]:
        return list(islice(self.rows(), count))

    def rows(self, progress: Progress | None = None) -> Iterator[Row]:
        """Yield the data rows. One with missing or extra cells is the caller's to judge."""
        lines = islice(read_lines(self.file, self.encoding, progress), self.first_line - 1, None)
        separator, width, header = self.separator, self.width, self.header
        ahead: deque[tuple[int, str]] = deque()
        while current := (ahead.popleft() if ahead else next(lines, None)):
            number, line = current
            cells = split_cells(line, separator)
            if '"' in line and line.count('"') % 2 and any(c[:1] == '"' for c in cells):
                ahead.extend(islice(lines, _MAX_LINES_IN_A_CELL - len(ahead)))
                cells = self._continued(line, ahead) or cells
            if len(cells) > width:
                del cells[max(width, filled_width(cells)) :]
            if not any(cells) or cells == header or (line[0] == "#" and _is_comment(cells, width)):
                continue
            yield number, cells

    def _continued(self, line: str, ahead: deque[tuple[int, str]]) -> list[str] | None:
        """Complete a quoted cell that spans lines, unless that would swallow a row of its own."""
        for count, (_, following) in enumerate(ahead, 1):
            if (
                len(split_cells(following, self.separator))
                >= self.width
                <= len(split_cells(line.partition("\n")[0], self.separator))
            ):
                return None
            line += "\n" + following
            if line.count('"') % 2 == 0:
                cells = split_cells(line, self.separator)
                if not filled_width(cells) <= self.width <= len(cells):
                    return None
                for _ in range(count):
                    ahead.popleft()
                return cells
        return None

    def check_width(self, row: Row, *, needed: int) -> str | None:
        """Why a row's cells cannot be trusted to be in their columns, or None if they can."""
        count = len(row[1])
        if needed <= count <= self.width:
            return None
        cause = f"the row has {count} {'cell' if count == 1 else 'cells'}, not {self.width}."
        if count > self.width:
            cause += f" Put quotes around a cell that holds a {self.separator_name}."
        return cause


def open_table(
    source: FileLike, *, roles: Roles, min_width: int, table_format: TableFormat | None = None
) -> Table:
    """Detect a table's encoding, separator and header from its content, never from its name."""
    file, told = as_text_table(InputFile.of(source)), table_format or TableFormat()
    encoding = told.encoding or detect_encoding(file)
    lines = list(islice((x for x in read_lines(file, encoding) if x[1].strip()), _SAMPLE_LINES))
    if not lines:
        raise InputError(file.name, "the file is empty.")
    if lines[0][1].lstrip().startswith(("<?xml", "<!DOCTYPE", "<html", '{"', "[{")):
        raise InputError(file.name, "this is XML, HTML or JSON. Save the table as CSV or TSV.")

    def is_header(cells: list[str]) -> bool:
        found = {_find(cells, names) for names in roles.values()} - {None}
        return len(found) >= min(2, len(roles))

    if told.separator is None:
        texts = [line for _, line in lines]
        separator = detect_separator(texts, min_width=min_width, is_header=is_header)
    elif told.separator in SEPARATORS:
        separator = SEPARATORS[told.separator]
    else:
        raise unknown("separator", told.separator, SEPARATORS)
    rows = [(number, split_cells(line, separator)) for number, line in lines]
    rows = [row for row in rows if any(row[1])]
    widths = Counter(w for _, cells in rows if (w := filled_width(cells)) >= min_width)
    if not widths:
        cause = (
            f"a row needs at least {min_width} cells, separated by tabs, commas, semicolons, "
            "pipes, double colons or spaces."
        )
        raise InputError(file.name, cause, line=lines[0][0])

    width = widths.most_common(1)[0][0]
    start = next(
        (at for at, (_, cells) in enumerate(rows) if _starts_table(cells, width, min_width)), 0
    )
    # A list of words has nothing but its first row to tell a header from a word.
    candidates = range(min(len(rows), _MAX_TITLE_ROWS)) if width > 1 else [start]
    named = next((at for at in candidates if is_header(rows[at][1])), None)
    notes = []
    if told.header is not False and named is not None:
        start, has_header = named, True
    else:
        if titles := [n for n, cells in rows[:start] if not cells[0].startswith(("#", "sep="))]:
            notes.append(f"{file.name}: line {titles[0]} was read as a title and left out.")
        has_header = bool(told.header)
        if told.header is None and _names_numbers(rows[start:]):
            has_header = True
            notes.append(f"{file.name}: line {rows[start][0]} was read as the header.")

    line, cells = rows[start]
    header = cells[: max(width, filled_width(cells))] if has_header else None
    table = Table(
        file=file,
        roles=roles,
        encoding=encoding,
        separator=separator,
        header=header,
        width=len(header) if header else width,
        first_line=line + has_header,
        notes=tuple(notes),
    )
    if not table.sample(1):
        raise InputError(file.name, "there is a header, but no row under it.", line=line)
    return table


def column_key(name: str) -> str:
    """Reduce `User ID`, `#user_id` and `userId` to one form."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _find(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = [column_key(cell) for cell in header]
    return next((keys.index(name) for name in names if name in keys), None)


def _is_comment(cells: list[str], width: int) -> bool:
    """Tell a remark from a row that starts with a word like `#hashtag`."""
    first = cells[0]
    return first.startswith(("# ", "##")) or first == "#" or filled_width(cells) == 1 < width


def _starts_table(cells: list[str], width: int, min_width: int) -> bool:
    if cells[0].startswith("#") and _is_comment(cells, width):
        return False
    return min_width <= filled_width(cells) <= width <= len(cells)


def _names_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has text above every column of numbers, as only a header does."""
    first, below = rows[0][1], [cells for _, cells in rows[1:]]
    above_numbers = [
        name
        for at, name in enumerate(first)
        if len(below) >= 2
        and all(at < len(cells) and parse_number(cells[at]) is not None for cells in below)
    ]
    return bool(above_numbers) and all(n and parse_number(n) is None for n in above_numbers)
