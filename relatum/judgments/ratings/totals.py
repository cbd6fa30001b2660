"""Alpha and the one-way ICC as functions of a few totals over the pairs.

Leaving out a pair, a rater or one rating only subtracts from the totals, so the jackknife behind
the intervals takes linear time.
"""

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.ratings.ratings import Ratings


def terms(n: Floats, total: Floats, squares: Floats) -> Floats:
    """What pairs with `n` ratings, of this sum and sum of squares, add to each total."""
    shared = n > 1
    within = np.where(shared, np.maximum(squares - total**2 / np.maximum(n, 1), 0), 0)
    for_icc = (n > 0, n, n * n, total, squares, within)
    for_alpha = (shared * n, shared * total, shared * squares, within * n / np.maximum(n - 1, 1))
    return np.stack([*for_icc, *for_alpha])


def pair_sums(ratings: Ratings) -> tuple[Floats, Floats, Floats, Floats]:
    """The centred ratings, and each pair's count, sum and sum of squares of them."""
    value = ratings.value - ratings.value.mean()
    sums = (ratings.sum_by_pair(value), ratings.sum_by_pair(value * value))
    return value, ratings.counts.astype(np.float64), *sums


def pair_totals(ratings: Ratings) -> Floats:
    return terms(*pair_sums(ratings)[1:])


def one_way_of(totals: Floats) -> Floats:
    pairs, size, sizes_squared, total, squares, within = totals[:6]
    between = (squares - total**2 / size - within) / (pairs - 1)
    within = within / (size - pairs)
    k0 = (size - sizes_squared / size) / (pairs - 1)
    return (between - within) / (between + (k0 - 1) * within)


def alpha_of(totals: Floats) -> Floats:
    size, total, squares, observed = totals[6:]
    return 1 - observed / size / ((squares - total**2 / size) / (size - 1))
