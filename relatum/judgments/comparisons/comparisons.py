"""Comparisons as three parallel arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.words import WordPair


@dataclass(frozen=True)
class Comparisons:
    """In comparison `i`, `raters[rater[i]]` put `pairs[winner[i]]` above `pairs[loser[i]]`.

    Examples:
        >>> pairs = [relatum.WordPair("cup", "mug"), relatum.WordPair("cup", "moon")]
        >>> len(relatum.Comparisons.from_rows(pairs, [("a", 0, 1), ("b", 0, 1)]))
        2
    """

    pairs: Sequence[WordPair]
    raters: Sequence[str]
    winner: Ints
    loser: Ints
    rater: Ints

    @classmethod
    def from_rows(
        cls, pairs: Sequence[WordPair], rows: Iterable[tuple[str, int, int]]
    ) -> "Comparisons":
        """Build from rows of a rater's name, and the chosen and the other index into `pairs`."""
        raters: dict[str, int] = {}
        numbered = [(raters.setdefault(name, len(raters)), won, lost) for name, won, lost in rows]
        rater, winner, loser = np.array(numbered, dtype=np.int64).reshape(-1, 3).T
        return cls(pairs, list(raters), winner, loser, rater)

    def __len__(self) -> int:
        return len(self.winner)

    def where(self, keep: NDArray[np.bool_]) -> "Comparisons":
        return replace(
            self, winner=self.winner[keep], loser=self.loser[keep], rater=self.rater[keep]
        )

    @cached_property
    def wins(self) -> Ints:
        return np.bincount(self.winner, minlength=len(self.pairs))

    @cached_property
    def counts(self) -> Ints:
        """The number of comparisons that each pair took part in."""
        return self.wins + np.bincount(self.loser, minlength=len(self.pairs))

    @cached_property
    def shares(self) -> Floats:
        """The score by counting, as in MEN: each pair's share of wins; NaN if never compared."""
        return self.wins / np.where(self.counts > 0, self.counts, np.nan)
