"""What a study will cost, and what it will be able to show, before anyone has rated."""

import math
from dataclasses import dataclass
from decimal import Decimal

from scipy.special import ndtri

from relatum.errors import RelatumError
from relatum.ratings.icc import step_up

_FOR_POWER = float(ndtri(0.975) + ndtri(0.8))
_RANK_PENALTY = 1.06  # Fisher's z varies this much more for Spearman than for Pearson.
_STEP = 0.001


@dataclass(frozen=True)
class Assumptions:
    agreement: float = 0.5
    """ICC(1,1). WS-353's two sets have 0.47 and 0.67."""
    correlation: float = 0.6
    """The mean Spearman of the two measures with scores that are free of noise."""
    likeness: float = 0.7
    """The Spearman of the two measures with each other."""

    def __post_init__(self) -> None:
        if not (0 < self.agreement <= 1 and 0 <= self.correlation < 1 and 0 <= self.likeness < 1):
            raise RelatumError("Agreement and correlations to assume lie between 0 and 1.")
        if 2 * self.correlation**2 >= 1 + self.likeness:
            raise RelatumError("Two measures that are both that good must be more alike than that.")


@dataclass(frozen=True)
class StudyPlan:
    pairs: int
    ratings_per_pair: int
    raters: int
    cost: Decimal | None
    reliability: float
    detectable_difference: float | None
    """The least gap in Spearman that one test at 5% finds four times in five; None if no gap."""


def plan_study(
    *,
    pairs: int,
    ratings_per_pair: int,
    pairs_per_rater: int = 50,
    reward: Decimal | None = None,
    fee_percent: Decimal = Decimal(0),
    assumptions: Assumptions | None = None,
) -> StudyPlan:
    """Turn pairs, ratings and the `reward` for one rater into cost, reliability and power."""
    if min(pairs, ratings_per_pair, pairs_per_rater) < 1:
        raise RelatumError("Pairs, ratings and the batch must each be at least 1.")
    assumed = assumptions or Assumptions()
    raters = -(-pairs * ratings_per_pair // min(pairs_per_rater, pairs))
    cost = None if reward is None else round(raters * reward * (1 + fee_percent / 100), 2)
    reliability = step_up(assumed.agreement, ratings_per_pair)
    gap = _detectable(pairs, reliability, assumed)
    return StudyPlan(pairs, ratings_per_pair, raters, cost, reliability, gap)


def _detectable(pairs: int, reliability: float, assumed: Assumptions) -> float | None:
    """By Steiger's test of two correlations that share a variable, which noise has weakened."""
    if pairs < 4:
        return None
    mean, like, weakened = assumed.correlation, assumed.likeness, math.sqrt(reliability)
    square = (mean * weakened) ** 2
    covariance = (like * (1 - 2 * square) - square * (1 - 2 * square - like**2) / 2) / (
        1 - square
    ) ** 2
    needed = _FOR_POWER * math.sqrt(_RANK_PENALTY * (2 - 2 * covariance) / (pairs - 3))
    for steps in range(1, round(2 / _STEP)):
        high, low = mean + steps * _STEP / 2, mean - steps * _STEP / 2
        if 1 + 2 * high * low * like <= high**2 + low**2 + like**2:
            break  # No three variables can have these correlations.
        if math.atanh(high * weakened) - math.atanh(low * weakened) >= needed:
            return round(steps * _STEP, 3)
    return None
