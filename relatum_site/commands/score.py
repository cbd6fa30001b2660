from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import relatum
from relatum.charts.plots import ranking_chart
from relatum.errors import RelatumError
from relatum.estimate import number_or_none
from relatum.registry import MEASURE_KINDS, measure_kind
from relatum.scoring.evaluate import Evaluation, worst_pairs
from relatum.scoring.ranking import Ranking, rank_measures, rankable
from relatum.taxonomy.wordnet import CORPORA
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, save_chart, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="PAIRS", help="two words and people's score on each row")
    parser.add_argument(
        "--measure", action="append", required=True, metavar="NAME", help=", ".join(MEASURE_KINDS)
    )
    parser.add_argument("--skip-identical", action="store_true", help="drop pairs like tiger/tiger")
    parser.add_argument("--score-column", metavar="COLUMN", help="by header or by number")
    parser.add_argument("--folksonomy", metavar="FILE")
    parser.add_argument("--taxonomy", action="append", choices=["wordnet"], help="(wordnet)")
    parser.add_argument("--ic", choices=CORPORA, default="brown", help="corpus counts (brown)")
    parser.add_argument("--seed", type=options.whole_number(0), default=0, help="for the interval")
    parser.add_argument("--chart", metavar="FILE", help="draw the ranking: svg, pdf or png")
    options.add_json(parser)
    options.add_folksonomy(parser)
    options.add_table_format(parser)


def run(args: Namespace) -> None:
    kinds = [measure_kind(name) for name in args.measure]
    benchmark = relatum.read_benchmark(
        args.file, score_column=args.score_column, table_format=options.table_format(args)
    )
    warn(benchmark.notes)
    if args.skip_identical:
        benchmark = benchmark.without_identical()

    sources: dict[str, relatum.Folksonomy | relatum.Taxonomy] = {}
    if first := next((kind for kind in kinds if kind.needs == "folksonomy"), None):
        if not args.folksonomy:
            raise RelatumError(f"The measure {first.name} needs --folksonomy FILE.")
        sources["folksonomy"] = options.read_folksonomy(args.folksonomy, args)
    if any(kind.needs == "taxonomy" for kind in kinds):
        sources["taxonomy"] = relatum.load_wordnet()

    results = {}
    for kind in kinds:
        given = {"ic": args.ic} if any(option.name == "ic" for option in kind.options) else {}
        measure = relatum.make_measure(kind.name, sources[kind.needs], **given)
        results[kind.name] = result = relatum.evaluate(measure, benchmark, seed=args.seed)
        if result.spearman.reason:
            warn([f"{kind.name}: {result.spearman.reason}"])
    scores = {name: result.scores for name, result in results.items()}
    ranking = rank_measures(
        {name: scores[name] for name in rankable(scores)}, benchmark, seed=args.seed
    )
    if args.chart:
        save_chart(ranking_chart(ranking), args.chart)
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
        for name in args.measure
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
