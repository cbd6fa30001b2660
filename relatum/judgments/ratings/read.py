"""Files of raw ratings: long, with a row per rating, or wide, with a column per rater."""

from array import array
from dataclasses import replace

import numpy as np

from relatum.arrays import Ints
from relatum.errors import Message, quoted
from relatum.files.detect import TableKind
from relatum.files.input_file import FileLike
from relatum.files.numbers import numeric_columns
from relatum.files.pairs import SCORE_NAMES, WORD_ROLES, find_words, read_pair, word_notes
from relatum.files.table import Table, TableFormat
from relatum.judgments.files import choices_in, counted_rows
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.wide import UNRATED, Scale, rater_columns, read_rating, read_wide
from relatum.words import WordPair

_RATER_NAMES = (
    *("rater", "annotator", "participant", "worker", "subject", "judge", "user", "coder"),
    *("subj", "respondent", "pid", "prolificpid"),
)
_ROLES = {
    **WORD_ROLES,
    "rater": tuple(name + ending for name in _RATER_NAMES for ending in ("", "id", "name")),
    "first rater": (),
    "last rater": (),
    "chosen1": ("chosen1",),  # So that the header of a file of choices is seen.
    "rating": ("rating", "value", "response", "judgment", "judgement", "answer", *SCORE_NAMES),
}


def read_ratings(
    file: FileLike, *, scale: Scale | None = None, table_format: TableFormat | None = None
) -> Ratings:
    """Read long ratings (rater, word1, word2, rating) or wide ones. Empty cells are unrated.

    Args:
        file: A path, as text or a `Path`.
        scale: The lowest and highest rating. Any other is then refused.
        table_format: Corrections to what the reader detects.

    Returns:
        The ratings.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> len(ratings), len(ratings.raters)
        (36, 3)
    """
    table = RATINGS.open(file, table_format)
    if kind := choices_in(table):
        raise table.error(
            f"these are {kind.terms.noun}s. Import them as a campaign, to see their agreement.",
            code="not_ratings",
        )
    rater = _find_rater(table)
    ratings = read_wide(table, scale) if rater is None else _read_long(table, rater, scale)
    if len(ratings) == 0:
        raise table.error("there are no ratings in it.", code="no_judgments")
    return replace(ratings, simulated=table.simulated)


def _find_rater(table: Table) -> int | None:
    """None for a wide table."""
    if (rater := table.find("rater")) is not None or "rater" in table.chosen:
        return rater
    is_long = table.width == 4 and 2 not in numeric_columns(table) and table.find("word1") != 0
    return 0 if is_long else None


def _guess(table: Table) -> dict[str, int | None]:
    if choices_in(table):
        return {}
    rater = _find_rater(table)
    rating = None if rater is None else table.find("rating")
    taken = [at for at in (rater, rating) if at is not None]
    first, second = find_words(table, taken=taken if table.width > 3 else ())
    if rater is not None and rating is None and table.width == 4:
        rating = next(at for at in range(4) if at not in (rater, first, second))
    found = {"rater": rater, "word1": first, "word2": second, "rating": rating}
    if rater is None and (raters := rater_columns(table, (first, second))[0]):
        found |= {"first rater": raters[0], "last rater": raters[-1]}
    return found


RATINGS = TableKind(_ROLES, 3, _guess)


def _read_long(table: Table, rater: int, scale: Scale | None) -> Ratings:
    column = table.find("rating")
    if table.width < 4:
        raise table.error(
            f"it needs a rater, two words and a rating. {table.describe_columns()}",
            code="too_few_columns",
        )
    words = find_words(table, taken=[rater] if column is None else [rater, column])
    if column is None:
        others = [at for at in range(table.width) if at not in (rater, *words)]
        if len(others) != 1:
            raise table.error(
                f"no column is named “rating”. {table.describe_columns()}", code="no_rating_column"
            )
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
        raise table.error(
            "the rater, the two words and the rating need a column each.", code="same_column"
        )
    notes = [*table.notes, *(word_notes(table, words) if table.width > 4 else ())]
    for row in counted_rows(table, notes):
        line, cells = row
        at = seen_pairs.get((cells[first], cells[second])) if len(cells) == table.width else None
        if at is None:
            pair = read_pair(table, row, words, needed=needed)
        if not cells[rater]:
            raise table.error("the rater is missing.", line, code="no_rater")
        if (value := seen_values.get(cells[column])) is None:
            if cells[column].lower() in UNRATED:
                unrated.append(line)
                continue
            value = seen_values[cells[column]] = read_rating(table, row, column, scale)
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
            both = " and ".join(quoted(" / ".join(one)) for one in (other, pair))
            note = f"{table.file.name}: {both} differ only in case, and count as two pairs."
            notes.append(Message("differ_in_case", note))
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
            code="rated_twice",
        )
