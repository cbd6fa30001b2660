"""Which task to give raters, from what `bench/best_worst.py` measured at equal rater time."""

from dataclasses import dataclass

from relatum.design.planning import StudyPlan
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.ratings.kind import RATING

LEVEL_AT = {"alike": 1.7, "differently": 2.1, "very differently": 3.4}
"""By how raters use the scale: best-worst is as accurate as mean ratings if one of its answers
takes as long as so many ratings. “Differently” is a little more than WS-353's raters differ."""


@dataclass(frozen=True)
class MethodAdvice:
    kind: str
    """The key of the kind of judgment that is advised."""
    headline: str
    reason: str
    best_worst: str
    """How to spend the plan's time on best-worst scaling."""
    tuples_per_pair: int


def advise_method(
    plan: StudyPlan,
    *,
    pairs_per_rater: int = 50,
    scale_use: str = "differently",
    best_worst_seconds: float = BEST_WORST.seconds,
) -> MethodAdvice:
    """Ratings or best-worst scaling, whichever orders the pairs better in the plan's time."""
    cost, level = best_worst_seconds / RATING.seconds, LEVEL_AT[scale_use] * RATING.seconds
    is_better = best_worst_seconds < level
    each = max(round(plan.ratings_per_pair * BEST_WORST.size / cost), 1)
    reason = (
        f"With simulated raters who use the scale {scale_use}, best-worst scaling beat mean "
        f"ratings in the same time if an answer took under {level:.1f} seconds, against "
        f"{RATING.seconds} for a rating. This plan assumes {best_worst_seconds:g} seconds, so time "
        "a few raters to be sure."
    )
    best_worst = (
        f"For best-worst scaling in the same time, put each pair in {each:,} tuples, and give each "
        f"rater {max(round(pairs_per_rater / cost), 1):,} tuples."
    )
    if is_better:
        return MethodAdvice(BEST_WORST.key, "Use best-worst scaling.", reason, best_worst, each)
    return MethodAdvice(RATING.key, "Use ratings on a scale.", reason, best_worst, each)
