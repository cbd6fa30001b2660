"""Choosing the closer of two pairs."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.comparisons.design import plan_comparisons
from relatum.judgments.comparisons.screening import screen_comparisons
from relatum.judgments.comparisons.summary import (
    STATISTICS,
    ComparisonSummary,
    summarise_comparisons,
)
from relatum.judgments.kinds import Judgment, JudgmentKind, PlannedUnit, Terms
from relatum.judgments.material import Material, Question, as_entry
from relatum.judgments.material import gettext_noop as _
from relatum.judgments.screening import Screening
from relatum.words import WordPair

MAX_COMPARISONS = 200_000

_TITLE_AND_TASK = {
    ("relatedness", "words"): (
        _("Which two words are more related?"),
        _(
            "You will see two pairs of words at a time. Choose the pair whose meanings are more "
            "related."
        ),
    ),
    ("similarity", "words"): (
        _("Which two words are more similar?"),
        _(
            "You will see two pairs of words at a time. Choose the pair whose meanings are more "
            "similar."
        ),
    ),
    ("relatedness", "sentences"): (
        _("Which two sentences are more related?"),
        _(
            "You will see two pairs of sentences at a time. Choose the pair whose meanings are "
            "more related."
        ),
    ),
    ("similarity", "sentences"): (
        _("Which two sentences are more similar?"),
        _(
            "You will see two pairs of sentences at a time. Choose the pair whose meanings are "
            "more similar."
        ),
    ),
}
# A further pair that means the same, and the feedback on the two practice items.
_PRACTICE = {
    "words": (
        (_("quick"), _("fast")),
        _("“Begin” and “start” mean the same."),
        _("Bees and honey go together, but “quick” and “fast” mean the same."),
    ),
    "sentences": (
        (_("The test was easy."), _("The exam was not hard.")),
        _("Both sentences about the train say the same."),
        _("Bakers and bread go together, but both sentences about the exam say the same."),
    ),
}


class ComparisonKind(JudgmentKind[Comparisons]):
    key, label = "comparison", "Choose the closer of two pairs"
    size, seconds = 2, 6
    terms = Terms(
        noun="comparison",
        method="compared{question}, two pairs at a time",
        score="Share won",
        score_is="the share of its comparisons that it won",
        agreement_is="the share of their choices that follow the others' order",
        model="the Bradley-Terry model",
        adjusted="Bradley-Terry",
        adjusted_help="The Bradley-Terry score also allows for which pairs it was compared with.",
        adding_help="Half of a new pair's comparisons are with earlier pairs, so that all share "
        "one scale. That costs 50% more than planning them from the start.",
    )
    columns = {
        "chosen1": "The first word of the pair that was chosen as closer.",
        "chosen2": "Its second word.",
        "other1": "The first word of the other pair.",
        "other2": "Its second word.",
    }
    statistics = STATISTICS
    attention_checks = 4  # One key pressed throughout passes half of them.

    def targets_to_add(self, pairs: int, each: int) -> list[int]:
        return [1] * -(-3 * pairs * each // 4)  # Half of them are with earlier pairs.

    def histograms(self, judgments: Comparisons, scale: range) -> list[list[int]]:
        return np.column_stack([judgments.counts - judgments.wins, judgments.wins]).tolist()

    def material(self, question: Question, scale: range) -> Material:
        same, connected, distant = (entry[:2] for entry in question.practice)
        closer, further = (entry[:2] for entry in question.examples[:2])
        alike, first, second = _PRACTICE[question.items]
        return Material(
            *_TITLE_AND_TASK[question.key],
            examples=[as_entry((*closer, *further))],
            practice=[
                as_entry((*same, *distant), feedback=first),
                as_entry((*alike, *connected), feedback=second),
            ],
        )

    def plan(
        self, pairs: int, each: int, units: Sequence[PlannedUnit], rng: np.random.Generator
    ) -> list[PlannedUnit]:
        if (total := pairs * each // 2) > MAX_COMPARISONS:
            cause = f"That makes {total:,} comparisons; the most is {MAX_COMPARISONS:,}."
            raise RelatumError(cause, code="too_many_comparisons")
        planned = {unit.pairs: unit for unit in _without_spare(units, each)}
        kept = {(a, b): unit.target for (a, b), unit in planned.items() if unit.target}
        first_round = max((unit.round + 1 for unit in units), default=0)
        for at, match in enumerate(plan_comparisons(pairs, each, rng, kept)):
            new = PlannedUnit(match, 0, round=first_round + at // (pairs // 2))
            unit = planned.get(match, new)
            planned[match] = unit._replace(target=unit.target + 1)
        return list(planned.values())

    def collect(self, pairs: Sequence[WordPair], rows: Iterable[Judgment]) -> Comparisons:
        won = ((who, a, b) if choice == 1 else (who, b, a) for who, (a, b), choice in rows)
        return Comparisons.from_rows(pairs, won)

    def rows(self, judgments: Comparisons) -> Iterable[Judgment]:
        columns = (judgments.rater.tolist(), judgments.winner.tolist(), judgments.loser.tolist())
        for rater, winner, loser in zip(*columns, strict=True):
            yield judgments.raters[rater], (winner, loser), 1

    def scores(self, judgments: Comparisons) -> Floats:
        return judgments.shares

    def summarise(self, judgments: Comparisons) -> ComparisonSummary:
        return summarise_comparisons(judgments)

    def summarise_with(self, judgments: Comparisons, *, seed: int) -> ComparisonSummary:
        return summarise_comparisons(judgments, seed=seed)

    def screen(
        self, judgments: Comparisons, *, as_shown: Floats, distrusted: Collection[str]
    ) -> dict[str, Screening]:
        return screen_comparisons(judgments, sides=as_shown.astype(np.int64), distrusted=distrusted)


def _without_spare(units: Sequence[PlannedUnit], each: int) -> list[PlannedUnit]:
    """Lower the targets, latest first, as far as nobody holds them and both pairs keep enough."""
    counts = Counter[int]()
    for unit in units:
        counts.update(dict.fromkeys(unit.pairs, unit.target))
    lowered = []
    for unit in reversed(units):
        spare = max(min(unit.target - unit.taken, *(counts[pair] - each for pair in unit.pairs)), 0)
        counts.subtract(dict.fromkeys(unit.pairs, spare))
        lowered.append(unit._replace(target=unit.target - spare))
    return lowered[::-1]


COMPARISON = ComparisonKind()
