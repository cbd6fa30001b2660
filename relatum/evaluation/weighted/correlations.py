"""What the correlations have in common. Weights have a row for each pair, a column for each sample.

So every step moves or adds whole rows, and nothing is sorted again for a sample.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints

Weights = Floats | NDArray[np.uint32]
"""Counts are several times as fast."""


def running_sums(weights: Weights, order: Ints) -> Weights:
    """Row `i` is the sum of the first `i` rows of `weights` in this `order`."""
    running = np.empty((len(order) + 1, *weights.shape[1:]), dtype=weights.dtype)
    running[0] = 0
    weights.take(order, axis=0, out=running[1:], mode="clip")  # Unlike the default, not buffered.
    # NumPy adds one number at a time. Two counts side by side pass for one, since none overflows.
    in_twos = weights.dtype == np.uint32 and running[0].size % 2 == 0
    packed = running.view(np.uint64) if in_twos else running
    np.cumsum(packed, axis=0, out=packed, dtype=packed.dtype)
    return running


def column_products(*factors: Weights) -> Floats:
    """The sum, down each column, of the product of the `factors`."""
    return np.einsum(",".join(["i..."] * len(factors)) + "->...", *factors, dtype=np.float64)


class Ties:
    """The pairs, in groups of equal values, from the lowest to the highest."""

    def __init__(self, values: np.ndarray) -> None:
        _, self.level, self.sizes = np.unique(values, return_inverse=True, return_counts=True)

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self.level)

    @cached_property
    def _edges(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.sizes)])

    def sums(self, weights: Weights) -> Weights:
        """A row for each group."""
        return np.diff(self._below(weights), axis=0)

    def sums_and_ranks(self, weights: Weights) -> tuple[Weights, Weights]:
        """Also each pair's rank, doubled to stay whole: twice the weight below, plus its ties'."""
        below = self._below(weights)
        return below[1:] - below[:-1], (below[1:] + below[:-1]).take(self.level, axis=0)

    def _below(self, weights: Weights) -> np.ndarray:
        running = running_sums(weights, self._order)
        return running if len(self.sizes) == len(self.level) else running.take(self._edges, axis=0)


@dataclass(frozen=True)
class Correlations(ABC):
    """Of each row of `measures` with `people`. NaN where a side does not vary."""

    measures: Floats
    people: Floats

    @abstractmethod
    def under(self, weights: Weights) -> Floats:
        """A row for each sample, and a column for each measure."""

    @cached_property
    def values(self) -> Floats:
        """In the data themselves."""
        return self.under(np.ones((len(self.people), 1)))[0]


@dataclass(frozen=True)
class RankCorrelations(Correlations):
    """Each side is sorted once, for all samples."""

    @cached_property
    def ours(self) -> list[Ties]:
        return [Ties(row) for row in self.measures]

    @cached_property
    def theirs(self) -> Ties:
        return Ties(self.people)


def ratio(together: Floats, first: Floats, second: Floats) -> Floats:
    """From a covariance and two variances, all of about the size of 1."""
    varies = (first > 1e-12) & (second > 1e-12)
    return np.clip(together / np.sqrt(np.where(varies, first * second, np.nan)), -1, 1)
