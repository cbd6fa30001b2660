"""What all vector-space measures share: PPMI weights, and cosines of dense rows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError
from relatum.measures.protocol import Matrix, Pairs, number_words

_CELLS_AT_ONCE = 1_000_000


def ppmi(counts: csr_array, context_shares: Floats | None = None) -> csr_array:
    """max(0, ln(p(context | row) / p(context))), with p(context) from the columns unless given."""
    weights = counts.astype(np.float64)
    if context_shares is None:
        context_shares = weights.sum(axis=0) / max(weights.sum(), 1)
    totals = np.repeat(weights.sum(axis=1), np.diff(weights.indptr))
    weights.data = np.maximum(np.log(weights.data / totals / context_shares[weights.indices]), 0)
    weights.data[weights.data < 1e-12] = 0  # Independence must not turn on rounding.
    weights.eliminate_zeros()
    return weights


def cosines(vectors: np.ndarray, a: Ints, b: Ints) -> Floats:
    """The cosine of rows `a` and `b`; NaN where one is all zeros.

    Each pair is summed by itself, so that its result does not depend on the others.
    """
    step = max(_CELLS_AT_ONCE // max(vectors.shape[1], 1), 1)

    def products(x: Ints, y: Ints) -> Floats:
        parts = (slice(at, at + step) for at in range(0, len(x), step))
        sums = (
            np.multiply(vectors[x[part]], vectors[y[part]], dtype=np.float64).sum(axis=1)
            for part in parts
        )
        return np.concatenate([np.empty(0), *sums])

    squares = products(np.arange(len(vectors)), np.arange(len(vectors)))
    squares[squares == 0] = np.nan
    return np.clip(products(a, b) / np.sqrt(squares[a] * squares[b]), -1, 1)


def stacked(vectors: Sequence[bytes | None]) -> np.ndarray:
    """A row for each of the `vectors`, which are packed float32, and zeros for each None."""
    sizes = {len(vector) for vector in vectors if vector}
    if len(sizes) > 1:
        cause = "The model gave vectors of different lengths, so it has changed since its last use."
        raise RelatumError(cause, code="measure_changed")
    zeros = bytes(max(sizes, default=4))
    joined = b"".join(vector or zeros for vector in vectors)
    return np.frombuffer(joined, "<f4").reshape(len(vectors), len(zeros) // 4)


def cosine_matrix(vectors: np.ndarray) -> Matrix:
    """The cosines among the rows of `vectors`; NaN where one is all zeros."""
    units = vectors.astype(np.float64)
    lengths = np.sqrt(np.einsum("ij,ij->i", units, units))
    units /= np.where(lengths > 0, lengths, np.nan)[:, None]
    return lambda some: units[some] @ units.T


class EmbeddingMeasure(ABC):
    """The cosine, from -1 to 1, of two words' vectors."""

    @abstractmethod
    def embed(self, words: list[str]) -> np.ndarray:
        """A row for each word, all zeros if it is not covered."""

    def score(self, pairs: Pairs) -> Floats:
        words, a, b = number_words(pairs)
        return cosines(self.embed(words), a, b) if words else np.empty(0)

    def matrix(self, words: list[str]) -> Matrix:
        """Whole rows of scores among the `words`, far faster than pair by pair."""
        return cosine_matrix(self.embed(words))
