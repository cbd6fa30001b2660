"""Of three pairs, choose the closest and then the furthest: 31 means the third and the first."""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from relatum import Estimate
from relatum.judgments.kinds import JudgmentKind, PlannedUnit, Terms
from relatum.judgments.material import Material, as_entry
from relatum.judgments.screening import Screening
from relatum.judgments.summary import PairSummary, summary_as_json

TEMPLATES, STATIC = (Path(__file__).with_name(name) for name in ("templates", "static"))


@dataclass
class Rankings:
    pairs: list
    rows: list

    @property
    def raters(self):
        return list(dict.fromkeys(who for who, _, _ in self.rows))

    def __len__(self):
        return len(self.rows)


@dataclass
class Points:
    ratings: int
    raters: int
    statistics: dict
    pairs: list

    def as_json(self):
        return summary_as_json(**vars(self))


class RankingKind(JudgmentKind):
    key, label, size, seconds = "ranking", "Rank three pairs", 3, 9
    terms = Terms(
        noun="ranking",
        method="ranked{question} in threes",
        score="Share beaten",
        score_is="the share of the other pairs that it was put above",
        agreement_is="not measured",
    )
    columns = {f"{at}{n}": f"A word ({at})." for at in ("chosen", "middle", "last") for n in (1, 2)}
    statistics, reliability = {"unanimous": ("Unanimous", "Units with one answer.")}, "unanimous"

    def answers(self, scale):
        return [13, 12, 21, 23, 31, 32]

    def as_planned(self, answer, order):
        closest, furthest = divmod(int(answer), 10)
        return 10 * (order[closest - 1] + 1) + order[furthest - 1] + 1

    def material(self, question, scale):
        words = [word for entry in question.examples for word in entry[:2]]
        return Material(
            "Rank them", "Closest, then furthest.", [as_entry(words)], [as_entry(words)]
        )

    def plan(self, pairs, each, units, rng):
        ring = {tuple((at + step) % pairs for step in range(3)) for at in range(pairs)}
        kept = [unit for unit in units if unit.pairs not in ring]
        return kept + [PlannedUnit(three, each // 3) for three in sorted(ring)]

    def collect(self, pairs, rows):
        first = self.answers(None)[0]
        by_answer = {self.as_planned(first, order): order for order in permutations(range(3))}
        ranked = [(who, tuple(three[at] for at in by_answer[x]), first) for who, three, x in rows]
        return Rankings(pairs, ranked)

    def rows(self, judgments):
        return judgments.rows

    def summarise(self, judgments):
        points, seen = [[] for _ in judgments.pairs], {three for _, three, _ in judgments.rows}
        for _, three, _ in judgments.rows:
            for pair, earned in zip(three, (1, 0.5, 0), strict=True):
                points[pair].append(earned)
        ways = list(Counter(map(frozenset, seen)).values())
        unanimous = Estimate(ways.count(1) / len(ways)) if ways else Estimate.undefined("None yet.")
        pairs = [
            PairSummary(*pair, len(own), sum(own) / len(own) if own else None, None, None)
            for pair, own in zip(judgments.pairs, points, strict=True)
        ]
        return Points(len(judgments), len(judgments.raters), {"unanimous": unanimous}, pairs)

    def screen(self, judgments, *, as_shown, distrusted):
        return dict.fromkeys(judgments.raters, Screening())
