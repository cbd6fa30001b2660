"""Tables as files, for programs and for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Sequence

from relatum.errors import unknown
from relatum.tables.workbook import write_workbook

Cell = str | int | float | None
MEDIA_TYPES = {
    "tsv": "text/tab-separated-values; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def write_table(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    style: str,
    simulated: bool = False,
    free_text: bool = False,
) -> bytes:
    """Write `tsv`, `csv` or `xlsx`. Words stay exact, and in `xlsx` none becomes a formula.

    A table that comes from simulated raters gets a last column that says so on every row.
    Strangers' `free_text` is not data to be kept exact: in `tsv` and `csv`, a cell that a
    spreadsheet would run gets an apostrophe, and tabs and line breaks become spaces.
    """
    if simulated:
        header, rows = [*header, "simulated"], ([*row, True] for row in rows)
    if style not in MEDIA_TYPES:
        raise unknown("file format", style, MEDIA_TYPES)
    if style == "xlsx":
        return write_workbook([header, *rows])
    out, show = io.StringIO(), _disarm if free_text else _format
    lines = ([show(cell) for cell in row] for row in (header, *rows))
    if style == "tsv":
        out.writelines("\t".join(cells) + "\n" for cells in lines)
    else:
        csv.writer(out, lineterminator="\n").writerows(lines)
    return out.getvalue().encode()


def _format(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(float(cell))
    return "" if cell is None else str(cell)


def _disarm(cell: Cell) -> str:
    if not isinstance(cell, str):
        return _format(cell)
    text = " ".join(cell.split())
    return "'" + text if text.startswith(("=", "+", "-", "@", '"')) else text
