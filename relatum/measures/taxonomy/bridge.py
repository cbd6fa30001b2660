"""Concepts of two taxonomies, joined through their equivalent ancestors.

Equation numbers are those of Batet and Sánchez's survey; see the manual's page on measures.
"""

from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints, entries, row_members
from relatum.measures.taxonomy.common_ancestors import Links
from relatum.sources.taxonomy.taxonomy import Taxonomy

Matching = Literal["labels", "structure"]


class Bridge:
    def __init__(self, left: Taxonomy, right: Taxonomy, matching: Matching) -> None:
        self.left, self.right, self.matching = left, right, matching

    @cached_property
    def equivalent(self) -> csr_array:
        """Left concepts against the right ones with which they have a label in common (eq. 7)."""
        labels = list(dict.fromkeys([*self.left.lexicon.labels, *self.right.lexicon.labels]))
        ours, theirs = (_labelled(side, labels) for side in (self.left, self.right))
        return _sorted(ours.T @ theirs)

    @cached_property
    def overlap(self) -> csr_array:
        """Eq. 11: shared descendants over the geometric mean of the two numbers of them."""
        left, right = (side.ancestors.sign().astype(np.float64) for side in (self.left, self.right))
        shared = (left.T @ self.equivalent @ right).tocoo()
        below = self.left.subsumed[shared.row], self.right.subsumed[shared.col]
        # Through a label with several senses, one descendant can have several equivalents.
        shared.data = np.minimum(shared.data, np.minimum(*below)) / np.sqrt(below[0] * below[1])
        return _sorted(shared)

    def structural_similarity(self, ours: Ints, theirs: Ints) -> Floats:
        """The mean overlap of two concepts, their parents and their children.

        Each of these counts with its best counterpart of the same kind on the other side.
        """
        pair, parent = row_members(self.left.parents, ours)
        way, other = row_members(self.right.parents, theirs[pair])
        overlaps = entries(self.overlap, parent[way], other)
        total = 2 * entries(self.overlap, ours, theirs)
        total += entries(self._children_overlap, ours, theirs)
        for concepts, side in ((parent[way], self.left), (other, self.right)):
            best = _highest(pair[way], concepts, overlaps, shape=(len(ours), len(side)))
            total += best.sum(axis=1)
        return total / (2 + _relatives(self.left)[ours] + _relatives(self.right)[theirs])

    @cached_property
    def _children_overlap(self) -> csr_array:
        def summed(overlap: csr_array, ours: Taxonomy, theirs: Taxonomy) -> csr_array:
            cells = overlap.tocoo()
            cell, parent = row_members(theirs.parents, cells.col)
            best = _highest(cells.row[cell], parent, cells.data[cell], shape=overlap.shape)
            return ours.children @ best

        forth = summed(self.overlap, self.left, self.right)
        return _sorted(forth + summed(self.overlap.T, self.right, self.left).T)


class AcrossTaxonomies:
    """Concepts of a bridge's left taxonomy, paired with concepts of its right one."""

    def __init__(self, bridge: Bridge, a: Ints, b: Ints) -> None:
        self.left, self.right, self.a, self.b = bridge.left, bridge.right, a, b
        pair, ours = row_members(self.left.ancestors, a)
        way, theirs = row_members(self.right.ancestors, b[pair])
        pair, ours = pair[way], ours[way]
        matched = entries(bridge.equivalent, ours, theirs)
        if bridge.matching == "structure":
            matched |= self._most_alike(bridge, pair, ours, theirs, matched)
        self._matches = pair[matched], ours[matched], theirs[matched]
        # A path can always pass through a new root above the two, which has no information.
        linked = matched | ((ours == self.left.root) & (theirs == self.right.root))
        self._pair, self._detours = pair[linked], 2 * ~matched[linked]
        starts = np.searchsorted(self._pair, np.arange(len(a)))
        self.links = Links(starts, ours[linked], theirs[linked])

    def _most_alike(
        self, bridge: Bridge, pair: Ints, ours: Ints, theirs: Ints, matched: np.ndarray
    ) -> np.ndarray:
        """Each pair's structurally closest two ancestors, of those below all matching labels."""
        free = entries(bridge.overlap, ours, theirs) > 0
        for side, concepts in ((self.left, ours), (self.right, theirs)):
            free &= ~entries(
                self._marks(side, pair[matched], concepts[matched]) @ side.ancestors.astype(bool),
                pair,
                concepts,
            )
        tried = np.flatnonzero(free)
        distinct, place = np.unique(
            ours[tried] * len(self.right) + theirs[tried], return_inverse=True
        )
        alike = np.zeros(len(pair))
        similarity = bridge.structural_similarity(*np.divmod(distinct, len(self.right)))
        alike[tried] = similarity.round(12)[place]
        best = np.zeros(len(self.a))
        np.maximum.at(best, pair, alike)
        return free & (alike == best[pair])

    @cached_property
    def edges(self) -> Ints:
        up = entries(self.left.ancestors, self.a[self._pair], self.links.left)
        down = entries(self.right.ancestors, self.b[self._pair], self.links.right)
        return up + down - 2 + self._detours

    @cached_property
    def features(self) -> tuple[Ints, Ints, Ints]:
        """Eq. 6: the matches and all above them are shared, and each match counts once."""
        pair, *matches = self._matches
        sides = (self.left, self.right)
        marks = [self._marks(side, pair, at) for side, at in zip(sides, matches, strict=True)]
        ours, theirs = (
            np.diff((marked @ side.ancestors.astype(bool)).indptr)
            for marked, side in zip(marks, sides, strict=True)
        )
        twice = np.minimum(*(np.diff(marked.indptr) for marked in marks))
        only_a, only_b = self.left.subsumers[self.a] - ours, self.right.subsumers[self.b] - theirs
        return ours + theirs - twice, only_a, only_b

    def _marks(self, side: Taxonomy, pair: Ints, concepts: Ints) -> csr_array:
        marks = np.ones(len(pair), dtype=bool)
        return csr_array((marks, (pair, concepts)), shape=(len(self.a), len(side)))


def _labelled(taxonomy: Taxonomy, labels: list[str]) -> csr_array:
    """Each label's concepts. Ids are left out, as two files can use the same numbers."""
    meant = [(at, c) for at, label in enumerate(labels) for c in taxonomy.lexicon.senses(label)]
    places = tuple(np.array(meant, dtype=np.int64).reshape(-1, 2).T)
    return csr_array((np.ones(len(meant), dtype=bool), places), shape=(len(labels), len(taxonomy)))


def _relatives(taxonomy: Taxonomy) -> Ints:
    return np.diff(taxonomy.parents.indptr) + np.diff(taxonomy.children.indptr)


def _highest(rows: Ints, columns: Ints, values: Floats, *, shape: tuple[int, int]) -> csr_array:
    """A matrix that keeps the highest of the values given for each cell."""
    cells, cell = np.unique(rows.astype(np.int64) * shape[1] + columns, return_inverse=True)
    highest = np.zeros(len(cells))
    np.maximum.at(highest, cell, values)
    return csr_array((highest, np.divmod(cells, shape[1])), shape=shape)


def _sorted(matrix: csr_array) -> csr_array:
    matrix = matrix.tocsr()
    matrix.sum_duplicates()
    return matrix
