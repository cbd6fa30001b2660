"""The words that a measure puts closest to a word."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from relatum.arrays import Floats
from relatum.measures.adapters import MeasureLike, as_measure
from relatum.measures.matrix import in_blocks, matrix_of
from relatum.measures.protocol import checked_scores
from relatum.words import label_key

Related = dict[str, list[tuple[str, float]]]


def nearest_neighbours(
    measure: MeasureLike, word: str, candidates: Iterable[str], *, count: int = 10
) -> list[tuple[str, float]]:
    """The closest candidates with their scores, ties alphabetically.

    The word itself is left out, in any spelling. So are those that share the lowest score, which
    is what measures give to words that have nothing in common.

    Args:
        measure: A function of two words, a gensim model, or anything with a method `score`.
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
    measure = as_measure(measure)
    own = label_key(word)
    others = sorted({other for other in candidates if label_key(other) != own})
    scores = checked_scores(measure.score([(word, other) for other in others]), len(others))
    found = _closest(scores[None], count) if others else ()
    return [(others[at], float(scores[at])) for _, at in found]


def related_words(
    measure: MeasureLike,
    vocabulary: Iterable[str],
    *,
    words: Iterable[str] | None = None,
    count: int = 10,
    progress: Callable[[float, str], None] | None = None,
) -> Related:
    """Find each word's closest words, as `nearest_neighbours` does for one.

    Folksonomy and vector measures do this as matrix products, so 10,000 words take seconds.

    Args:
        measure: A function of two words, a gensim model, or anything with a method `score`.
        vocabulary: The words to search.
        words: The words to start from. By default, the whole vocabulary.
        count: The most to return for each.
        progress: Called with the share that is done, and the step under way.

    Returns:
        For each word, its closest words with their scores. A word that is not covered has none.

    Raises:
        RelatumError: If the measure scores pair by pair, and there are over five million pairs.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> measure = relatum.make_measure("cooccurrence", folksonomy)
        >>> relatum.related_words(measure, folksonomy.tags, count=1)["bus"][0][0]
        'car'
    """
    measure = as_measure(measure)
    given = list(dict.fromkeys(vocabulary))
    asked = given if words is None else list(dict.fromkeys(words))
    candidates, related = sorted(given), {word: list[tuple[str, float]]() for word in asked}
    if not candidates:
        return related
    everything = [*candidates, *sorted(set(asked).difference(given))]
    place = {word: at for at, word in enumerate(everything)}
    rows, keys = np.array([place[word] for word in asked], dtype=np.int64), dict[str, int]()
    spelling = np.array([keys.setdefault(label_key(word), len(keys)) for word in everything])
    for part, block in in_blocks(matrix_of(measure, everything, rows), rows, len(everything)):
        if progress:
            progress(part.start / len(rows), "Comparing the words")
        scores, these = block[:, : len(candidates)], asked[part]
        scores[spelling[rows[part], None] == spelling[: len(candidates)]] = np.nan
        for row, column in _closest(scores, count):
            related[these[row]].append((candidates[column], float(scores[row, column])))
    return related


def _closest(scores: Floats, count: int) -> Iterator[tuple[int, int]]:
    """The row and column of each row's highest scores, from the top, with ties from the left."""
    lowest = scores == np.fmin.reduce(scores, axis=1, keepdims=True)
    lowest[np.count_nonzero(lowest, axis=1) < 2] = False
    distances = np.negative(scores)
    distances[lowest | np.isnan(scores)] = np.inf
    last = max(min(count, scores.shape[1]) - 1, 0)
    limits = np.minimum(np.partition(distances, last, axis=1)[:, last], np.finfo(float).max)
    for row, (own, limit) in enumerate(zip(distances, limits, strict=True)):
        near = np.flatnonzero(own <= limit)
        for column in near[np.argsort(own[near], kind="stable")[:count]].tolist():
            yield row, column
