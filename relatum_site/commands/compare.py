import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial

from relatum.errors import unknown
from relatum.evaluation.compare import NO_OUTCOME, comparison_table, outcomes
from relatum.files.results import STYLES
from relatum.files.scores import SCORED_PAIRS
from relatum_site.commands import measuring, options
from relatum_site.commands.output import file_format_of, print_json, print_results, save_file


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Without --measure, it takes every measure for which a source is given."
    parser.add_argument("files", nargs="+", metavar="PAIRS[:COLUMN]", help="the benchmarks")
    options.add_benchmark(parser)
    parser.add_argument("--out", metavar="FILE", help="also write the table: csv or tex")
    options.add_json(parser)
    measuring.add_measures(parser)
    options.add_table_format(parser, SCORED_PAIRS.corrections)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    file_format = file_format_of(args.out or "")
    if args.out and file_format not in STYLES:
        raise unknown("table format", file_format, STYLES)
    benchmarks = [options.read_benchmark(file, args) for file in args.files]
    sources = measuring.Sources(args, {word for one in benchmarks for word in one.words})
    makers = sources.asked_for(args.measure or sources.possible(), apart=True)
    score = partial(outcomes, benchmarks=benchmarks, with_intervals=bool(args.out or args.json))
    found, failures = measuring.try_each(makers, score)
    results = {name: found.get(name, [NO_OUTCOME] * len(benchmarks)) for name in makers}
    simulated = any(one.simulated for one in benchmarks)
    table = comparison_table(results, [one.name for one in benchmarks], simulated=simulated)
    if args.json:
        print_json(asdict(table) | {"failures": failures})
    else:
        print_results(table)
    if args.out:
        save_file(table.render(file_format), args.out)
    if failures:
        sys.exit(1)
