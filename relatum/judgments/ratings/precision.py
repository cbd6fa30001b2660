"""How exactly each pair's mean is known."""

import numpy as np

from relatum.arrays import Floats, Ints

# A few ratings that happen to agree must not pass for certainty, so each pair's variance is
# shrunk towards that of all pairs, as if by this many further ratings.
PRIOR_RATINGS = 5


def mean_variances(counts: Ints, deviations: Floats) -> Floats:
    """The squared standard error of each mean; NaN without ratings, or if no pair has two."""
    freedom = np.maximum(counts - 1, 0)
    squares = np.nan_to_num(deviations) ** 2 * freedom
    # Every pair counts once: under a stopping rule, the disputed ones have the most ratings.
    pooled = np.mean(deviations[freedom > 0] ** 2) if freedom.any() else np.nan
    shrunk = (squares + PRIOR_RATINGS * pooled) / (freedom + PRIOR_RATINGS)
    return shrunk / np.where(counts > 0, counts, np.nan)


def margins(counts: Ints, deviations: Floats) -> Floats:
    """Half the width of each mean's 95% interval."""
    from scipy.special import stdtrit  # Slow to import, and not needed to read a file.

    distinct, place = np.unique(np.maximum(counts - 1, 0), return_inverse=True)
    t = stdtrit(distinct + PRIOR_RATINGS, 0.975)[place]
    return t * np.sqrt(mean_variances(counts, deviations))


def precision_weights(counts: Ints, deviations: Floats) -> Floats | None:
    """Weights that trust well-agreed pairs more, or None if agreement is unknown or perfect."""
    variances = mean_variances(counts, deviations)
    return 1 / variances if (variances > 0).all() else None
