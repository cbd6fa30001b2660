"""Word pairs with people's scores."""

from dataclasses import KW_ONLY, dataclass, replace
from itertools import compress

import numpy as np

from relatum.arrays import Floats
from relatum.display import Displayed
from relatum.judgments.ratings.precision import precision_weights
from relatum.judgments.ratings.ratings import Ratings
from relatum.words import WordPair

_USUAL_COUNT = 20


@dataclass(frozen=True, repr=False)
class Benchmark(Displayed):
    """Word pairs with people's scores. The pairs keep their file's order, and the scores its scale.

    Examples:
        >>> len(relatum.Benchmark.of_ratings(relatum.read_ratings("ratings.csv")).pairs)
        12
    """

    pairs: list[WordPair]
    scores: Floats
    notes: tuple[str, ...] = ()
    weights: Floats | None = None
    """The precision of each score, if it is known."""
    _: KW_ONLY
    name: str = "Benchmark"
    scale: tuple[float, float] | None = None
    deviations: Floats | None = None
    """The standard deviation of each pair's ratings, if it is known."""
    counts: Floats | None = None
    """How many ratings each pair had, if it is known."""
    simulated: bool = False
    reading: str = ""
    """One line on how its file was read."""

    @classmethod
    def of_ratings(
        cls, ratings: Ratings, *, name: str = "Ratings", scale: tuple[float, float] | None = None
    ) -> "Benchmark":
        """The mean rating of each pair that has one."""
        whole = cls(
            list(ratings.pairs),
            ratings.means,
            name=name,
            scale=scale or _span(ratings.value),
            deviations=ratings.deviations,
            counts=ratings.counts.astype(np.float64),
            simulated=ratings.simulated,
        )
        return whole.where(ratings.counts > 0).weighted()

    @property
    def bounds(self) -> tuple[float, float]:
        """The scale or, if that is not known, what the scores span."""
        return self.scale or _span(self.scores)

    @property
    def words(self) -> list[str]:
        return sorted({word for pair in self.pairs for word in pair})

    def weighted(self) -> "Benchmark":
        """With weights from the deviations. Without counts, all pairs have the usual one."""
        deviations = self.deviations
        counts = np.full(len(self.pairs), _USUAL_COUNT) if self.counts is None else self.counts
        if deviations is None or not np.all((counts == 1) | ((counts > 1) & (deviations >= 0))):
            return self
        weights = precision_weights(np.minimum(counts, 1e9).astype(np.int64), deviations)
        return replace(self, weights=weights)

    def where(self, keep: np.ndarray) -> "Benchmark":
        columns = {name: x[keep] for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        return replace(self, pairs=list(compress(self.pairs, keep)), **columns)

    def without_identical(self) -> "Benchmark":
        return self.where(np.array([not pair.is_identical for pair in self.pairs], dtype=bool))


def _span(values: Floats) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    return low, high if high > low else low + 1
