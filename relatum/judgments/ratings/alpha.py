"""Krippendorff's alpha."""

from dataclasses import replace
from typing import Literal

from relatum.errors import unknown
from relatum.estimate import Estimate
from relatum.judgments.correlation import average_ranks
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.totals import alpha_of, pair_totals

Level = Literal["interval", "ordinal"]


def krippendorff_alpha(ratings: Ratings, *, level: Level = "interval") -> Estimate:
    """1 - observed / expected disagreement, over the pairs with two ratings or more.

    1 is perfect agreement and 0 is chance; systematic disagreement is negative and not clipped.
    """
    if level not in ("interval", "ordinal"):
        raise unknown("level", level, ("interval", "ordinal"))
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    totals = pair_totals(as_ranks(ratings) if level == "ordinal" else ratings)
    return Estimate(float(alpha_of(totals.sum(axis=1))))


def as_ranks(ratings: Ratings) -> Ratings:
    """The ordinal distance of two values is the difference of their average ranks."""
    shared = ratings.where(ratings.counts[ratings.pair] > 1)
    return replace(shared, value=average_ranks(shared.value))
