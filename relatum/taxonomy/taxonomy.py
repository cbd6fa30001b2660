"""A taxonomy with multiple inheritance, held as every concept's list of ancestors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array

from relatum.arrays import File, Floats, Ints, expand, load_arrays, save_arrays
from relatum.taxonomy.lexicon import Lexicon

FORMAT_VERSION = 1


@dataclass(frozen=True)
class CommonAncestors:
    """One entry for each ancestor that each pair of concepts shares, in the order of the pairs."""

    pair: Ints
    ancestor: Ints
    edges: Ints
    """The length of the shortest path between the two concepts through this ancestor."""


@dataclass(frozen=True, eq=False)
class Taxonomy:
    ancestors: csr_array
    """Row c holds c and each of its ancestors, with 1 + the fewest edges that lead up to it."""
    lexicon: Lexicon
    counts: Mapping[str, Floats] = field(default_factory=dict)
    """By corpus, how often each concept occurs, its descendants included."""

    @classmethod
    def build(
        cls,
        size: int,
        edges: Iterable[tuple[int, int]],
        lexicon: Lexicon,
        counts: Mapping[str, Floats] | None = None,
    ) -> "Taxonomy":
        """Build from (child, parent) edges between concepts 0 to size - 1. Cycles do no harm."""
        child, parent = np.array(list(edges), dtype=np.int32).reshape(-1, 2).T
        parents = csr_array((np.ones(len(child), dtype=bool), (child, parent)), shape=(size, size))
        frontier = eye_array(size, dtype=bool, format="csr")
        ancestors = frontier.astype(np.int32)
        level = 1
        while frontier.nnz:
            level += 1
            frontier = (frontier @ parents) > ancestors.astype(bool)
            ancestors = ancestors + frontier.astype(np.int32) * level
        ancestors.sort_indices()
        return cls(ancestors, lexicon, counts or {})

    def __len__(self) -> int:
        return int(self.ancestors.shape[0])

    def knows(self, word: str) -> bool:
        return bool(self.lexicon.senses(word))

    @cached_property
    def _sizes(self) -> Ints:
        return np.diff(self.ancestors.indptr).astype(np.int64)

    @cached_property
    def _keys(self) -> Ints:
        """Every (concept, ancestor) as one sorted number, to look many up at once."""
        return np.repeat(np.arange(len(self)) * len(self), self._sizes) + self.ancestors.indices

    def common_ancestors(self, a: Ints, b: Ints) -> CommonAncestors:
        pair, from_a = expand(self.ancestors.indptr[a].astype(np.int64), self._sizes[a])
        ancestor = self.ancestors.indices[from_a]
        wanted = b[pair] * len(self) + ancestor
        from_b = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        shared = self._keys[from_b] == wanted
        edges = self.ancestors.data[from_a[shared]] + self.ancestors.data[from_b[shared]] - 2
        return CommonAncestors(pair[shared], ancestor[shared], edges)

    def save(self, file: File) -> None:
        lexicon = self.lexicon
        facts = {name: getattr(lexicon, name) for name in ("labels", "irregular", "endings")}
        arrays = {
            "ancestors": self.ancestors,
            "starts": lexicon.starts,
            "concepts": lexicon.concepts,
        }
        arrays |= {f"counts:{corpus}": counts for corpus, counts in self.counts.items()}
        save_arrays(file, kind="taxonomy", version=FORMAT_VERSION, facts=facts, arrays=arrays)

    @classmethod
    def load(cls, file: File) -> "Taxonomy":
        facts, arrays = load_arrays(file, kind="taxonomy", version=FORMAT_VERSION)
        lexicon = Lexicon(starts=arrays.pop("starts"), concepts=arrays.pop("concepts"), **facts)
        ancestors = arrays.pop("ancestors")
        return cls(ancestors, lexicon, {k.removeprefix("counts:"): v for k, v in arrays.items()})
