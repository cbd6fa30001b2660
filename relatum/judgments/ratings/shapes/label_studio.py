"""Label Studio's exports: a row for each annotation, or in full JSON a task with all of its own."""

import json
from contextlib import suppress
from typing import Any

from relatum.errors import InputError
from relatum.files.joined import CLEAR_JOINERS, split_pair
from relatum.files.pairs import WORD_ROLES, checked_pair, find_words
from relatum.files.table import Table, column_key, find_named
from relatum.judgments.ratings.shapes.answers import parse_json
from relatum.judgments.ratings.shapes.long import Columns, find_rating, read_rows
from relatum.judgments.ratings.shapes.shape import Shape, left_out_by_user
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken

_ITS_OWN = ("annotationid", "annotator", "id", "createdat", "updatedat", "leadtime", "agreement")


def _is_full(table: Table) -> bool:
    return {"annotations", "data"} <= set(table.columns)


def _fits(table: Table) -> bool:
    return _is_full(table) or set(_ITS_OWN[:2]) <= set(map(column_key, table.columns))


def _columns(table: Table) -> Columns:
    own = [at for at, name in enumerate(table.columns) if column_key(name) in _ITS_OWN]
    own += left_out_by_user(table)
    if (rater := table.find("rater")) is None:
        raise table.error("no column is named “annotator”.", code="no_rater_column")
    rating = find_rating(table, (at for at in range(table.width) if at not in own))
    if table.width < len({*own, rater, rating}) + 2:
        cause = f"it needs two words and a rating. {table.describe_columns()}"
        raise table.error(cause, code="too_few_columns")
    return Columns(rater, *find_words(table, taken=[*own, rater, rating]), rating)


def _guess(table: Table) -> dict[str, int | None]:
    with suppress(InputError):
        return {} if _is_full(table) else _columns(table)._asdict()
    return dict.fromkeys(Columns._fields) | {"rater": table.find("rater")}


def _read(table: Table, sheet: Sheet) -> Taken:
    if not _is_full(table):
        columns = _columns(table)
        # A task that nobody has annotated yet is exported too.
        rows = (row for row in table.rows() if _is_annotated(row[1], columns))
        return read_rows(table, sheet, rows, columns)
    data, column = table.locate("data"), table.locate("annotations")
    for line, cells in table.rows():
        table.require_width((line, cells), needed=max(data, column) + 1)
        pair = checked_pair(table, line, _words(table, line, parse_json(cells[data])), [data])
        for one in _objects(parse_json(cells[column])):
            if not one.get("was_cancelled"):
                by = one.get("completed_by")
                rater = by.get("id") if isinstance(by, dict) else by
                values = (result.get("value") for result in _objects(one.get("result")))
                answers = [value for value in _objects(list(values)) if "text" not in value]
                sheet.add_cell(line, str(rater or ""), pair, json.dumps(answers), column)
    return Taken("Label Studio's tasks: {raters}, {pairs}", (data, column), joins_spellings=True)


def _is_annotated(cells: list[str], columns: Columns) -> bool:
    return any("".join(cells[at : at + 1]) for at in (columns.rater, columns.rating))


def _objects(value: Any) -> list[dict[str, Any]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _words(table: Table, line: int, data: Any) -> list[str]:
    texts = {k: v for k, v in data.items() if isinstance(v, str)} if isinstance(data, dict) else {}
    values = list(texts.values())
    named = (find_named(list(texts), names) for names in WORD_ROLES.values())
    joined = [pair for text in values for one in CLEAR_JOINERS if (pair := split_pair(text, one))]
    words = [values[at] for at in named if at is not None]
    if len(words := words or (list(joined[0]) if len(joined) == 1 else values)) != 2:
        cause = "the task's data need two words, named “word1” and “word2”."
        raise table.error(cause, line, code="no_word_columns")
    return words


LABEL_STUDIO = Shape("label-studio", "Label Studio's export", _fits, _guess, _read)
