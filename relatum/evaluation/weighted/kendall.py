"""Kendall's tau-b under weights, in n log n steps for each sample.

With the pairs sorted by one side, two are discordant if the earlier has the higher rank on the
other side. Those two ranks first differ in one binary digit, so each digit is one running sum.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.evaluation.weighted.correlations import (
    RankCorrelations,
    Ties,
    Weights,
    column_products,
    ratio,
    running_sums,
)


class _Digit(NamedTuple):
    """The pair `lower[i]` is discordant with each of `higher[start[i] : end[i]]`."""

    lower: Ints
    higher: Ints
    start: Ints
    end: Ints


class Kendalls(RankCorrelations):
    def under(self, weights: Weights) -> Floats:
        everything, tied_y = column_products(weights) ** 2, _tied(self.theirs, weights)
        found = np.empty((len(everything), len(self.ours)))
        for at, (ours, both, digits) in enumerate(self._prepared):
            tied_x, discordant = _tied(ours, weights), np.zeros(len(everything))
            for lower, higher, start, end in digits:
                running = running_sums(weights, higher)
                against = running.take(end, axis=0) - running.take(start, axis=0)
                discordant += column_products(against, weights.take(lower, axis=0))
            balance = everything - tied_x - tied_y + _tied(both, weights) - 4 * discordant
            untied = ((everything - tied) / everything for tied in (tied_x, tied_y))
            found[:, at] = ratio(balance / everything, *untied)
        return found

    @cached_property
    def _prepared(self) -> list[tuple[Ties, Ties, list[_Digit]]]:
        return [(x, _joint(x, self.theirs), list(_digits(x, self.theirs))) for x in self.ours]


def _digits(x: Ties, y: Ties) -> Iterator[_Digit]:
    if len(y.sizes) > len(x.sizes):  # Fewer distinct values have fewer digits.
        x, y = y, x
    order = np.lexsort((y.level, x.level))
    for digit in reversed(range((len(y.sizes) - 1).bit_length())):
        # `order` is sorted by the digits before this one, and within those by `x`.
        leading = y.level[order] >> digit
        is_high, group = leading & 1, leading >> 1
        before, sizes = np.cumsum(is_high) - is_high, np.bincount(group)
        start = before[(np.cumsum(sizes) - sizes)[group]]
        low = np.flatnonzero((is_high == 0) & (before > start))
        yield _Digit(order[low], order[is_high == 1], start[low], before[low])
        order = order[np.argsort(leading, kind="stable")]


def _joint(x: Ties, y: Ties) -> Ties:
    return Ties(x.level * len(y.sizes) + y.level)


def _tied(ties: Ties, weights: Weights) -> Floats:
    sums = ties.sums(weights)
    return column_products(sums, sums)
