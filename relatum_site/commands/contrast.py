import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from textwrap import fill

import numpy as np

from relatum.evaluation.contrast.contrast import Contrast, Shared
from relatum.evaluation.contrast.matching import MATCHES
from relatum.evaluation.contrast.sides import Side, read_side
from relatum.evaluation.contrast.verdicts import Verdicts
from relatum.files.results import SIMULATED
from relatum.judgments.ratings.read import RATINGS
from relatum.publishing.charts.contrast import contrast_chart
from relatum_site.commands import measuring, options
from relatum_site.commands.output import print_json, print_table, save_chart, tell, warn


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Name some measures to see whether the verdict changes."
    parser.add_argument(
        "files",
        nargs=2,
        metavar="RATINGS",
        help="raw ratings or choices; scores alone, as in FILE:COLUMN, give no ceiling",
    )
    parser.add_argument(
        "--match", choices=MATCHES, default="words", help="order suits two languages (words)"
    )
    parser.add_argument(
        "--count", type=options.whole_number(0), default=10, help="pairs to print (10)"
    )
    parser.add_argument("--seed", type=options.whole_number(0), default=0, help="for resampling")
    parser.add_argument("--chart", metavar="FILE", help="draw the scores: svg, pdf, png or csv")
    options.add_json(parser)
    measuring.add_measures(parser)
    options.add_table_format(parser, RATINGS.corrections)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    stems = [Path(options.with_column(file)[0]).stem for file in args.files]
    tails = [Path(file).name for file in args.files]
    names = next(two for two in (stems, tails, args.files, ("First", "Second")) if two[0] != two[1])
    first, second = (_read(file, name, args) for file, name in zip(args.files, names, strict=True))
    shared = Shared.of(first, second, args.match)
    result, failures = shared.contrast(seed=args.seed), dict[str, str]()
    if args.measure or args.scores or args.plugin or args.model:
        verdicts, failures = _verdicts(shared, args)
        result = replace(result, verdicts=verdicts)
    warn([*result.notes, *[SIMULATED] * result.simulated])
    if args.chart:
        save_chart(contrast_chart(result), args.chart)
    if args.json:
        print_json(result.as_json() | {"failures": failures})
    else:
        _print(result, args.count)
    if failures:
        sys.exit(1)


def _read(file: str, name: str, args: Namespace) -> Side:
    if options.with_column(file)[1]:
        return Side.of_scores(options.open_benchmark(file), name=name)
    return tell(read_side(file, name=name, table_format=options.table_format(args)))


def _verdicts(shared: Shared, args: Namespace) -> tuple[Verdicts, dict[str, str]]:
    ours, theirs = (side.pairs for side in shared.sides)
    pairs = ours + theirs if args.match == "order" else ours
    sources = measuring.Sources(args, {word for pair in pairs for word in pair})
    found, failures = measuring.try_each(
        sources.asked_for(args.measure), lambda measure: np.asarray(measure.score(pairs))
    )
    sources.refuse_no_coverage(found, pairs)
    parts = slice(len(ours)), slice(-len(theirs), None)
    scores = [{name: values[part] for name, values in found.items()} for part in parts]
    return shared.verdicts(scores, seed=args.seed), failures


def _print(result: Contrast, count: int) -> None:
    print(fill(result.sentence, 100, break_on_hyphens=False), end="\n\n")
    rows = ((name, one.value, one.interval) for name, one in result.statistics)
    print_table([("", "value", "95% interval"), *rows])
    if pairs := result.most_different(count):
        print("\nThe pairs that differ most:")
        names = (result.first.name, result.second.name)
        listed = (
            (p.label, p.first_score, p.second_score, f"{p.first_rank:g}", f"{p.second_rank:g}")
            for p in pairs
        )
        print_table([("pair", *names, *(f"rank in {name}" for name in names)), *listed])
    if verdicts := result.verdicts:
        print()
        for name, verdict in zip(verdicts.names, (verdicts.first, verdicts.second), strict=True):
            print(fill(f"{name}: {verdict.sentence}", 100, break_on_hyphens=False))
        print(fill(verdicts.sentence, 100, break_on_hyphens=False))
