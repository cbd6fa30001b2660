"""How near in WordNet each tag is to its closest other tag, after Cattuto et al. (2008)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.estimate import number_or_none
from relatum.measures.folksonomy import ContextCosine, Cooccurrence
from relatum.measures.registry import make_measure
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.sources.taxonomy.wordnet import ADD_ONE_COUNTS

TOP_TAGS = 10_000
TAU_PAIRS = 200_000
Tabled = Cooccurrence | ContextCosine
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Grounded:
    """Mean distances from the tags that have a neighbour to that neighbour."""

    jiang_conrath: float | None
    path: float | None
    with_neighbour: int
    without_neighbour: int
    tau: float | None


class Grounding:
    """The top tags that are in WordNet, in alphabetical order, which is how ties are broken."""

    def __init__(self, folksonomy: Folksonomy, wordnet: Taxonomy, *, seed: int = 0) -> None:
        top = enumerate(folksonomy.tags[:TOP_TAGS])
        known = sorted((tag, row) for row, tag in top if wordnet.knows(tag))
        self.tags = [tag for tag, _ in known]
        self._rows = np.array([row for _, row in known], dtype=np.int64)
        self._similarities = (
            make_measure("jiang-conrath", wordnet, ic=ADD_ONE_COUNTS),
            make_measure("path", wordnet),
        )
        self._sample = _some_pairs(len(known), np.random.default_rng(seed))
        self._sampled = self._distances(*self._sample)

    @property
    def pairs_sampled(self) -> int:
        return len(self._sample[0])

    def by_chance(self) -> tuple[float | None, float | None]:
        """The two mean distances between any two of the tags."""
        return _mean(self._sampled[0]), _mean(self._sampled[1])

    def of(self, measure: Tabled) -> Grounded:
        """Eq. 5. A tag that is unrelated to all the others has no neighbour."""
        from scipy.stats import kendalltau  # Slow to import.

        (a, b), sampled = self._sample, np.full(self.pairs_sampled, np.nan)
        closest, best = np.full(len(self.tags), -1), np.zeros(len(self.tags))
        for these, those, scores in self._tiles(measure):
            here = np.isin(a, these) & np.isin(b, those)
            sampled[here] = scores[np.searchsorted(these, a[here]), np.searchsorted(those, b[here])]
            top = scores.max(axis=1)
            better = top > best[these]
            best[these[better]] = top[better]
            closest[these[better]] = those[scores.argmax(axis=1)[better]]
        tags, known = np.flatnonzero(closest >= 0), ~np.isnan(sampled)
        far, edges = self._distances(tags, closest[tags])
        tau = kendalltau(sampled[known], -self._sampled[0][known])[0] if known.sum() > 2 else np.nan
        alone = len(self.tags) - len(tags)
        return Grounded(_mean(far), _mean(edges), len(tags), alone, number_or_none(tau))

    def _tiles(self, measure: Tabled) -> Iterator[tuple[Ints, Ints, Floats]]:
        """All scores, a square at a time. Each tag meets the others in alphabetical order."""
        covered, table = np.flatnonzero(measure.covers[self._rows]), measure.table()
        parts = [covered[at : at + _ROWS_AT_ONCE] for at in range(0, len(covered), _ROWS_AT_ONCE)]
        with_rows = [(part, self._rows[part]) for part in parts]
        for (these, rows), (those, columns) in combinations_with_replacement(with_rows, 2):
            scores = table(rows, columns).round(12)  # Equal scores tie, however they were summed.
            if these is those:
                np.fill_diagonal(scores, 0)
            else:
                yield those, these, scores.T
            yield these, those, scores

    def _distances(self, a: Ints, b: Ints) -> list[Floats]:
        pairs = [(self.tags[x], self.tags[y]) for x, y in zip(a.tolist(), b.tolist(), strict=True)]
        return [(1 / measure.score(pairs) - 1).round(10) for measure in self._similarities]


def _some_pairs(size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Every pair, or a sample of them without repeats."""
    total = size * (size - 1) // 2
    chosen = np.arange(total) if total <= TAU_PAIRS else rng.choice(total, TAU_PAIRS, replace=False)
    before = np.arange(size) * (np.arange(size) - 1) // 2
    first = np.searchsorted(before, chosen, side="right") - 1
    return first, chosen - before[first]


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None
