"""Rating each pair on a scale."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.automation.sheets import Sheets
from relatum.judgments.kinds import Judgment, JudgmentKind, Order, PlannedUnit, Terms
from relatum.judgments.material import Entry, Material, Question, as_entry
from relatum.judgments.material import gettext_noop as _
from relatum.judgments.ratings.agreement import STATISTICS, Agreement, agreement
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.screening import screen_effort, sheets_of
from relatum.judgments.screening import Screening
from relatum.words import WordPair

_TITLE_AND_TASK = {
    ("relatedness", "words"): (
        _("How related are these words?"),
        _(
            "You will see two words at a time. Rate how related their meanings are, from {low} "
            "(not at all) to {high} ({top_label})."
        ),
    ),
    ("similarity", "words"): (
        _("How similar are these words?"),
        _(
            "You will see two words at a time. Rate how similar their meanings are, from {low} "
            "(not at all) to {high} ({top_label})."
        ),
    ),
    ("relatedness", "sentences"): (
        _("How related are these sentences?"),
        _(
            "You will see two sentences at a time. Rate how related their meanings are, from "
            "{low} (not at all) to {high} ({top_label})."
        ),
    ),
    ("similarity", "sentences"): (
        _("How similar are these sentences?"),
        _(
            "You will see two sentences at a time. Rate how similar their meanings are, from "
            "{low} (not at all) to {high} ({top_label})."
        ),
    ),
}


class RatingKind(JudgmentKind[Ratings]):
    key, label = "rating", "Rate each pair on a scale"
    size, seconds, has_scale = 1, 4, True
    terms = Terms(
        noun="rating",
        method="rated{question} on a scale from {low} to {high}",
        score="Mean rating",
        score_is="its mean rating",
        agreement_is="the Spearman correlation of their ratings with the others' means",
        model="the rater model",
        adjusted="Adjusted",
        adjusted_help="Beside each score is its 95% interval. “Adjusted” allows for how strict and "
        "how steady each rater is, and is shown with its standard error.",
    )
    columns = {"word1": "The first word.", "word2": "The second word.", "rating": "The rating."}
    statistics, reliability = STATISTICS, "icc_1_k"

    def answers(self, scale: range) -> Sequence[int]:
        return scale

    def as_planned(self, answer: float, order: Order) -> float:
        return answer

    def accepted(self, entry: Entry, scale: range) -> tuple[int, int]:
        return entry["low"], entry["high"]

    def simulated_answer(self, opinions: Sequence[float], scale: range) -> float:
        return _point(opinions[0], scale)

    def targets_to_add(self, pairs: int, each: int) -> list[int]:
        return [each] * pairs

    def histograms(self, judgments: Ratings, scale: range) -> list[list[int]]:
        return judgments.histograms(scale[0], scale[-1]).tolist()

    def material(self, question: Question, scale: range) -> Material:
        return Material(
            *_TITLE_AND_TASK[question.key],
            examples=[
                as_entry((a, b), rating=_point(score, scale)) for a, b, score in question.examples
            ],
            practice=[
                as_entry((a, b), low=_point(low, scale), high=_point(high, scale), feedback=why)
                for a, b, low, high, why in question.practice
            ],
        )

    def plan(
        self, pairs: int, each: int, units: Sequence[PlannedUnit], rng: np.random.Generator
    ) -> list[PlannedUnit]:
        return [PlannedUnit((pair,), each) for pair in range(pairs)]

    def collect(self, pairs: Sequence[WordPair], rows: Iterable[Judgment]) -> Ratings:
        return Ratings.from_rows(pairs, ((who, pair, value) for who, (pair,), value in rows))

    def rows(self, judgments: Ratings) -> Iterable[Judgment]:
        columns = (judgments.rater.tolist(), judgments.pair.tolist(), judgments.value.tolist())
        for rater, pair, value in zip(*columns, strict=True):
            yield judgments.raters[rater], (pair,), value

    def scores(self, judgments: Ratings) -> Floats:
        return judgments.means

    def summarise(self, judgments: Ratings) -> Agreement:
        return agreement(judgments)

    def screen(
        self, judgments: Ratings, *, as_shown: Floats, distrusted: Collection[str]
    ) -> dict[str, Screening]:
        return screen_effort(judgments, distrusted=distrusted)

    def sheets(self, judgments: Ratings) -> Sheets:
        return sheets_of(judgments)


def _point(score: float, scale: range) -> int:
    """The point of the scale that is nearest to a score from 0 to 1."""
    return scale[round(score * (len(scale) - 1))]


RATING = RatingKind()
