"""Processor time and peak memory of what the library does for a campaign of a million judgments.

    python -m bench.large_campaign [PART ...]

A part is a design or a kind, such as `ratings`, or a step, such as `screen`. The raters are
simulated, and give 50 answers each. Every step runs in a process of its own. A plan of choices is
as large as a campaign may be.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import relatum
from bench.measuring import measured
from relatum import Benchmark, BestWorst, Comparisons, Ratings, WordPair
from relatum.design.batches import BLOCK, batches_needed, deal_blocks
from relatum.design.stopping import enough_for_precision, enough_for_reliability
from relatum.judgments.automation.conduct import regular_timing
from relatum.judgments.automation.sheets import alike_sheets
from relatum.judgments.best_worst.kind import MAX_TUPLES
from relatum.judgments.comparisons.kind import MAX_COMPARISONS
from relatum.judgments.kinds import KINDS, Judgments, Kind
from relatum.judgments.like_a_model import like_a_model
from relatum.judgments.ratings.simulate import SimulatedRater
from relatum.publishing.charts.agreement import deviation_chart, reliability_chart
from relatum.publishing.charts.contrast import contrast_chart
from relatum.publishing.charts.plots import scatter_chart

PAIRS, JUDGMENTS, BATCH, MEASURES = 100_000, 1_000_000, 50, 25
Steps = Iterator[tuple[str, Callable[[], object]]]


def truth_of(pairs: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(0, 10, pairs)


def simulate(key: str, pairs: int, seed: int = 1) -> Judgments:
    """Ratings go out in blocks, as in a sparse campaign, and choices in rounds."""
    rng, truth, size = np.random.default_rng(seed), truth_of(pairs), KINDS[key].size
    words = [WordPair(f"a{n % 5000}", f"b{n // 20}") for n in range(pairs)]
    rater = np.arange(JUDGMENTS) // BATCH
    names, rounds = [f"r{n}" for n in range(JUDGMENTS // BATCH)], JUDGMENTS * size // pairs
    if size == 1:
        blocks = rng.permutation(pairs).reshape(-1, BLOCK)
        pair = np.concatenate([rng.permutation(blocks).ravel() for _ in range(rounds)])
        value = SimulatedRater.crowd(rater, rng).rate_all(truth[pair])
        return Ratings(words, names, pair, rater, value, simulated=True)
    shown = np.concatenate([rng.permutation(pairs) for _ in range(rounds)]).reshape(-1, size)
    order = np.argsort(-truth[shown] - rng.normal(0, 2, shown.shape), axis=1)
    shown = np.take_along_axis(shown, order, axis=1)
    if size == 2:
        return Comparisons(words, names, shown[:, 0], shown[:, 1], rater)
    return BestWorst(words, names, shown, rater)


def of_any_kind(kind: Kind, pairs: int) -> Steps:
    judgments, rng = simulate(kind.key, pairs), np.random.default_rng(2)
    shown = rng.choice(kind.answers(range(11)), JUDGMENTS).astype(np.float64)
    planned = {2: MAX_COMPARISONS, 4: MAX_TUPLES}.get(kind.size, JUDGMENTS)
    yield "plan", lambda: kind.plan(pairs, planned * kind.size // pairs, [], rng)
    yield "collect", lambda: kind.collect(judgments.pairs, kind.rows(judgments))
    yield "summarise", lambda: kind.summarise(judgments)
    yield "screen", lambda: kind.screen(judgments, as_shown=shown, distrusted={"r0"})
    yield "copies", lambda: alike_sheets(kind.sheets(judgments))
    yield "like-a-model", lambda: like_a_model(kind, judgments, {"judge": truth_of(pairs)})
    yield "contrast", lambda: relatum.compare_judgments(judgments, simulate(kind.key, pairs, 3))
    if isinstance(judgments, Ratings):
        yield from of_ratings(judgments)


def of_ratings(ratings: Ratings) -> Steps:
    yield "rater-model", lambda: relatum.fit_rater_model(ratings)
    yield "forecast", lambda: relatum.forecast(ratings)
    yield "stop-reliability", lambda: enough_for_reliability(ratings, reliability=0.9)
    yield "stop-precision", lambda: enough_for_precision(ratings, margin=1)
    yield "reliability-chart", lambda: reliability_chart(ratings).render("svg")


class Nearness:
    """A stand-in for a measure, whose own time is slight. A word is a number."""

    def __init__(self, seed: int, words: int) -> None:
        self.places = np.random.default_rng(seed).random(words)

    def score(self, pairs: list[WordPair]) -> np.ndarray:
        a, b = (self.places[[int(pair[side]) for pair in pairs]] for side in (0, 1))
        return -np.abs(a - b)


def of_design() -> Steps:
    rng = np.random.default_rng(0)
    for words, uses in ((1_000, 250), (10_000, 25)):
        measures = {f"m{n}": Nearness(n, words) for n in range(3)}
        draw = partial(relatum.generate_pairs, list(map(str, range(words))), measures)
        yield f"pairs from {words:,} words", partial(draw, count=PAIRS, max_uses=uses)
    yield "blocks", lambda: (deal_blocks(PAIRS, rng), batches_needed([10] * PAIRS, BATCH))
    yield "plan-study", lambda: relatum.plan_study(pairs=PAIRS, ratings_per_pair=10)
    times = rng.lognormal(1, 0.5, (JUDGMENTS // BATCH, BATCH))
    both = list(zip(times.tolist(), times.cumsum(axis=1).tolist(), strict=True))
    yield "timing", lambda: [regular_timing(*one) for one in both]


def of_results() -> Steps:
    people, rng = Benchmark.of_ratings(simulate("rating", PAIRS)), np.random.default_rng(2)
    scores = {f"m{n}": truth_of(PAIRS) + rng.normal(0, 3, PAIRS) for n in range(MEASURES)}
    yield "blend", lambda: relatum.fit_blend(scores, people)
    yield "worst-pairs", lambda: relatum.worst_pairs(scores["m0"], people)
    yield "deviation-chart", lambda: deviation_chart(people).render("svg")
    yield "scatter-chart", lambda: scatter_chart(people, scores["m0"], name="m").render("svg")
    if not sys.argv[1:] or {"results", "contrast-chart"} & set(sys.argv):
        contrast = relatum.compare_judgments(people, replace(people, scores=scores["m0"]))
        yield "contrast-chart", lambda: contrast_chart(contrast).render("svg")


PARTS = {
    "ratings": lambda: of_any_kind(KINDS["rating"], PAIRS),
    "dense": lambda: of_any_kind(KINDS["rating"], 1_000),
    "comparisons": lambda: of_any_kind(KINDS["comparison"], PAIRS),
    "best-worst": lambda: of_any_kind(KINDS["best-worst"], PAIRS),
    "design": of_design,
    "results": of_results,
}

if __name__ == "__main__":
    parts, steps = set(sys.argv[1:]) & set(PARTS), set(sys.argv[1:]) - set(PARTS)
    for part in (part for part in PARTS if part in parts or not parts):
        for name, step in PARTS[part]():
            if name.split()[0] in steps or not steps:
                print(f"{part:12} {name:24} {measured(step)}", flush=True)
