"""Relatedness of tags from their contexts, after Cattuto et al. (2008)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, diags_array

from relatum.arrays import Floats, Ints, dot_products, entries
from relatum.measures.protocol import Matrix, Pairs, number_words, spread_out
from relatum.measures.weights import EmbeddingMeasure, ppmi
from relatum.sources.folksonomy.folksonomy import Folksonomy

Context = Literal["tag", "resource", "user"]
Table = Callable[[Ints, Ints], Floats]
"""Scores of some tags against others, by their rows. A tag's score with itself is undefined."""
_DENSE_SHARE = 0.05
_DENSE_CONTEXTS = 10_000
_DENSE_CELLS = 20_000_000


@dataclass(frozen=True)
class TagMeasure(ABC):
    """A measure on the tags' rows. Tags used less often than `min_uses` are not covered."""

    folksonomy: Folksonomy
    min_uses: int = 1

    @cached_property
    def covers(self) -> np.ndarray:
        return self.folksonomy.uses >= self.min_uses

    @abstractmethod
    def score_rows(self, a: Ints, b: Ints) -> Floats: ...

    @abstractmethod
    def table(self) -> Table: ...

    def matrix(self, words: list[str]) -> Matrix:
        """Whole rows of scores among the `words`, far faster than pair by pair."""
        rows, table = _rows(self.folksonomy, words, self.covers), self.table()
        known = rows >= 0
        columns = rows[known]

        def scores(some: Ints) -> Floats:
            these = rows[some][known[some]]
            found = table(these, columns)
            same = np.nonzero(these[:, None] == columns)
            found[same] = self.score_rows(these[same[0]], columns[same[1]])
            return spread_out(found, known[some], known)

        return scores

    def score(self, pairs: Pairs) -> Floats:
        words, first, second = number_words(pairs)
        rows = _rows(self.folksonomy, words, self.covers)
        covered = (rows[first] >= 0) & (rows[second] >= 0)
        scores = np.full(len(pairs), np.nan)
        scores[covered] = self.score_rows(rows[first[covered]], rows[second[covered]])
        return scores


@dataclass(frozen=True)
class Cooccurrence(TagMeasure):
    """The number of posts that hold both tags; for a tag with itself, its number of uses."""

    def score_rows(self, a: Ints, b: Ints) -> Floats:
        return _together(self.folksonomy, a, b)

    def table(self) -> Table:
        return partial(_all_together, self.folksonomy)


@dataclass(frozen=True)
class Jaccard(TagMeasure):
    """Of the posts, resources or users with either tag, the share with both."""

    context: Literal["post", "resource", "user"] = "post"

    def score_rows(self, a: Ints, b: Ints) -> Floats:
        if self.context == "post":
            both, sizes = _together(self.folksonomy, a, b), self.folksonomy.uses
        else:
            held = getattr(self.folksonomy, f"by_{self.context}").sign()
            both, sizes = dot_products(held, a, b), np.diff(held.indptr)
        return both / (sizes[a] + sizes[b] - both)

    def table(self) -> Table:
        shared: Table
        if self.context == "post":
            shared, sizes = partial(_all_together, self.folksonomy), self.folksonomy.uses
        else:
            held = getattr(self.folksonomy, f"by_{self.context}").sign().astype(np.float64)
            shared, sizes = _products(held), np.diff(held.indptr)

        def scores(a: Ints, b: Ints) -> Floats:
            both = shared(a, b)
            return both / (sizes[a, None] + sizes[b] - both)

        return scores


@dataclass(frozen=True)
class NormalisedPmi(TagMeasure):
    """ln(p(both) / (p1 p2)) / -ln p(both) over posts (Bouma 2009), from -1 to 1."""

    def score_rows(self, a: Ints, b: Ints) -> Floats:
        return self._from_counts(_together(self.folksonomy, a, b), a, b)

    def table(self) -> Table:
        def scores(a: Ints, b: Ints) -> Floats:
            both, found = self.folksonomy.by_tag[a][:, b].tocoo(), np.full((len(a), len(b)), -1.0)
            found[both.coords] = self._from_counts(both.data, a[both.row], b[both.col])
            return found

        return scores

    def _from_counts(self, together: Floats, a: Ints, b: Ints) -> Floats:
        both, shares = (count / self.folksonomy.posts for count in (together, self.folksonomy.uses))
        with np.errstate(divide="ignore", invalid="ignore"):
            value = np.log(shares[a] * shares[b]) / np.log(both) - 1
        inseparable = (both == shares[a]) & (both == shares[b])
        return np.select([both == 0, inseparable], [-1.0, 1.0], np.clip(value, -1, 1))


@dataclass(frozen=True)
class ContextCosine(TagMeasure):
    """The cosine, from 0 to 1, of two tags' counts over other tags, resources or users.

    A tag counts in its own tag context only with `diagonal`. Without that, one that is always
    posted alone is not covered. With `weighted`, counts give way to their positive PMI.
    """

    context: Context = "tag"
    binary: bool = False
    diagonal: bool = False
    weighted: bool = False

    @cached_property
    def _vectors(self) -> csr_array:
        held = getattr(self.folksonomy, f"by_{self.context}")
        held = held if held.has_sorted_indices else held.sorted_indices()
        counts = csr_array((held.data.astype(np.float64), held.indices, held.indptr), held.shape)
        if self.diagonal:
            counts = (counts + diags_array(self.folksonomy.uses, dtype=np.float64)).tocsr()
            counts.sort_indices()
        return ppmi(counts) if self.weighted else counts.sign() if self.binary else counts

    @cached_property
    def _squares(self) -> Floats:
        rows = np.split(self._vectors.data, self._vectors.indptr[1:-1])
        return np.array([np.square(row).sum() for row in rows])

    @cached_property
    def covers(self) -> np.ndarray:
        return (self.folksonomy.uses >= self.min_uses) & (self._squares > 0)

    def score_rows(self, a: Ints, b: Ints) -> Floats:
        lengths = np.sqrt(self._squares[a] * self._squares[b])
        return np.where(a == b, 1, np.minimum(dot_products(self._vectors, a, b) / lengths, 1))

    def table(self) -> Table:
        products = _products(self._vectors)
        return lambda a, b: products(a, b) / np.sqrt(np.outer(self._squares[a], self._squares[b]))


@dataclass(frozen=True)
class PpmiSvd(EmbeddingMeasure):
    """The cosine of rows of U sqrt(S), from the truncated SVD of the tags' positive PMI."""

    folksonomy: Folksonomy
    min_uses: int = 1
    dimensions: int = 100

    @cached_property
    def _vectors(self) -> Floats:
        from scipy.sparse.linalg import eigsh  # Slow to import, and seldom needed.

        # The matrix is symmetric, so its singular values are the sizes of its eigenvalues.
        weights = ppmi(self.folksonomy.by_tag)
        size = weights.shape[0]
        if weights.nnz == 0:
            return np.zeros((size, 1))
        if size <= 4 * self.dimensions:
            values, vectors = np.linalg.eigh(weights.toarray())
        else:
            start = np.random.default_rng(0).random(size)
            values, vectors = eigsh(weights, k=self.dimensions, v0=start)
        kept = np.argsort(-np.abs(values), kind="stable")[: self.dimensions]
        vectors = vectors[:, kept] * np.sqrt(np.abs(values[kept]))
        # Tags cut off from the kept dimensions are left with rounding errors alone.
        vectors[np.linalg.norm(vectors, axis=1) < 1e-6] = 0
        return vectors

    def embed(self, words: list[str]) -> np.ndarray:
        rows = _rows(self.folksonomy, words, self.folksonomy.uses >= self.min_uses)
        return self._vectors[rows] * (rows >= 0)[:, None]


def _rows(folksonomy: Folksonomy, words: list[str], usable: np.ndarray) -> Ints:
    """Each word's row, or -1."""
    found = map(folksonomy.find, words)
    return np.array([at if at is not None and usable[at] else -1 for at in found], dtype=np.int64)


def _together(folksonomy: Folksonomy, a: Ints, b: Ints) -> Floats:
    both = np.where(a == b, folksonomy.uses[a], entries(folksonomy.by_tag, a, b))
    return both.astype(np.float64)


def _all_together(folksonomy: Folksonomy, a: Ints, b: Ints) -> Floats:
    return folksonomy.by_tag[a][:, b].astype(np.float64).toarray()


def _products(vectors: csr_array) -> Table:
    """Contexts that many tags share are multiplied as dense matrices, which is far faster."""
    filled = np.zeros(vectors.shape[1], dtype=np.int64)
    np.add.at(filled, vectors.indices, 1)
    fullest = np.argsort(-filled, kind="stable")[:_DENSE_CONTEXTS]
    heavy = np.zeros(len(filled), dtype=bool)
    heavy[fullest] = filled[fullest] > _DENSE_SHARE * vectors.shape[0]
    step = _DENSE_CELLS // max(int(heavy.sum()), 1)

    def split(rows: Ints) -> tuple[Floats, csr_array]:
        these = vectors[rows]
        return these[:, heavy].toarray(), these[:, ~heavy]

    def products(a: Ints, b: Ints) -> Floats:
        (dense, light), found = split(a), np.empty((len(a), len(b)))
        for start in range(0, len(b), step):
            is_same = b is a and len(b) <= step
            other_dense, other_light = (dense, light) if is_same else split(b[start : start + step])
            found[:, start : start + step] = dense @ other_dense.T + light @ other_light.T
        return found

    return products
