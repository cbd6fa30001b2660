"""Tables of word pairs with a score each: a benchmark's, or a measure's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.errors import InputError, quoted
from relatum.files.missing import missing_test
from relatum.files.numbers import numeric_columns, read_numbers
from relatum.files.pairs import (
    SCORED_ROLES,
    PairTableKind,
    find_words,
    guess_words,
    read_pair_cells,
    used_by,
    words_from,
)
from relatum.files.table import Row, Table, column_key
from relatum.files.totals import without_totals
from relatum.words import WordPair, counted, listed

_QUESTION = re.compile(
    r"(mean|avg|human|gold)?(similarity|relatedness|sim|rel)(mean|avg|score|rating)?"
)


@dataclass(frozen=True)
class ScoredRows:
    rows: list[Row]
    pairs: list[WordPair]
    scores: Floats
    notes: list[str]
    taken: str
    used: list[int]
    """These two are for `Table.describe_reading`."""


def read_scored_rows(
    table: Table, words: tuple[int, int], column: int, *, gaps: Sequence[str] = ()
) -> ScoredRows:
    """Read pairs from the columns `words`, and their scores from `column`.

    Totals are left out, and so are rows whose score is a missing code or one of the `gaps`.
    """
    if len({*words, column}) < 3:
        raise table.error(
            "the two words and the score must be three different columns.", code="same_column"
        )
    every, totals = without_totals(table, table.all_rows(), labels=words)
    is_missing = missing_test([*gaps, *table.told.missing])
    rows = every
    if gaps or table.told.missing:
        rows = [row for row in every if not is_missing("".join(row[1][column : column + 1]))]
    if not rows:
        raise table.error("no row has a score.", code="no_scores")
    pairs, notes = read_pair_cells(table, rows, words, needed=max(*words, column) + 1)
    if left := len(every) - len(rows):
        notes.append(table.note("unscored_rows", f"rows without a score were left out ({left:,})."))
    scores = np.array(read_numbers(table, rows, column, what="score"))
    taken = (
        f"{counted(len(pairs), 'pair')} {words_from(table, words)}, with scores from "
        f"{scores.min():g} to {scores.max():g} in {table.short_label(column)}"
    )
    return ScoredRows(
        rows, pairs, scores, [*notes, *totals], taken, [*used_by(table, words), column]
    )


def find_score(table: Table, words: tuple[int, int]) -> int:
    if (named := table.find("score")) is not None:
        if "score" not in table.chosen:
            refuse_rivals(table, named, "score", "--score-column, or FILE:COLUMN")
        return named
    asked = [
        at for at, name in enumerate(table.header or ()) if _QUESTION.fullmatch(column_key(name))
    ]
    if len(asked) == 1 and table.roles["score"] and "score" not in table.chosen:
        return asked[0]
    free = [
        at
        for at, name in enumerate(table.header or ["?"] * table.width)
        if at not in used_by(table, words) and column_key(name) not in ("id", "index", "pairid")
        if name or at  # pandas writes no name above its row numbers.
    ]
    numeric = [at for at in numeric_columns(table) if at in free]
    if len(choices := numeric or free) != 1:
        raise table.error(
            f"it is not clear which column holds the score. {table.describe_columns()} "
            "Name it, on the command line as FILE:COLUMN.",
            code="unclear_score_column",
        )
    return choices[0]


def refuse_rivals(table: Table, column: int, role: str, option: str) -> None:
    """Refuse to take `column` for the `role` if another has as good a name, and other numbers."""
    keys = [column_key(name) for name in table.header or ()]
    is_mean = "mean" in keys[column] or keys[column].startswith("av")
    rivals = [
        at
        for at in numeric_columns(table)
        if keys[at] in table.roles[role] or _QUESTION.fullmatch(keys[at])
        if table.cells(at) != table.cells(column) and not (is_mean and keys[at] == "rating")
    ]
    if rivals:
        names = listed([quoted(table.columns[at]) for at in sorted([column, *rivals])])
        cause = f"{names} could each be the {role}. Choose one ({option})."
        raise table.error(cause, code=f"unclear_{role}_column")


def _guess(table: Table) -> dict[str, int | None]:
    try:
        score = find_score(table, find_words(table))
    except InputError:
        score = None
    return {**guess_words(table), "score": score}


SCORED_PAIRS = PairTableKind(SCORED_ROLES, 3, _guess, ("pair", "missing", "decimal"))
