"""Signs that a rater did not try to find the best and the worst pair."""

from collections.abc import Collection

import numpy as np

from relatum.arrays import Ints
from relatum.judgments.best_worst.answers import BestWorst
from relatum.judgments.screening import (
    MIN_ANSWERS,
    Flag,
    Screening,
    screen_choices,
    split_by_rater,
    straight_lining,
    trusted_raters,
)

# An answer puts its best pair above the three others, and the middle two above its worst.
_ABOVE, _BELOW = [0, 0, 0, 1, 2], [1, 2, 3, 3, 3]


def screen_best_worst(
    answers: BestWorst, *, places: Ints, distrusted: Collection[str] = ()
) -> dict[str, Screening]:
    """Judge every rater against the others. `places` holds where each best and worst was shown."""
    trusted = trusted_raters(answers.raters, distrusted)
    crowd = answers.where(trusted[answers.rater])
    agreement = np.full(len(answers.raters), np.nan)
    given = split_by_rater(answers.rater, np.arange(len(answers)))
    for rater, rows in enumerate(given):
        own = answers.where(rows)
        counts = crowd.counts - trusted[rater] * own.counts
        net = crowd.best - crowd.worst - trusted[rater] * (own.best - own.worst)
        scores = (net / np.where(counts > 0, counts, np.nan))[own.shown]
        leads = np.nan_to_num(scores[:, _ABOVE] - scores[:, _BELOW])
        if leads.any(axis=1).sum() >= MIN_ANSWERS:
            agreement[rater] = np.mean(leads[leads != 0] > 0)
    return screen_choices(answers.raters, agreement, (_same_place(places[rows]) for rows in given))


def _same_place(places: Ints) -> Flag | None:
    for end, chosen in zip(("most", "least"), places.T, strict=True):
        if flag := straight_lining(chosen):
            times = np.bincount(chosen)
            reason = f"Chose place {times.argmax()} as the {end} in {times.max()} of {len(chosen)}."
            return Flag(flag.code, reason)
    return None
