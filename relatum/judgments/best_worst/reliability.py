"""Split-half reliability of the counting scores."""

import math

import numpy as np
from numpy.typing import NDArray

from relatum.errors import Message
from relatum.estimate import Estimate
from relatum.judgments.best_worst.answers import BestWorst
from relatum.judgments.correlation import spearman
from relatum.judgments.ratings.split_half import MIN_PAIRS, from_halves

MIN_PAIRS_FOR_INTERVAL = 10
_MOST_SPLITS, _FEWEST_SPLITS, _ANSWERS_IN_ALL = 100, 10, 1_000_000
_NORMAL_95 = 1.959964


def between_halves(answers: BestWorst, *, seed: int = 0) -> Estimate:
    """The mean Spearman between the scores of two random halves of the answers.

    Its interval is Bonett and Wright's for one such correlation, which is cautious for their mean.
    """
    if answers.has_names and len(answers.raters) < 2:
        return Estimate.undefined(Message("one_rater", "Reliability needs at least two raters."))
    rng, found = np.random.default_rng(seed), []
    for _ in range(np.clip(_ANSWERS_IN_ALL // len(answers), _FEWEST_SPLITS, _MOST_SPLITS)):
        in_first = _one_half(answers, rng)
        first, second = answers.where(in_first).scores, answers.where(~in_first).scores
        both = ~np.isnan(first + second)
        if both.sum() >= MIN_PAIRS and not np.isnan(r := spearman(first[both], second[both])):
            found.append((r, both.sum()))
    if not found:
        cause = "Too few pairs have been told apart in two answers yet."
        return Estimate.undefined(Message("too_few_answers", cause))
    r, pairs = np.mean(found, axis=0).tolist()
    if pairs < MIN_PAIRS_FOR_INTERVAL or abs(r) >= 1:
        return Estimate(r)
    z, margin = math.atanh(r), _NORMAL_95 * math.sqrt((1 + r * r / 2) / (pairs - 3))
    return Estimate(r, interval=(math.tanh(z - margin), math.tanh(z + margin)))


def of_the_whole(halves: Estimate) -> Estimate:
    """The reliability of all the answers, from the correlation between their `halves`."""
    if halves.value is None:
        return halves
    value, *ends = (from_halves([r]).value or 0.0 for r in (halves.value, *(halves.interval or ())))
    return Estimate(value, interval=(ends[0], ends[1]) if ends else None)


def _one_half(answers: BestWorst, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Line the raters up at random, and cut each tuple's share of that line in two.

    A tuple's only answer, or its middle one, goes by its rater's place in the whole line.
    """
    rater = answers.rater if answers.has_names else np.arange(len(answers))
    raters = rater.max() + 1
    line = ((rng.permutation(raters) + 0.5) / raters)[rater]
    tuples, sizes = answers.tuples, np.bincount(answers.tuples)
    place = np.empty(len(answers))
    place[np.lexsort((line, tuples))] = np.arange(len(answers))
    return place - (np.cumsum(sizes) - sizes)[tuples] + line < sizes[tuples] / 2
