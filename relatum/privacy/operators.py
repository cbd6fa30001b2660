"""Distance, centroid, order and variance for textual values."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError, quoted
from relatum.measures.protocol import Measure
from relatum.measures.registry import make_measure
from relatum.sources.taxonomy.taxonomy import Taxonomy

MISSING, SUPPRESSED = "", "*"
MAX_KNOWN_VALUES = 5000
Sample = Iterable[str] | Mapping[str, float]
"""Values with their repeats, or each with its frequency."""


@dataclass(frozen=True)
class Semantics:
    """What values mean. Their distance is 1 less a similarity that runs from 0 to 1.

    The similarity is `measure`, or else `sanchez` on the taxonomy. A value that it does not know,
    and the missing value, is at distance 1 from every other. With neither, all values are so.

    Examples:
        >>> semantics = relatum.Semantics(relatum.read_taxonomy("taxonomy.csv"))
        >>> bool(semantics.distance("cat", "dog") < semantics.distance("cat", "car"))
        True
    """

    taxonomy: Taxonomy | None = None
    measure: Measure | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    """For a value, the term to look up in its place."""

    @cached_property
    def _similarity(self) -> Measure | None:
        return self.measure or (make_measure("sanchez", self.taxonomy) if self.taxonomy else None)

    @property
    def is_flat(self) -> bool:
        return self._similarity is None

    def known(self, values: Sequence[str]) -> np.ndarray:
        if self._similarity is None:
            return np.zeros(len(values), dtype=bool)
        terms = [self.mapping.get(value, value) for value in values]
        found = ~np.isnan(self._similarity.score([(term, term) for term in terms]))
        for value, term, is_known in zip(values, terms, found, strict=True):
            if term != value and not is_known:
                raise RelatumError(
                    f"{quoted(value)} is mapped to {quoted(term)}, which is unknown too.",
                    code="unknown_mapped_term",
                )
        return found & np.array([value != MISSING for value in values], dtype=bool)

    def unknown(self, values: Sequence[str]) -> list[str]:
        found = zip(values, self.known(values), strict=True)
        return [] if self.is_flat else [v for v, is_known in found if not is_known and v != MISSING]

    def generalisations(self, values: Iterable[str]) -> list[str]:
        """The names of the values' ancestors. In a tree, no other concept can be more central."""
        if (taxonomy := self.taxonomy) is None:
            return []
        firsts = [
            c for value in values for c in taxonomy.senses(self.mapping.get(value, value))[:1]
        ]
        above = np.unique(taxonomy.ancestors[np.array(firsts, dtype=np.int64)].indices)
        deepest_first = above[np.argsort(-taxonomy.depths[above], kind="stable")]
        return [taxonomy.names[concept] for concept in deepest_first.tolist()]

    def domain(self, labels: Sequence[str]) -> "Domain":
        known = np.flatnonzero(self.known(labels))
        if len(known) > MAX_KNOWN_VALUES:
            cause = f"{len(known):,} values have a meaning; the most is {MAX_KNOWN_VALUES:,}."
            raise RelatumError(cause, code="too_many_values")
        terms = [self.mapping.get(labels[at], labels[at]) for at in known.tolist()]
        matrix = np.ones((len(known) + 1, len(known) + 1), dtype=np.float32)
        for start in range(0, len(terms), 50):
            assert self._similarity
            rows, others = terms[start : start + 50], terms[start:]
            scores = self._similarity.score([(a, b) for a in rows for b in others])
            block = np.clip(1 - np.nan_to_num(scores), 0, 1).reshape(len(rows), len(others))
            matrix[start : start + len(rows), start:-1] = block
            matrix[start:-1, start : start + len(rows)] = block.T
        np.fill_diagonal(matrix[:-1, :-1], 0)
        places = np.full(len(labels), len(known))
        places[known] = np.arange(len(known))
        return Domain(labels, places, matrix)

    def distance(self, a: str, b: str) -> float:
        return 0.0 if a == b else float(self.domain([a, b]).between(np.array(0), np.array(1)))

    def centroid(self, sample: Sample, *, whole_taxonomy: bool = False) -> str:
        """The value or concept with the least weighted distance to all. Ties go to the commoner."""
        domain, weights = self._weighted(sample, whole_taxonomy)
        return domain.labels[int(domain.costs(np.arange(len(weights)), weights).round(5).argmin())]

    def sort(self, sample: Sample) -> list[str]:
        """The distinct values, by their distance from the least central one."""
        domain, weights = self._weighted(sample, False)
        codes = np.arange(len(weights))
        from_edge = domain.between(domain.costs(codes, weights).round(5).argmax(), codes)
        return [domain.labels[at] for at in np.argsort(from_edge, kind="stable").tolist()]

    def variance(self, sample: Sample, *, whole_taxonomy: bool = False) -> float:
        """The weighted mean of the squared distances to the centroid."""
        domain, weights = self._weighted(sample, whole_taxonomy)
        codes = np.arange(len(weights))
        distances = domain.between(domain.costs(codes, weights).round(5).argmin(), codes)
        return float(np.average(distances.astype(np.float64) ** 2, weights=weights))

    def _weighted(self, sample: Sample, whole_taxonomy: bool) -> tuple["Domain", Floats]:
        counts = {value: count for value, count in Counter(sample).most_common() if count > 0}
        if not counts:
            raise RelatumError("The sample holds no values.", code="empty_sample")
        more = self.generalisations(counts) if whole_taxonomy else []
        domain = self.domain(list(dict.fromkeys([*counts, *more])))
        return domain, np.array(list(counts.values()), dtype=np.float64)


@dataclass(frozen=True)
class Domain:
    """Some values, numbered, with the distances between them."""

    labels: Sequence[str]
    places: Ints
    """Each one's row in the matrix. All without a meaning share the last."""
    matrix: np.ndarray

    @cached_property
    def is_known(self) -> np.ndarray:
        return self.places < len(self.matrix) - 1

    def between(self, a: np.ndarray | np.integer, b: np.ndarray) -> np.ndarray:
        return self.matrix[self.places[a], self.places[b]] * (a != b)

    def from_one(self, code: int) -> np.ndarray:
        distances = self.matrix[self.places[code]][self.places]
        distances[code] = 0
        return distances

    def costs(self, codes: Ints, weights: Floats) -> Floats:
        """For every label, its weighted distance to a sample."""
        counts = np.bincount(codes, weights, len(self.labels))
        rows = np.bincount(self.places, counts, len(self.matrix))
        present = np.flatnonzero(rows)
        total = (rows[present] @ self.matrix[present])[self.places]
        return total - counts * ~self.is_known
