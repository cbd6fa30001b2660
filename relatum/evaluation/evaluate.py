"""Scoring one measure against one benchmark."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from relatum.arrays import Floats
from relatum.display import Displayed
from relatum.errors import Message
from relatum.estimate import Estimate, Interval, estimates_as_json
from relatum.evaluation.resampling import bootstrap, usual_count
from relatum.evaluation.weighted.correlations import Correlations
from relatum.evaluation.weighted.kendall import Kendalls
from relatum.evaluation.weighted.pearson import Pearsons
from relatum.evaluation.weighted.spearman import Spearmans
from relatum.files.input_file import TableLike
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.read import as_benchmark
from relatum.judgments.correlation import average_ranks, spearman
from relatum.measures.adapters import MeasureLike, as_measure
from relatum.measures.meanings import meanings_used, pairs_for
from relatum.measures.protocol import checked_scores

MIN_PAIRS = 3
MIN_PAIRS_FOR_INTERVAL = 10
CORRELATIONS = ("spearman", "pearson", "kendall", "weighted_spearman")
_SCORES_AT_ONCE = 500_000


@dataclass(frozen=True, repr=False)
class Evaluation(Displayed):
    """How well one measure follows one benchmark, as `evaluate` finds it.

    Examples:
        >>> measure = relatum.make_measure("path", relatum.read_taxonomy("taxonomy.csv"))
        >>> relatum.evaluate(measure, relatum.read_benchmark("pairs.csv")).pairs_scored
        12
    """

    spearman: Estimate
    pearson: Estimate
    kendall: Estimate
    weighted_spearman: Estimate
    """Spearman with each pair weighted by the precision of its mean."""
    scores: Floats
    """The measure's score for each pair, in the benchmark's order; NaN where not covered."""
    spearman_all: Estimate = field(default_factory=lambda: Estimate(None))
    """Spearman on all pairs, where a pair that is not covered gets the measure's middle rank."""
    benchmark: Benchmark | None = field(default=None, compare=False)
    meanings: str | None = None
    """If its terms have stated meanings, a sentence on what the measure made of them."""

    @property
    def spearman_ci(self) -> Interval | None:
        return self.spearman.interval

    @property
    def pairs_scored(self) -> int:
        return int((~np.isnan(self.scores)).sum())

    @property
    def pairs_total(self) -> int:
        return len(self.scores)

    def as_json(self) -> dict[str, object]:
        """The correlations on the covered pairs, and their number."""
        return estimates_as_json({name: getattr(self, name) for name in CORRELATIONS}) | {
            "pairs_scored": self.pairs_scored,
            "pairs_total": self.pairs_total,
            "undefined": self.spearman.reason,
        }


@dataclass(frozen=True)
class Miss:
    """A pair's place among the covered pairs, from 1 for the closest."""

    word1: str
    word2: str
    people_rank: float
    measure_rank: float


def evaluate(
    measure: MeasureLike, benchmark: Benchmark | TableLike, *, seed: int = 0
) -> Evaluation:
    """Correlate a measure with people's scores, on the pairs that it covers.

    Intervals are 95% percentile bootstraps over those pairs, and need ten of them.

    Args:
        measure: A function of two words, a gensim model, or anything with a method `score`.
        benchmark: The pairs, with people's scores. A data frame or a list of tuples will do.
        seed: For the random samples. The same seed gives the same result.

    Returns:
        The correlations, and the measure's score for each pair.

    Raises:
        RelatumError: If the measure does not give one number for each pair.

    Examples:
        >>> measure = relatum.make_measure("path", relatum.read_taxonomy("taxonomy.csv"))
        >>> result = relatum.evaluate(measure, relatum.read_benchmark("pairs.csv"))
        >>> round(result.spearman.value, 2), result.pairs_scored
        (0.71, 12)
    """
    measure = as_measure(measure)
    benchmark = as_benchmark(benchmark)
    result = evaluate_scores(
        measure.score(pairs_for(measure, benchmark.pairs)), benchmark, seed=seed
    )
    return replace(result, meanings=meanings_used(measure, benchmark.pairs))


def evaluate_scores(scores: Floats, benchmark: Benchmark, *, seed: int = 0) -> Evaluation:
    scores = checked_scores(scores, len(benchmark.pairs))
    return evaluate_together([scores], benchmark, seed=seed)[0]


def evaluate_together(
    scores: Sequence[Floats], benchmark: Benchmark, *, seed: int = 0
) -> list[Evaluation]:
    """Evaluate measures that all cover the same pairs, and so can share their samples."""
    if not scores:
        return []
    covered = ~np.isnan(scores[0])
    reasons = [_why_undefined(one[covered], benchmark.scores[covered]) for one in scores]
    defined = [one[covered] for one, reason in zip(scores, reasons, strict=True) if not reason]
    step = max(_SCORES_AT_ONCE // max(len(covered), 1), 1)  # Each part meets the same samples.
    parts = (np.array(defined[at : at + step]) for at in range(0, len(defined), step))
    found = (one for part in parts for one in _correlations(part, benchmark, covered, seed))
    return [
        Evaluation(
            scores=one,
            spearman_all=spearman_on_all(one, benchmark),
            benchmark=benchmark,
            meanings=None,
            **(dict.fromkeys(CORRELATIONS, Estimate.undefined(reason)) if reason else next(found)),
        )
        for one, reason in zip(scores, reasons, strict=True)
    ]


def fill_gaps(scores: Floats) -> Floats:
    """A measure's ranks, with the middle one for each pair that it does not cover."""
    covered = ~np.isnan(scores)
    ranks = np.full(len(scores), (covered.sum() + 1) / 2)
    ranks[covered] = average_ranks(scores[covered])
    return ranks


def spearman_on_all(scores: Floats, benchmark: Benchmark) -> Estimate:
    """Spearman on the whole benchmark, so that a gap in coverage costs what it costs a user."""
    if reason := _why_undefined(scores[~np.isnan(scores)], benchmark.scores):
        return Estimate.undefined(reason)
    return Estimate(spearman(fill_gaps(scores), benchmark.scores))


def worst_pairs(scores: Floats, benchmark: Benchmark | TableLike, *, count: int = 10) -> list[Miss]:
    """Find the covered pairs that a measure ranks furthest from where people do.

    Args:
        scores: The measure's, in the benchmark's order, with NaN where it has none.
        benchmark: The pairs, with people's scores. A data frame or a list of tuples will do.
        count: The most to return.

    Returns:
        Each pair with its two ranks, the worst first.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> (worst,) = relatum.worst_pairs(-benchmark.scores, benchmark, count=1)
        >>> worst.word1, worst.word2
        ('bus', 'car')
    """
    benchmark = as_benchmark(benchmark)
    covered = np.flatnonzero(~np.isnan(scores))
    theirs, ours = average_ranks(-benchmark.scores[covered]), average_ranks(-scores[covered])
    return [
        Miss(*benchmark.pairs[int(covered[at])], float(theirs[at]), float(ours[at]))
        for at in np.argsort(-np.abs(ours - theirs), kind="stable")[:count]
        if ours[at] != theirs[at]
    ]


def _why_undefined(ours: Floats, theirs: Floats) -> str | None:
    if len(ours) < MIN_PAIRS:
        return Message(
            "too_few_pairs",
            f"The measure covers {len(ours)} of the pairs, and a correlation needs {MIN_PAIRS}.",
        )
    if ours.min() == ours.max():
        return Message("constant_measure", "The measure gives every covered pair the same score.")
    if theirs.min() == theirs.max():
        return Message("constant_benchmark", "People gave every covered pair the same score.")
    return None


def _correlations(
    ours: Floats, benchmark: Benchmark, covered: np.ndarray, seed: int
) -> list[dict[str, Estimate]]:
    """For each row of `ours`, which has a measure's scores for the `covered` pairs."""
    theirs = benchmark.scores[covered]
    named: dict[str, Correlations] = {
        "spearman": Spearmans(ours, theirs),
        "pearson": Pearsons(ours, theirs),
        "kendall": Kendalls(ours, theirs),
    }
    if benchmark.weights is not None:
        named["weighted_spearman"] = Spearmans(ours, theirs, benchmark.weights[covered])
    resampled = [np.empty((0, len(ours)))] * len(named)
    if len(theirs) >= MIN_PAIRS_FOR_INTERVAL:
        rng = np.random.default_rng(seed)
        resampled = bootstrap(list(named.values()), rng, usual_count(len(theirs)))
    unweighted = Estimate.undefined(
        Message("no_deviations", "The benchmark does not say how well raters agreed on each pair.")
    )
    return [
        {"weighted_spearman": unweighted}
        | {
            name: _estimate(float(statistic.values[at]), samples[:, at])
            for (name, statistic), samples in zip(named.items(), resampled, strict=True)
        }
        for at in range(len(ours))
    ]


def _estimate(value: float, resampled: Floats) -> Estimate:
    if len(resampled) == 0:
        return Estimate(value)
    low, high = np.nanquantile(resampled, [0.025, 0.975])
    return Estimate(value, interval=(float(low), float(high)))
