"""Files of raw ratings: long, with a row per rating, or wide, with a column per rater."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from relatum.arrays import Ints
from relatum.errors import quoted
from relatum.pairs.read import (
    SCORE_NAMES,
    WORD_ROLES,
    find_words,
    numeric_columns,
    read_number,
    read_pair,
)
from relatum.ratings.ratings import Ratings
from relatum.tables.detect import TableKind
from relatum.tables.files import FileLike
from relatum.tables.table import Row, Table, TableFormat, column_key
from relatum.words import WordPair

_RATER_NAMES = ("rater", "annotator", "participant", "worker", "subject", "judge", "user", "coder")
_ROLES = {
    **WORD_ROLES,
    "rater": tuple(name + ending for name in _RATER_NAMES for ending in ("", "id", "name")),
    "chosen1": ("chosen1",),  # So that the header of a file of comparisons is seen.
    "rating": ("rating", "value", "response", "judgment", "judgement", "answer", *SCORE_NAMES),
}
_SUMMARY = re.compile(
    r".*(mean|average|median).*|avg|sd|std|stdev|stddev|variance|n|count|total|sum|score|gold"
    r"|adjusted|id|index|pair|pairid|row|"
)
_UNRATED = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "."}
Scale = tuple[float, float]


def read_ratings(
    file: FileLike, *, scale: Scale | None = None, table_format: TableFormat | None = None
) -> Ratings:
    """Read long ratings (rater, word1, word2, rating) or wide ones; empty cells are unrated.

    With a `scale` of the lowest and highest rating, any other is refused.
    """
    table = RATINGS.open(file, table_format)
    if holds_comparisons(table):
        raise table.error(
            "these are comparisons. Import them as a campaign, to see their agreement."
        )
    rater, numeric = _find_rater(table), numeric_columns(table)
    ratings = (
        _read_wide(table, numeric, scale) if rater is None else _read_long(table, rater, scale)
    )
    if len(ratings) == 0:
        raise table.error("there are no ratings in it.")
    return replace(ratings, simulated=table.simulated)


def holds_comparisons(table: Table) -> bool:
    names = {column_key(name) for name in table.columns}
    return names >= {"chosen1", "other1"} or names >= {"word4", "choice"}


def counted_rows(table: Table, notes: list[str]) -> Iterator[Row]:
    """All rows or, in Relatum's own file of all answers, those that counted."""
    if not {"status", "late", "position"} <= set(table.columns):
        return table.rows()
    status = table.locate("status")
    notes.append(f"{table.file.name}: only the answers whose status is “counted” were read.")
    return (row for row in table.rows() if row[1][status : status + 1] == ["counted"])


def _find_rater(table: Table) -> int | None:
    """None for a wide table."""
    if (rater := table.find("rater")) is not None or "rater" in table.chosen:
        return rater
    is_long = table.width == 4 and 2 not in numeric_columns(table) and table.find("word1") != 0
    return 0 if is_long else None


def _guess(table: Table) -> dict[str, int | None]:
    if holds_comparisons(table):
        return {}
    rater = _find_rater(table)
    rating = None if rater is None else table.find("rating")
    taken = [at for at in (rater, rating) if at is not None]
    first, second = find_words(table, taken=taken if table.width > 3 else ())
    if rater is not None and rating is None and table.width == 4:
        rating = next(at for at in range(4) if at not in (rater, first, second))
    return {"rater": rater, "word1": first, "word2": second, "rating": rating}


RATINGS = TableKind(_ROLES, 3, _guess)


def _read_rating(table: Table, row: Row, column: int, scale: Scale | None) -> float:
    value = read_number(table, row, column, what="rating")
    if scale and not scale[0] <= value <= scale[1]:
        cause = f"the rating {value:g} is off the scale, from {scale[0]:,} to {scale[1]:,}."
        raise table.error(cause, row[0])
    return value


def _read_long(table: Table, rater: int, scale: Scale | None) -> Ratings:
    column = table.find("rating")
    if table.width < 4:
        raise table.error(f"it needs a rater, two words and a rating. {table.describe_columns()}")
    words = find_words(table, taken=[rater] if column is None else [rater, column])
    if column is None:
        others = [at for at in range(table.width) if at not in (rater, *words)]
        if len(others) != 1:
            raise table.error(f"no column is headed “rating”. {table.describe_columns()}")
        column = others[0]

    pairs: list[WordPair] = []
    index: dict[tuple[str, str], int] = {}
    # A large file repeats the same few cells, so each is checked and converted once.
    seen_pairs: dict[tuple[str, str], int] = {}
    seen_values: dict[str, float] = {}
    raters: dict[str, int] = {}
    numbers, values, unrated = array("q"), array("d"), []
    (first, second), needed = words, max(rater, column, *words) + 1
    if len({rater, column, *words}) < 4:
        raise table.error("the rater, the two words and the rating need a column each.")
    notes = list(table.notes)
    for row in counted_rows(table, notes):
        line, cells = row
        at = seen_pairs.get((cells[first], cells[second])) if len(cells) == table.width else None
        if at is None:
            pair = read_pair(table, row, words, needed=needed)
        if not cells[rater]:
            raise table.error("the rater is missing.", line)
        if (value := seen_values.get(cells[column])) is None:
            if cells[column].lower() in _UNRATED:
                unrated.append(line)
                continue
            value = seen_values[cells[column]] = _read_rating(table, row, column, scale)
        if at is None:
            at = seen_pairs[cells[first], cells[second]] = index.setdefault(pair.key, len(pairs))
            if at == len(pairs):
                pairs.append(pair)
        numbers.extend((at, raters.setdefault(cells[rater], len(raters)), line))
        values.append(value)
    pair_of, rater_of, lines = np.array(numbers, dtype=np.int64).reshape(-1, 3).T.copy()
    ratings = Ratings(pairs, list(raters), pair_of, rater_of, np.array(values))
    _refuse_repeats(table, ratings, lines)
    spellings: dict[tuple[str, str], WordPair] = {}
    for pair in pairs:
        folded = WordPair(*map(str.casefold, pair)).key
        if (other := spellings.setdefault(folded, pair)) != pair:
            notes.append(
                f"{table.file.name}: {quoted(' / '.join(other))} and {quoted(' / '.join(pair))} "
                "differ only in case, and count as two pairs."
            )
    if unrated:
        notes.append(
            f"{table.file.name}: rows without a rating were left out ({len(unrated)}, "
            f"the first on line {unrated[0]})."
        )
    return replace(ratings, notes=tuple(notes))


def _refuse_repeats(table: Table, ratings: Ratings, lines: Ints) -> None:
    keys = ratings.pair * len(ratings.raters) + ratings.rater
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    for at in np.flatnonzero(lines[first[which]] != lines)[:1]:
        pair = ratings.pairs[ratings.pair[at]]
        raise table.error(
            f"rater {quoted(ratings.raters[ratings.rater[at]])} already rated {quoted(pair.word1)} "
            f"and {quoted(pair.word2)} on line {lines[first[which[at]]]}. "
            "Keep one of the two rows.",
            int(lines[at]),
        )


def _read_wide(table: Table, numeric: list[int], scale: Scale | None) -> Ratings:
    words = find_words(table)
    others = [at for at in range(table.width) if at not in words]
    header = table.header or table.columns
    raters = [at for at in others if not _SUMMARY.fullmatch(column_key(header[at]))]
    notes = list(table.notes)
    if text := [at for at in raters if at not in numeric and _has_text(table, at)]:
        raters = [at for at in raters if at not in text]
        names = ", ".join(quoted(header[at]) for at in text)
        notes.append(f"{table.file.name}: columns of text are not raters ({names}).")
    if not raters or (text and table.find("rating") is not None):
        raise table.error(
            "it holds no raters' columns. Ratings come long (rater, word1, word2, rating) or "
            f"wide (two words, then a column per rater). {table.describe_columns()}"
        )
    repeated = Counter(header[at] for at in raters)
    name = {at: header[at] + (f" ({at + 1})" if repeated[header[at]] > 1 else "") for at in raters}

    pairs: list[WordPair] = []
    rows = []
    for row in table.rows():
        cells = row[1]
        pairs.append(read_pair(table, row, words, needed=max(words) + 1))
        rows += [
            (name[at], len(pairs) - 1, _read_rating(table, row, at, scale))
            for at in raters
            if at < len(cells) and cells[at].lower() not in _UNRATED
        ]
    if repeats := len(pairs) - len({pair.key for pair in pairs}):
        notes.append(f"{table.file.name}: rows that repeat a pair count as their own ({repeats}).")
    ratings = Ratings.from_rows(pairs, rows, notes=notes)
    if table.header is None and _first_is_mean(ratings):
        raise table.error(
            f"{table.columns[raters[0]]} looks like the mean of the others. Add a header that "
            "calls it “mean”, or names it as a rater."
        )
    return ratings


def _has_text(table: Table, column: int) -> bool:
    cells = [row[column] for _, row in table.sample() if column < len(row)]
    text = [cell for cell in cells if cell.lower() not in _UNRATED]
    return 2 * sum(any(map(str.isalpha, cell)) for cell in text) > len(text)


def _first_is_mean(ratings: Ratings) -> bool:
    first = ratings.rater == 0
    gaps = abs(ratings.value[first] - ratings.means[ratings.pair[first]])
    return len(ratings.raters) > 2 and gaps.max() < 0.06 and ratings.squares.max() > 0
