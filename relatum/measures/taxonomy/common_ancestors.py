"""Where the ancestors of two concepts meet, for many pairs of concepts at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints
from relatum.sources.taxonomy.taxonomy import Taxonomy


@dataclass(frozen=True)
class Links:
    """Each pair's common ancestors, in the order of the pairs. Every pair has at least one."""

    starts: Ints
    left: Ints
    right: Ints
    """The ancestor, as the left and as the right taxonomy number it."""

    def best(self, values: Floats) -> Floats:
        """The highest of each pair's values, given one for each link."""
        return np.maximum.reduceat(values, self.starts)


class CommonAncestors(Protocol):
    """Concepts `a` of the taxonomy `left`, paired with concepts `b` of `right`."""

    left: Taxonomy
    right: Taxonomy
    a: Ints
    b: Ints

    @property
    def links(self) -> Links: ...

    @property
    def edges(self) -> Ints:
        """For each link, the length of the shortest path through it."""

    @property
    def features(self) -> tuple[Ints, Ints, Ints]:
        """How many ancestors both have, only `a` has, and only `b` has, themselves included."""


class WithinTaxonomy:
    """Pairs of concepts of one taxonomy."""

    def __init__(self, taxonomy: Taxonomy, a: Ints, b: Ints) -> None:
        self.left = self.right = taxonomy
        self.a, self.b = a, b
        self._above_a, self._above_b = taxonomy.ancestors[a], taxonomy.ancestors[b]
        self._common: csr_array = self._above_a.multiply(self._above_b)

    @cached_property
    def links(self) -> Links:
        return Links(self._common.indptr[:-1], self._common.indices, self._common.indices)

    @cached_property
    def edges(self) -> Ints:
        from_a = self._above_a.multiply(self._common.astype(bool)).data
        return from_a + self._common.data // from_a - 2

    @cached_property
    def features(self) -> tuple[Ints, Ints, Ints]:
        shared = np.diff(self._common.indptr)
        return shared, self.left.subsumers[self.a] - shared, self.left.subsumers[self.b] - shared
