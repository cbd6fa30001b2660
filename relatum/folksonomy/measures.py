"""Relatedness of tags from their contexts, after Cattuto et al. (2008)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints
from relatum.folksonomy.folksonomy import Folksonomy

Context = Literal["tag", "resource", "user"]
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Cooccurrence:
    """The number of posts that hold both tags; for a tag with itself, its number of uses."""

    folksonomy: Folksonomy
    min_uses: int = 1

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        scores = np.full(len(pairs), np.nan)
        covered, a, b = _rows(self.folksonomy, pairs, self.folksonomy.uses >= self.min_uses)
        if len(covered):
            scores[covered] = np.where(
                a == b, self.folksonomy.uses[a], self.folksonomy.by_tag[a, b]
            )
        return scores


@dataclass(frozen=True)
class ContextCosine:
    """The cosine, from 0 to 1, of two tags' counts over other tags, resources or users.

    A tag does not count in its own tag context, so one that is always posted alone is not covered.
    """

    folksonomy: Folksonomy
    context: Context
    min_uses: int = 1
    binary: bool = False

    @cached_property
    def _vectors(self) -> csr_array:
        counts = getattr(self.folksonomy, f"by_{self.context}")
        return (counts > 0 if self.binary else counts).astype(np.float64)

    @cached_property
    def _squares(self) -> Floats:
        return np.asarray(self._vectors.power(2).sum(axis=1))

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        usable = (self.folksonomy.uses >= self.min_uses) & (self._squares > 0)
        covered, a, b = _rows(self.folksonomy, pairs, usable)
        scores = np.full(len(pairs), np.nan)
        # Products of counts are exact, so the result does not depend on the batch or the order.
        products = _dot_products(self._vectors, a, b)
        scores[covered] = np.minimum(products / np.sqrt(self._squares[a] * self._squares[b]), 1)
        return scores


def _rows(
    folksonomy: Folksonomy, pairs: Sequence[tuple[str, str]], usable: np.ndarray
) -> tuple[Ints, Ints, Ints]:
    """Which pairs are covered, and the rows of their first and second words."""
    found = {word: folksonomy.find(word) for word in {word for pair in pairs for word in pair}}
    row = {word: at if at is not None and usable[at] else -1 for word, at in found.items()}
    a, b = np.array([(row[x], row[y]) for x, y in pairs], dtype=np.int64).reshape(-1, 2).T
    covered = np.flatnonzero((a >= 0) & (b >= 0))
    return covered, a[covered], b[covered]


def _dot_products(vectors: csr_array, a: Ints, b: Ints) -> Floats:
    """Multiply blocks of distinct rows, since a common tag's long row recurs in many pairs."""
    products = np.empty(len(a))
    firsts, first = np.unique(a, return_inverse=True)
    for start in range(0, len(firsts), _ROWS_AT_ONCE):
        these = np.flatnonzero((first >= start) & (first < start + _ROWS_AT_ONCE))
        seconds, second = np.unique(b[these], return_inverse=True)
        block = vectors[firsts[start : start + _ROWS_AT_ONCE]] @ vectors[seconds].T
        products[these] = block.toarray()[first[these] - start, second]
    return products
