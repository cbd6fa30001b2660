"""When there are enough ratings: a forecast, and rules for stopping."""

from bisect import bisect_left
from dataclasses import asdict, dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from relatum.design.batches import batches_needed
from relatum.errors import RelatumError
from relatum.estimate import Estimate
from relatum.files.input_file import TableLike
from relatum.judgments.ratings.icc import one_way_icc, step_up
from relatum.judgments.ratings.intervals import Uncertainty, jackknife
from relatum.judgments.ratings.precision import margins
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import as_ratings
from relatum.judgments.ratings.totals import one_way_of

MIN_RATINGS = 10
MOST_RATINGS = 10_000
_FEW_RATERS = 10
_WIDEST_INTERVAL = 0.3


@dataclass(frozen=True)
class Forecast:
    """What it takes to reach a reliability, if further raters agree as well as those so far."""

    reliability: float
    ratings_per_pair: int
    more_ratings: int
    more_raters: int
    cost: Decimal | None

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"cost": None if self.cost is None else float(self.cost)}

    def in_words(self, currency: str = "") -> str:
        if not self.more_raters:
            return f"The means have reached the goal, a reliability of {self.reliability:g}."
        who = "rater reaches" if self.more_raters == 1 else "raters reach"
        price = f", for about {currency} {self.cost:,.2f}".replace("  ", " ") if self.cost else ""
        return (
            f"{self.more_raters:,} more {who} a reliability of {self.reliability:g}{price}: "
            f"that is {self.ratings_per_pair:,} rating{'s' * (self.ratings_per_pair > 1)} a pair."
        )


def why_unclear(
    reliability: Estimate,
    *,
    raters: int,
    goal: float,
    is_final: bool = False,
    with_interval: bool = True,
) -> str | None:
    """Why a reliability cannot yet be set against its goal, or None if it can.

    Args:
        reliability: With its interval, which must be narrow or lie on one side of the goal.
        raters: The first few can agree by chance. Under ten, while more are to come, the whole
            interval must lie above the goal.
        goal: The reliability to reach.
        is_final: Whether rating has ended.
        with_interval: False for a kind of reliability that never has one.
    """
    too_few, are_many = "Too few raters to tell.", raters >= _FEW_RATERS
    if reliability.interval is None:
        if not are_many:
            return too_few
        is_known = reliability.value == 1 or (reliability.value is not None and not with_interval)
        return None if is_known else "Too few shared pairs to tell."
    low, high = reliability.interval
    is_telling = high - low <= _WIDEST_INTERVAL or high < goal
    return None if low >= goal or (is_telling and (are_many or is_final)) else too_few


def reliability_curve(
    ratings: Ratings, *, up_to: int, with_intervals: bool = True
) -> list[tuple[int, Estimate]]:
    """The reliability that means of k ratings would have, at up to 200 values of k."""
    single = one_way_icc(ratings)[0].value
    if single is None or single <= 0:
        return []
    (uncertainty,) = jackknife(ratings, one_way_of) if with_intervals else [Uncertainty(None)]
    counts = np.unique(np.linspace(1, up_to, 200).round().astype(int)).tolist()
    return [(k, uncertainty.around(Estimate(step_up(single, k)), k=k)) for k in counts]


def forecast(
    ratings: Ratings | TableLike,
    *,
    reliability: float = 0.95,
    pairs_per_rater: int = 50,
    reward: Decimal | None = None,
) -> Forecast | None:
    """Find the fewest ratings per pair at which ICC(1,k) reaches a reliability.

    Args:
        ratings: Those gathered so far. A data frame or a list of tuples will do.
        reliability: The one to reach.
        pairs_per_rater: The size of one rater's batch.
        reward: The pay for one batch.

    Returns:
        How many more ratings and raters that takes, or None if it is out of reach.

    Raises:
        RelatumError: If `reliability` is not between 0 and 1.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> relatum.forecast(ratings, reliability=0.95).ratings_per_pair
        5
    """
    ratings = as_ratings(ratings)
    if not 0 < reliability < 1:
        raise RelatumError(
            "A reliability to aim for lies between 0 and 1, such as 0.95.", code="bad_reliability"
        )
    single = one_way_icc(ratings)[0].value
    if single is None or single <= 0:
        return None

    def is_enough(least: int) -> bool:
        counts = np.maximum(ratings.counts, least)
        return step_up(single, len(counts) / np.sum(1 / counts)) >= reliability

    least = bisect_left(range(1, MOST_RATINGS + 1), True, key=is_enough) + 1
    if least > MOST_RATINGS:
        return None
    missing = np.maximum(least - ratings.counts, 0).tolist()
    raters = batches_needed(missing, pairs_per_rater)
    return Forecast(reliability, least, sum(missing), raters, reward and reward * raters)


def enough_for_reliability(
    ratings: Ratings, *, reliability: float, minimum: int = MIN_RATINGS
) -> NDArray[np.bool_]:
    """Which pairs can stop: those with the minimum, once ICC(1,k) has reached `reliability`."""
    reached = (one_way_icc(ratings)[1].value or 0) >= reliability
    return reached & (ratings.counts >= minimum)


def enough_for_precision(
    ratings: Ratings, *, margin: float, minimum: int = MIN_RATINGS
) -> NDArray[np.bool_]:
    """Which pairs can stop: those with the minimum whose mean is known to within `margin`."""
    return (margins(ratings.counts, ratings.deviations) <= margin) & (ratings.counts >= minimum)
