"""Scores under the MaxDiff model, which allows for the pairs that each pair happened to meet."""

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.best_worst.answers import SIZE, BestWorst

PRIOR_SD = 1.5


def maxdiff(answers: BestWorst) -> Floats:
    """Strengths s such that an answer's probability is in proportion to exp(s[best] - s[worst]).

    A normal prior centres them on zero, and keeps a pair that is always the best finite. A pair
    that was never shown gets NaN.
    """
    from scipy.optimize import minimize  # Slow to import, and every kind is loaded at the start.

    size, shown, net = len(answers.pairs), answers.shown.T.copy(), answers.best - answers.worst

    def cost(strength: Floats) -> tuple[float, Floats]:
        up, down = np.exp(strength)[shown], np.exp(-strength)[shown]
        ups, downs = up.sum(axis=0), down.sum(axis=0)
        total = ups * downs - SIZE  # Over every best and worst, less a pair against itself.
        expected = np.bincount(shown.ravel(), ((up * downs - down * ups) / total).ravel(), size)
        prior = strength / PRIOR_SD**2
        return np.log(total).sum() - strength @ net + strength @ prior / 2, expected - net + prior

    if len(answers) == 0:
        return np.full(size, np.nan)
    precisely = {"ftol": 1e-13, "gtol": 1e-7}
    found = minimize(cost, np.zeros(size), jac=True, method="L-BFGS-B", options=precisely)
    return np.where(answers.counts > 0, found.x, np.nan)
