"""Ratings with a column for each rater, among which other columns of numbers must not pass."""

import re
from collections import Counter

import numpy as np

from relatum.errors import quoted
from relatum.files.cells import parse_number
from relatum.files.numbers import read_number
from relatum.files.pairs import SCORE_NAMES, find_words, read_pair, word_notes
from relatum.files.table import Row, Table, column_key
from relatum.judgments.ratings.ratings import Ratings
from relatum.words import WordPair

UNRATED = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "."}
Scale = tuple[float, float]
_SUMMARY = re.compile(
    r".*(mean|average|median).*|avg.*|sd|std|stdev|stddev|se|sem|variance|var|min|max|range|mode"
    r"|n|count|total|sum|adjusted|id|index|no|nr|number|item|itemid|pair|pairid|row|unnamed0|"
    + "|".join(name for name in SCORE_NAMES if name != "rating")
)
_ROWS_TO_JUDGE = 5


def read_rating(table: Table, row: Row, column: int, scale: Scale | None) -> float:
    value = read_number(table, row, column, what="rating")
    if scale and not scale[0] <= value <= scale[1]:
        cause = f"the rating {value:g} is off the scale, from {scale[0]:,} to {scale[1]:,}."
        raise table.error(cause, row[0], code="off_the_scale")
    return value


def read_wide(table: Table, scale: Scale | None) -> Ratings:
    words, header = find_words(table), table.columns
    raters, left_out = rater_columns(table, words)
    notes = [*table.notes, *word_notes(table, words)]
    for why, columns in left_out.items():
        names = ", ".join(quoted(header[at]) for at in columns[:10])
        notes.append(f"{table.file.name}: {why} are not raters ({names}).")
    shapes = (
        "Ratings come long (rater, word1, word2, rating) or wide (two words, then a column per "
        f"rater). {table.describe_columns()}"
    )
    if not raters or ("columns of text" in left_out and table.find("rating") in raters):
        raise table.error(f"it holds no raters' columns. {shapes}", code="no_rater_columns")
    repeated = Counter(header[at] for at in raters)
    name = {at: header[at] + (f" ({at + 1})" if repeated[header[at]] > 1 else "") for at in raters}

    pairs: list[WordPair] = []
    rows = []
    for row in table.rows():
        cells = row[1]
        pairs.append(read_pair(table, row, words, needed=max(words) + 1))
        rows += [
            (name[at], len(pairs) - 1, read_rating(table, row, at, scale))
            for at in raters
            if at < len(cells) and cells[at].lower() not in UNRATED
        ]
    repeats = len(pairs) - len({pair.key for pair in pairs})
    if repeats > 1 and 2 * repeats >= len(pairs):
        cause = (
            "most pairs come on several rows, so name the rater's column, as with --take rater=1."
        )
        raise table.error(f"{cause} {shapes}", code="unclear_rater_column")
    if repeats:
        notes.append(f"{table.file.name}: rows that repeat a pair count as their own ({repeats}).")
    return Ratings.from_rows(pairs, rows, notes=notes)


def rater_columns(table: Table, words: tuple[int, int]) -> tuple[list[int], dict[str, list[int]]]:
    """The raters' columns and, by the reason, those that were left out though no name said so."""
    first, last = table.find("first rater"), table.find("last rater")
    span = range(first or 0, table.width if last is None else last + 1)
    header, rows = table.header or [], [cells + [""] * table.width for _, cells in table.sample()]
    left = [
        at
        for at in span
        if at not in words
        and not (header and _SUMMARY.fullmatch(column_key(header[at])) and (header[at] or at == 0))
    ]
    numbers = {
        at: np.array([parse_number(row[at]) for row in rows], dtype=np.float64) for at in left
    }
    found = {"columns of text": [at for at in left if _is_text([row[at] for row in rows])]}
    left = [at for at in left if at not in found["columns of text"]]
    if first is None:
        found["row numbers"] = [at for at in left[:1] if _counts_up(numbers[at])]
        left = [at for at in left if at not in found["row numbers"]]
    ends = (
        [at for at, chosen in ((left[0], first), (left[-1], last)) if chosen is None]
        if left
        else []
    )
    found["means"] = [
        at for at in ends if _is_mean(numbers[at], [numbers[x] for x in left if x != at])
    ]
    if found["means"] and len(rows) < _ROWS_TO_JUDGE:
        if not header:
            name = table.columns[found["means"][0]]
            cause = "Add a header that calls it “mean”, or names it as a rater."
            raise table.error(
                f"{name} looks like the mean of the others. {cause}", code="mean_column"
            )
        found["means"] = []
    raters = [at for at in left if at not in found["means"]]
    return raters, {why: columns for why, columns in found.items() if columns}


def _is_text(cells: list[str]) -> bool:
    given = [cell for cell in cells if cell.lower() not in UNRATED]
    return 2 * sum(
        parse_number(cell) is None and any(map(str.isalpha, cell)) for cell in given
    ) > len(given)


def _counts_up(values: np.ndarray) -> bool:
    """No scale has so many steps that a rater could go up by one on every row."""
    return len(values) > 11 and bool((np.diff(values) == 1).all())


def _is_mean(values: np.ndarray, others: list[np.ndarray]) -> bool:
    if len(others) < 2:
        return False
    given = np.ma.masked_invalid(others)
    gaps = np.abs(given.mean(axis=0) - values).filled(np.nan)
    return bool((gaps < 0.06).all() and given.std(axis=0).max() > 0)
