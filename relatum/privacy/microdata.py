"""A table of records about people, as it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from relatum.errors import RelatumError, quoted, unknown
from relatum.files.detect import open_table
from relatum.files.input_file import FileLike
from relatum.files.table import Table, TableFormat, column_key
from relatum.words import normalise


@dataclass(frozen=True)
class Microdata:
    """A table with a record about one person on each row. Every cell is text.

    Examples:
        >>> list(relatum.Microdata(["age"], [["30"], ["40"]]).column("age"))
        ['30', '40']
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def place(self, name: str) -> int:
        """A column's place by its name, exact or but for case and punctuation."""
        for form in (str, column_key):
            found = [at for at, one in enumerate(self.header) if form(one) == form(name)]
            if len(found) > 1:
                raise RelatumError(
                    f"{len(found)} columns are called {quoted(name)}. Rename them.",
                    code="same_column_name",
                )
            if found:
                return found[0]
        raise unknown("column", name, self.header[:50])

    def column(self, name: str) -> list[str]:
        at = self.place(name)
        return [row[at] for row in self.rows]


def open_microdata(
    file: FileLike, table_format: TableFormat | None = None, *, names: Sequence[str] = ()
) -> Table:
    """Unless told otherwise, it has a header. Known `names` help to find that under a title."""
    corrections = table_format or TableFormat()
    corrections = replace(corrections, header=corrections.header is not False)
    roles = {name: [column_key(name)] for name in names} or {"any": []}
    table = open_table(file, roles=roles, min_width=1, table_format=corrections)
    return replace(table, keeps_empty_rows=True)  # A person may have answered nothing.


def read_microdata(
    file: FileLike, *, table_format: TableFormat | None = None, names: Sequence[str] = ()
) -> Microdata:
    """Read a table with a record about one person on each row.

    Args:
        file: A path, as text or a `Path`.
        table_format: Corrections to what the reader detects. Unless it says otherwise, the first
            row is the header.
        names: Columns that it should have, which helps to find the header.

    Returns:
        The header and the rows, as text.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> list(relatum.read_microdata("people.csv").header)
        ['likes', 'age']
    """
    table, rows = open_microdata(file, table_format, names=names), []
    for row in table.all_rows():
        table.require_width(row, needed=table.width)
        rows.append(
            [cell if cell.isascii() else normalise(cell, lowercase=False) for cell in row[1]]
        )
    return Microdata(table.columns, rows, table.notes)


def read_mapping(file: FileLike) -> dict[str, str]:
    """Rows of a value, and the term to look up in its place."""
    roles = {"value": ("value", "unknown", "from"), "term": ("term", "concept", "to")}
    table, found = open_table(file, roles=roles, min_width=2), {}
    for row in table.all_rows():
        if table.width != 2 or table.check_width(row, needed=2):
            raise table.error("each row needs a value and its term.", row[0], code="bad_mapping")
        found[normalise(row[1][0], lowercase=False)] = row[1][1]
    return {value: term for value, term in found.items() if term}
