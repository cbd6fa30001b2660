"""Tables in files that name each value: Parquet, JSON Lines, a JSON list, and rows of XML."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from relatum.errors import InputError
from relatum.files.input_file import InputFile, Progress, unpacked
from relatum.files.markup import flat_records, starts_as_xml
from relatum.files.table import Roles, Row, Table, TableFormat
from relatum.files.text import detect_encoding, read_blocks, text_lines, writable

Records = Iterator[tuple[int, dict[str, Any]]]
_NAMES_FROM = 1000
_LONGEST_JSON = 50_000_000
_ROWS_AT_ONCE = 10_000
# Numbers stay as they are written, so that 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


@dataclass(frozen=True)
class RecordTable(Table):
    """Its columns are the names in the first thousand records."""

    records: Callable[[Progress | None], Records] = lambda progress: iter(())

    def rows(self, progress: Progress | None = None) -> Iterator[Row]:
        names = self.header or []
        for line, record in self.records(progress):
            cells = [_as_text(record.get(name)) for name in names]
            if any(cells):
                yield line, cells


def open_records(file: InputFile, roles: Roles, corrections: TableFormat) -> Table | None:
    """None if the file is in none of these forms."""
    with unpacked(file) as (stream, _):
        start = stream.read(4096)
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    encoding = "utf-8"
    if start.startswith(b"PAR1\x15"):
        form, read = "Parquet", _parquet
    elif starts_as_xml(file):
        form, read = "XML", _xml
    elif re.match(rb'(\[\s*)?\{\s*"', text):
        encoding = corrections.encoding or detect_encoding(file)
        form, read = ("JSON", _json_list) if text.startswith(b"[") else ("JSON Lines", _json_lines)
    else:
        return None

    def records(progress: Progress | None) -> Records:
        return read(file, encoding, progress)

    names = list(
        dict.fromkeys(name for _, one in islice(records(None), _NAMES_FROM) for name in one)
    )
    if not names or any(writable(name) != name for name in names):
        raise InputError(
            file.name, f"this {form} holds no rows of named values.", code="no_records"
        )
    return RecordTable(
        file, roles, encoding, None, names, len(names), 1, form=form, records=records
    )


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        nested = isinstance(value, list | tuple | dict | bool)
        value = json.dumps(value, ensure_ascii=False, default=str) if nested else str(value)
    return value.strip() if value.isprintable() else writable(value).strip()


def _decode(file: InputFile, text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at').lower()})."
        raise InputError(file.name, cause, line=line + error.lineno - 1, code="bad_json") from error
    except RecursionError as error:
        raise InputError(
            file.name, "the JSON is nested too deeply.", line=line, code="nested_too_deeply"
        ) from error


def _xml(file: InputFile, encoding: str, progress: Progress | None) -> Records:
    return flat_records(file, progress)


def _json_lines(file: InputFile, encoding: str, progress: Progress | None) -> Records:
    for number, line in text_lines(file, progress, encoding=encoding):
        if line.strip():
            if not isinstance(record := _decode(file, line, number), dict):
                raise InputError(
                    file.name,
                    "each line of JSON must be an object.",
                    line=number,
                    code="not_an_object",
                )
            yield number, record


def _json_list(file: InputFile, encoding: str, progress: Progress | None) -> Records:
    """Its rows are numbered from 1, in place of lines."""
    parts, size = [], 0
    for _, text in read_blocks(file, encoding, progress, longest=_LONGEST_JSON):
        parts.append(text)
        if (size := size + len(text)) > _LONGEST_JSON:
            raise InputError(
                file.name,
                "a JSON list this long cannot be streamed. Use JSON Lines.",
                code="json_too_long",
            )
    for number, record in enumerate(_decode(file, "".join(parts), 1), 1):
        if not isinstance(record, dict):
            raise InputError(
                file.name,
                f"entry {number:,} of the JSON list is not an object.",
                code="not_an_object",
            )
        yield number, record


def _parquet(file: InputFile, encoding: str, progress: Progress | None) -> Records:
    """Its rows are numbered from 1, in place of lines."""
    import duckdb  # Slow to import, and seldom needed for tables.

    from relatum.files.database import scratch_database

    with scratch_database() as db:
        path = db.folder / "table.parquet"  # DuckDB would take a user's name for a pattern.
        with unpacked(file) as (stream, _):
            try:
                path.symlink_to(f"/dev/fd/{stream.fileno()}")
            except (OSError, AttributeError):
                with path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            try:
                yield from _parquet_rows(db.sql, str(path), progress)
            except (duckdb.Error, UnicodeError) as error:
                cause = "the Parquet file is damaged or incomplete, and cannot be read."
                raise InputError(file.name, cause, code="damaged_parquet") from error


def _parquet_rows(sql: Any, path: str, progress: Progress | None) -> Records:
    sql.execute("SET preserve_insertion_order = true")
    total = sql.execute("SELECT count(*) FROM read_parquet(?)", [path]).fetchone()[0]
    # As text, or as JSON for a list, no type needs a library of its own.
    as_text = "CASE WHEN typeof(COLUMNS(*)) LIKE '%]' THEN to_json(COLUMNS(*))::VARCHAR"
    found = sql.execute(
        f"SELECT {as_text} ELSE COLUMNS(*)::VARCHAR END AS '\\0' FROM read_parquet(?)", [path]
    )
    names, done = [column[0] for column in found.description], 0
    while rows := found.fetchmany(_ROWS_AT_ONCE):
        yield from enumerate((dict(zip(names, row, strict=True)) for row in rows), done + 1)
        done += len(rows)
        if progress:
            progress(done / total)
