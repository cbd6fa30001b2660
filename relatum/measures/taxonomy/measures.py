"""Similarity of words in one taxonomy or several: the best score over their senses."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints, expand
from relatum.errors import RelatumError
from relatum.measures.protocol import Pairs, number_words
from relatum.measures.taxonomy.bridge import AcrossTaxonomies, Bridge, Matching
from relatum.measures.taxonomy.common_ancestors import CommonAncestors, WithinTaxonomy
from relatum.measures.taxonomy.formulas import Information
from relatum.measures.taxonomy.information import Counts, check_available, information_content
from relatum.sources.taxonomy.taxonomy import Taxonomy

Senses = Literal["all", "first"]
Taxonomies = Taxonomy | Sequence[Taxonomy]
_SENSE_PAIRS_AT_ONCE = 20_000
_SENSE_PAIRS_AT_ONCE_ACROSS = 4_000


def as_list(taxonomies: Taxonomies) -> list[Taxonomy]:
    return [taxonomies] if isinstance(taxonomies, Taxonomy) else list(taxonomies)


class TaxonomyMeasure:
    """A formula on words. With several taxonomies, those that hold both words give the score.

    Words that no taxonomy holds together are compared across two, through matching ancestors.
    Of several answers, the one with the highest priority counts, which here is the score itself.
    """

    def __init__(
        self,
        taxonomies: Taxonomies,
        formula: Callable[..., Floats],
        *,
        senses: Senses = "all",
        matching: Matching = "labels",
        **constants: float,
    ) -> None:
        self.taxonomies, self.formula = as_list(taxonomies), partial(formula, **constants)
        self._most_senses = 1 if senses == "first" else None
        self._bridges = {
            (i, j): Bridge(self.taxonomies[i], self.taxonomies[j], matching)
            for i, j in combinations(range(len(self.taxonomies)), 2)
        }

    def score(self, pairs: Pairs) -> Floats:
        words, first, second = number_words(pairs)
        senses = [one.senses_matrix(words, most=self._most_senses) for one in self.taxonomies]
        known = [np.diff(meant.indptr) > 0 for meant in senses]
        scores, priorities = np.full((2, len(pairs)), -np.inf)

        def offer(these: np.ndarray, i: int, x: Ints, j: int, y: Ints) -> None:
            at = np.flatnonzero(these & known[i][x] & known[j][y])
            meet: Callable[[Ints, Ints], CommonAncestors]
            if i == j:
                meet, block = partial(WithinTaxonomy, self.taxonomies[i]), _SENSE_PAIRS_AT_ONCE
            else:
                meet, block = (
                    partial(AcrossTaxonomies, self._bridges[i, j]),
                    _SENSE_PAIRS_AT_ONCE_ACROSS,
                )
            score, priority = self._best(meet, senses[i][x[at]], senses[j][y[at]], block)
            tied = (priority == priorities[at]) & (score > scores[at])
            wins = (priority > priorities[at]) | tied
            scores[at[wins]], priorities[at[wins]] = score[wins], priority[wins]

        for i in range(len(self.taxonomies)):
            offer(np.ones(len(pairs), dtype=bool), i, first, i, second)
        apart = np.isinf(scores)
        for i, j in self._bridges:
            offer(apart, i, first, j, second)
            offer(apart, i, second, j, first)
        return np.where(np.isinf(scores), np.nan, scores)

    def meaning_used(self, word: str) -> str | None:
        is_stated = any(one.stated_concept(word) is not None for one in self.taxonomies)
        return "concept" if is_stated else None

    def score_concepts(self, a: Ints, b: Ints) -> Floats:
        """Score pairs of concepts of the first taxonomy, given by their numbers."""
        parts = (
            slice(at, at + _SENSE_PAIRS_AT_ONCE) for at in range(0, len(a), _SENSE_PAIRS_AT_ONCE)
        )
        scored = (
            self._rate(WithinTaxonomy(self.taxonomies[0], a[part], b[part]))[0] for part in parts
        )
        return np.concatenate([np.empty(0), *scored])

    def _rate(self, common: CommonAncestors) -> tuple[Floats, Floats]:
        scores = self.formula(common)
        return scores, scores

    def _best(
        self,
        meet: Callable[[Ints, Ints], CommonAncestors],
        left: csr_array,
        right: csr_array,
        block: int,
    ) -> tuple[Floats, Floats]:
        """The score and priority of the best pair of senses, for each row of the two matrices."""
        across = np.diff(right.indptr)
        sizes = np.diff(left.indptr).astype(np.int64) * across
        best, priority = np.empty((2, len(sizes)))
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // block)) + 1
        for these in np.split(np.arange(len(sizes)), cuts) if len(sizes) else ():
            owner, place = expand(np.zeros(len(these), dtype=np.int64), sizes[these])
            pair, starts = these[owner], np.cumsum(sizes[these]) - sizes[these]
            i, j = np.divmod(place, across[pair])
            a, b = left.indices[left.indptr[pair] + i], right.indices[right.indptr[pair] + j]
            scores, priorities = self._rate(meet(a, b))
            best[these] = np.maximum.reduceat(scores, starts)
            at_best = np.where(scores == best[pair], priorities, -np.inf)
            priority[these] = np.maximum.reduceat(at_best, starts)
        return best, priority


class InformationMeasure(TaxonomyMeasure):
    """A formula on information content. The most informative common ancestor has priority.

    `auto` is the Brown corpus for WordNet alone, and otherwise Sánchez's intrinsic IC.
    """

    def __init__(
        self,
        taxonomies: Taxonomies,
        formula: Callable[[Information], Floats],
        *,
        ic: str | Counts = "auto",
        add_one: bool = False,
        senses: Senses = "all",
        matching: Matching = "labels",
    ) -> None:
        super().__init__(taxonomies, formula, senses=senses, matching=matching)
        if ic == "auto":
            ic = "brown" if [one.origin for one in self.taxonomies] == ["WordNet"] else "sanchez"
        for taxonomy in self.taxonomies:
            check_available(taxonomy, ic)
        self.ic, self.add_one = ic, add_one

    @cached_property
    def _content(self) -> dict[Taxonomy, Floats]:
        found = {t: information_content(t, self.ic, add_one=self.add_one) for t in self.taxonomies}
        if all(np.isnan(content).all() for content in found.values()):
            raise RelatumError(
                "None of the counted words is in the taxonomy.", code="no_counted_words"
            )
        return found

    def _rate(self, common: CommonAncestors) -> tuple[Floats, Floats]:
        left, right = self._content[common.left], self._content[common.right]
        links, within = common.links, isinstance(common, WithinTaxonomy)
        contents = left[links.left] if within else np.fmax(left[links.left], right[links.right])
        shared = np.fmax.reduceat(contents, links.starts)  # Passes over ancestors never seen.
        same = (common.a == common.b) & within
        return self.formula(Information(left[common.a], right[common.b], shared, same)), shared
