"""A table of records about people, as it is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from relatum.display import Displayed
from relatum.errors import RelatumError, quoted, unknown, warned
from relatum.files.cells import EMPTY_MARKS, NO_ANSWER
from relatum.files.detect import open_table, require_rows
from relatum.files.headers import is_value, with_questions
from relatum.files.input_file import FileLike, TableLike
from relatum.files.numbers import DECIMAL_MARKS, parse_with_mark
from relatum.files.table import Row, Table, TableFormat, column_key
from relatum.files.totals import without_totals
from relatum.privacy.values import Notation
from relatum.words import counted, normalise

_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True, repr=False)
class Microdata(Displayed):
    """A table with a record about one person on each row. Every cell is text.

    Examples:
        >>> list(relatum.Microdata(["age"], [["30"], ["40"]]).column("age"))
        ['30', '40']
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    reading: str = ""
    """One line on how its file was read."""
    notation: Notation = field(default_factory=Notation)

    def place(self, name: str) -> int:
        """A column's place by its name, exact or but for case and punctuation, or its number."""
        for form in (str, column_key):
            found = [at for at, one in enumerate(self.header) if form(one) == form(name)]
            if len(found) > 1:
                raise RelatumError(
                    f"{len(found)} columns are called {quoted(name)}. Rename them.",
                    code="same_column_name",
                )
            if found:
                return found[0]
        if name in (numbers := [str(at) for at in range(1, len(self.header) + 1)]):
            return numbers.index(name)
        raise unknown("column", name, self.header[:50])

    def column(self, name: str) -> list[str]:
        at = self.place(name)
        return [row[at] for row in self.rows]


def open_microdata(
    file: TableLike, table_format: TableFormat | None = None, *, names: Sequence[str] = ()
) -> Table:
    """Unless told otherwise, it has a header. Known `names` help to find that under a title."""
    told = table_format or TableFormat()
    roles = {name: [column_key(name)] for name in names} or {"any": []}
    assumed = replace(told, header=told.header is not False)
    table = open_table(file, roles=roles, min_width=1, table_format=assumed)
    table = with_questions(replace(table, told=told, keeps_every_row=True))
    require_rows(table)
    is_named = table.file.has_header or table.form not in ("text", "Excel")
    if told.header is None and not is_named and _is_a_person(table):
        cause = (
            "the header seems to be missing, since this row looks like a person's record. Say "
            "whether the first row is data (--no-header) or names the columns (--header)."
        )
        raise table.error(cause, table.first_line - 1, code="no_header")
    return table


def _is_a_person(table: Table) -> bool:
    """Whether the header's cells are like those below them. They would be published."""
    header, rows = table.header or [], [cells for _, cells in table.sample()]
    others = [cells for cells in rows if cells != header]
    alike = repeated = unlike = 0
    for at, name in enumerate(header):
        cells = [x for row in others for x in row[at : at + 1] if x.lower() not in EMPTY_MARKS]
        is_numeric = 2 * sum(map(is_value, cells)) > len(cells)
        if name.lower() in EMPTY_MARKS or NO_ANSWER.fullmatch(name):
            alike += is_numeric and bool(name or at)  # pandas leaves its row numbers unnamed.
        elif is_numeric:
            is_alike = is_value(name) and not _is_a_year_column(name, header, cells)
            alike, unlike = alike + is_alike, unlike + (not is_alike)
        elif name in cells:
            repeated += 1
        elif _pattern(name) != name:
            alike += 2 * sum(_pattern(cell) == _pattern(name) for cell in cells) > len(cells)
    # The same row again is a like person, unless the header is plain and files were joined.
    alike += (len(others) < len(rows) or _is_written_alike(header, others)) and not unlike
    return alike + repeated > unlike and (alike > 0 or 3 * repeated >= table.width)


def _is_a_year_column(name: str, header: list[str], cells: list[str]) -> bool:
    """A year as a column's name comes with the next, or is far from the column's numbers."""
    if not _YEAR.fullmatch(name):
        return False
    numbers = [x for cell in cells if (x := parse_with_mark(cell, None)) is not None]
    is_in_range = min(numbers, default=0) / 3 <= int(name) <= 3 * max(numbers, default=0)
    return not is_in_range or any(str(int(name) + step) in header for step in (-1, 1))


def _is_written_alike(header: list[str], rows: list[list[str]]) -> bool:
    """Names of columns are written in one way. `Ann Lee,teacher,Hull` follows its columns."""

    def style(cell: str) -> tuple[bool, bool]:
        return cell[:1].isupper(), " " in cell

    styles = [style(name) for name in header]
    return len(set(styles)) > 2 and 2 * sum([*map(style, row)] == styles for row in rows) > len(
        rows
    )


def _pattern(cell: str) -> str:
    """What ids of one kind, or email addresses, have in common."""
    return "@" if re.fullmatch(r"[^@\s]+@\S+", cell) else re.sub(r"\d+", "#", cell)


def people_in(table: Table, rows: list[Row]) -> Microdata:
    """The records among the `rows` of a `table` from `open_microdata`."""
    kept, notes = without_totals(table, [row for row in rows if row[1] != table.header])
    if again := [line for line, cells in rows if cells == table.header]:
        text = (
            f"rows that repeat the header were left out ({len(again):,}, first on line {again[0]})."
        )
        notes.append(table.note("more_header", text))
    for row in kept:
        table.require_width(row, needed=table.width)
    records = [
        [x if x.isascii() else normalise(x, lowercase=False) for x in row] for _, row in kept
    ]
    taken = f"{counted(len(records), 'record')} in {counted(table.width, 'column')}"
    usual = {",": ".", ";": ","}.get(table.separator or "") if table.form == "text" else "."
    return Microdata(
        table.columns,
        records,
        (*table.notes, *notes),
        table.describe_reading(taken, range(table.width)),
        Notation(DECIMAL_MARKS.get(table.told.decimal or ""), usual),
    )


def read_microdata(
    file: TableLike, *, table_format: TableFormat | None = None, names: Sequence[str] = ()
) -> Microdata:
    """Read a table with a record about one person on each row.

    Args:
        file: A path, a data frame, or a list of tuples.
        table_format: Corrections to what the reader detects. Unless it says otherwise, the first
            row is the header, and one that looks like a person's record is refused.
        names: Columns that it should have, which helps to find the header.

    Returns:
        The header and the rows, as text. Further rows of the header, and totals, are left out.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> list(relatum.read_microdata("people.csv").header)
        ['likes', 'age']
    """
    table = open_microdata(file, table_format, names=names)
    return people_in(table, table.all_rows())


def as_microdata(given: Microdata | TableLike) -> Microdata:
    """Records as they are, or those read from a table, with a warning for each note."""
    return given if isinstance(given, Microdata) else warned(read_microdata(given))


def read_mapping(file: FileLike) -> dict[str, str]:
    """Rows of a value, and the term to look up in its place."""
    roles = {"value": ("value", "unknown", "from"), "term": ("term", "concept", "to")}
    table, found = open_table(file, roles=roles, min_width=2), {}
    for row in table.all_rows():
        if table.width != 2 or table.check_width(row, needed=2):
            raise table.error("each row needs a value and its term.", row[0], code="bad_mapping")
        found[normalise(row[1][0], lowercase=False)] = row[1][1]
    return {value: term for value, term in found.items() if term}
