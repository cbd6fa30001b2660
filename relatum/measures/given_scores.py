"""Scores that were computed elsewhere, as a measure that covers exactly their pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from relatum.arrays import File, Floats, load_arrays, save_arrays
from relatum.files.input_file import FileLike
from relatum.files.pairs import SCORED_PAIRS, find_score, find_words, read_scored_rows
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
    file: FileLike, *, score_column: str | None = None, table_format: TableFormat | None = None
) -> GivenScores:
    """Read two words and a measure's score a row. An empty score or `NaN` is a pair not covered.

    Args:
        file: A path, as text or a `Path`.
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
    column = (
        table.locate(score_column)
        if score_column
        else find_score(replace(table, roles=_NO_SCORE_NAMES), find_words(table))
    )
    rows = [
        row for row in table.all_rows() if "".join(row[1][column : column + 1]).lower() not in _GAPS
    ]
    if not rows:
        raise table.error("no row has a score.", code="no_scores")
    pairs, values, notes = read_scored_rows(table, rows, None, str(column + 1))
    if count := int((~np.isclose(GivenScores(pairs, values).score(pairs), values)).sum()):
        notes.append(f"{table.file.name}: rows that disagree on a pair were averaged ({count}).")
    return GivenScores(pairs, values, notes)


def _folded(pair: tuple[str, str]) -> tuple[str, str]:
    return WordPair(*map(label_key, pair)).key
