"""Correlations under many bootstrap samples.

A sample says how often each pair was drawn. Samples are drawn a few at a time, to keep memory
small.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from relatum.arrays import Floats
from relatum.evaluation.weighted.correlations import Correlations, Weights
from relatum.evaluation.weighted.kendall import Kendalls
from relatum.evaluation.weighted.pearson import Pearsons
from relatum.evaluation.weighted.spearman import Spearmans

RESAMPLES = 2000
FEWEST_RESAMPLES = 500
_CELLS_IN_ALL = 2_000_000
_CELLS_IN_CACHE = 50_000
_SAMPLES_AT_ONCE = 16


def usual_count(size: int) -> int:
    """How many samples an interval on so many pairs gets."""
    return int(np.clip(_CELLS_IN_ALL // size, FEWEST_RESAMPLES, RESAMPLES))


def draw_samples(size: int, rng: np.random.Generator, count: int | None = None) -> Floats:
    """A row for each sample."""
    return _draw(size, rng, count or usual_count(size)).T.astype(np.float64, order="C")


def bootstrap(
    statistics: Sequence[Correlations], rng: np.random.Generator, count: int
) -> list[Floats]:
    """Each of the `statistics` in the same samples: a row for each, a column for each measure."""
    size = len(statistics[0].people)
    found = [np.empty((count, len(one.measures))) for one in statistics]
    for part in _parts(count, size):
        weights = _draw(size, rng, part.stop - part.start)
        for values, statistic in zip(found, statistics, strict=True):
            values[part] = statistic.under(weights)
    return found


def resampled_spearmans(measures: Floats, people: Floats, rng: np.random.Generator) -> Floats:
    """Spearman's rho in each of `RESAMPLES` samples, with a column for each row of `measures`."""
    return bootstrap([Spearmans(measures, people)], rng, RESAMPLES)[0]


def weighted_pearson(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Pearson's r for each row of `weights`; NaN where a side does not vary."""
    return _for_each_row(Pearsons(x[None], y), weights)


def weighted_spearman(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Spearman's rho, in which a pair of weight 2 counts, and is ranked, like two pairs."""
    return _for_each_row(Spearmans(x[None], y), weights)


def weighted_kendall(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Kendall's tau-b."""
    return _for_each_row(Kendalls(x[None], y), weights)


def _draw(size: int, rng: np.random.Generator, count: int) -> Weights:
    """A column for each sample."""
    weights = np.empty((size, count), dtype=np.uint32)
    for at, drawn in enumerate(rng.integers(size, size=(count, size))):
        weights[:, at] = np.bincount(drawn, minlength=size)
    return weights


def _for_each_row(statistic: Correlations, weights: Floats) -> Floats:
    parts = (weights[part].T.astype(np.float64, order="C") for part in _parts(*weights.shape))
    return np.concatenate([statistic.under(part)[:, 0] for part in parts])


def _parts(samples: int, size: int) -> Iterator[slice]:
    step = max(_CELLS_IN_CACHE // size // 2 * 2, _SAMPLES_AT_ONCE)
    return (slice(start, min(start + step, samples)) for start in range(0, samples, step))
