"""Split-half reliability."""

import numpy as np

from relatum.estimate import Estimate
from relatum.judgments.ratings.icc import step_up
from relatum.judgments.ratings.ratings import Ratings

MIN_PAIRS = 3
_MOST_SPLITS, _FEWEST_SPLITS = 100, 4
_RATINGS_IN_ALL = 2_000_000


def split_half(ratings: Ratings, *, seed: int = 0) -> Estimate:
    """The mean Pearson between the means of two halves of each pair's raters, stepped up.

    Each split lines the raters up at random and cuts every pair's share of that line in two, so
    the halves are even in a sparse design too. Large sets need, and get, fewer splits.
    """
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    keep = ratings.counts > 1
    if keep.sum() < MIN_PAIRS:
        return Estimate.undefined(f"This needs {MIN_PAIRS} pairs with two ratings each.")
    shared = ratings.where(keep[ratings.pair])
    value, counts = shared.value - shared.value.mean(), ratings.counts[keep]
    starts, totals = np.cumsum(counts) - counts, shared.sum_by_pair(value)[keep]
    rng, raters, found = np.random.default_rng(seed), len(ratings.raters), []
    for split in range(np.clip(_RATINGS_IN_ALL // len(shared), _FEWEST_SPLITS, _MOST_SPLITS)):
        line = rng.permutation(raters)[ratings.rater_ranks]
        order = np.argsort(shared.pair * raters + line[shared.rater])
        running = np.concatenate([[0], np.cumsum(value[order])])
        size = (counts + split % 2) // 2
        first = running[starts + size] - running[starts]
        halves = np.stack([first / size, (totals - first) / (counts - size)])
        if halves.std(axis=1).min() > 1e-7 * value.std():
            found.append(np.corrcoef(halves)[0, 1])
    if not found:
        return Estimate.undefined("The pairs' means do not differ.")
    return from_halves(found)


def from_halves(correlations: list[float]) -> Estimate:
    """The reliability of the whole, from the correlations between its halves."""
    r = float(np.mean(correlations))
    # Stepping up has no meaning below zero, where it would run to minus infinity.
    return Estimate(step_up(r, 2) if r > 0 else r)
