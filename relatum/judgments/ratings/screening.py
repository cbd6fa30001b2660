"""Signs that a rater did not try. A flag is a reason to look, not a verdict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.estimate import number_or_none
from relatum.judgments.ratings.rank_agreement import pairs_shared, spearman_against_rest
from relatum.judgments.ratings.ratings import Ratings

MIN_ANSWERS = 10
MIN_SECONDS = 1.0
MAX_SHARE_OF_ONE_ANSWER = 0.9
MIN_CORRELATION = 0.25
STANDARD_ERRORS = 2.5


@dataclass(frozen=True)
class Flag:
    code: str
    reason: str


@dataclass(frozen=True)
class Screening:
    spread: float | None = None
    """The standard deviation of the rater's ratings."""
    agreement: float | None = None
    """Spearman with the others' means or, for comparisons, the share that follows their order."""
    flags: tuple[Flag, ...] = ()


def screen_ratings(ratings: Ratings, *, distrusted: Collection[str] = ()) -> dict[str, Screening]:
    """Look for signs that a rater did not try, by judging each against the others.

    Args:
        ratings: Who gave which rating to which pair.
        distrusted: The names of raters who do not count among the others.

    Returns:
        By name, each rater's spread, agreement with the others, and flags.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> relatum.screen_ratings(ratings)["simulated1"].flags
        ()
    """
    trusted = trusted_raters(ratings.raters, distrusted)
    agreement = spearman_against_rest(ratings, trusted)
    floors = np.minimum(
        agreement_floor(agreement, chance=0, usual=MIN_CORRELATION),
        _clearly_below(agreement, pairs_shared(ratings, trusted)),
    )
    found = {}
    for name, values, r, floor in zip(
        ratings.raters,
        split_by_rater(ratings.rater, ratings.value),
        agreement,
        floors,
        strict=False,
    ):
        # Where nearly all pairs are unrelated, so are an honest rater's answers.
        flag = None if r > 2 * MIN_CORRELATION else straight_lining(values)
        if flag is None and r < floor:
            flag = Flag("random", f"Correlates {r:z.2f} with the others; chance is 0.")
        spread = float(values.std(ddof=1)) if len(values) > 1 else None
        found[name] = Screening(spread, number_or_none(r), (flag,) if flag else ())
    return found


def speeding(seconds: float | None, *, answers: int, typical: float | None) -> Flag | None:
    """Flag a pace under a second an answer, or under a quarter of the typical rater's."""
    if seconds is None or answers < MIN_ANSWERS or seconds >= max(MIN_SECONDS, (typical or 0) / 4):
        return None
    beside = f"; the typical rater takes {typical:.1f} s" if typical and typical > seconds else ""
    return Flag("speeding", f"{seconds:.1f} s an answer{beside}.")


def skipping(skipped: int, *, answers: int) -> Flag | None:
    if answers < MIN_ANSWERS or 2 * skipped <= answers:
        return None
    return Flag("skipping", f"Skipped {skipped} of {answers}.")


def trusted_raters(raters: Sequence[str], distrusted: Collection[str]) -> NDArray[np.bool_]:
    return np.array([name not in distrusted for name in raters], dtype=bool)


def split_by_rater(rater: Ints, values: np.ndarray) -> list[np.ndarray]:
    ends = np.cumsum(np.bincount(rater))
    return np.split(values[np.argsort(rater, kind="stable")], ends)[:-1]


def agreement_floor(agreement: Floats, *, chance: float, usual: float) -> float:
    """The usual floor or, where even good raters agree little, halfway from chance to them."""
    known = agreement[~np.isnan(agreement)]
    return min(usual, (chance + float(np.quantile(known, 0.75))) / 2) if len(known) else usual


def _clearly_below(agreement: Floats, shared: Floats) -> Floats:
    """For each rater, a correlation that a good one would hardly fall to on so many shared pairs.

    Early in a sparse study a rater shares few pairs, and a low correlation is often chance.
    """
    known = agreement[~np.isnan(agreement)]
    good = min(float(np.quantile(known, 0.75)), 0.99) if len(known) else 0.99
    return np.tanh(np.arctanh(max(good, 0)) - STANDARD_ERRORS / np.sqrt(np.maximum(shared - 3, 1)))


def straight_lining(values: np.ndarray) -> Flag | None:
    if len(values) < MIN_ANSWERS:
        return None
    answers, counts = np.unique(values, return_counts=True)
    if counts.max() < MAX_SHARE_OF_ONE_ANSWER * len(values):
        return None
    reason = f"Answered {answers[counts.argmax()]:g} in {counts.max()} of {len(values)} cases."
    return Flag("straight-lining", reason)
