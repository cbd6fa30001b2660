"""Signs that a rater did not try to compare the pairs."""

from collections.abc import Collection

import numpy as np

from relatum.arrays import Ints
from relatum.judgments.choices import scores_by_the_rest, shares_followed
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.screening import (
    MIN_ANSWERS,
    Screening,
    screen_choices,
    split_by_rater,
    straight_lining,
    trusted_raters,
)


def screen_comparisons(
    comparisons: Comparisons, *, sides: Ints, distrusted: Collection[str] = ()
) -> dict[str, Screening]:
    """Judge every rater against the others. `sides` holds where each chosen pair was shown."""
    trusted = trusted_raters(comparisons.raters, distrusted)
    rater, ordered = comparisons.rater, np.column_stack([comparisons.winner, comparisons.loser])
    given = scores_by_the_rest(rater, ordered, (1, 0), trusted)
    shares, told = shares_followed(rater, given, len(trusted))
    flags = map(straight_lining, split_by_rater(rater, sides))
    return screen_choices(comparisons.raters, np.where(told >= MIN_ANSWERS, shares, np.nan), flags)
