"""Tables in memory: data frames and lists of rows. They are read as CSV, like any other table."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from relatum.errors import RelatumError, unknown
from relatum.terms import MEANINGS, Term, plain

BACKENDS = ("pandas", "polars")
_USUAL_COLUMNS = {3: ["word1", "word2", "score"], 4: ["rater", "word1", "word2", "rating"]}


def as_csv(table: Any) -> tuple[str, bytes, bool | None]:
    """What `table` is called, its rows as CSV, and whether the first is known to be a header."""
    form, names = "data frame", list[Any]()
    rows: Iterable[Any]
    if (columns := frame_columns(table)) is not None:
        names, rows = list(columns), zip(*columns.values(), strict=True)
        if names == list(range(len(names))):  # As pandas numbers columns that have no names.
            names = []
    elif isinstance(table, Iterable) and not isinstance(table, bytes | Mapping | io.IOBase):
        form, rows = "list", list(table)
        if rows and all(isinstance(row, Mapping) for row in rows):
            names = list(dict.fromkeys(name for row in rows for name in row))
            rows = [[row.get(name) for name in names] for row in rows]
        elif rows:
            names = list(getattr(rows[0], "_fields", ()))
            rows = rows if names else list(map(_flat, rows))
            if any(isinstance(x, Term) for row in rows if isinstance(row, list) for x in row):
                names, rows = _with_meanings(rows)
    else:
        raise RelatumError(
            f"This {type(table).__name__} is no table. Give a path, a frame or a list of rows.",
            code="not_a_table",
        )
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows([names] if names else [])
    for row in rows:
        is_one_cell = isinstance(row, str) or not isinstance(row, Iterable)
        writer.writerow(map(_as_text, [row] if is_one_cell else row))
    return form, out.getvalue().encode(errors="replace"), True if names else None


def frame_columns(table: Any) -> dict[Any, list[Any]] | None:
    """A data frame's columns by name, with None for a missing value. None if it is no frame."""
    import narwhals  # Slow to import, and needed only in notebooks.

    try:
        frame = narwhals.from_native(table, pass_through=True)
    except narwhals.exceptions.DuplicateError as error:
        cause = "Two columns of the data frame have the same name. Rename one."
        raise RelatumError(cause, code="same_column_name") from error
    if narwhals.dependencies.is_pandas_series(table):
        return frame_columns(table.to_frame(table.name or "value"))
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):
        return None
    index: Any = narwhals.maybe_get_index(frame)
    # Words that were made the index, as by `pivot`, are data. Numbers of rows are not.
    if index is not None and (any(index.names) or index.dtype.kind not in "iu"):
        levels = [name in frame.columns for name in index.names]
        return frame_columns(table.reset_index(drop=any(levels)))
    return {
        column.name: [
            None if is_null else value
            for value, is_null in zip(column.to_list(), column.is_null().to_list(), strict=True)
        ]
        for column in frame.iter_columns()
    }


def make_frame(header: Sequence[str], rows: Sequence[Sequence[Any]], backend: str | None) -> Any:
    """A frame of `backend`, or else of the first of `BACKENDS` that is installed."""
    import narwhals

    if backend and backend not in BACKENDS:
        raise unknown("kind of data frame", backend, BACKENDS)
    wanted = [backend] if backend else BACKENDS
    if (found := next(filter(find_spec, wanted), None)) is None:
        raise RelatumError(f"Install {' or '.join(wanted)} for a data frame.", code="not_installed")
    columns = {name: [row[at] for row in rows] for at, name in enumerate(header)}
    for name, values in list(columns.items()):
        if any(isinstance(value, Term) for value in values):
            columns[name] = list(map(plain, values))
            meanings = {f"{name}_{x}": [getattr(v, x, "") for v in values] for x in MEANINGS}
            columns |= {added: texts for added, texts in meanings.items() if any(texts)}
    return narwhals.from_dict(columns, backend=import_module(found)).to_native()


def _with_meanings(rows: list[list[Any]]) -> tuple[list[str], list[list[Any]]]:
    """Name the columns of rows that hold terms, and add those terms' meanings."""
    names = _USUAL_COLUMNS.get(len(rows[0])) or [
        "word1",
        "word2",
        *map(str, range(1, len(rows[0]) - 1)),
    ]
    at = names.index("word1")
    added = [(place, kind) for place in (at, at + 1) for kind in MEANINGS]
    header = [*names, *(f"{names[place]}_{kind}" for place, kind in added)]
    return header, [
        [*row, *(getattr(row[place], kind, "") for place, kind in added)] for row in rows
    ]


def _flat(row: Any) -> Any:
    """A pair that is a tuple of its own, as in `("ann", ("cat", "dog"), 7)`, takes two cells."""
    if not isinstance(row, tuple | list):
        return row
    return [
        x for cell in row for x in (cell if isinstance(cell, tuple) and len(cell) == 2 else [cell])
    ]


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        value = value.tolist()
    if isinstance(value, float):  # pandas holds whole numbers as floats where some are missing.
        return "" if value != value else str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, list | tuple | set | dict):
        listed = sorted(value, key=str) if isinstance(value, set) else value
        return json.dumps(listed, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
