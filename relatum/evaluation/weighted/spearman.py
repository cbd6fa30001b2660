"""Spearman's rho, in which a pair of weight 2 counts, and is ranked, like two pairs."""

from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.evaluation.weighted.correlations import (
    RankCorrelations,
    Weights,
    column_products,
    ratio,
)


@dataclass(frozen=True)
class Spearmans(RankCorrelations):
    trust: Floats | None = None
    """A weight of each pair's own, which multiplies that in a sample."""

    def under(self, weights: Weights) -> Floats:
        if self.trust is not None:
            weights = weights * (self.trust / self.trust.sum())[:, None]
        total, (tied, ranks) = column_products(weights), self.theirs.sums_and_ranks(weights)
        # These add up to zero, so a measure's ranks need no centring.
        pulls = (ranks - total) * weights
        spread, untied = _spread(tied, total), _spread(weights, total)
        together, own = np.empty((2, len(self.ours), len(total)))
        for at, ties in enumerate(self.ours):
            tied, ranks = ties.sums_and_ranks(weights)
            together[at] = column_products(ranks, pulls)
            own[at] = untied if len(tied) == len(weights) else _spread(tied, total)
        return ratio(together / 4 / total**3, own, spread).T


def _spread(tied: Weights, total: Floats) -> Floats:
    """The variance of ranks that run from 0 to 1, which depends only on the ties."""
    tied = tied.astype(np.float64, copy=False)
    return (total**3 - column_products(tied, tied, tied)) / 12 / total**3
