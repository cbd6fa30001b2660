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
from relatum.measures.meanings import pairs_for
from relatum.measures.protocol import checked_scores
from relatum.terms import MEANINGS, with_meaning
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
        pairs = list(map(WordPair, *(_terms(named, name) for name in WordPair._fields)))
        columns = {
            name: one for name, one in named.items() if not str(name).startswith(WordPair._fields)
        }
        named = {
            name: GivenScores(pairs, checked_scores(one, len(pairs)))
            for name, one in columns.items()
        }

    def scores_of(one: Any) -> Floats:
        if is_measure(one):
            one = (measure := as_measure(one)).score(pairs_for(measure, benchmark.pairs))
        return checked_scores(one, len(benchmark.pairs))

    return {str(name): scores_of(one) for name, one in named.items()}


def _terms(columns: Mapping[str, Any], name: str) -> list[str]:
    """The words in the column `name`, with their meanings as `to_frame` lays them out."""
    kinds = {kind: columns[f"{name}_{kind}"] for kind in MEANINGS if f"{name}_{kind}" in columns}
    return [
        with_meaning(str(word), {kind: texts[at] for kind, texts in kinds.items()})
        for at, word in enumerate(columns[name])
    ]
