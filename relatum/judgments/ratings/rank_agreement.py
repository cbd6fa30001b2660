"""Agreement as the word-similarity literature reports it: mean Spearman correlations."""

import numpy as np
from scipy import sparse

from relatum.arrays import Floats, expand
from relatum.estimate import Estimate
from relatum.judgments.correlation import grouped_spearman
from relatum.judgments.ratings.ratings import Ratings

MIN_SHARED_PAIRS = 10
MOST_MEETINGS = 4_000_000
_MEETINGS_AT_ONCE = 200_000


def spearman_pairwise(ratings: Ratings, *, seed: int = 0) -> Estimate:
    """The mean correlation of two raters, over all who share ten pairs and vary on them.

    The work grows with the square of a pair's count. Past `MOST_MEETINGS`, a seeded sample of the
    raters is set against everyone else.
    """
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    # Entries are positions in `ratings`, plus one so that none is a sparse zero.
    places = (np.arange(1, len(ratings) + 1), (ratings.rater, ratings.pair))
    by_rater = sparse.csr_array(places, shape=(len(ratings.raters), len(ratings.pairs)))
    by_pair, sizes = by_rater.tocsc(), np.diff(by_rater.indptr).astype(np.int64)

    line = np.random.default_rng(seed).permutation(len(sizes))[ratings.rater_ranks]
    raters = np.argsort(line)
    raters = raters[sizes[raters] >= MIN_SHARED_PAIRS]
    work = np.cumsum(ratings.sum_by_rater(ratings.counts[ratings.pair].astype(np.float64))[raters])
    taken = max(int(np.searchsorted(work, MOST_MEETINGS, side="right")), 1)
    is_all = taken >= len(raters)
    ends = np.flatnonzero(np.diff(work[:taken] // _MEETINGS_AT_ONCE)) + 1

    values = []
    for some in np.split(raters[:taken], ends):
        _, at = expand(by_rater.indptr[some].astype(np.int64), sizes[some])
        mine = by_rater.data[at] - 1
        pairs = ratings.pair[mine]
        owner, at = expand(by_pair.indptr[pairs].astype(np.int64), ratings.counts[pairs])
        first, second = mine[owner], by_pair.data[at] - 1
        one, other = ratings.rater[first], ratings.rater[second]
        keep = np.flatnonzero(other > one if is_all else other != one)
        _, couple, shared = np.unique(
            one[keep] * len(sizes) + other[keep], return_inverse=True, return_counts=True
        )
        enough = shared[couple] >= MIN_SHARED_PAIRS
        x, y = (ratings.value[side[keep[enough]]] for side in (first, second))
        values.append(grouped_spearman(couple[enough], x, y))
    reason = f"No two raters share {MIN_SHARED_PAIRS} pairs on which both vary."
    return _mean(np.concatenate(values), reason)


def pairs_shared(ratings: Ratings, trusted: np.ndarray) -> Floats:
    """How many of each rater's pairs have been rated by another of the `trusted` raters."""
    own = trusted[ratings.rater]
    others = ratings.where(own).counts[ratings.pair] - own
    return ratings.sum_by_rater((others > 0).astype(np.float64))


def spearman_against_rest(
    ratings: Ratings, trusted: np.ndarray | None = None, *, stand_in: Floats | None = None
) -> Floats:
    """Each rater's correlation with the mean of the others; NaN under ten shared pairs.

    If `trusted` marks some of the raters, only those count among the others. With a
    `stand_in`, which has a score for each pair, that takes each rater's place in turn.
    """
    counted = ratings if trusted is None else ratings.where(trusted[ratings.rater])
    own = 1 if trusted is None else trusted[ratings.rater]
    others = counted.counts[ratings.pair] - own
    shared = ratings.sum_by_rater((others > 0).astype(np.float64))
    keep = (others > 0) & (shared[ratings.rater] >= MIN_SHARED_PAIRS)
    total = counted.sum_by_pair(counted.value)[ratings.pair] - own * ratings.value
    rest = total[keep] / others[keep]
    result = np.full(len(ratings.raters), np.nan)
    # Rounding keeps means that are equal on paper tied, whatever the order of their sums.
    given = ratings.value if stand_in is None else stand_in[ratings.pair]
    found = grouped_spearman(ratings.rater[keep], given[keep], rest.round(10))
    result[np.unique(ratings.rater[keep])] = found
    return result


def spearman_rest(ratings: Ratings) -> Estimate:
    """The mean of `spearman_against_rest`: how one typical rater follows the others."""
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    reason = f"No rater has varied ratings on {MIN_SHARED_PAIRS} pairs that others rated too."
    return _mean(spearman_against_rest(ratings), reason)


def beside_raters(ratings: Ratings, scores: Floats) -> dict[str, float] | None:
    """How a `measure` and one typical `rater` follow the other raters, on equal terms.

    The measure, with its `scores` for the pairs of `ratings`, takes each rater's place: it gets
    those of their pairs that it covers, and meets the same means. None if that defines nothing.
    """
    covered = ratings.where(~np.isnan(scores)[ratings.pair])
    both = np.array([spearman_against_rest(covered, stand_in=one) for one in (scores, None)])
    both = both[:, ~np.isnan(both[1])]
    if not both.size:
        return None
    # Where the measure gives all of a rater's pairs one score, it follows nobody.
    return dict(zip(("measure", "rater"), np.nan_to_num(both).mean(axis=1).tolist(), strict=True))


def _mean(values: Floats, reason: str) -> Estimate:
    values = values[~np.isnan(values)]
    return Estimate(float(values.mean())) if len(values) else Estimate.undefined(reason)
