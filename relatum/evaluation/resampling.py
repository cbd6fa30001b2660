"""Correlations under many bootstrap samples.

A sample says how often each pair was drawn. Samples are drawn a few at a time, to keep memory
small. Beyond `MOST_PAIRS_RERANKED`, a sample is not ranked again: it moves a rank correlation by
the sum of its pairs' influences. What that leaves out shrinks as 1 / pairs, and the standard error
only as the root of that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from relatum.arrays import Floats
from relatum.evaluation.weighted.correlations import Correlations, RankCorrelations, Weights
from relatum.evaluation.weighted.kendall import Kendalls
from relatum.evaluation.weighted.pearson import Pearsons
from relatum.evaluation.weighted.spearman import Spearmans

RESAMPLES = 2000
FEWEST_RESAMPLES = 500
MOST_PAIRS_RERANKED = 10_000
_FEWEST_TELLING_PAIRS = 1000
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
    size, ways = len(statistics[0].people), [_way_to_resample(one) for one in statistics]
    found = [np.empty((count, len(one.measures))) for one in statistics]
    for part in _parts(count, size):
        weights = _draw(size, rng, part.stop - part.start)
        for values, under in zip(found, ways, strict=True):
            values[part] = under(weights)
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


def _way_to_resample(whole: Correlations) -> Callable[[Weights], Floats]:
    if len(whole.people) <= MOST_PAIRS_RERANKED or not isinstance(whole, RankCorrelations):
        return whole.under
    # A measure that ties nearly all pairs rests on the few others, however many there are in all.
    is_linear = whole.telling_pairs() >= _FEWEST_TELLING_PAIRS
    if not is_linear.any():
        return whole.under
    linear = whole if is_linear.all() else replace(whole, measures=whole.measures[is_linear])
    influences, rest = linear.influences(), replace(whole, measures=whole.measures[~is_linear])

    def under(weights: Weights) -> Floats:
        found = np.empty((weights.shape[1], len(is_linear)))
        found[:, is_linear] = np.clip(linear.values + (influences @ weights).T, -1, 1)
        if len(rest.measures):
            found[:, ~is_linear] = rest.under(weights)
        return found

    return under


def _parts(samples: int, size: int) -> Iterator[slice]:
    step = max(_CELLS_IN_CACHE // size // 2 * 2, _SAMPLES_AT_ONCE)
    return (slice(start, min(start + step, samples)) for start in range(0, samples, step))
