"""Several measures' scores, in the forms in which a caller may have them."""

from collections.abc import Mapping
from typing import Any

from relatum.arrays import Floats
from relatum.files.frames import frame_columns
from relatum.files.input_file import Frame
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.measures.adapters import as_measure, is_measure
from relatum.measures.protocol import checked_scores

ScoresLike = Mapping[str, Any] | Frame
"""By name, each measure's scores or the measure itself; or a frame with a column for each."""


def as_scores(given: ScoresLike, benchmark: Benchmark) -> dict[str, Floats]:
    """Each measure's score for each of the `benchmark`'s pairs, by name."""
    named = given if isinstance(given, Mapping) else frame_columns(given) or {}
    return {
        str(name): checked_scores(
            as_measure(one).score(benchmark.pairs) if is_measure(one) else one, len(benchmark.pairs)
        )
        for name, one in named.items()
    }
