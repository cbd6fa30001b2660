"""Relatedness from stored word vectors."""

from dataclasses import dataclass

import numpy as np

from relatum.measures.weights import EmbeddingMeasure
from relatum.sources.vectors.vectors import Vectors


@dataclass(frozen=True)
class VectorCosine(EmbeddingMeasure):
    """With `compose`, a phrase that has no vector gets the sum of its words', if all have one."""

    vectors: Vectors
    compose: bool = False

    def embed(self, words: list[str]) -> np.ndarray:
        rows = self.vectors.rows(words)
        for at in np.flatnonzero(~rows.any(axis=1)).tolist() if self.compose else ():
            pieces = words[at].replace("-", " ").replace("_", " ").split()
            if len(pieces) > 1 and (parts := self.vectors.rows(pieces)).any(axis=1).all():
                rows[at] = parts.sum(axis=0)
        return rows
