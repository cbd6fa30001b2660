"""What a study will cost, and what it will be able to show, before anyone has rated."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from scipy.special import ndtri

from relatum.errors import RelatumError, unknown
from relatum.judgments.ratings.icc import step_up
from relatum.judgments.ratings.kind import RATING

_FOR_POWER = float(ndtri(0.975) + ndtri(0.8))
_RANK_PENALTY = 1.06  # Fisher's z varies this much more for Spearman than for Pearson.
_STEP = 0.001
_FEWEST_PAIRS, _MOST_PAIRS, _MOST_RATINGS_A_PAIR = 10, 1_000_000, 10_000
_ALTERNATIVES = (3, 5, 10, 26)

# Rough guesses, for use until people have been timed.
SECONDS_A_PAGE = 30
FAIR_HOURLY_PAY = Decimal(9)


@dataclass(frozen=True)
class Purpose:
    """What a study is for, and the design that suits it."""

    title: str
    description: str
    pairs: int
    ratings_per_pair: int
    words_per_pair: float
    max_uses: int
    """How many pairs a word may be in."""
    reliability: float
    """The reliability of the means that is good enough."""
    min_ratings: int
    """The fewest ratings of a pair at which a stopping rule may end it."""

    def words_for(self, pairs: int) -> int:
        """The size of vocabulary to suggest."""
        return max(round(pairs * self.words_per_pair), min(round(pairs * 1.22), 122))


PURPOSES = {
    "choose": Purpose(
        "Choose a measure",
        "Many pairs, with about five ratings each. This tells measures apart best.",
        pairs=520,
        ratings_per_pair=5,
        words_per_pair=0.5,
        max_uses=9,
        reliability=0.7,
        min_ratings=3,
    ),
    "reference": Purpose(
        "Reference data set, as Bib100",
        "About 100 pairs, with 26 ratings each. Each pair's score is precise.",
        pairs=100,
        ratings_per_pair=26,
        words_per_pair=1.22,
        max_uses=3,
        reliability=0.95,
        min_ratings=10,
    ),
}


@dataclass(frozen=True)
class Assumptions:
    """What a plan takes for granted about raters and measures.

    Examples:
        >>> noisy = relatum.Assumptions(agreement=0.2)
        >>> plan = relatum.plan_study(pairs=100, ratings_per_pair=4, assumptions=noisy)
        >>> round(plan.reliability, 2)
        0.5
    """

    agreement: float = 0.5
    """ICC(1,1). WS-353's two sets have 0.47 and 0.67."""
    correlation: float = 0.6
    """The mean Spearman of the two measures with scores that are free of noise."""
    likeness: float = 0.7
    """The Spearman of the two measures with each other."""

    def __post_init__(self) -> None:
        if not (0 < self.agreement <= 1 and 0 <= self.correlation < 1 and 0 <= self.likeness < 1):
            raise RelatumError(
                "Agreement and correlations to assume lie between 0 and 1.", code="bad_assumption"
            )
        if 2 * self.correlation**2 >= 1 + self.likeness:
            raise RelatumError(
                "Two measures that are both that good must be more alike than that.",
                code="impossible_correlation",
            )


@dataclass(frozen=True)
class StudyPlan:
    pairs: int
    ratings_per_pair: int
    raters: int
    cost: Decimal | None
    reliability: float
    detectable_difference: float | None
    """The least gap in Spearman that one test at 5% finds four times in five; None if no gap."""

    @property
    def ratings(self) -> int:
        return self.pairs * self.ratings_per_pair


def plan_study(
    *,
    pairs: int,
    ratings_per_pair: int,
    pairs_per_rater: int = 50,
    reward: Decimal | None = None,
    fee_percent: Decimal = Decimal(0),
    assumptions: Assumptions | None = None,
) -> StudyPlan:
    """Work out the cost, reliability and power of a design.

    Args:
        pairs: How many are rated.
        ratings_per_pair: How many ratings each gets.
        pairs_per_rater: The size of one rater's batch.
        reward: The pay for one batch.
        fee_percent: What a recruiting service adds to the rewards.
        assumptions: How well raters agree, and how good and how alike the measures are.

    Returns:
        The raters needed, the cost, and the smallest difference that can be found.

    Raises:
        RelatumError: If a count is under 1.

    Examples:
        >>> relatum.plan_study(pairs=100, ratings_per_pair=26).raters
        52
    """
    if min(pairs, ratings_per_pair, pairs_per_rater) < 1:
        raise RelatumError(
            "Pairs, ratings and the batch must each be at least 1.", code="below_one"
        )
    assumed = assumptions or Assumptions()
    raters = -(-pairs * ratings_per_pair // min(pairs_per_rater, pairs))
    cost = None if reward is None else round(raters * reward * (1 + fee_percent / 100), 2)
    reliability = step_up(assumed.agreement, ratings_per_pair)
    gap = _detectable(pairs, reliability, assumed)
    return StudyPlan(pairs, ratings_per_pair, raters, cost, reliability, gap)


def best_design(
    *,
    ratings: int | None = None,
    budget: Decimal | None = None,
    difference: float | None = None,
    purpose: str = "choose",
    most_pairs: int | None = None,
    pairs_per_rater: int = 50,
    reward: Decimal | None = None,
    fee_percent: Decimal = Decimal(0),
    assumptions: Assumptions | None = None,
) -> StudyPlan:
    """Pick the pairs and the ratings per pair. Give one of the first three arguments, or none.

    Args:
        ratings: The most ratings in all.
        budget: The most money, with fees.
        difference: The difference in Spearman to find, with as few ratings as possible.
        purpose: `choose` to tell measures apart, or `reference` for precise scores as in Bib100.
            Fewer ratings per pair always find a smaller difference for the money, so the design has
            the fewest that the purpose allows: 5, or 26.
        most_pairs: A limit, such as what the vocabulary can give. Pairs then get more ratings.
        pairs_per_rater: The size of one rater's batch.
        reward: The pay for one batch. With a budget, it defaults to `fair_reward`.
        fee_percent: What a recruiting service adds to the rewards.
        assumptions: How well raters agree, and how good and how alike the measures are.

    Returns:
        The design, with its cost, reliability and power.

    Raises:
        RelatumError: If the amount is too small for a study, or the difference is out of reach.

    Examples:
        >>> plan = relatum.best_design(ratings=2600)
        >>> plan.pairs, plan.ratings_per_pair
        (520, 5)
    """
    if sum(given is not None for given in (ratings, budget, difference)) > 1:
        raise RelatumError(
            "Give only one of a number of ratings, a budget and a difference.", code="several_goals"
        )
    if purpose not in PURPOSES:
        raise unknown("purpose", purpose, PURPOSES)
    usual, most = PURPOSES[purpose], min(most_pairs or _MOST_PAIRS, _MOST_PAIRS)
    fewest = usual.ratings_per_pair
    if most < _FEWEST_PAIRS:
        raise RelatumError(f"A study needs at least {_FEWEST_PAIRS} pairs.", code="too_few_pairs")
    if budget is not None and reward is None:
        reward = fair_reward(pairs_per_rater)

    def design(step: int) -> StudyPlan:
        """Each step is larger than the last: by a pair or, at the limit, by a rating per pair."""
        return plan_study(
            pairs=min(step, most),
            ratings_per_pair=fewest + max(step - most, 0),
            pairs_per_rater=pairs_per_rater,
            reward=reward,
            fee_percent=fee_percent,
            assumptions=assumptions,
        )

    steps = range(_FEWEST_PAIRS, most + _MOST_RATINGS_A_PAIR - fewest + 1)
    if difference is not None:
        if not _STEP <= difference < 1:
            raise RelatumError(
                f"A difference to find lies from {_STEP} to below 1, such as 0.1.",
                code="bad_difference",
            )
        at = bisect_left(
            steps, True, key=lambda step: (design(step).detectable_difference or 2) <= difference
        )
        if at == len(steps):
            raise RelatumError(
                f"A difference of {difference:g} takes more than {most:,} pairs.",
                code="difference_too_small",
            )
        return design(steps[at])
    least = design(steps[0])
    if budget is not None:
        if not reward:
            raise RelatumError("A budget needs a reward above zero.", code="no_reward")
        at = bisect_left(steps, True, key=lambda step: (design(step).cost or 0) > budget)
        needed = f"{least.raters} raters, who cost {least.cost:,}"
    else:
        total = usual.pairs * fewest if ratings is None else ratings
        at = bisect_left(steps, True, key=lambda step: design(step).ratings > total)
        needed = f"{least.ratings:,} ratings"
    if at == 0:
        raise RelatumError(
            f"That is too little: at {fewest} ratings per pair, it takes {needed}.",
            code="too_little",
        )
    return design(steps[at - 1])


def alternatives(plan: StudyPlan, **terms: Any) -> list[StudyPlan]:
    """The plan among other ways to spend its ratings. `terms` are further ones of `plan_study`."""
    sizes = {each: plan.ratings // each for each in _ALTERNATIVES}
    sizes[plan.ratings_per_pair] = plan.pairs
    return [
        plan_study(pairs=pairs, ratings_per_pair=each, **terms)
        for each, pairs in sorted(sizes.items())
        if pairs
    ]


def fair_reward(pairs_per_rater: int) -> Decimal:
    """A guess at the pay for a batch, with three pages to read, at `FAIR_HOURLY_PAY`."""
    seconds = 3 * SECONDS_A_PAGE + pairs_per_rater * RATING.seconds
    return math.ceil(FAIR_HOURLY_PAY * seconds / 3600 * 20) * Decimal("0.05")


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
