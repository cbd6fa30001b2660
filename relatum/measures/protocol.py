"""What every relatedness measure is."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError

Pairs = Sequence[tuple[str, str]]
Matrix = Callable[[Ints], Floats]
"""For a list of words: from the places of some of them, to their scores with every one."""


class Measure(Protocol):
    """Anything that scores word pairs. A class of your own needs only the method `score`.

    Examples:
        >>> class SameLength:
        ...     def score(self, pairs):
        ...         return [-abs(len(a) - len(b)) for a, b in pairs]
        >>> relatum.evaluate(SameLength(), relatum.read_benchmark("pairs.csv")).pairs_scored
        12
    """

    def score(self, pairs: Pairs) -> Floats:
        """One finite value per pair, higher meaning closer; NaN where a word is not covered."""


def checked_scores(given: ArrayLike, count: int) -> Floats:
    """What a measure gave for `count` pairs, as an array. A user's own may give a list."""
    try:
        scores = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        scores = np.array(np.nan)
    if scores.shape != (count,) or np.isinf(scores).any():
        raise RelatumError(
            "A measure must give one finite number, or NaN, for each pair.", code="bad_scores"
        )
    return scores


def number_words(pairs: Pairs) -> tuple[list[str], Ints, Ints]:
    """The distinct words, and the places among them of each pair's first and second word."""
    words: dict[str, int] = {}
    numbered = [words.setdefault(word, len(words)) for pair in pairs for word in pair]
    first, second = np.array(numbered, dtype=np.int64).reshape(-1, 2).T
    return list(words), first, second


def spread_out(found: Floats, rows: np.ndarray, columns: np.ndarray) -> Floats:
    """Put the scores `found` in the `rows` and `columns` that are marked, and NaN elsewhere."""
    if rows.all() and columns.all():
        return found
    scores = np.full((len(rows), len(columns)), np.nan)
    scores[np.ix_(rows, columns)] = found
    return scores
