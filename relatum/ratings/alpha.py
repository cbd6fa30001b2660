"""Krippendorff's alpha."""

from dataclasses import replace
from typing import Literal

import numpy as np

from relatum.errors import unknown
from relatum.estimate import Estimate
from relatum.ratings.ratings import Ratings
from relatum.scoring.correlation import average_ranks

Level = Literal["interval", "ordinal"]


def krippendorff_alpha(ratings: Ratings, *, level: Level = "interval") -> Estimate:
    """1 - observed / expected disagreement, over the pairs with two ratings or more.

    1 is perfect agreement and 0 is chance; systematic disagreement is negative and not clipped.
    The ordinal distance of two values is the difference of their average ranks, so ordinal alpha
    is interval alpha on ranks.
    """
    if level not in ("interval", "ordinal"):
        raise unknown("level", level, ("interval", "ordinal"))
    if reason := ratings.why_incomparable():
        return Estimate.undefined(reason)
    keep = ratings.counts[ratings.pair] > 1
    value = average_ranks(ratings.value[keep]) if level == "ordinal" else ratings.value[keep]
    shared = replace(ratings, pair=ratings.pair[keep], rater=ratings.rater[keep], value=value)
    observed = np.sum(shared.squares * shared.counts / np.maximum(shared.counts - 1, 1))
    return Estimate(float(1 - observed / len(value) / value.var(ddof=1)))
