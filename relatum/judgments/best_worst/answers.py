"""Best-worst answers as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.display import Displayed
from relatum.errors import RelatumError
from relatum.judgments.kinds import UNNAMED
from relatum.words import WordPair

SIZE = 4
"""The pairs in a tuple."""


@dataclass(frozen=True, repr=False)
class BestWorst(Displayed):
    """In answer `i`, `raters[rater[i]]` saw the pairs `shown[i]`: the best first, the worst last.

    Examples:
        >>> pairs = [relatum.WordPair("cup", word) for word in ("mug", "tea", "table", "moon")]
        >>> answers = relatum.BestWorst.from_rows(pairs, [("ann", (3, 1, 0, 2), 0, 3)])
        >>> answers.scores.tolist()
        [1.0, 0.5, 0.5, 0.0]
    """

    pairs: Sequence[WordPair]
    raters: Sequence[str]
    shown: Ints
    rater: Ints
    notes: tuple[str, ...] = ()
    reading: str = ""
    """One line on how its file was read."""
    simulated: bool = False

    @classmethod
    def from_rows(
        cls, pairs: Sequence[WordPair], rows: Iterable[tuple[str, Sequence[int], int, int]]
    ) -> "BestWorst":
        """Build from rows of a rater's name, four indices into `pairs`, the best and the worst."""
        raters: dict[str, int] = {}
        numbered = []
        for name, four, best, worst in rows:
            # In the order of their words, so that a benchmark's hash does not depend on the design.
            others = sorted({*four} - {best, worst}, key=pairs.__getitem__)
            if len(four) != SIZE or len(others) != 2 or len({*four}) != SIZE:
                cause = "An answer needs four different pairs, with a best and a worst among them."
                raise RelatumError(cause, code="bad_choice")
            numbered.append((raters.setdefault(name, len(raters)), best, *others, worst))
        table = np.array(numbered, dtype=np.int64).reshape(-1, 1 + SIZE)
        return cls(pairs, list(raters), table[:, 1:], table[:, 0])

    def __len__(self) -> int:
        return len(self.rater)

    def where(self, keep: NDArray[np.bool_] | Ints) -> "BestWorst":
        return replace(self, shown=self.shown[keep], rater=self.rater[keep])

    @property
    def has_names(self) -> bool:
        """Whether it is known who gave which answer."""
        return list(self.raters) != [UNNAMED]

    @cached_property
    def counts(self) -> Ints:
        """How often each pair was shown."""
        return np.bincount(self.shown.ravel(), minlength=len(self.pairs))

    @cached_property
    def best(self) -> Ints:
        """How often each pair was chosen as the most related."""
        return np.bincount(self.shown[:, 0], minlength=len(self.pairs))

    @cached_property
    def worst(self) -> Ints:
        return np.bincount(self.shown[:, -1], minlength=len(self.pairs))

    @cached_property
    def scores(self) -> Floats:
        """((best - worst) / times shown + 1) / 2, from 0 to 1. NaN for a pair never shown."""
        return ((self.best - self.worst) / np.where(self.counts > 0, self.counts, np.nan) + 1) / 2

    @cached_property
    def tuples(self) -> Ints:
        """For each answer, a number from 0 that it shares with those on the same four pairs."""
        return np.unique(np.sort(self.shown, axis=1), axis=0, return_inverse=True)[1].ravel()
