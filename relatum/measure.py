"""What every relatedness measure is."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from relatum.arrays import Floats, Ints

Pairs = Sequence[tuple[str, str]]


class Measure(Protocol):
    def score(self, pairs: Pairs) -> Floats:
        """One finite value per pair, higher meaning closer; NaN where a word is not covered."""


def number_words(pairs: Pairs) -> tuple[list[str], Ints, Ints]:
    """The distinct words, and the places among them of each pair's first and second word."""
    words: dict[str, int] = {}
    numbered = [words.setdefault(word, len(words)) for pair in pairs for word in pair]
    first, second = np.array(numbered, dtype=np.int64).reshape(-1, 2).T
    return list(words), first, second
