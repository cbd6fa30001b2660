"""Intervals for agreement that allow for other pairs and for other raters alike.

Resampling only the pairs treats this crowd as the only one, and is too sure when raters are few.
So the variance is a two-way jackknife: by pairs plus by raters, less the part by single ratings,
which both count. Intervals are symmetric in log(1 - agreement), and involve no chance.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from relatum.arrays import Floats
from relatum.estimate import Estimate, Interval
from relatum.judgments.ratings.icc import step_up
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.totals import pair_sums, terms

MIN_PAIRS = 10
MIN_RATERS = 3
_RATINGS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Uncertainty:
    """Half the width of a 95% interval for log(1 - agreement of single ratings)."""

    margin: float | None

    def around(self, estimate: Estimate, *, k: float = 1) -> Estimate:
        """Give an interval to the agreement of single ratings, or of means of `k`."""
        value = estimate.value
        if self.margin is None or value is None or (k > 1 and value <= -1):
            return estimate
        return replace(estimate, interval=self._interval(step_up(value, 1 / k), k, self.margin))

    @staticmethod
    def _interval(single: float, k: float, margin: float) -> Interval:
        low, high = (1 - (1 - single) * np.exp(side * margin) for side in (1, -1))
        lowest = min(step_up(-1, 1 / k), single)
        return float(step_up(max(low, lowest), k)), float(step_up(high, k))


def jackknife(ratings: Ratings, *statistics: Callable[[Floats], Floats]) -> list[Uncertainty]:
    """The uncertainty of each statistic, which is a function of the sums in `totals.py`."""
    active = np.bincount(ratings.rater, minlength=len(ratings.raters)) > 0
    too_few = active.sum() < MIN_RATERS or np.count_nonzero(ratings.counts > 1) < MIN_PAIRS
    if too_few or ratings.why_incomparable():
        return [Uncertainty(None)] * len(statistics)
    value, n, total, squares = pair_sums(ratings)
    by_pair = terms(n, total, squares)
    whole = by_pair.sum(axis=1, keepdims=True)
    by_rater = np.zeros((len(whole), len(ratings.raters)))
    by_rating = np.empty((len(statistics), len(ratings)))
    with np.errstate(all="ignore"):  # Leaving something out can leave nothing to divide by.
        for start in range(0, len(ratings), _RATINGS_AT_ONCE):
            part = slice(start, start + _RATINGS_AT_ONCE)
            pair, x = ratings.pair[part], value[part]
            lost = by_pair[:, pair] - terms(n[pair] - 1, total[pair] - x, squares[pair] - x * x)
            by_rater += [np.bincount(ratings.rater[part], row, by_rater.shape[1]) for row in lost]
            by_rating[:, part] = [statistic(whole - lost) for statistic in statistics]
        return [
            _uncertainty(
                float(statistic(whole)[0]),
                statistic(whole - by_pair[:, n > 0]),
                statistic(whole - by_rater[:, active]),
                without_rating,
            )
            for statistic, without_rating in zip(statistics, by_rating, strict=True)
        ]


def _uncertainty(value: float, no_pair: Floats, no_rater: Floats, no_rating: Floats) -> Uncertainty:
    pairs, raters, ratings = (
        float(np.var(x) * (len(x) - 1)) for x in (no_pair, no_rater, no_rating)
    )
    if not np.isfinite(pairs + raters + ratings) or pairs <= 0 or value > 1 - 1e-9:
        return Uncertainty(None)
    raters = max(raters - ratings, 0)
    variance = pairs + raters
    freedom = variance**2 / (pairs**2 / (len(no_pair) - 1) + raters**2 / (len(no_rater) - 1))
    return Uncertainty(min(float(stdtrit(freedom, 0.975) * np.sqrt(variance) / (1 - value)), 20))
