"""Bradley-Terry strengths, which allow for the opponents that each pair happened to meet."""

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.comparisons.comparisons import Comparisons

PRIOR_SD = 3.0


def bradley_terry(comparisons: Comparisons) -> Floats:
    """Strengths s such that a beats b with probability 1 / (1 + exp(s[b] - s[a])).

    A weak normal prior centres them on zero, and keeps a pair that always wins finite. A pair that
    was never compared gets NaN.
    """
    from scipy.optimize import minimize  # Slow to import, and every kind is loaded at the start.
    from scipy.special import expit

    size, winner, loser = len(comparisons.pairs), comparisons.winner, comparisons.loser

    def cost(strength: Floats) -> tuple[float, Floats]:
        lead = strength[winner] - strength[loser]
        surprise = expit(-lead)
        slope = np.bincount(loser, surprise, size) - np.bincount(winner, surprise, size)
        prior = strength / PRIOR_SD**2
        return np.logaddexp(0, -lead).sum() + strength @ prior / 2, slope + prior

    if len(comparisons) == 0:
        return np.full(size, np.nan)
    precisely = {"ftol": 1e-14, "gtol": 1e-8}
    found = minimize(cost, np.zeros(size), jac=True, method="L-BFGS-B", options=precisely)
    return np.where(comparisons.counts > 0, found.x, np.nan)
