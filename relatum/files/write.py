"""Tables as files, for programs and for spreadsheets."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import IO

from relatum.errors import unknown
from relatum.files.meanings import added_columns
from relatum.files.workbook import write_workbook

Cell = str | int | float | None
MEDIA_TYPES = {
    "tsv": "text/tab-separated-values; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
# Where a spreadsheet would start a formula: in the cell, or after a mark that it may split at.
_FORMULA = {
    ",": re.compile(r'(^|; ?|\n)(?=[=+\-@"])'),
    "\t": re.compile(r'(^|[;,] ?|\n)(?=[=+\-@"])'),
}


def write_table(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    file_format: str,
    simulated: bool = False,
    free_text: bool = False,
) -> bytes:
    """Write `tsv`, `csv` or `xlsx`. Words stay exact, and in `xlsx` none becomes a formula.

    Terms' meanings get further columns, such as `word1_definition`.
    A table that comes from simulated raters gets a last column that says so on every row.
    Strangers' `free_text` is not data to be kept exact: in `tsv` and `csv`, an apostrophe goes
    before whatever a spreadsheet could run, whether it splits at commas or at semicolons, and tabs
    become spaces. Plain numbers stay numbers.
    """
    if added := added_columns(header, rows := list(rows)):
        header = [*header, *(name for name, _, _ in added)]
        rows = [[*row, *(getattr(row[at], kind, "") for _, at, kind in added)] for row in rows]
    if simulated:
        header, rows = [*header, "simulated"], ([*row, True] for row in rows)
    return write_rows([header, *rows], file_format=file_format, free_text=free_text)


def write_rows(
    rows: Iterable[Sequence[Cell]], *, file_format: str, free_text: bool = False
) -> bytes:
    if file_format not in MEDIA_TYPES:
        raise unknown("file format", file_format, MEDIA_TYPES)
    if file_format == "xlsx":
        return write_workbook({"Relatum": rows})
    separator, show = "\t" if file_format == "tsv" else ",", _as_text if free_text else _exact
    lines = (separator.join(show(cell, separator) for cell in row) for row in rows)
    # A row of one empty cell must not pass for a blank line.
    return "".join((line or '""') + "\n" for line in lines).encode()


def skipped_rows_writer(out: IO[bytes]) -> Callable[[int, str], object]:
    """Start a CSV file of lines and reasons, and return what adds a row to it."""
    out.write(b"line,reason\n")
    return lambda line, reason: out.write(f"{line},{_as_text(reason, ',')}\n".encode())


def _exact(cell: Cell, separator: str) -> str:
    """A cell that starts with `#` is quoted too, or its row might pass for a comment."""
    text = _format(cell)
    special = separator in text or '"' in text or "\n" in text or "\r" in text or text[:1] == "#"
    return '"' + text.replace('"', '""') + '"' if special else text


def _format(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(float(cell))
    return "" if cell is None else str(cell)


def _as_text(cell: Cell, separator: str) -> str:
    if isinstance(cell, str) and not _NUMBER.fullmatch(cell):
        lines = (" ".join(line.split()) for line in cell.strip().splitlines())
        cell = _FORMULA[separator].sub(r"\1'", "\n".join(lines))
    return _exact(cell, separator)
