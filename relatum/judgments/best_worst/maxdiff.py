"""Scores under the MaxDiff model, which allows for the pairs that each pair happened to meet."""

from itertools import permutations

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.best_worst.answers import SIZE, BestWorst

PRIOR_SD = 1.5
# For each possible answer, 1 at the place of its best pair and -1 at that of its worst.
_SIGNS = np.array([np.eye(SIZE)[a] - np.eye(SIZE)[b] for a, b in permutations(range(SIZE), 2)])


def maxdiff(answers: BestWorst) -> Floats:
    """Strengths s such that an answer's probability is in proportion to exp(s[best] - s[worst]).

    A normal prior centres them on zero, and keeps a pair that is always the best finite. A pair
    that was never shown gets NaN.
    """
    from scipy.optimize import minimize  # Slow to import, and every kind is loaded at the start.
    from scipy.special import logsumexp

    size, shown, net = len(answers.pairs), answers.shown, answers.best - answers.worst

    def cost(strength: Floats) -> tuple[float, Floats]:
        gaps = strength[shown] @ _SIGNS.T
        total = logsumexp(gaps, axis=1, keepdims=True)
        expected = np.bincount(shown.ravel(), (np.exp(gaps - total) @ _SIGNS).ravel(), size)
        prior = strength / PRIOR_SD**2
        return total.sum() - strength @ net + strength @ prior / 2, expected - net + prior

    if len(answers) == 0:
        return np.full(size, np.nan)
    precisely = {"ftol": 1e-13, "gtol": 1e-7}
    found = minimize(cost, np.zeros(size), jac=True, method="L-BFGS-B", options=precisely)
    return np.where(answers.counts > 0, found.x, np.nan)
