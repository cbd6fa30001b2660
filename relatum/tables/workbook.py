"""Excel workbooks, read as text tables and written with text that stays text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress

from relatum.errors import InputError
from relatum.tables.text import InputFile


def as_text_table(file: InputFile) -> InputFile:
    """A workbook's first sheet as tab-separated text, a line per row; any other file unchanged."""
    if not _is_workbook(file):
        return file
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    out = io.StringIO()
    try:
        with file.opener() as stream, warnings.catch_warnings(action="ignore"):
            sheet = load_workbook(stream, read_only=True, data_only=True).worksheets[0]
            csv.writer(out, delimiter="\t", lineterminator="\n").writerows(sheet.values)
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise InputError(file.name, "the workbook is damaged and cannot be read.") from error
    return InputFile.from_bytes(file.name, out.getvalue().encode())


def write_workbook(rows: Iterable[Sequence[str | int | float | None]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Relatum")
    for row in rows:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"
        sheet.append(cells)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _is_workbook(file: InputFile) -> bool:
    with suppress(OSError, zipfile.BadZipFile), file.opener() as stream:
        return stream.read(2) == b"PK" and "xl/workbook.xml" in zipfile.ZipFile(stream).namelist()
    return False
