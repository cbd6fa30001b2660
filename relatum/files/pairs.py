"""Tables of word pairs: finding the two words and any score."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from relatum.errors import InputError, Message, quoted
from relatum.files.dates import is_date_or_time
from relatum.files.detect import TableKind, open_table
from relatum.files.input_file import InputFile, TableLike
from relatum.files.joined import PAIR_NAMES, JoinedTable, with_split_pairs
from relatum.files.meanings import OneWordTable, meaning_columns, read_term, with_two_senses
from relatum.files.numbers import is_number, numeric_columns
from relatum.files.table import Row, Table, TableFormat
from relatum.files.totals import without_totals
from relatum.terms import respelt
from relatum.words import WordPair, counted, item_fault, listed, normalise


def _names(number: str, letter: str, *others: str) -> tuple[str, ...]:
    words = [stem + number for stem in ("word", "term", "tag", "w", "concept")]
    longer = [stem + end for stem in ("phrase", "sentence", "text") for end in (number, letter)]
    names = (*words, f"word{letter}", f"term{letter}", *others, *longer)
    return (*names, *(f"input{name}" for name in names))  # As Mechanical Turk calls them.


WORD_ROLES = {
    "word1": _names("1", "a", "firstword", "left"),
    "word2": _names("2", "b", "secondword", "right"),
}
PAIR_ROLES = {**WORD_ROLES, "pair": PAIR_NAMES}
SCORE_NAMES = (
    *("score", "humanmean", "mean", "simlex999", "similarity", "relatedness", "sim"),
    *("rating", "meanrating", "avgscore", "goldstandard", "average", "avg", "gold", "human"),
)
SCORED_ROLES = {**PAIR_ROLES, "score": SCORE_NAMES}
_PART_OF_SPEECH = re.compile(r".+-[nvj]")


@dataclass(frozen=True)
class PairList:
    """Distinct pairs of different words, and what was left out to make them so."""

    pairs: list[WordPair]
    notes: tuple[str, ...] = ()
    reading: str = ""
    """One line on how the file was read."""


class PairTableKind(TableKind):
    """Its two words may share a cell."""

    def open(self, file: TableLike, table_format: TableFormat | None = None) -> Table:
        file = InputFile.of(file)

        def opened(min_width: int) -> Table:
            return open_table(
                file, roles=self.roles, min_width=min_width, table_format=table_format
            )

        def with_a_column_less() -> Table | None:
            with suppress(InputError):
                narrow = opened(self.min_width - 1)
                return with_split_pairs(narrow) if narrow.separator != " " else None
            return None

        try:
            table = opened(self.min_width)
        except InputError as error:
            if error.code.startswith("too_few") and (found := with_a_column_less()):
                return found
            raise
        is_doubtful = table.separator == " "  # It may be the spaces in `cat - dog`.
        found = with_a_column_less() if is_doubtful else with_two_senses(table)
        return found or with_split_pairs(table) or table


def read_pairs(file: TableLike, *, table_format: TableFormat | None = None) -> PairList:
    """Read pairs for people to rate, leaving out self, repeated and mirrored ones."""
    table = PAIRS.open(file, table_format)
    words = find_words(table)
    rows, totals = without_totals(table, table.all_rows(), labels=words)
    pairs, notes = read_pair_cells(table, rows, words, needed=max(words) + 1)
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
    taken = f"{counted(len(kept), 'pair')} {words_from(table, words)}"
    return PairList(kept, (*notes, *totals), table.describe_reading(taken, used_by(table, words)))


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
    for at in {first, second}.difference(chosen):
        _refuse_if_no_words(table, at)
    return first, second


def guess_words(table: Table, *, taken: Sequence[int] = ()) -> dict[str, int | None]:
    try:
        return dict(zip(WORD_ROLES, find_words(table, taken=taken), strict=True))
    except InputError:
        return dict.fromkeys(WORD_ROLES)


def _refuse_if_no_words(table: Table, at: int) -> None:
    """`2008` can be a word, but a column of nothing else is something else, unless it is named."""
    cells = table.cells(at)
    for what, fits in (("numbers", is_number), ("dates or times", is_date_or_time)):
        if len(cells) > 2 and sum(map(fits, cells)) > 0.8 * len(cells):
            cause = (
                f"no columns are named as the words, and {table.column_label(at)} holds {what}, "
                f"such as {quoted(next(filter(fits, cells)))}. {table.describe_columns()} Choose "
                "the two words' columns (--take word1=COLUMN --take word2=COLUMN), or the one "
                "that holds both (--take pair=COLUMN)."
            )
            raise table.error(cause, code="no_word_columns")


def words_from(table: Table, words: tuple[int, int]) -> str:
    """As in `from “word1” and “word2”`."""
    if isinstance(table, JoinedTable):
        return f"from {table.short_label(table.joined)}"
    kinds = list(dict.fromkeys(f"{kind}s" for at in words for kind in meaning_columns(table, at)))
    places = [table.word] if isinstance(table, OneWordTable) else words
    return f"from {listed([*map(table.short_label, places)])}" + (
        f" with {listed(kinds)}" if kinds else ""
    )


def used_by(table: Table, words: tuple[int, int]) -> list[int]:
    """The columns that the pairs come from."""
    meanings = [column for at in words for column in meaning_columns(table, at).values()]
    if isinstance(table, OneWordTable):
        return [*words, *meanings, table.word]
    return [*words, table.joined] if isinstance(table, JoinedTable) else [*words, *meanings]


def word_notes(table: Table, words: tuple[int, int]) -> list[str]:
    """A note if the words' columns were a guess among more than two."""
    is_named = None not in map(table.find, WORD_ROLES)
    filled = sum(bool(table.cells(at)) for at in range(table.width))
    if is_named or filled - len(numeric_columns(table)) <= 2:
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
    words = [cells[at] for at in columns]
    if isinstance(table, JoinedTable) and not all(words):
        cause = f"{quoted(cells[table.joined])} is not two words, joined as in the other rows."
        raise table.error(cause, line, code="no_joined_pair")
    pair = checked_pair(table, line, words, columns)
    if not any(meanings := [meaning_columns(table, at) for at in columns]):
        return pair
    return WordPair(*(read_term(table, row, *one) for one in zip(pair, meanings, strict=True)))


def checked_pair(table: Table, line: int, words: Sequence[str], columns: Sequence[int]) -> WordPair:
    """A pair of the two `words`, which stand in one or two `columns` of the `line`."""
    first, second = (normalise(word, lowercase=False) for word in words)
    for word, at in ((first, columns[0]), (second, columns[-1])):
        if fault := item_fault(word):
            raise table.error(
                f"the word in {table.column_label(at)} {fault}.", line, code="bad_word"
            )
    return WordPair(first, second)


def read_pair_cells(
    table: Table, rows: Sequence[Row], columns: tuple[int, int], *, needed: int
) -> tuple[list[WordPair], list[str]]:
    pairs = [read_pair(table, row, columns, needed=needed) for row in rows]
    notes = [*table.notes, *word_notes(table, columns)]
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in pairs for word in pair):
        pairs = [WordPair(*(respelt(word, lambda x: x[:-2]) for word in pair)) for pair in pairs]
        notes.append(f"{table.file.name}: the endings -n, -v and -j were dropped from the words.")
    return pairs, notes


PAIRS = PairTableKind(SCORED_ROLES, 2, guess_words, ("pair",))
