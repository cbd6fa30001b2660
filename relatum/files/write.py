"""Tables as files, for programs and for spreadsheets."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import IO

from relatum.errors import unknown
from relatum.files.meanings import added_columns
from relatum.files.workbook import stream_workbook

Cell = str | int | float | None
MEDIA_TYPES = {
    "tsv": "text/tab-separated-values; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_CELLS_KEPT, _ROWS_A_WRITE = 10_000, 1_000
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
    out, rows = io.BytesIO(), list(rows)
    options = {"simulated": simulated, "free_text": free_text}
    stream_table(out, header, rows, like=rows, file_format=file_format, **options)
    return out.getvalue()


def stream_table(
    out: IO[bytes],
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    like: Iterable[Sequence[Cell]],
    file_format: str,
    simulated: bool = False,
    free_text: bool = False,
) -> None:
    """As `write_table`, into `out`, and holding only a few rows at a time.

    The columns for meanings are those that the rows `like` would need.
    """
    if added := added_columns(header, like):
        header = [*header, *(name for name, _, _ in added)]
        rows = ([*row, *(getattr(row[at], kind, "") for _, at, kind in added)] for row in rows)
    if simulated:
        header, rows = [*header, "simulated"], ([*row, True] for row in rows)
    _stream_rows(out, chain([header], rows), file_format, free_text)


def write_rows(
    rows: Iterable[Sequence[Cell]], *, file_format: str, free_text: bool = False
) -> bytes:
    _stream_rows(out := io.BytesIO(), rows, file_format, free_text)
    return out.getvalue()


def _stream_rows(
    out: IO[bytes], rows: Iterable[Sequence[Cell]], file_format: str, free_text: bool
) -> None:
    if file_format not in MEDIA_TYPES:
        raise unknown("file format", file_format, MEDIA_TYPES)
    if file_format == "xlsx":
        stream_workbook(out, {"Relatum": rows})
        return
    separator = "\t" if file_format == "tsv" else ","
    # Words, raters and ratings recur, so most cells are formatted only once.
    show = lru_cache(_CELLS_KEPT, typed=True)(
        partial(_as_text if free_text else _exact, separator=separator)
    )
    # A row of one empty cell must not pass for a blank line.
    lines = (separator.join(map(show, row)) or '""' for row in rows)
    while some := list(islice(lines, _ROWS_A_WRITE)):
        out.write("\n".join([*some, ""]).encode())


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
