"""Intraclass correlations, in the notation of McGraw and Wong."""

import numpy as np

from relatum.errors import Message
from relatum.estimate import Estimate
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.totals import one_way_of, pair_totals

_NO_DIFFERENCE = "The pairs' means do not differ."


def one_way_icc(ratings: Ratings) -> tuple[Estimate, Estimate]:
    """ICC(1,1), the reliability of one rating, and ICC(1,k), that of a pair's mean.

    ICC(1,1) = (MSB - MSW) / (MSB + (k0 - 1) MSW), where k0 = (N - sum(n²) / N) / (pairs - 1) allows
    for unequal counts. ICC(1,k) steps it up by Spearman-Brown, with k the harmonic mean count.
    """
    if reason := _why_undefined(ratings):
        return Estimate.undefined(reason), Estimate.undefined(reason)
    return _single_and_mean(float(one_way_of(pair_totals(ratings).sum(axis=1))), ratings)


def two_way_icc(ratings: Ratings, *, absolute: bool) -> tuple[Estimate, Estimate]:
    """ICC(A,1) and ICC(A,k), or ICC(C,1) and ICC(C,k), which forgive raters their offsets.

    They need a complete design: every rater rated every pair that has ratings.
    """
    reason = _why_undefined(ratings)
    if reason is None and not ratings.is_complete:
        reason = Message("incomplete_design", "This needs every rater to have rated every pair.")
    if reason:
        return Estimate.undefined(reason), Estimate.undefined(reason)
    n, k = np.count_nonzero(ratings.counts), int(ratings.counts.max())
    value, centred = ratings.value - ratings.value.mean(), ratings.without_offsets()
    pairs = np.nansum((ratings.means - ratings.value.mean()) ** 2) * k / (n - 1)
    raters = np.sum(ratings.sum_by_rater(value) ** 2) / n / (k - 1)
    error = centred.squares.sum() / ((n - 1) * (k - 1))
    total = pairs + (k - 1) * error + absolute * k * (raters - error) / n
    if total < 1e-12 * value.var():
        return Estimate.undefined(_NO_DIFFERENCE), Estimate.undefined(_NO_DIFFERENCE)
    return _single_and_mean(float((pairs - error) / total), ratings)


def step_up(single: float, k: float) -> float:
    """Spearman-Brown: the reliability of a mean of `k` ratings. With 1 / k it steps down."""
    return k * single / (1 + (k - 1) * single)


def _why_undefined(ratings: Ratings) -> str | None:
    too_few = "Reliability needs at least two rated pairs."
    return ratings.why_incomparable() or (too_few if np.count_nonzero(ratings.counts) < 2 else None)


def _single_and_mean(single: float, ratings: Ratings) -> tuple[Estimate, Estimate]:
    if 1 + (ratings.typical_count - 1) * single < 1e-9:
        return Estimate(single), Estimate.undefined(_NO_DIFFERENCE)
    return Estimate(single), Estimate(step_up(single, ratings.typical_count))
