"""The scores of some words against a whole vocabulary, a block of rows at a time."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError
from relatum.measures.folksonomy import TagMeasure
from relatum.measures.outside.outside import OutsideMeasure
from relatum.measures.protocol import Matrix, Measure, checked_scores, spread_out
from relatum.measures.served.judge import Judge
from relatum.measures.taxonomy.measures import TaxonomyMeasure
from relatum.measures.weights import EmbeddingMeasure, cosine_matrix

MAX_SINGLE_PAIRS = 5_000_000
"""For a measure that can only score pair by pair."""
MAX_CROSS_ENCODER_PAIRS = 20_000
_CELLS_AT_ONCE = 8_000_000
_PAIRS_AT_ONCE = 500_000


def matrix_of(measure: Measure, words: list[str], rows: Ints) -> Matrix:
    """What scores any of the `words` at the places `rows` against all of them.

    Raises:
        RelatumError: If the `measure` would have to score too many pairs one by one.
    """
    if isinstance(measure, Judge):
        cause = "A judge needs a call for every two words, so it cannot search a vocabulary."
        raise RelatumError(cause, code="too_many_pairs")
    if hasattr(measure, "matrix_for_rows"):
        return measure.matrix_for_rows(words, rows)
    if isinstance(measure, TagMeasure | EmbeddingMeasure):
        return _rounded(measure.matrix(words))
    if isinstance(measure, OutsideMeasure) and (vectors := measure.vectors(words)) is not None:
        return _rounded(cosine_matrix(vectors))
    known = np.ones(len(words), dtype=bool)
    if isinstance(measure, TaxonomyMeasure):
        known = ~np.isnan(measure.score([(word, word) for word in words]))
    is_cross_encoder = isinstance(measure, OutsideMeasure) and measure.kind == "model"
    limit = MAX_CROSS_ENCODER_PAIRS if is_cross_encoder else MAX_SINGLE_PAIRS
    if (pairs := int(known[rows].sum()) * int(known.sum())) > limit:
        cause = (
            f"The measure scores pairs one by one, and this takes {pairs:,} of them. The limit is "
            f"{limit:,}. Use fewer words."
        )
        raise RelatumError(cause, code="too_many_pairs")
    return partial(_pair_by_pair, measure, words, known)


def in_blocks(matrix: Matrix, rows: Ints, width: int) -> Iterator[tuple[slice, Floats]]:
    """Parts of `rows`, each with its scores from a `matrix` of `width` words."""
    step = max(_CELLS_AT_ONCE // max(width, 1), 1)
    for start in range(0, len(rows), step):
        yield slice(start, start + step), matrix(rows[start : start + step])


def _rounded(matrix: Matrix) -> Matrix:
    """So that equal scores tie, however a matrix product summed them."""
    return lambda some: (scores := matrix(some)).round(12, out=scores)


def _pair_by_pair(measure: Measure, words: list[str], known: np.ndarray, some: Ints) -> Floats:
    firsts = [words[at] for at in some[known[some]]]
    others = [words[at] for at in np.flatnonzero(known)]
    found, step = np.empty((len(firsts), len(others))), _PAIRS_AT_ONCE // max(len(others), 1) + 1
    for start in range(0, len(firsts), step):
        pairs = [(a, b) for a in firsts[start : start + step] for b in others]
        scores = checked_scores(measure.score(pairs), len(pairs))
        found[start : start + step] = scores.reshape(found[start : start + step].shape)
    return spread_out(found, known[some], known)
