"""Tables as files, for programs and for spreadsheets."""

from collections.abc import Callable, Iterable, Sequence
from typing import IO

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
    return write_rows([header, *rows], style=style, free_text=free_text)


def write_rows(rows: Iterable[Sequence[Cell]], *, style: str, free_text: bool = False) -> bytes:
    if style not in MEDIA_TYPES:
        raise unknown("file format", style, MEDIA_TYPES)
    if style == "xlsx":
        return write_workbook({"Relatum": rows})
    separator, show = "\t" if style == "tsv" else ",", _disarm if free_text else _format
    lines = (separator.join(_quoted(show(x), separator) for x in row) for row in rows)
    # A row of one empty cell must not pass for a blank line.
    return "".join((line or '""') + "\n" for line in lines).encode()


def skipped_rows_writer(out: IO[bytes]) -> Callable[[int, str], object]:
    """Start a CSV file of lines and reasons, and return what adds a row to it."""
    out.write(b"line,reason\n")
    return lambda line, reason: out.write(f"{line},{_quoted(reason, ',')}\n".encode())


def _quoted(text: str, separator: str) -> str:
    """A cell that starts with `#` is quoted too, or its row might pass for a comment."""
    special = separator in text or '"' in text or "\n" in text or "\r" in text or text[:1] == "#"
    return '"' + text.replace('"', '""') + '"' if special else text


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
