"""Comparisons with the best (Hsu), from one bootstrap of the pairs that all measures share."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats
from relatum.evaluation.resampling import RESAMPLES, bootstrap
from relatum.evaluation.weighted.spearman import Spearmans

LEVEL = 0.05
CHANCE_OF_AN_ANSWER = 2 / 3
_FUTURES = 400
_TINY = 1e-9


def level_at(look: int) -> float:
    """The error allowed at a study's first, second or later look: 5%, 1.25%, 0.56% and so on.

    However often the study is extended, the later looks add up to less than 3.3%.
    """
    return LEVEL / look**2


@dataclass(frozen=True)
class Contest:
    """Each array has one entry, or one column, for each measure."""

    pairs: int
    values: Floats
    """Spearman's correlation with people's scores."""
    deviations: Floats
    """A row for each bootstrap sample: how far it moves each value."""
    errors: Floats
    """The standard error of the difference between every two measures."""

    @classmethod
    def of(cls, scores: Floats, people: Floats, *, seed: int) -> "Contest":
        """`scores` has a row for each measure, and no gaps."""
        spearmans = Spearmans(scores, people)
        values = spearmans.values.round(12)
        (resampled,) = bootstrap([spearmans], np.random.default_rng(seed), RESAMPLES)
        # A sample in which a measure does not vary shows no correlation.
        return cls.of_deviations(len(people), values, np.nan_to_num(resampled) - values)

    @classmethod
    def of_deviations(cls, pairs: int, values: Floats, deviations: Floats) -> "Contest":
        """For any statistic on so many `pairs`, given its `values` and their `deviations`."""
        errors = np.array([(deviations - own[:, None]).std(axis=0) for own in deviations.T])
        return cls(pairs, values, deviations, errors)

    def margins(self, level: float) -> Floats:
        """How far, by chance alone, the column's measure can get ahead of the row's."""
        critical = [
            np.quantile(((self.deviations - own[:, None]) / errors).max(axis=1), 1 - level)
            for own, errors in zip(self.deviations.T, np.maximum(self.errors, _TINY), strict=True)
        ]
        return np.array(critical)[:, None] * self.errors

    def pairs_to_add(self, *, level: float, tolerance: float) -> int:
        """How many further pairs end the study two times in three, when it is judged at `level`.

        A study ends when no contender can lose more than `tolerance`. The true values may lie
        anywhere that the bootstrap allows, so a lead that is mostly luck asks for more pairs.
        """
        margins, more = self.margins(level), 0
        while True:
            more = _round_up(max(more * 1.15, self.pairs / 10, 10))
            share = self.pairs / (self.pairs + more)
            futures = self.values + self.deviations[:_FUTURES] * math.sqrt(1 - share)
            contends, losses = compare_with_best(futures, margins * math.sqrt(share))
            if np.mean((losses * contends).max(axis=1) <= tolerance) >= CHANCE_OF_AN_ANSWER:
                return more


def compare_with_best(values: Floats, margins: Floats) -> tuple[NDArray[np.bool_], Floats]:
    """Which measures may be the best, and the most that choosing each can lose against the best.

    `values` may have a row for each of many studies. The bounds on the losses hold all at once:
    if the true best is not out-scored by more than its margins, it is a contender, and nobody
    lies further below it than they seem to, plus that margin.
    """
    room = values[..., :, None] - values[..., None, :] + margins
    contends = room.min(axis=-1) >= -_TINY
    return contends, np.where(contends[..., :, None], room, 0).max(axis=-2).clip(min=0)


def _round_up(pairs: float) -> int:
    """To two digits, and to whole tens."""
    step = 10 ** max(len(str(math.ceil(pairs))) - 2, 1)
    return math.ceil(pairs / step) * step
