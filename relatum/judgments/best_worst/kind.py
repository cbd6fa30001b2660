"""Choosing the most and the least related of four pairs.

An answer is a number of two digits: the place of the best pair, and that of the worst.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import permutations

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.files.table import Table
from relatum.files.write import Cell
from relatum.judgments.best_worst import layouts, texts
from relatum.judgments.best_worst.answers import SIZE, BestWorst
from relatum.judgments.best_worst.design import plan_tuples
from relatum.judgments.best_worst.screening import screen_best_worst
from relatum.judgments.best_worst.summary import STATISTICS, BestWorstSummary, summarise_best_worst
from relatum.judgments.kinds import Judgment, JudgmentKind, Order, PlannedUnit, Terms
from relatum.judgments.material import Material, Question
from relatum.judgments.screening import Screening
from relatum.words import WordPair

MAX_TUPLES = 200_000
IN_ORDER = 10 + SIZE
"""The answer if the best pair comes first and the worst last."""
_ANY_ORDER = [10 * best + worst for best, worst in permutations(range(1, SIZE + 1), 2)]
_ANSWERS = sorted(_ANY_ORDER, key=lambda answer: answer != IN_ORDER)


class BestWorstKind(JudgmentKind[BestWorst]):
    key, label = "best-worst", "Choose the best and worst of four pairs"
    size, seconds = SIZE, 10
    terms = Terms(
        noun="answer",
        method="judged{question} by best-worst scaling, in tuples of four pairs",
        score="Counting score",
        score_is="the share of its answers in which it was the best, less the share in which it "
        "was the worst, rescaled from 0 to 1",
        agreement_is="the share of the comparisons in their answers that follow the others' order",
        model="the MaxDiff model",
        adjusted="MaxDiff",
        adjusted_help="The MaxDiff score also allows for which pairs it was shown with.",
        adding_help="Up to half of a new pair's tuples hold earlier pairs, so that all share one "
        "scale. That costs up to 50% more than planning them from the start.",
    )
    columns = {
        "best1": "The first word of the pair that was chosen as the closest.",
        "best2": "Its second word.",
        "other1": "The first word of a pair that was not chosen.",
        "other2": "Its second word.",
        "other3": "The first word of the other pair that was not chosen.",
        "other4": "Its second word.",
        "worst1": "The first word of the pair that was chosen as the furthest.",
        "worst2": "Its second word.",
    }
    statistics = STATISTICS
    attention_checks = 3  # Of two, random presses would pass one too often.
    attention_text, text_labels, placeholders = "attention_two", texts.LABELS, texts.PLACEHOLDERS
    needs_raters, layouts = False, layouts.LAYOUTS

    def answers(self, scale: range) -> Sequence[int]:
        return _ANSWERS

    def as_planned(self, answer: float, order: Order) -> float:
        best, worst = divmod(int(answer), 10)
        return 10 * (order[best - 1] + 1) + order[worst - 1] + 1

    def parts(self, answer: float) -> dict[str, float]:
        return dict(zip(("best", "worst"), divmod(int(answer), 10), strict=True))

    def targets_to_add(self, pairs: int, each: int) -> list[int]:
        return [1] * -(-pairs * (each + each // 2) // SIZE)  # Half hold two earlier pairs.

    def histograms(self, judgments: BestWorst, scale: range) -> list[list[int]]:
        neither = judgments.counts - judgments.best - judgments.worst
        return np.column_stack([judgments.worst, neither, judgments.best]).tolist()

    def material(self, question: Question, scale: range) -> Material:
        return texts.material(question)

    def own_texts(self, question: Question) -> dict[str, str]:
        return texts.own_texts(question)

    def plan(
        self, pairs: int, each: int, units: Sequence[PlannedUnit], rng: np.random.Generator
    ) -> list[PlannedUnit]:
        if (total := pairs * each // SIZE) > MAX_TUPLES:
            cause = f"That makes {total:,} tuples; the most is {MAX_TUPLES:,}."
            raise RelatumError(cause, code="too_many_tuples")
        counts = Counter[int]()
        for unit in units:
            counts.update(dict.fromkeys(unit.pairs, unit.target))
        if not 0 < min((counts[pair] for pair in range(pairs)), default=0) <= each:
            # There are new pairs, or the target is lower: plan all that nobody holds afresh.
            units = [unit._replace(target=min(unit.target, unit.taken)) for unit in units]
        planned = {frozenset(unit.pairs): unit for unit in units}
        kept = {unit.pairs: unit.target for unit in units}
        first_round = max((unit.round + 1 for unit in units), default=0)
        for at, four in enumerate(plan_tuples(pairs, each, rng, kept)):
            new = PlannedUnit(four, 0, round=first_round + at * SIZE // pairs)
            unit = planned.get(frozenset(four), new)
            planned[frozenset(four)] = unit._replace(target=unit.target + 1)
        return list(planned.values())

    def collect(self, pairs: Sequence[WordPair], rows: Iterable[Judgment]) -> BestWorst:
        chosen = (
            (who, four, four[int(answer) // 10 - 1], four[int(answer) % 10 - 1])
            for who, four, answer in rows
        )
        return BestWorst.from_rows(pairs, chosen)

    def rows(self, judgments: BestWorst) -> Iterable[Judgment]:
        for rater, four in zip(judgments.rater.tolist(), judgments.shown.tolist(), strict=True):
            yield judgments.raters[rater], tuple(four), IN_ORDER

    def read_layout(self, table: Table, notes: list[str]) -> tuple[BestWorst, str]:
        return layouts.read_layout(table, notes)

    def has_layout(self, table: Table) -> bool:
        return layouts.fits(table)

    def in_layout(self, judgments: BestWorst, layout: str) -> tuple[list[str], list[list[Cell]]]:
        return layouts.in_layout(judgments, layout)

    def scores(self, judgments: BestWorst) -> Floats:
        return judgments.scores

    def summarise(self, judgments: BestWorst) -> BestWorstSummary:
        return summarise_best_worst(judgments)

    def summarise_with(self, judgments: BestWorst, *, seed: int) -> BestWorstSummary:
        return summarise_best_worst(judgments, seed=seed)

    def screen(
        self, judgments: BestWorst, *, as_shown: Floats, distrusted: Collection[str]
    ) -> dict[str, Screening]:
        places = np.column_stack(np.divmod(as_shown.astype(np.int64), 10))
        return screen_best_worst(judgments, places=places, distrusted=distrusted)


BEST_WORST = BestWorstKind()
