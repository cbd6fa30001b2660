"""Ratings as three parallel arrays, so that a sparse design costs only what it holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.display import Displayed
from relatum.errors import Message
from relatum.terms import term_key
from relatum.words import WordPair


@dataclass(frozen=True, repr=False)
class Ratings(Displayed):
    """Rating `i` is `value[i]`, given by `raters[rater[i]]` to `pairs[pair[i]]`.

    A rater rates a pair at most once. A pair may have no ratings yet.

    Examples:
        >>> pairs = [relatum.WordPair("cat", "dog")]
        >>> relatum.Ratings.from_rows(pairs, [("a", 0, 6), ("b", 0, 9)]).means.tolist()
        [7.5]
    """

    pairs: Sequence[WordPair]
    raters: Sequence[str]
    pair: Ints
    rater: Ints
    value: Floats
    notes: tuple[str, ...] = ()
    simulated: bool = False
    reading: str = ""
    """One line on how its file was read."""

    @classmethod
    def from_rows(
        cls,
        pairs: Sequence[WordPair],
        rows: Iterable[tuple[str, int, float]],
        *,
        notes: Sequence[str] = (),
    ) -> "Ratings":
        """Build from rows of a rater's name, an index into `pairs`, and a value."""
        raters: dict[str, int] = {}
        numbered = [(raters.setdefault(name, len(raters)), at, value) for name, at, value in rows]
        rater, pair, value = np.array(numbered, dtype=np.float64).reshape(-1, 3).T
        return cls(
            pairs, list(raters), pair.astype(np.int64), rater.astype(np.int64), value, tuple(notes)
        )

    def __len__(self) -> int:
        return len(self.value)

    def where(self, keep: NDArray[np.bool_]) -> "Ratings":
        """Some of the ratings, with all the pairs and raters."""
        return replace(self, pair=self.pair[keep], rater=self.rater[keep], value=self.value[keep])

    def of_pairs(self, keep: NDArray[np.bool_]) -> "Ratings":
        """Some of the pairs, with their ratings."""
        kept, pairs = self.where(keep[self.pair]), list(compress(self.pairs, keep))
        return replace(kept, pairs=pairs, pair=(np.cumsum(keep) - 1)[kept.pair])

    def places(self, keys: Floats) -> Ints:
        """Each rating's place among those of its pair, from 0, in the order of `keys`."""
        order = np.lexsort((keys, self.pair))
        places = np.empty(len(self), dtype=np.int64)
        places[order] = (
            np.arange(len(self)) - (np.cumsum(self.counts) - self.counts)[self.pair[order]]
        )
        return places

    def sum_by_pair(self, values: Floats) -> Floats:
        return np.bincount(self.pair, values, len(self.pairs)).astype(np.float64)

    def sum_by_rater(self, values: Floats) -> Floats:
        return np.bincount(self.rater, values, len(self.raters)).astype(np.float64)

    @cached_property
    def counts(self) -> Ints:
        """Each pair's number of ratings."""
        return np.bincount(self.pair, minlength=len(self.pairs))

    @cached_property
    def means(self) -> Floats:
        """Each pair's plain mean; NaN without ratings."""
        return self.sum_by_pair(self.value) / np.where(self.counts > 0, self.counts, np.nan)

    @cached_property
    def squares(self) -> Floats:
        """Each pair's sum of squared deviations from its mean."""
        return self.sum_by_pair((self.value - self.means[self.pair]) ** 2)

    @cached_property
    def deviations(self) -> Floats:
        """Each pair's sample standard deviation; NaN under two ratings."""
        return np.sqrt(self.squares / np.where(self.counts > 1, self.counts - 1, np.nan))

    @cached_property
    def typical_count(self) -> float:
        """The harmonic mean count of the rated pairs, on which the noise in their means depends."""
        counts = self.counts[self.counts > 0]
        return float(len(counts) / np.sum(1 / counts)) if len(counts) else 0.0

    @cached_property
    def is_complete(self) -> bool:
        """Whether everyone who rated has rated every pair that has ratings."""
        raters = np.count_nonzero(np.bincount(self.rater))
        return bool(len(self) == raters * np.count_nonzero(self.counts) > 0)

    @cached_property
    def rater_ranks(self) -> Ints:
        """An order of the raters by what they did, so that seeds ignore names and rows' order."""
        names = ["\0".join(map(term_key, WordPair(*pair).key)) for pair in self.pairs]
        by_name = sorted(range(len(names)), key=names.__getitem__)
        pair = np.argsort(by_name).astype(np.uint64)[self.pair]
        level = np.unique(self.value, return_inverse=True)[1].astype(np.uint64)
        mixed = ((pair << np.uint64(32)) + level + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        marks = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(34)
        return np.argsort(np.argsort(self.sum_by_rater(marks.astype(np.float64)), kind="stable"))

    def without_offsets(self) -> "Ratings":
        """Each rating less its rater's mean."""
        counts = np.maximum(self.sum_by_rater(np.ones(len(self))), 1)
        return replace(
            self, value=self.value - (self.sum_by_rater(self.value) / counts)[self.rater]
        )

    def histograms(self, low: int, high: int) -> Ints:
        """For each pair, how often each whole point was given; a long scale is cut into 11."""
        points = high - low + 1 if high - low <= 20 else 11
        point = np.rint((self.value - low) * (points - 1) / (high - low))
        cell = self.pair * points + np.clip(point, 0, points - 1).astype(np.int64)
        return np.bincount(cell, minlength=len(self.pairs) * points).reshape(-1, points)

    def why_incomparable(self) -> str | None:
        """The reason why no measure of agreement is defined, or None."""
        if len(self) == 0:
            return Message("no_ratings", "There are no ratings yet.")
        if len(self.raters) < 2:
            return Message("one_rater", "Agreement needs at least two raters.")
        shared = self.value[self.counts[self.pair] > 1]
        if len(shared) == 0:
            return Message("no_shared_pairs", "No pair has been rated by two raters.")
        if shared.min() == shared.max():
            return Message(
                "no_variation",
                "All ratings of shared pairs are the same, so there is no variation to explain.",
            )
        return None
