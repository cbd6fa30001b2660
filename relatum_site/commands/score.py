from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import relatum
from relatum.charts.plots import ranking_chart
from relatum.estimate import number_or_none
from relatum.scoring.evaluate import Evaluation, worst_pairs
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
    benchmark = options.read_benchmark(args.file, args)
    makers = measuring.Sources(args, benchmark.words).asked_for(args.measure)
    results = {}
    for name, make in makers.items():
        results[name] = result = relatum.evaluate(make(), benchmark, seed=args.seed)
        if result.spearman.reason:
            warn([f"{name}: {result.spearman.reason}"])
    scores = {name: result.scores for name, result in results.items()}
    ranking = rank_measures(
        {name: scores[name] for name in rankable(scores)}, benchmark, seed=args.seed
    )
    if args.chart:
        save_chart(ranking_chart(ranking, simulated=benchmark.simulated), args.chart)
    if not args.json:
        _print_plain(results, ranking)
        return
    listed = [
        {
            "measure": name,
            **results[name].as_json(),
            "worst": [asdict(miss) for miss in worst_pairs(scores[name], benchmark)],
            "scores": [number_or_none(score) for score in scores[name]],
        }
        for name in (args.measure if set(args.measure) == set(results) else results)
    ]
    print_json({"results": listed, "ranking": ranking.as_json()})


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
