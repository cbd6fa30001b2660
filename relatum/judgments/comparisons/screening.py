"""Signs that a rater did not try to compare the pairs."""

from collections.abc import Collection

import numpy as np

from relatum.arrays import Ints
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
    crowd, size = comparisons.where(trusted[comparisons.rater]), len(comparisons.pairs)
    agreement = np.full(len(comparisons.raters), np.nan)
    places = split_by_rater(comparisons.rater, np.arange(len(comparisons)))
    for rater, own in enumerate(places):
        winner, loser = comparisons.winner[own], comparisons.loser[own]
        won, lost = (trusted[rater] * np.bincount(x, minlength=size) for x in (winner, loser))
        counts = crowd.counts - won - lost
        shares = (crowd.wins - won) / np.where(counts > 0, counts, np.nan)
        leads = np.nan_to_num(shares[winner] - shares[loser])
        if np.count_nonzero(leads) >= MIN_ANSWERS:
            agreement[rater] = np.mean(leads[leads != 0] > 0)
    flags = (straight_lining(sides[own]) for own in places)
    return screen_choices(comparisons.raters, agreement, flags)
