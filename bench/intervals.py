"""How often nominal 95% intervals hold the truth, in simulated studies of 100 pairs.

Every study draws new pairs and new raters. The truth comes from one study of the same design that
is thousands of times as large.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from relatum import Benchmark, Ratings, WordPair, agreement, rank_measures
from relatum.arrays import Floats
from relatum.design.stopping import enough_for_precision, enough_for_reliability
from relatum.evaluation.evaluate import CORRELATIONS
from relatum.evaluation.resampling import weighted_kendall, weighted_pearson, weighted_spearman
from relatum.judgments.ratings.alpha import krippendorff_alpha
from relatum.judgments.ratings.icc import one_way_icc, step_up
from relatum.judgments.ratings.precision import margins
from relatum.judgments.ratings.simulate import SimulatedRater

PAIRS = [WordPair(str(n), "") for n in range(100)]
GRID = np.linspace(0, 10, 41)
Hits = dict[str, list[float]]


def study(truth: Floats, *, k: int, batch: int, rng: np.random.Generator) -> Ratings:
    """`k` rounds, in each of which fresh raters share out the pairs."""
    pair = np.concatenate([rng.permutation(len(truth)) for _ in range(k)])
    rater = np.arange(len(pair)) // batch
    value = SimulatedRater.crowd(rater, rng).rate_all(truth[pair])
    pairs = PAIRS * (len(truth) // len(PAIRS))
    return Ratings(pairs, [""] * (int(rater[-1]) + 1), pair, rater, value)


def expected_rating(rng: np.random.Generator) -> Callable[[Floats], Floats]:
    crowd = SimulatedRater.crowd(np.arange(200_000), rng)
    means = [crowd.rate_all(np.full(200_000, point)).mean() for point in GRID]
    return partial(np.interp, xp=GRID, fp=means)


def agreement_hits(*, k: int, batch: int, studies: int, rng: np.random.Generator) -> Hits:
    large = study(rng.uniform(0, 10, 200_000), k=k, batch=1000, rng=rng)
    single, order = (one_way_icc(r)[0].value or 0 for r in (large, large.without_offsets()))
    truths = dict.fromkeys(("alpha_interval", "icc_1_1", "icc_a_1"), single)
    truths |= dict.fromkeys(("icc_1_k", "icc_a_k"), step_up(single, k))
    truths |= {"icc_c_1": order, "icc_c_k": step_up(order, k)}
    truths["alpha_ordinal"] = krippendorff_alpha(large, level="ordinal").value or 0
    expected, hits, halves = expected_rating(rng), defaultdict(list), []
    for seed in range(studies):
        truth = rng.uniform(0, 10, len(PAIRS))
        found = agreement(study(truth, k=k, batch=batch, rng=rng), seed=seed)
        for name, true in truths.items():
            if interval := found.statistics[name].interval:
                hits[name].append(interval[0] <= true <= interval[1])
        halves.append((found.split_half.value, *(found.split_half.interval or (0, 0))))
        mean, margin, adjusted, error = np.array(
            [(p.mean, p.margin, p.adjusted, p.adjusted_se) for p in found.pairs]
        ).T
        hits["a pair's mean"].append(np.mean(abs(mean - expected(truth)) <= margin))
        hits["adjusted ± 1.96 se"].append(np.mean(abs(adjusted - expected(truth)) <= 1.96 * error))
    # Split-half depends on how raters overlap, so its truth is its own mean over the studies.
    value, low, high = np.transpose(halves)
    return hits | {"split_half": list((low <= value.mean()) & (value.mean() <= high))}


def careless_hits(*, studies: int, rng: np.random.Generator) -> Hits:
    """Twenty raters, each random with a chance of a tenth: some crowds happen to have none."""

    def spoiled(size: int) -> Ratings:
        ratings = study(rng.uniform(0, 10, size), k=10, batch=50, rng=rng)
        is_random = (rng.random(len(ratings.raters)) < 0.1)[ratings.rater]
        value = np.where(is_random, rng.integers(11, size=len(ratings)), ratings.value)
        return replace(ratings, value=value)

    true = one_way_icc(spoiled(200_000))[0].value or 0
    found = (agreement(spoiled(len(PAIRS))).icc_1_1.interval or (0, 0) for _ in range(studies))
    return {"icc_1_1": [low <= true <= high for low, high in found]}


def correlation_hits(*, studies: int, rng: np.random.Generator) -> Hits:
    """Two equally good measures, so any difference that is found is false."""

    def draw(size: int) -> tuple[Floats, Floats, Floats]:
        truth = rng.uniform(0, 10, size)
        first, second = truth + rng.normal(0, 2.5, size) + rng.normal(0, 2, (2, size))
        return truth + rng.normal(0, 0.4, size), first, second

    def weights(people: Floats) -> Floats:
        return 1 / (1.4 - 0.8 * abs(people.clip(0, 10) - 5) / 5) ** 2

    truths = defaultdict(list)
    for _ in range(60):
        people, measure, _ = draw(3000)
        ones = np.ones((1, 3000))
        functions = (weighted_spearman, weighted_pearson, weighted_kendall, weighted_spearman)
        rows = (ones, ones, ones, ones * weights(people))
        for name, correlate, row in zip(CORRELATIONS, functions, rows, strict=True):
            truths[name].append(correlate(measure, people, row)[0])
    hits = defaultdict(list)
    for seed in range(studies):
        people, first, second = draw(len(PAIRS))
        benchmark = Benchmark(PAIRS, people, weights=weights(people))
        ranking = rank_measures({"first": first, "second": second}, benchmark, seed=seed)
        result = next(s.shared for s in ranking.standings if s.measure == "first")
        for name, values in truths.items():
            low, high = getattr(result, name).interval
            hits[name].append(low <= np.mean(values) <= high)
        hits["equal measures not told apart"].append(ranking.differences[0].p >= 0.05)
    return hits


def stopping_hits(
    rule: Callable[[Ratings], np.ndarray], *, studies: int, rng: np.random.Generator
) -> Hits:
    """The rule is applied after every round, up to 26."""
    expected, hits = expected_rating(rng), defaultdict(list)
    for _ in range(studies):
        truth = rng.uniform(0, 10, len(PAIRS))
        possible = study(truth, k=26, batch=50, rng=rng)
        places, counts = np.arange(len(possible)) // len(PAIRS), np.zeros(len(PAIRS))
        for round in range(26):
            counts += ~rule(possible.where(places < counts[possible.pair])) if round else 1
        final = possible.where(places < counts[possible.pair])
        margin = margins(final.counts, final.deviations)
        hits["a pair's mean"].append(np.mean(abs(final.means - expected(truth)) <= margin))
        hits["share of the 26 ratings used"].append(counts.mean() / 26)
        rounds = [np.count_nonzero(counts > done) for done in range(26)]
        hits["share of the 52 raters used"].append(np.ceil(np.divide(rounds, 50)).sum() / 52)
    return hits


def report(title: str, hits: Hits) -> None:
    print(title, *(f"  {name:32}{np.mean(found):.1%}" for name, found in hits.items()), sep="\n")


if __name__ == "__main__":
    size = {"studies": int(sys.argv[1]) if sys.argv[1:] else 1000, "rng": np.random.default_rng(0)}
    for k, batch in ((26, 50), (10, 20), (13, 100)):
        report(f"{k} ratings per pair, {batch} a rater", agreement_hits(k=k, batch=batch, **size))
    report("A tenth of the raters random", careless_hits(**size))
    report("Measures", correlation_hits(**size))
    for minimum in (3, 5, 10):
        rule = partial(enough_for_precision, margin=0.8, minimum=minimum)
        report(f"Retiring pairs at ±0.8, from {minimum} ratings", stopping_hits(rule, **size))
    rule = partial(enough_for_reliability, reliability=0.98)
    report("Stopping at a reliability of 0.98", stopping_hits(rule, **size))
