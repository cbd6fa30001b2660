"""Scores that were computed elsewhere, as a measure that covers exactly their pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from relatum.arrays import File, Floats, load_arrays, save_arrays
from relatum.files.input_file import TableLike
from relatum.files.pairs import find_words
from relatum.files.scores import SCORED_PAIRS, find_score, read_scored_rows
from relatum.files.table import TableFormat
from relatum.measures.protocol import Pairs
from relatum.terms import as_stored, meaning_of, pair_from_stored, respelt
from relatum.words import WordPair, label_key

FORMAT_VERSION = 2
"""In version 1, words have no meanings."""
# People's “score” must not pass for the measure's, so names do not decide between columns.
_NO_SCORE_NAMES = {"score": ()}
_GAPS = ("", "nan", "na", "n/a", "#n/a", "null", "none", "-")


@dataclass(frozen=True, eq=False)
class GivenScores:
    """Order does not matter, nor does case unless it tells two of the pairs apart."""

    pairs: Sequence[WordPair]
    values: Floats
    notes: Sequence[str] = ()
    reading: str = ""
    """One line on how its file was read. It is not stored."""

    def score(self, pairs: Pairs) -> Floats:
        return np.fromiter(map(self._score, pairs), np.float64, len(pairs))

    def meaning_used(self, word: str) -> str | None:
        return "sense" if word in self._terms else None

    def _score(self, pair: tuple[str, str]) -> float:
        """Scores for other senses of the same words do not count."""
        exact, folded, bare = self._means
        if (found := exact.get(WordPair(*pair).key)) is not None:
            return found
        _, spelt, words = _keys(pair)
        if self._terms and any(map(meaning_of, pair)):
            return folded.get(spelt, folded.get(words, np.nan))
        return bare.get(words, np.nan)

    @cached_property
    def _terms(self) -> set[str]:
        return {word for pair in self.pairs for word in pair if meaning_of(word)}

    @cached_property
    def _means(self) -> list[Mapping[tuple[str, str], float]]:
        tables = [defaultdict[tuple[str, str], list[float]](list) for _ in range(3)]
        for pair, value in zip(self.pairs, self.values.tolist(), strict=True):
            for table, key in zip(tables, _keys(pair), strict=True):
                table[key].append(value)
        return [
            {key: sum(v / len(values) for v in values) for key, values in t.items()} for t in tables
        ]

    def save(self, file: File) -> None:
        facts, arrays = (
            {"pairs": [[*map(as_stored, pair)] for pair in self.pairs], "notes": self.notes},
            {"values": self.values},
        )
        save_arrays(file, kind="list of scores", version=FORMAT_VERSION, facts=facts, arrays=arrays)

    @classmethod
    def load(cls, file: File) -> "GivenScores":
        facts, arrays = load_arrays(file, kind="list of scores", version=FORMAT_VERSION)
        return cls(list(map(pair_from_stored, facts["pairs"])), arrays["values"], facts["notes"])


def read_scores(
    file: TableLike, *, score_column: str | None = None, table_format: TableFormat | None = None
) -> GivenScores:
    """Read two words and a measure's score a row. An empty score or `NaN` is a pair not covered.

    Args:
        file: A path, a data frame, or a list of tuples.
        score_column: By header, or by number from 1. By default it is recognised.
        table_format: Corrections to what the reader detects.

    Returns:
        A measure that gives those scores, in either order of the words.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> relatum.read_scores("pairs.csv").score([("dog", "cat")]).tolist()
        [8.0]
    """
    table = SCORED_PAIRS.open(file, table_format)
    words = find_words(table)
    nameless = replace(table, roles=_NO_SCORE_NAMES)
    column = table.locate(score_column) if score_column else find_score(nameless, words)
    read = read_scored_rows(table, words, column, gaps=_GAPS)
    pairs, values, notes = read.pairs, read.scores, read.notes
    if count := int((~np.isclose(GivenScores(pairs, values).score(pairs), values)).sum()):
        notes.append(f"{table.file.name}: rows that disagree on a pair were averaged ({count}).")
    return GivenScores(pairs, values, notes, table.describe_reading(read.taken, read.used))


def _keys(pair: tuple[str, str]) -> list[tuple[str, str]]:
    """As it is written; in one spelling; and in that spelling without its meanings."""
    forms = (pair, [respelt(word, label_key) for word in pair], map(label_key, pair))
    return [WordPair(*words).key for words in forms]
