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
from relatum.words import WordPair, label_key

FORMAT_VERSION = 1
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
        exact, folded = self._means
        found = (exact.get(WordPair(*p).key, folded.get(_folded(p), np.nan)) for p in pairs)
        return np.fromiter(found, np.float64, len(pairs))

    @cached_property
    def _means(self) -> list[Mapping[tuple[str, str], float]]:
        exact, folded = defaultdict(list), defaultdict(list)
        for pair, value in zip(self.pairs, self.values.tolist(), strict=True):
            exact[pair.key].append(value)
            folded[_folded(pair)].append(value)
        return [
            {key: sum(v / len(values) for v in values) for key, values in t.items()}
            for t in (exact, folded)
        ]

    def save(self, file: File) -> None:
        facts, arrays = {"pairs": self.pairs, "notes": self.notes}, {"values": self.values}
        save_arrays(file, kind="list of scores", version=FORMAT_VERSION, facts=facts, arrays=arrays)

    @classmethod
    def load(cls, file: File) -> "GivenScores":
        facts, arrays = load_arrays(file, kind="list of scores", version=FORMAT_VERSION)
        return cls([WordPair(*pair) for pair in facts["pairs"]], arrays["values"], facts["notes"])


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


def _folded(pair: tuple[str, str]) -> tuple[str, str]:
    return WordPair(*map(label_key, pair)).key
