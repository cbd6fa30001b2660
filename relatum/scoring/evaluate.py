"""Scoring one measure against one benchmark."""

from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.estimate import Estimate
from relatum.measure import Measure
from relatum.pairs.read import Benchmark
from relatum.scoring.correlation import pearson, resampled_spearman, spearman

RESAMPLES = 2000
MIN_PAIRS = 3
MIN_PAIRS_FOR_INTERVAL = 10
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Evaluation:
    spearman: Estimate
    spearman_ci: tuple[float, float] | None
    pearson: Estimate
    scores: Floats
    """The measure's score for each pair, in the benchmark's order; NaN where not covered."""

    @property
    def pairs_scored(self) -> int:
        return int((~np.isnan(self.scores)).sum())

    @property
    def pairs_total(self) -> int:
        return len(self.scores)


def evaluate(measure: Measure, benchmark: Benchmark, *, seed: int = 0) -> Evaluation:
    """Correlate a measure with people's scores, on the pairs that it covers.

    The interval is a 95% percentile bootstrap over those pairs, and needs ten of them.
    """
    scores = np.asarray(measure.score(benchmark.pairs), dtype=np.float64)
    if scores.shape != benchmark.scores.shape or np.isinf(scores).any():
        raise RelatumError("A measure must give one finite number, or NaN, for each pair.")
    covered = ~np.isnan(scores)
    ours, theirs = scores[covered], benchmark.scores[covered]
    if reason := _why_undefined(ours, theirs):
        return Evaluation(Estimate.undefined(reason), None, Estimate.undefined(reason), scores)
    return Evaluation(
        spearman=Estimate(spearman(ours, theirs)),
        spearman_ci=_interval(ours, theirs, np.random.default_rng(seed)),
        pearson=Estimate(pearson(ours, theirs)),
        scores=scores,
    )


def _why_undefined(ours: Floats, theirs: Floats) -> str | None:
    if len(ours) < MIN_PAIRS:
        return f"The measure covers {len(ours)} of the pairs, and a correlation needs {MIN_PAIRS}."
    if ours.min() == ours.max():
        return "The measure gives every covered pair the same score."
    if theirs.min() == theirs.max():
        return "People gave every covered pair the same score."
    return None


def _interval(ours: Floats, theirs: Floats, rng: np.random.Generator) -> tuple[float, float] | None:
    size = len(ours)
    if size < MIN_PAIRS_FOR_INTERVAL:
        return None
    step = max(_CELLS_AT_ONCE // size, 1)
    values = []
    for done in range(0, RESAMPLES, step):
        rows = min(step, RESAMPLES - done)
        drawn = rng.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        weights = np.bincount(drawn.ravel(), minlength=rows * size).reshape(rows, size)
        values.append(resampled_spearman(ours, theirs, weights.astype(np.float64)))
    low, high = np.nanquantile(np.concatenate(values), [0.025, 0.975])
    return float(low), float(high)
