"""Relatedness from how many documents hold both words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, dot_products
from relatum.measures.protocol import Pairs, number_words
from relatum.sources.corpus.corpus import Corpus


def pmi(both: Floats, first: Floats, second: Floats, documents: int) -> Floats:
    """ln(p(both) / (p1 p2)), floored at 0, since it is minus infinity for words never together."""
    return np.log(np.maximum(both * documents / (first * second), 1))


def normalised_distance(both: Floats, first: Floats, second: Floats, documents: int) -> Floats:
    """1 / (1 + NGD), from 0 if never together to 1, after Cilibrasi and Vitányi (2007).

    NGD = ln(max(f1, f2) / f(both)) / ln(documents / min(f1, f2)).
    """
    apart = np.log(np.maximum(first, second) / np.maximum(both, 1))
    room = np.log(documents / np.minimum(first, second))
    return np.where(both > 0, 1 / (1 + apart / np.where(room > 0, room, 1)), 0)


@dataclass(frozen=True)
class DocumentCounts:
    """A formula on document counts. Words in fewer than `min_uses` documents are not covered."""

    corpus: Corpus
    formula: Callable[[Floats, Floats, Floats, int], Floats]
    min_uses: int = 1

    def score(self, pairs: Pairs) -> Floats:
        corpus = self.corpus
        words, a, b = number_words(pairs)
        found = [np.unique(corpus.document_of(corpus.find(word)[0])) for word in words]
        sizes = np.array([len(documents) for documents in found], dtype=np.int64)
        places = np.concatenate([np.empty(0, np.int64), *found]), np.cumsum([0, *sizes])
        holders = csr_array((np.ones(sizes.sum()), *places), shape=(len(words), corpus.documents))
        covered = np.minimum(sizes[a], sizes[b]) >= self.min_uses
        a, b, scores = a[covered], b[covered], np.full(len(pairs), np.nan)
        both = dot_products(holders, a, b)
        each = sizes.astype(np.float64)
        scores[covered] = self.formula(both, each[a], each[b], corpus.documents)
        return scores
