"""Scores adjusted for who happened to rate each pair."""

import numpy as np

from relatum.arrays import Floats
from relatum.ratings.ratings import Ratings

# Each rater is pulled towards the typical one as if by this many extra, typical ratings.
_SHRINKAGE = 5.0
_ROUNDS = 30
_MIN_NOISE = 0.01


def adjusted_scores(ratings: Ratings) -> Floats:
    """Fit rating = offset(rater) + slope(rater) * score(pair) + noise(rater), and return scores.

    Raters and pairs are refitted in turn, so a rater who is noisy or does not follow the others
    weighs little. Scores have the mean and spread of the plain means; NaN without ratings.
    """
    rated = ratings.counts > 0
    means = ratings.means[rated]
    if ratings.why_incomparable() or np.ptp(means) < 1e-9:
        return ratings.means.copy()
    pair, rater, by_rater = ratings.pair, ratings.rater, ratings.sum_by_rater
    value = (ratings.value - ratings.value.mean()) / ratings.value.std()
    count = by_rater(np.ones(len(value)))

    def standardised(scores: Floats) -> Floats:
        return (scores - scores[rated].mean()) / max(scores[rated].std(), 1e-12)

    score = standardised(np.nan_to_num(ratings.means))
    offset = np.zeros(len(count))
    for _ in range(_ROUNDS):
        x = score[pair]
        typical_slope = np.dot(x, value) / np.dot(x, x)
        slope = (by_rater(x * (value - offset[rater])) + _SHRINKAGE * typical_slope) / (
            by_rater(x * x) + _SHRINKAGE
        )
        slope = np.maximum(slope, 0)
        offset = by_rater(value - slope[rater] * x) / (count + 1)
        errors = (value - offset[rater] - slope[rater] * x) ** 2
        noise = (by_rater(errors) + _SHRINKAGE * errors.mean()) / (count + _SHRINKAGE)
        weight = (slope / np.maximum(noise, _MIN_NOISE))[rater]
        evidence = ratings.sum_by_pair(weight * (value - offset[rater]))
        precision = ratings.sum_by_pair(weight * slope[rater]) + 1
        if np.ptp((evidence / precision)[rated]) < 1e-9:
            return ratings.means.copy()
        score = standardised(evidence / precision)
    return np.where(rated, means.mean() + means.std() * score, np.nan)
