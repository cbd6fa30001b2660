"""Similarity of words in a taxonomy: the best score over all pairs of their senses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from relatum.arrays import Floats, Ints, expand
from relatum.errors import RelatumError, unknown
from relatum.taxonomy.taxonomy import Taxonomy

Senses = Literal["all", "first"]
_SENSE_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class PathSimilarity:
    """1 / (1 + the edges on the shortest path through a common ancestor), from 0 to 1."""

    taxonomy: Taxonomy
    senses: Senses = "all"

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return _best_over_senses(self.taxonomy, pairs, self.senses, self._score_concepts)

    def _score_concepts(self, a: Ints, b: Ints) -> Floats:
        common = self.taxonomy.common_ancestors(a, b)
        scores = np.zeros(len(a))
        np.maximum.at(scores, common.pair, 1 / (1 + common.edges))
        return scores


@dataclass(frozen=True)
class JiangConrath:
    """1 / (1 + IC1 + IC2 - 2 IC(most informative common ancestor)), from 0 to 1.

    After Jiang and Conrath (1997), with IC = -ln(a concept's share of the corpus `ic`). A concept
    with itself is 1; otherwise a concept that the corpus never saw gives 0.
    """

    taxonomy: Taxonomy
    ic: str = "brown"
    senses: Senses = "all"

    def __post_init__(self) -> None:
        if not self.taxonomy.counts:
            raise RelatumError(
                "Jiang-Conrath needs corpus counts. For WordNet, run `relatum fetch wordnet`."
            )
        if self.ic not in self.taxonomy.counts:
            raise unknown("corpus of counts", self.ic, self.taxonomy.counts)

    @cached_property
    def _content(self) -> Floats:
        counts = self.taxonomy.counts[self.ic]
        roots = np.diff(self.taxonomy.ancestors.indptr) == 1
        return -np.log(np.where(counts > 0, counts, np.nan) / counts[roots].sum())

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return _best_over_senses(self.taxonomy, pairs, self.senses, self._score_concepts)

    def _score_concepts(self, a: Ints, b: Ints) -> Floats:
        content, common = self._content, self.taxonomy.common_ancestors(a, b)
        shared = np.zeros(len(a))
        np.maximum.at(shared, common.pair, np.nan_to_num(content[common.ancestor]))
        distance = np.maximum(content[a] + content[b] - 2 * shared, 0)
        return np.where(a == b, 1.0, np.nan_to_num(1 / (1 + distance)))


def _best_over_senses(
    taxonomy: Taxonomy,
    pairs: Sequence[tuple[str, str]],
    senses: Senses,
    score_concepts: Callable[[Ints, Ints], Floats],
) -> Floats:
    words: dict[str, int] = {}
    numbered = [words.setdefault(word, len(words)) for pair in pairs for word in pair]
    first, second = np.array(numbered, dtype=np.int64).reshape(-1, 2).T
    meant = [taxonomy.lexicon.senses(word)[: 1 if senses == "first" else None] for word in words]
    concepts = np.array([concept for some in meant for concept in some], dtype=np.int64)
    sizes = np.array([len(some) for some in meant], dtype=np.int64)
    starts = np.cumsum(sizes) - sizes

    best = np.full(len(pairs), -np.inf)
    combinations = sizes[first] * sizes[second]
    block = np.cumsum(combinations) // _SENSE_PAIRS_AT_ONCE
    for these in np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(block)) + 1):
        owner, place = expand(np.zeros(len(these), dtype=np.int64), combinations[these])
        pair = these[owner]
        i, j = np.divmod(place, sizes[second[pair]])
        a, b = concepts[starts[first[pair]] + i], concepts[starts[second[pair]] + j]
        np.maximum.at(best, pair, score_concepts(a, b))
    return np.where(combinations > 0, best, np.nan)
