import gc
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, astuple, fields, replace
from pathlib import Path

import relatum
from relatum.design.stopping import forecast, reliability_curve, why_unclear
from relatum.errors import Message, RelatumError
from relatum.files.input_file import InputFile
from relatum.files.table import Table
from relatum.judgments.automation.sheets import alike_sheets
from relatum.judgments.files import choices_in, describe_choices, read_choices
from relatum.judgments.kinds import Judgments, Kind
from relatum.judgments.ratings.agreement import FOR_COMPLETE_DESIGNS, STATISTICS
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.published import SPREAD_CAVEAT
from relatum.judgments.ratings.rater_model import fit_rater_model, rater_rows
from relatum.judgments.ratings.read import RATINGS
from relatum.judgments.summary import PairSummary
from relatum.publishing.charts.agreement import deviation_chart
from relatum.publishing.charts.plots import intervals_chart
from relatum.words import counted
from relatum_site.commands import options
from relatum_site.commands.output import (
    print_json,
    print_records,
    print_table,
    save_chart,
    say,
    tell,
    warn,
)

_NAMED = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="RATINGS",
        help="with a row for each rating, pair or rater, or as a survey or crowd tool exports "
        "them; or best-worst answers, or comparisons",
    )
    parser.add_argument(
        "--scale", type=float, nargs=2, metavar=("LOW", "HIGH"), help="refuse any other rating"
    )
    parser.add_argument("--pairs", action="store_true", help="also print each pair")
    parser.add_argument(
        "--raters", action="store_true", help="also each rater's offset, slope, noise"
    )
    parser.add_argument("--seed", type=options.whole_number(0), default=0, help="for split-half")
    parser.add_argument("--chart", metavar="FILE", help="draw means and deviations: svg, pdf, png")
    parser.add_argument("--overlay", metavar="RATINGS", help="a second set for that chart")
    group = parser.add_argument_group("the forecast")
    group.add_argument("--reliability", type=float, default=0.95, help="the goal (0.95)")
    options.add_pay(group)
    options.add_json(parser)
    options.add_table_format(parser, RATINGS.corrections)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    if args.overlay and not args.chart:
        raise RelatumError("--overlay goes with --chart.", code="flag_needs_another")
    gc.set_threshold(1_000_000)  # A large file makes many small objects, and no cycles to collect.
    scale = args.scale and (args.scale[0], args.scale[1])
    corrections = options.table_format(args)
    table = RATINGS.open(file := InputFile.of(args.file), corrections)
    if kind := choices_in(table):
        _run_on_choices(args, table, kind)
        return
    ratings = tell(relatum.read_ratings(file, scale=scale, table_format=corrections))
    ahead = forecast(
        ratings,
        reliability=args.reliability,
        pairs_per_rater=args.pairs_per_rater,
        reward=args.reward,
    )
    result = relatum.agreement(ratings, seed=args.seed)
    shown = {
        name: estimate
        for name, estimate in result.statistics.items()
        if ratings.is_complete or name not in FOR_COMPLETE_DESIGNS
    }
    warn(dict.fromkeys(estimate.reason for estimate in shown.values() if estimate.reason))
    if args.chart:
        overlay = options.open_means(args.overlay) if args.overlay else None
        means = relatum.Benchmark.of_ratings(ratings, name=Path(args.file).stem)
        save_chart(deviation_chart(means, overlay), args.chart)
    alike = _alike(RATING, ratings)
    raters = rater_rows(ratings, fit_rater_model(ratings)) if args.raters else None
    if args.json:
        curve = reliability_curve(ratings, up_to=50, with_intervals=False)
        more = {
            "forecast": ahead and ahead.as_json(),
            "curve": [{"ratings_per_pair": k, "reliability": point.value} for k, point in curve],
            "most_disputed": [asdict(pair) for pair in result.most_disputed()],
            "same_answers": alike,
        }
        print_json(result.as_json() | more | ({"rater_model": raters} if raters else {}))
        return
    print(
        f"{result.ratings:,} ratings of {len(result.pairs):,} pairs by {result.raters:,} raters\n"
    )
    rows = ((STATISTICS[name][0], e.value, e.interval) for name, e in shown.items())
    print_table([("", "value", "95% interval"), *rows])
    no_forecast = result.icc_1_1.reason or "Raters agree too little for a forecast."
    outlook = ahead.in_words() if ahead else no_forecast
    why = why_unclear(result.icc_1_k, raters=result.raters, goal=args.reliability, is_final=True)
    if ahead and why:
        guess = f" A rough guess: {outlook}" if ahead.more_raters else ""
        outlook = f"Are the means reliable enough? {why}{guess}"
    print(f"\n{outlook}\n{SPREAD_CAVEAT}")
    if listed := result.pairs if args.pairs else result.most_disputed():
        print("" if args.pairs else "\nThe most disputed pairs:")
        header = [field.name for field in fields(PairSummary)]
        print_table([header, *map(astuple, listed)], text_columns=2)
    if raters:
        print()
        print_records(raters)


def _alike(kind: Kind, judgments: Judgments) -> list[dict[str, str]]:
    """The raters whose answers are too alike, with a warning if there are any."""
    found = alike_sheets(kind.sheets(judgments))
    if found:
        lines = [f"  {name}: {flag.reason}" for name, flag in found.items()]
        rest = [f"  and {len(lines) - _NAMED:,} more, which --json lists"] * (len(lines) > _NAMED)
        head = f"{counted(len(found), 'rater')} gave answers too alike to be independent:"
        warn([Message("same_answers", "\n".join([head, *lines[:_NAMED], *rest]))])
    return [{"rater": name, "reason": flag.reason} for name, flag in found.items()]


def _run_on_choices(args: Namespace, table: Table, kind: Kind) -> None:
    for flag in ("scale", "raters", "overlay"):
        if getattr(args, flag):
            cause = f"--{flag} needs ratings on a scale, but the task was “{kind.label}”."
            raise RelatumError(cause, code="not_ratings")
    notes = list(table.notes)
    judgments, reading = read_choices(table, kind, notes)
    say(f"read {reading}")
    result = kind.summarise_with(judgments, seed=args.seed)
    warn([*notes, *dict.fromkeys(e.reason for e in result.statistics.values() if e.reason)])
    shown = {kind.statistics[name][0]: estimate for name, estimate in result.statistics.items()}
    if args.chart:
        chart = intervals_chart(shown, across="Correlation")
        save_chart(replace(chart, simulated=table.simulated), args.chart)
    alike = _alike(kind, judgments)
    if args.json:
        about = {"kind": kind.key, "simulated": table.simulated}
        print_json(about | result.as_json() | {"same_answers": alike})
        return
    print(f"{describe_choices(judgments, kind.terms.noun)}{' (simulated)' * table.simulated}\n")
    print_table(
        [("", "value", "95% interval"), *((k, e.value, e.interval) for k, e in shown.items())]
    )
    if args.pairs:
        print()
        rows = ((p.word1, p.word2, p.n, p.mean, p.adjusted) for p in result.pairs)
        print_table([("word1", "word2", "n", "mean", "adjusted"), *rows], text_columns=2)
