from argparse import ArgumentParser, Namespace

import relatum
from relatum.errors import RelatumError
from relatum.estimate import number_or_none
from relatum.registry import MEASURE_KINDS, measure_kind
from relatum.taxonomy.wordnet import CORPORA
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, warn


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

    results = []
    for kind in kinds:
        given = {"ic": args.ic} if any(option.name == "ic" for option in kind.options) else {}
        measure = relatum.make_measure(kind.name, sources[kind.needs], **given)
        result = relatum.evaluate(measure, benchmark, seed=args.seed)
        if result.spearman.reason:
            warn([f"{kind.name}: {result.spearman.reason}"])
        results.append(
            {
                "measure": kind.name,
                "spearman": result.spearman.value,
                "spearman_ci": result.spearman_ci or [None, None],
                "pearson": result.pearson.value,
                "pairs_scored": result.pairs_scored,
                "pairs_total": result.pairs_total,
                "undefined": result.spearman.reason,
                "scores": [number_or_none(score) for score in result.scores],
            }
        )
    if args.json:
        print_json({"results": results})
    else:
        header = ("measure", "Spearman", "95% interval", "Pearson", "scored", "of")
        print_table([header, *(list(result.values())[: len(header)] for result in results)])
