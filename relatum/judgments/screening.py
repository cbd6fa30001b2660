"""Signs that a rater did not try, whatever the task. A flag is a reason to look, not a verdict."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.estimate import number_or_none
from relatum.judgments.signs import SIGNS

MIN_ANSWERS = 10
MIN_SECONDS = 1.0
MAX_SHARE_OF_ONE_ANSWER = 0.9
MIN_SHARE_MATCHING = 0.6


@dataclass(frozen=True)
class Flag:
    code: str
    reason: str
    """The evidence."""

    @property
    def explanation(self) -> str:
        """For a sign of automation, what it means. The other flags say that in their reason."""
        return SIGNS[self.code].explanation if self.code in SIGNS else ""


@dataclass(frozen=True)
class Screening:
    spread: float | None = None
    """The standard deviation of the rater's ratings."""
    agreement: float | None = None
    """How well they follow the others, as their kind of judgment measures it."""
    flags: tuple[Flag, ...] = ()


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


def screen_choices(
    raters: Sequence[str], agreement: Floats, flags: Iterable[Flag | None]
) -> dict[str, Screening]:
    """From each rater's share of choices that follow the others, and any flag that comes first."""
    floor = agreement_floor(agreement, chance=0.5, usual=MIN_SHARE_MATCHING)
    found = {}
    for name, share, flag in zip(raters, agreement, flags, strict=False):
        if flag is None and share < floor:
            flag = Flag("random", f"{share:.0%} of choices follow the others; chance is 50%.")
        found[name] = Screening(None, number_or_none(share), (flag,) if flag else ())
    return found


def straight_lining(values: np.ndarray) -> Flag | None:
    if len(values) < MIN_ANSWERS:
        return None
    answers, counts = np.unique(values, return_counts=True)
    if counts.max() < MAX_SHARE_OF_ONE_ANSWER * len(values):
        return None
    reason = f"Answered {answers[counts.argmax()]:g} in {counts.max()} of {len(values)} cases."
    return Flag("straight-lining", reason)
