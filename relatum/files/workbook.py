"""Excel workbooks, read as text tables and written with text that stays text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from relatum.errors import InputError, RelatumError, quoted
from relatum.files.input_file import InputFile, refuse_expansion, write_zip
from relatum.files.text import NOT_IN_XML
from relatum.terms import plain

MAX_UNPACKED = 500_000_000
_MAX_TEXT = 200_000_000
_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1_048_576, 16_384, 32_767
_TOO_LARGE = "the workbook is too large to be read as one. Save it as CSV."
_STAMP = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")


def is_workbook(file: InputFile) -> bool:
    with suppress(OSError, zipfile.BadZipFile), file.opener() as stream:
        return stream.read(2) == b"PK" and "xl/workbook.xml" in zipfile.ZipFile(stream).namelist()
    return False


def as_text_table(file: InputFile) -> InputFile:
    """A workbook as tab-separated text; any other file unchanged."""
    return InputFile.from_bytes(file.name, sheet_as_text(file)[0]) if is_workbook(file) else file


def sheet_as_text(file: InputFile) -> tuple[bytes, list[str]]:
    """The first visible sheet that holds anything, a line per row, and a note on any others."""
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    try:
        with file.opener() as stream, warnings.catch_warnings(action="ignore"):
            _check_size(file, zipfile.ZipFile(stream))
            book = load_workbook(stream, read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                if (text := _as_text(file, sheet)).strip():
                    note = f"{file.name}: only the sheet {quoted(sheet.title)} was read."
                    return text.encode(), [note] * (len(sheets) > 1)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise InputError(
            file.name, "the workbook is damaged and cannot be read.", code="damaged_workbook"
        ) from error
    raise InputError(file.name, "the workbook is empty.", code="empty_file")


def write_workbook(sheets: Mapping[str, Iterable[Sequence[str | int | float | None]]]) -> bytes:
    """The same cells give the same bytes."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            _refuse_overflow(sheet, number, row)
            texts = (NOT_IN_XML.sub("\ufffd", plain(x)) if isinstance(x, str) else x for x in row)
            cells = [WriteOnlyCell(sheet, value) for value in texts]
            for cell in cells:
                if isinstance(cell.value, str):
                    cell.data_type = "s"
            sheet.append(cells)
    out = io.BytesIO()
    book.save(out)
    with zipfile.ZipFile(out) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["docProps/core.xml"] = _STAMP.sub(b"", parts["docProps/core.xml"])
    return write_zip(parts)


def _refuse_overflow(sheet: Any, number: int, row: Sequence[object]) -> None:
    """Excel would open such a workbook with the rest cut off."""
    longest = max((len(cell) for cell in row if isinstance(cell, str)), default=0)
    for size, most, what in (
        (number, _MAX_ROWS, "rows"),
        (len(row), _MAX_COLUMNS, "columns"),
        (longest, _MAX_CELL, "characters in a cell"),
    ):
        if size > most:
            sheet.close()
            cause = f"An Excel sheet holds at most {most:,} {what}, and this has more. Take CSV."
            raise RelatumError(cause, code="too_large_for_excel")


def _check_size(file: InputFile, archive: zipfile.ZipFile) -> None:
    entries = archive.infolist()
    size = sum(entry.file_size for entry in entries)
    refuse_expansion(file, packed=sum(entry.compress_size for entry in entries), unpacked=size)
    if size > MAX_UNPACKED:
        raise InputError(file.name, _TOO_LARGE, code="workbook_too_large")


def _as_text(file: InputFile, sheet: Any) -> str:
    out = io.StringIO()
    bare, quoting = (
        csv.writer(out, delimiter="\t", lineterminator="\n", quoting=how)
        for how in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    )
    sheet.reset_dimensions()  # Some programs state them wrongly, which would lose cells.
    for number, row in enumerate(sheet.values):
        is_no_comment = any(row[1:]) and str(row[0]).startswith("#")
        (quoting if is_no_comment else bare).writerow(row)
        if out.tell() > _MAX_TEXT or number > _MAX_ROWS:
            raise InputError(file.name, _TOO_LARGE, code="workbook_too_large")
    return out.getvalue()
