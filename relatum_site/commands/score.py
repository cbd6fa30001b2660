import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import numpy as np

from relatum.charts.plots import ranking_chart
from relatum.estimate import number_or_none
from relatum.pairs.benchmark import Benchmark
from relatum.scoring.evaluate import Evaluation, evaluate_scores, worst_pairs
from relatum.scoring.ranking import Ranking, rank_measures, rankable
from relatum_site.commands import measuring, options
from relatum_site.commands.output import print_json, print_table, save_chart, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="PAIRS", help="two words and people's score on each row")
    options.add_benchmark(parser)
    parser.add_argument("--seed", type=options.whole_number(0), default=0, help="for the interval")
    parser.add_argument("--chart", metavar="FILE", help="draw the ranking: svg, pdf or png")
    options.add_json(parser)
    measuring.add_measures(parser)
    options.add_table_format(parser)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    benchmark = options.read_benchmark(args.file, args)
    makers = measuring.Sources(args, benchmark.words).asked_for(args.measure)
    found, failures = measuring.try_each(makers, lambda measure: measure.score(benchmark.pairs))
    nothing = np.full(len(benchmark.pairs), np.nan)
    results = {n: evaluate_scores(found.get(n, nothing), benchmark, seed=args.seed) for n in makers}
    warn(f"{name}: {why}" for name in found if (why := results[name].spearman.reason))
    scores = {name: result.scores for name, result in results.items()}
    ranking = rank_measures(
        {name: scores[name] for name in rankable(scores)}, benchmark, seed=args.seed
    )
    if args.chart:
        save_chart(ranking_chart(ranking, simulated=benchmark.simulated), args.chart)
    if args.json:
        names = args.measure if set(args.measure) == set(results) else list(results)
        listed = [_as_json(name, results[name], benchmark) for name in names]
        print_json({"results": listed, "ranking": ranking.as_json(), "failures": failures})
    else:
        _print_plain(results, ranking)
    if failures:
        sys.exit(1)


def _as_json(name: str, result: Evaluation, benchmark: Benchmark) -> dict[str, object]:
    return {
        "measure": name,
        **result.as_json(),
        "worst": [asdict(miss) for miss in worst_pairs(result.scores, benchmark)],
        "scores": [number_or_none(score) for score in result.scores],
    }


def _print_plain(results: dict[str, Evaluation], ranking: Ranking) -> None:
    header = ("measure", "Spearman", "95% interval", "Pearson", "Kendall", "weighted")

    def cells(name: str, r: Evaluation) -> tuple[object, ...]:
        others = (r.pearson.value, r.kendall.value, r.weighted_spearman.value)
        return (name, r.spearman.value, r.spearman_ci, *others)

    own = ((*cells(name, r), r.pairs_scored, r.pairs_total) for name, r in results.items())
    print_table([(*header, "scored", "of"), *own])
    if len(ranking.standings) > 1:
        print(f"\nRanked on the {ranking.pairs_shared:,} pairs that these all cover.")
        tested = "Measures that share a letter cannot be told apart."
        print(tested if ranking.differences else "That is too few to test them.", end="\n\n")
        shared = ((*cells(s.measure, s.shared), "".join(s.groups)) for s in ranking.standings)
        print_table([(*header, "groups"), *shared])
