"""The numbers in a table."""

from collections import Counter

from relatum.errors import quoted
from relatum.files.cells import parse_number
from relatum.files.table import Row, Table


def numeric_columns(table: Table) -> list[int]:
    """The columns in which most of the first rows' filled cells are numbers."""
    votes: Counter[int] = Counter()
    for _, cells in table.sample():
        for at, cell in enumerate(cells):
            if cell:
                votes[at] += 1 if parse_number(cell) is not None else -1
    return [at for at in range(table.width) if at in votes and votes[at] >= 0]


def read_number(table: Table, row: Row, column: int, *, what: str) -> float:
    line, cells = row
    number = parse_number(cells[column])
    if number is None:
        fault = f"{quoted(cells[column])} is not a number" if cells[column] else "is missing"
        code = "bad_number" if cells[column] else "no_number"
        raise table.error(f"the {what} {fault} ({table.column_label(column)}).", line, code=code)
    return number
