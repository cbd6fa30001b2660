"""Many measures against many benchmarks, as one table."""

from collections.abc import Mapping, Sequence

import numpy as np

from relatum.estimate import number_or_none
from relatum.evaluation.evaluate import MIN_PAIRS_FOR_INTERVAL
from relatum.files.results import ResultTable
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.correlation import spearman
from relatum.measures.meanings import pairs_for
from relatum.measures.protocol import Measure

Outcome = tuple[float | None, int | None]
"""Spearman, and the pairs covered. Both are None if the measure could not be scored."""
NO_OUTCOME: Outcome = (None, None)


def outcomes(measure: Measure, benchmarks: Sequence[Benchmark]) -> list[Outcome]:
    pairs = [pair for benchmark in benchmarks for pair in benchmark.pairs]
    scores = measure.score(pairs_for(measure, pairs))
    ends = np.cumsum([len(benchmark.pairs) for benchmark in benchmarks], dtype=np.int64)
    found: list[Outcome] = []
    for benchmark, ours in zip(benchmarks, np.split(scores, ends), strict=False):
        covered = ~np.isnan(ours)
        value = spearman(ours[covered], benchmark.scores[covered]) if covered.any() else np.nan
        found.append((number_or_none(value), int(covered.sum())))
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
    rows = [
        [name, *(value if (pairs or 0) >= MIN_PAIRS_FOR_INTERVAL else None for value, pairs in row)]
        for name, row in results.items()
    ]
    counts = [[pairs for _, pairs in row] for row in results.values()]
    return ResultTable(key, title, ["Measure", *benchmarks], rows, note, counts, simulated)
