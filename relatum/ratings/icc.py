"""The one-way intraclass correlation, for designs in which pairs have different raters."""

import numpy as np

from relatum.estimate import Estimate
from relatum.ratings.ratings import Ratings


def one_way_icc(ratings: Ratings) -> tuple[Estimate, Estimate]:
    """ICC(1,1), the reliability of one rating, and ICC(1,k), that of a pair's mean.

    ICC(1,1) = (MSB - MSW) / (MSB + (k0 - 1) MSW), where k0 = (N - sum(n²) / N) / (pairs - 1) allows
    for unequal counts. ICC(1,k) steps it up by Spearman-Brown, with k the harmonic mean count.
    """
    rated = ratings.counts > 0
    counts, total = ratings.counts[rated], len(ratings)
    reason = ratings.why_incomparable()
    if reason is None and len(counts) < 2:
        reason = "Reliability needs at least two rated pairs."
    if reason:
        return Estimate.undefined(reason), Estimate.undefined(reason)

    between = np.sum(counts * (ratings.means[rated] - ratings.value.mean()) ** 2) / (
        len(counts) - 1
    )
    within = ratings.squares.sum() / (total - len(counts))
    k0 = (total - np.sum(counts**2) / total) / (len(counts) - 1)
    single = float((between - within) / (between + (k0 - 1) * within))
    k = len(counts) / np.sum(1 / counts)
    if (scale := 1 + (k - 1) * single) < 1e-9:
        return Estimate(single), Estimate.undefined("The pairs' means do not differ.")
    return Estimate(single), Estimate(float(k * single / scale))
