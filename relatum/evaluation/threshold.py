"""The score above which a measure's pairs were close, in the raters' eyes."""

from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.benchmarks.benchmark import Benchmark

CLOSE = 0.7
"""A pair is close if its rating lies at least this far up the scale."""
PRECISION = 0.8
MIN_PAIRS = 10
NO_THRESHOLD = (
    f"The ratings suggest no threshold: however high the score, fewer than {PRECISION:.0%} of "
    f"the pairs above it were rated as close, or there are under {MIN_PAIRS} of them."
)


@dataclass(frozen=True)
class Threshold:
    score: float
    pairs: int
    """How many of the rated pairs score at least that."""
    close_pairs: int
    rating: float
    """The rating from which a pair counts as close."""

    @property
    def sentence(self) -> str:
        return (
            f"Of the {self.pairs:,} rated pairs that score at least {self.score:.3g}, "
            f"{self.close_pairs:,} have a rating of {self.rating:.3g} or more."
        )


def suggest_threshold(scores: Floats, benchmark: Benchmark) -> Threshold | None:
    """The lowest of a measure's `scores` from which up four in five pairs were rated as close.

    None if fewer than ten of the `benchmark`'s pairs would pass. A word with itself does not count.
    """
    low, high = benchmark.bounds
    rating = round(low + CLOSE * (high - low), 9)
    usable = ~np.isnan(scores) & np.array([not pair.is_identical for pair in benchmark.pairs])
    distinct, level = np.unique(-scores[usable].round(12), return_inverse=True)
    pairs = np.cumsum(np.bincount(level))
    close = np.cumsum(np.bincount(level, benchmark.scores[usable] >= rating))
    passing = np.flatnonzero((pairs >= MIN_PAIRS) & (close >= PRECISION * pairs))
    if not len(passing):
        return None
    at = passing[-1]
    return Threshold(float(-distinct[at]), int(pairs[at]), int(close[at]), rating)
