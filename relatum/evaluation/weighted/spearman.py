"""Spearman's rho, in which a pair of weight 2 counts, and is ranked, like two pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatum.arrays import Floats
from relatum.evaluation.weighted.correlations import (
    RankCorrelations,
    Ties,
    Weights,
    column_products,
    ratio,
)


@dataclass(frozen=True)
class Spearmans(RankCorrelations):
    trust: Floats | None = None
    """A weight of each pair's own, which multiplies that in a sample."""

    @cached_property
    def shares(self) -> Floats:
        trust = np.ones(len(self.people)) if self.trust is None else self.trust
        return trust / trust.sum()

    def under(self, weights: Weights) -> Floats:
        if self.trust is not None:
            weights = weights * self.shares[:, None]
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

    def influences(self) -> Floats:
        shares, found = self.shares, np.empty(self.measures.shape)
        b, spread_y, narrowing_y = self._side(self.theirs)
        for at, ours in enumerate(self.ours):
            a, spread_x, narrowing_x = self._side(ours)
            # A pair adds its own product, and raises the ranks of all pairs above it.
            slope = a * b - ours.sums_and_ranks(shares * b)[1] / 2
            slope -= self.theirs.sums_and_ranks(shares * a)[1] / 2
            slope /= np.sqrt(spread_x * spread_y)
            slope += self.values[at] / 2 * (narrowing_x + narrowing_y)
            found[at] = shares * (slope - np.sum(shares * slope))
        return found

    def _side(self, ties: Ties) -> tuple[Floats, Floats, Floats]:
        """Centred ranks, their variance, and how fast each pair lowers that by adding to a tie."""
        tied, ranks = ties.sums_and_ranks(self.shares)
        spread = _spread(tied, 1)
        return (ranks - 1.0) / 2, spread, tied[ties.level] ** 2 / 4 / spread


def _spread(tied: Weights, total: Floats | float) -> Floats:
    """The variance of ranks that run from 0 to 1, which depends only on the ties."""
    tied = tied.astype(np.float64, copy=False)
    return (total**3 - column_products(tied, tied, tied)) / 12 / total**3
