"""Tables of word pairs: finding the two words and any score."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.errors import InputError, Message, quoted
from relatum.files.detect import TableKind
from relatum.files.input_file import FileLike
from relatum.files.numbers import numeric_columns, read_number
from relatum.files.table import Row, Table, TableFormat, column_key
from relatum.words import WordPair, normalise, word_fault

WORD_ROLES = {
    "word1": (
        "word1",
        "term1",
        "tag1",
        "w1",
        "worda",
        "concept1",
        "firstword",
        "left",
        "inputword1",
    ),
    "word2": (
        "word2",
        "term2",
        "tag2",
        "w2",
        "wordb",
        "concept2",
        "secondword",
        "right",
        "inputword2",
    ),
}
SCORE_NAMES = (
    *("score", "humanmean", "mean", "simlex999", "similarity", "relatedness", "sim"),
    *("rating", "meanrating", "avgscore", "goldstandard", "average", "avg", "gold", "human"),
)
_ROLES = {**WORD_ROLES, "score": SCORE_NAMES}
_PART_OF_SPEECH = re.compile(r".+-[nvj]")


@dataclass(frozen=True)
class PairList:
    """Distinct pairs of different words, and what was left out to make them so."""

    pairs: list[WordPair]
    notes: tuple[str, ...] = ()


def read_scored_rows(
    table: Table,
    rows: Sequence[Row],
    word_columns: tuple[str, str] | None,
    score_column: str | None,
) -> tuple[list[WordPair], Floats, list[str]]:
    """The rows' pairs and scores, and notes. Columns that are not named are recognised."""
    first, second = map(table.locate, word_columns) if word_columns else find_words(table)
    column = table.locate(score_column) if score_column else find_score(table, (first, second))
    if len({first, second, column}) < 3:
        raise table.error(
            "the two words and the score must be three different columns.", code="same_column"
        )
    needed = max(first, second, column) + 1
    pairs, notes = _read_pair_cells(table, rows, (first, second), needed=needed)
    return pairs, np.array([read_number(table, row, column, what="score") for row in rows]), notes


def read_pairs(file: FileLike, *, table_format: TableFormat | None = None) -> PairList:
    """Read pairs for people to rate, leaving out self, repeated and mirrored ones."""
    table = PAIRS.open(file, table_format)
    words = find_words(table)
    rows = table.all_rows()
    pairs, notes = _read_pair_cells(table, rows, words, needed=max(words) + 1)
    first_line: dict[tuple[str, str], int] = {}
    kept = []
    for (line, _), pair in zip(rows, pairs, strict=True):
        place = f"{table.file.name}, line {line}"
        if pair.is_identical:
            notes.append(
                Message(
                    "same_word", f"{place}: left out, as it pairs {quoted(pair.word1)} with itself."
                )
            )
        elif pair.key in first_line:
            notes.append(
                Message(
                    "repeated_pair",
                    f"{place}: left out, as it repeats line {first_line[pair.key]}.",
                )
            )
        else:
            first_line[pair.key] = line
            kept.append(pair)
    if not kept:
        raise table.error("no row holds two different words.", code="no_pairs")
    return PairList(kept, tuple(notes))


def find_words(table: Table, *, taken: Sequence[int] = ()) -> tuple[int, int]:
    """The columns named as words, or else the first two that are not all numbers."""
    first, second = table.find("word1"), table.find("word2")
    if first is not None and second is not None:
        if first == second:
            raise table.error("the two words need a column each.", code="same_column")
        return first, second
    chosen = [table.find(role) if role in table.chosen else None for role in WORD_ROLES]
    free = [at for at in range(table.width) if at not in (*taken, *chosen)]
    text = _wordy_columns(table, free)
    left = iter(text if len(text) >= chosen.count(None) else free)
    first, second = (next(left) if at is None else at for at in chosen)
    return first, second


def word_notes(table: Table, words: tuple[int, int]) -> list[str]:
    """A note if the words' columns were a guess among more than two."""
    is_named = None not in map(table.find, WORD_ROLES)
    if is_named or table.width - len(numeric_columns(table)) <= 2:
        return []
    first, second = (table.column_label(at) for at in words)
    return [f"{table.file.name}: the words were taken from {first} and {second}. See --take."]


def _wordy_columns(table: Table, among: Sequence[int]) -> list[int]:
    """Those of text, less any of sentences or of codes, such as parts of speech, if two remain."""
    numeric, rows = numeric_columns(table), [cells for _, cells in table.sample()]
    text = [at for at in among if at not in numeric]

    def is_wordy(at: int) -> bool:
        cells = [row[at] for row in rows if at < len(row)]
        is_code = max(map(len, cells), default=0) <= 4 and len(set(cells)) <= min(len(cells) / 2, 9)
        return not is_code and sum(cell.count(" ") for cell in cells) < 5 * len(cells)

    wordy = list(filter(is_wordy, text[:50]))
    return wordy if len(wordy) >= 2 else text


def read_pair(table: Table, row: Row, columns: tuple[int, int], *, needed: int) -> WordPair:
    line, cells = row
    table.require_width(row, needed=needed)
    words = [normalise(cells[at], lowercase=False) for at in columns]
    for word, at in zip(words, columns, strict=True):
        if fault := word_fault(word):
            raise table.error(
                f"the word in {table.column_label(at)} {fault}.", line, code="bad_word"
            )
    return WordPair(*words)


def _read_pair_cells(
    table: Table, rows: Sequence[Row], columns: tuple[int, int], *, needed: int
) -> tuple[list[WordPair], list[str]]:
    pairs = [read_pair(table, row, columns, needed=needed) for row in rows]
    notes = [*table.notes, *word_notes(table, columns)]
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in pairs for word in pair):
        pairs = [WordPair(a[:-2], b[:-2]) for a, b in pairs]
        notes.append(f"{table.file.name}: the endings -n, -v and -j were dropped from the words.")
    return pairs, notes


def find_score(table: Table, words: tuple[int, int]) -> int:
    if (named := table.find("score")) is not None:
        return named
    free = [
        at
        for at, name in enumerate(table.header or ["?"] * table.width)
        if at not in words and column_key(name) not in ("id", "index", "pairid")
    ]
    numeric = [at for at in numeric_columns(table) if at in free]
    if len(choices := numeric or free) != 1:
        raise table.error(
            f"it is not clear which column holds the score. {table.describe_columns()} "
            "Name it, on the command line as FILE:COLUMN.",
            code="unclear_score_column",
        )
    return choices[0]


def _guess_words(table: Table) -> dict[str, int | None]:
    return dict(zip(WORD_ROLES, find_words(table), strict=True))


def _guess_scored(table: Table) -> dict[str, int | None]:
    try:
        score = find_score(table, find_words(table))
    except InputError:
        score = None
    return {**_guess_words(table), "score": score}


PAIRS = TableKind(_ROLES, 2, _guess_words)
SCORED_PAIRS = TableKind(_ROLES, 3, _guess_scored)
