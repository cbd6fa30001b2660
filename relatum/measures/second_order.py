"""Relatedness from the likeness of two words' contexts, in a corpus or in definitions."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.measures.taxonomy.common_ancestors import CommonAncestors
from relatum.measures.taxonomy.measures import Senses, Taxonomies, TaxonomyMeasure, as_list
from relatum.measures.weights import EmbeddingMeasure, cosines, ppmi
from relatum.sources.corpus.corpus import Corpus, tokenise
from relatum.sources.taxonomy.taxonomy import Taxonomy

CONTEXTS = 2000


@dataclass(frozen=True)
class ContextVectors(EmbeddingMeasure):
    """A word's positive PMI with the commonest words, within `window` words of it in a document."""

    corpus: Corpus
    window: int = 5
    min_uses: int = 1

    def embed(self, words: list[str]) -> np.ndarray:
        frequencies = self.corpus.frequencies[:CONTEXTS]
        counts = np.array([self._company(word)[: len(frequencies)] for word in words])
        weights = ppmi(csr_array(counts), frequencies / frequencies.sum())
        return weights.astype(np.float32).toarray()

    def _company(self, word: str) -> np.ndarray:
        corpus, counts = self.corpus, np.zeros(CONTEXTS + 1, dtype=np.int32)
        starts, length = corpus.find(word)
        if len(starts) >= self.min_uses:
            document = corpus.document_of(starts)
            first, end = corpus.bounds[document], corpus.bounds[document + 1]
            offsets = np.array([*range(-self.window, 0), *range(length, length + self.window)])
            for part in range(0, len(starts), 100_000):
                these = slice(part, part + 100_000)
                near = starts[these, None] + offsets
                near = near[(near >= first[these, None]) & (near < end[these, None])]
                counts += np.bincount(np.minimum(corpus.tokens[near], CONTEXTS), None, len(counts))
        return counts


class Glosses:
    """Gloss vectors, after Patwardhan and Pedersen (2006).

    A word's vector is its positive PMI with the commonest words over all definitions, at unit
    length. A concept's is the sum, weighted by inverse document frequency, over the words of its
    own name and definition and those of its parents and children.
    """

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy

    def cosine(self, common: CommonAncestors) -> Floats:
        bags, word_vectors, relatives = self._matrices
        concepts, place = np.unique(np.concatenate([common.a, common.b]), return_inverse=True)
        extended = relatives[concepts] @ bags
        extended.sort_indices()
        return np.nan_to_num(cosines((extended @ word_vectors).toarray(), *np.split(place, 2)))

    @cached_property
    def _matrices(self) -> tuple[csr_array, csr_array, csr_array]:
        taxonomy = self.taxonomy
        texts = zip(taxonomy.names, taxonomy.glosses, strict=True)
        bags = [set(tokenise(f"{name} {gloss}")) for name, gloss in texts]
        spread = Counter(word for bag in bags for word in bag)
        words = sorted(spread, key=lambda word: (-spread[word], word))
        number = {word: at for at, word in enumerate(words)}
        columns = np.array([at for bag in bags for at in sorted(map(number.__getitem__, bag))])
        held = csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, bags)])))
        vectors = ppmi((held.T @ held[:, :CONTEXTS]).tocsr())
        lengths = np.sqrt(vectors.power(2).sum(axis=1))
        weights = np.log(len(bags) / held.sum(axis=0)) / np.where(lengths > 0, lengths, 1)
        relatives = (
            eye_array(len(bags), dtype=bool) + taxonomy.parents + taxonomy.children
        ).tocsr()
        return held, (diags_array(weights) @ vectors).astype(np.float32), relatives


def gloss_vectors(taxonomies: Taxonomies, *, senses: Senses = "all") -> TaxonomyMeasure:
    taxonomy, *others = as_list(taxonomies)
    if others or not any(taxonomy.glosses):
        raise RelatumError(
            "Gloss vectors need one taxonomy, with definitions.", code="no_definitions"
        )
    return TaxonomyMeasure(taxonomy, Glosses(taxonomy).cosine, senses=senses)
