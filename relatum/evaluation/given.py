"""Several measures' scores, in the forms in which a caller may have them."""

from collections.abc import Mapping
from typing import Any

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.files.frames import frame_columns
from relatum.files.input_file import Frame
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.measures.adapters import as_measure, is_measure
from relatum.measures.given_scores import GivenScores
from relatum.measures.protocol import checked_scores
from relatum.words import WordPair

ScoresLike = Mapping[str, Any] | Frame
"""By name, each measure's scores or the measure itself; or a frame with a column for each."""


def as_scores(given: ScoresLike, benchmark: Benchmark) -> dict[str, Floats]:
    """Each measure's score for each of the `benchmark`'s pairs, by name."""
    named = given if isinstance(given, Mapping) else frame_columns(given)
    if named is None:
        cause = 'Give each measure a name, as in {"mine": function}, or a column of a data frame.'
        raise RelatumError(cause, code="no_names")
    if {"word1", "word2"} <= named.keys():  # Its rows may then come in any order.
        pairs = list(map(WordPair, named["word1"], named["word2"]))
        columns = {name: one for name, one in named.items() if name not in WordPair._fields}
        named = {
            name: GivenScores(pairs, checked_scores(one, len(pairs)))
            for name, one in columns.items()
        }
    return {
        str(name): checked_scores(
            as_measure(one).score(benchmark.pairs) if is_measure(one) else one, len(benchmark.pairs)
        )
        for name, one in named.items()
    }
