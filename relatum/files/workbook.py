"""Excel workbooks, read as text tables and written with text that stays text."""

import csv
import io
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

from relatum.errors import InputError, RelatumError, quoted
from relatum.files.input_file import InputFile, refuse_expansion
from relatum.files.text import NOT_IN_XML
from relatum.terms import plain

Sheets = Mapping[str, Iterable[Sequence[str | int | float | None]]]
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


def write_workbook(sheets: Sheets) -> bytes:
    """The same cells give the same bytes."""
    stream_workbook(out := io.BytesIO(), sheets)
    return out.getvalue()


def stream_workbook(out: IO[bytes], sheets: Sheets) -> None:
    """As `write_workbook`, into `out`, and holding only a few rows at a time."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def as_text(sheet: Any, value: str) -> Any:
        text = NOT_IN_XML.sub("\ufffd", plain(value))
        if not text.startswith(("=", "#")):  # It is taken for neither a formula nor an error.
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            _refuse_overflow(sheet, number, row)
            sheet.append([as_text(sheet, x) if isinstance(x, str) else x for x in row])
    with tempfile.TemporaryFile() as stamped:
        book.save(stamped)
        _copy_without_times(stamped, out)


def _copy_without_times(source: IO[bytes], out: IO[bytes]) -> None:
    with zipfile.ZipFile(source) as stamped, zipfile.ZipFile(out, "w") as archive:
        for found in stamped.infolist():
            entry = zipfile.ZipInfo(found.filename)
            entry.external_attr, entry.compress_type = 0o644 << 16, zipfile.ZIP_DEFLATED
            entry.file_size = found.file_size
            with stamped.open(found) as part, archive.open(entry, "w") as copy:
                if found.filename == "docProps/core.xml":
                    copy.write(_STAMP.sub(b"", part.read()))
                else:
                    shutil.copyfileobj(part, copy)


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
