"""Signs that a rater did not try to find the best and the worst pair."""

from collections.abc import Collection

import numpy as np

from relatum.arrays import Ints
from relatum.judgments.best_worst.answers import BestWorst
from relatum.judgments.choices import scores_by_the_rest, shares_followed
from relatum.judgments.screening import (
    MIN_ANSWERS,
    Flag,
    Screening,
    screen_choices,
    split_by_rater,
    straight_lining,
    trusted_raters,
)


def screen_best_worst(
    answers: BestWorst, *, places: Ints, distrusted: Collection[str] = ()
) -> dict[str, Screening]:
    """Judge every rater against the others. `places` holds where each best and worst was shown."""
    trusted = trusted_raters(answers.raters, distrusted)
    given = scores_by_the_rest(answers.rater, answers.shown, (1, 0, 0, -1), trusted)
    shares, told = shares_followed(answers.rater, given, len(trusted))
    flags = map(_same_place, split_by_rater(answers.rater, places))
    return screen_choices(answers.raters, np.where(told >= MIN_ANSWERS, shares, np.nan), flags)


def _same_place(places: Ints) -> Flag | None:
    for end, chosen in zip(("most", "least"), places.T, strict=True):
        if flag := straight_lining(chosen):
            times = np.bincount(chosen)
            reason = f"Chose place {times.argmax()} as the {end} in {times.max()} of {len(chosen)}."
            return Flag(flag.code, reason)
    return None
