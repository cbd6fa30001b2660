"""Agreement as the word-similarity literature reports it: mean Spearman correlations."""

import numpy as np
from scipy import sparse

from relatum.arrays import Floats, Ints, expand
from relatum.estimate import Estimate
from relatum.ratings.ratings import Ratings
from relatum.scoring.correlation import grouped_spearman

MIN_SHARED_PAIRS = 10


def spearman_pairwise(ratings: Ratings) -> Estimate:
    """The mean correlation of two raters, over all who share ten pairs and vary on them."""
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    # Entries are positions in `ratings`, plus one so that none is a sparse zero.
    places = (np.arange(1, len(ratings) + 1), (ratings.rater, ratings.pair))
    by_rater = sparse.csr_array(places, shape=(len(ratings.raters), len(ratings.pairs)))
    by_pair = by_rater.tocsc()
    values = []
    for rater in np.flatnonzero(np.diff(by_rater.indptr) >= MIN_SHARED_PAIRS):
        mine = by_rater.data[by_rater.indptr[rater] : by_rater.indptr[rater + 1]] - 1
        pairs = ratings.pair[mine]
        owner, at = expand(by_pair.indptr[pairs].astype(np.int64), ratings.counts[pairs])
        other: Ints = by_pair.indices[at]
        keep = (other > rater) & (np.bincount(other)[other] >= MIN_SHARED_PAIRS)
        x, y = ratings.value[mine[owner[keep]]], ratings.value[by_pair.data[at[keep]] - 1]
        values.append(grouped_spearman(other[keep], x, y))
    reason = f"No two raters share {MIN_SHARED_PAIRS} pairs on which both vary."
    return _mean(np.concatenate([np.empty(0), *values]), reason)


def spearman_against_rest(ratings: Ratings) -> Floats:
    """Each rater's correlation with the mean of the others; NaN under ten shared pairs."""
    others = ratings.counts[ratings.pair] - 1
    shared = ratings.sum_by_rater((others > 0).astype(np.float64))
    keep = (others > 0) & (shared[ratings.rater] >= MIN_SHARED_PAIRS)
    rest = (ratings.sum_by_pair(ratings.value)[ratings.pair] - ratings.value)[keep] / others[keep]
    result = np.full(len(ratings.raters), np.nan)
    # Rounding keeps means that are equal on paper tied, whatever the order of their sums.
    found = grouped_spearman(ratings.rater[keep], ratings.value[keep], rest.round(10))
    result[np.unique(ratings.rater[keep])] = found
    return result


def spearman_rest(ratings: Ratings) -> Estimate:
    """The mean of `spearman_against_rest`: how one typical rater follows the others."""
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    reason = f"No rater has varied ratings on {MIN_SHARED_PAIRS} pairs that others rated too."
    return _mean(spearman_against_rest(ratings), reason)


def _mean(values: Floats, reason: str) -> Estimate:
    values = values[~np.isnan(values)]
    return Estimate(float(values.mean())) if len(values) else Estimate.undefined(reason)
