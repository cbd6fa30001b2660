"""The words that a measure puts closest to a word."""

from collections.abc import Iterable

import numpy as np

from relatum.measures.protocol import Measure, checked_scores
from relatum.words import label_key


def nearest_neighbours(
    measure: Measure, word: str, candidates: Iterable[str], *, count: int = 10
) -> list[tuple[str, float]]:
    """The closest candidates with their scores, ties alphabetically.

    The word itself is left out, in any spelling. So are those that share the lowest score, which
    is what measures give to words that have nothing in common.

    Args:
        measure: Anything with a method `score`.
        word: The word to start from.
        candidates: The words to search.
        count: The most to return.

    Returns:
        Words with their scores, closest first.

    Raises:
        RelatumError: If the measure does not give one number for each pair.

    Examples:
        >>> measure = relatum.make_measure("path", relatum.read_taxonomy("taxonomy.csv"))
        >>> relatum.nearest_neighbours(measure, "cat", ["pet", "dog", "car"], count=1)
        [('pet', 0.5)]
    """
    own = label_key(word)
    others = sorted({other for other in candidates if label_key(other) != own})
    scores = checked_scores(measure.score([(word, other) for other in others]), len(others))
    if np.isnan(scores).all():
        return []
    lowest = scores == np.nanmin(scores)
    unrelated = np.isnan(scores) | (lowest if lowest.sum() > 1 else False)
    best = np.argsort(np.where(unrelated, np.inf, -scores), kind="stable")[:count]
    return [(others[at], float(scores[at])) for at in best.tolist() if not unrelated[at]]
