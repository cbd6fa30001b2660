"""Judgments of any kind in one form: the points that each rater gave each pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.judgments.kinds import UNNAMED, Judgments, Kind
from relatum.judgments.ratings.ratings import Ratings
from relatum.words import WordPair


@dataclass(frozen=True)
class Points:
    """In `count[i]` judgments, `names[rater[i]]` gave `total[i]` points to pair `pair[i]`.

    A rater and a pair occur together at most once. A pair's score is its mean points.
    """

    pairs: int
    names: Sequence[str]
    pair: Ints
    rater: Ints
    total: Floats
    count: Floats

    @classmethod
    def of(cls, kind: Kind, judgments: Judgments) -> "Points":
        """A rating's points are its value. A choice gives a pair what it would score from that."""
        if kind.has_scale:
            ratings = cast(Ratings, judgments)
            pair, rater, value = ratings.pair, ratings.rater, ratings.value
        else:
            who, table = kind.as_table(judgments)
            pair, rater = table.ravel(), who.repeat(kind.size)
            value = np.tile(_points_by_place(kind), len(table))
        size = len(judgments.pairs)
        each = cls(size, judgments.raters, pair, rater, value, np.ones(len(value)))
        return each.renumbered(np.arange(size), size)

    @property
    def raters(self) -> int:
        """How many gave any points."""
        return len(np.unique(self.rater))

    @property
    def has_names(self) -> bool:
        """Whether it is known who gave which."""
        return list(self.names) != [UNNAMED]

    @property
    def raters_by_pair(self) -> Ints:
        return np.bincount(self.pair, minlength=self.pairs)

    @property
    def scores(self) -> Floats:
        """NaN for a pair that nobody judged."""
        total, count = (np.bincount(self.pair, x, self.pairs) for x in (self.total, self.count))
        return total / np.where(count > 0, count, np.nan)

    def where(self, keep: NDArray[np.bool_]) -> "Points":
        pair, rater = self.pair[keep], self.rater[keep]
        return replace(self, pair=pair, rater=rater, total=self.total[keep], count=self.count[keep])

    def renumbered(self, places: Ints, pairs: int) -> "Points":
        """Move each pair to its new place, or drop it at -1. Pairs in one place are pooled."""
        kept, raters = self.where(places[self.pair] >= 0), max(len(self.names), 1)
        cells, cell = np.unique(places[kept.pair] * raters + kept.rater, return_inverse=True)
        total, count = (np.bincount(cell, x).astype(np.float64) for x in (kept.total, kept.count))
        return Points(pairs, self.names, cells // raters, cells % raters, total, count)


def _points_by_place(kind: Kind) -> Floats:
    """The scores from one choice alone. `kind.rows` lists all so that they have its answer."""
    pairs = [WordPair(str(at), "") for at in range(kind.size)]
    choice = ("", tuple(range(kind.size)), kind.answers(range(0))[0])
    scored = kind.summarise(kind.collect(pairs, [choice])).pairs
    return np.array([pair.mean for pair in scored], dtype=np.float64)
