"""The analysis's tables, numbered as in the paper."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from relatum.evaluation.analysis.grounding import TOP_TAGS, Grounded, Grounding
from relatum.evaluation.compare import comparison_table, outcomes
from relatum.files.results import ResultTable
from relatum.files.write import Cell
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.standard import recognise
from relatum.measures.protocol import Measure
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.taxonomy.taxonomy import Taxonomy

_TOPS = (100, 500, 1000, 5000, TOP_TAGS)


def sizes(folksonomy: Folksonomy) -> ResultTable:
    report = folksonomy.report
    return ResultTable(
        "table-1",
        "Size of the folksonomy",
        ["Data", "Users", "Tags", "Resources", "Assignments"],
        [["Before filtering", *astuple(report.before)], ["Filtered", *astuple(report.filtered)]],
        "Both are counted after normalising the tags and removing repeats.",
    )


def benchmark_statistics(benchmarks: Sequence[Benchmark]) -> ResultTable:
    return ResultTable(
        "table-2",
        "The benchmarks",
        ["Benchmark", "Pairs", "Words", "Score range", "Ratings per pair"],
        [
            [
                one.name,
                len(one.pairs),
                len(one.words),
                "{:g} to {:g}".format(*one.bounds),
                _raters(one),
            ]
            for one in benchmarks
        ],
        "For a published benchmark, the last two columns are its publishers' figures.",
        simulated=_any_simulated(benchmarks),
    )


def wordnet_overlap(folksonomy: Folksonomy, wordnet: Taxonomy) -> ResultTable:
    known = np.cumsum([wordnet.knows(tag) for tag in folksonomy.tags[:TOP_TAGS]])
    tops = _tops(folksonomy)
    return ResultTable(
        "table-3",
        "Top tags that are in WordNet",
        ["In WordNet", *tops.values()],
        [
            ["Tags", *(int(known[top - 1]) for top in tops)],
            ["Share", *(float(known[top - 1] / top) for top in tops)],
        ],
        "A tag counts if it, or its base form, is one of WordNet's nouns.",
    )


def wordnet_grounding(grounding: Grounding, results: Mapping[str, Grounded]) -> ResultTable:
    rows: list[Sequence[Cell]] = [[name, *astuple(result)] for name, result in results.items()]
    return ResultTable(
        "table-4",
        "Grounding in WordNet",
        ["Measure", "Jiang-Conrath", "Path", "Tags", "No neighbour", "Kendall's tau"],
        [*rows, ["Any two tags", *grounding.by_chance(), None, None, None]],
        f"Of the top tags, {len(grounding.tags):,} are in WordNet. The two distances are means, "
        "from each to the closest other one under the measure; lower is better. Path counts edges, "
        "and Jiang-Conrath uses the Brown corpus with add-one counts. Tau compares the measure "
        f"with Jiang-Conrath on {grounding.pairs_sampled:,} pairs of these tags; higher is better.",
    )


def against_people(
    key: str, title: str, measures: Mapping[str, Measure], benchmarks: Sequence[Benchmark]
) -> ResultTable:
    distinct = [benchmark.without_identical() for benchmark in benchmarks]
    table = comparison_table(
        {
            name: outcomes(measure, distinct, with_intervals=True)
            for name, measure in measures.items()
        },
        [benchmark.name for benchmark in benchmarks],
        key=key,
        title=title,
        simulated=_any_simulated(benchmarks),
    )
    return replace(table, note=f"{table.note} Pairs of a word with itself are left out.")


def benchmark_overlap(folksonomy: Folksonomy, benchmarks: Sequence[Benchmark]) -> ResultTable:
    tops, rows = _tops(folksonomy), list[Sequence[Cell]]()

    def rank(word: str) -> int:
        return len(folksonomy.tags) if (row := folksonomy.find(word)) is None else row

    for benchmark in benchmarks:
        words = [rank(word) for word in benchmark.words]
        pairs = [max(map(rank, pair)) for pair in benchmark.without_identical().pairs]
        for what, ranks in (("words", words), ("pairs", pairs)):
            within = (sum(at < top for at in ranks) for top in tops)
            rows.append([f"{benchmark.name}, {what}", *within, len(ranks)])
    return ResultTable(
        "table-8",
        "Benchmark words and pairs among the top tags",
        ["Benchmark", *tops.values(), "Of"],
        rows,
        "A pair counts if both of its words do. Pairs of a word with itself are left out.",
    )


def _tops(folksonomy: Folksonomy) -> dict[int, str]:
    sizes = (min(top, len(folksonomy.tags)) for top in _TOPS)
    return {size: f"Top {size:,}" for size in sizes}


def _raters(benchmark: Benchmark) -> str | None:
    if known := recognise(benchmark):
        return known.ratings_per_pair
    if benchmark.counts is None or np.isnan(benchmark.counts).any():
        return None
    fewest, most = benchmark.counts.min(), benchmark.counts.max()
    return f"{fewest:g}" if fewest == most else f"{fewest:g} to {most:g}"


def _any_simulated(benchmarks: Sequence[Benchmark]) -> bool:
    return any(benchmark.simulated for benchmark in benchmarks)
