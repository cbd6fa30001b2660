"""Many measures against many benchmarks, as one table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from relatum.estimate import Interval, number_or_none
from relatum.evaluation.evaluate import MIN_PAIRS_FOR_INTERVAL, evaluate_scores
from relatum.files.results import ResultTable
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.correlation import spearman
from relatum.measures.meanings import pairs_for
from relatum.measures.protocol import Measure


class Outcome(NamedTuple):
    """All are None if the measure could not be scored."""

    spearman: float | None = None
    pairs: int | None = None
    """How many it covers."""
    interval: Interval | None = None


NO_OUTCOME = Outcome()


def outcomes(
    measure: Measure, benchmarks: Sequence[Benchmark], *, with_intervals: bool = False
) -> list[Outcome]:
    """The intervals are those that `evaluate` gives."""
    pairs = [pair for benchmark in benchmarks for pair in benchmark.pairs]
    scores = measure.score(pairs_for(measure, pairs))
    ends = np.cumsum([len(benchmark.pairs) for benchmark in benchmarks], dtype=np.int64)
    found: list[Outcome] = []
    for benchmark, ours in zip(benchmarks, np.split(scores, ends), strict=False):
        covered, interval = ~np.isnan(ours), None
        value = spearman(ours[covered], benchmark.scores[covered]) if covered.any() else np.nan
        if with_intervals:
            interval = evaluate_scores(ours, replace(benchmark, weights=None)).spearman_ci
        found.append(Outcome(number_or_none(value), int(covered.sum()), interval))
    return found


def comparison_table(
    results: Mapping[str, Sequence[Outcome]],
    benchmarks: Sequence[str],
    *,
    key: str = "results",
    title: str = "Measures against benchmarks",
    simulated: bool = False,
) -> ResultTable:
    note = (
        "Spearman's correlation with people's scores, and the number of pairs that the measure "
        f"covers. With fewer than {MIN_PAIRS_FOR_INTERVAL} pairs, none is given."
    )
    shown = [
        [one if (one.pairs or 0) >= MIN_PAIRS_FOR_INTERVAL else NO_OUTCOME for one in row]
        for row in results.values()
    ]
    return ResultTable(
        key,
        title,
        ["Measure", *benchmarks],
        [[name, *(one.spearman for one in row)] for name, row in zip(results, shown, strict=True)],
        note,
        [[one.pairs for one in row] for row in results.values()],
        simulated,
        [[one.interval for one in row] for row in shown],
    )
