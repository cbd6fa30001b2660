import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from relatum.design.methods import LEVEL_AT, advise_method
from relatum.design.planning import (
    FAIR_HOURLY_PAY,
    PURPOSES,
    Assumptions,
    StudyPlan,
    alternatives,
    best_design,
    fair_reward,
    plan_study,
)
from relatum.errors import RelatumError
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.publishing.charts.decision import trade_off_chart
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, save_chart, warn

_TO_PICK_FROM = ("ratings", "budget", "difference", "purpose", "most_pairs")


def _total(text: str) -> int:
    return options.whole_number(1, 100_000_000)(_without_thousands(text))


def _budget(text: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
        raise ArgumentTypeError(f"write {text} as {text.replace('.', '')}, or with two decimals")
    return options.amount(_without_thousands(text))


def _without_thousands(text: str) -> str:
    """Relatum prints 2,600, so it reads that too. Elsewhere a comma is a decimal one."""
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text.strip())
    return text.replace(",", "") if is_grouped else text


def configure(parser: ArgumentParser) -> None:
    count = options.whole_number(1, 1_000_000)
    group = parser.add_argument_group("let the planner pick the design")
    amounts = group.add_mutually_exclusive_group()
    amounts.add_argument("--ratings", type=_total, metavar="TOTAL", help="the most ratings in all")
    amounts.add_argument("--budget", type=_budget, metavar="AMOUNT", help="with fees")
    gap = options.number(0.001, 0.99)
    amounts.add_argument("--difference", type=gap, metavar="GAP", help="in Spearman, to find")
    group.add_argument(
        "--purpose",
        choices=PURPOSES,
        help="choose a measure, or make a reference data set as Bib100 (choose)",
    )
    group.add_argument(
        "--most-pairs", type=count, metavar="N", help="the most pairs that your words can give"
    )
    group = parser.add_argument_group("or give your own")
    group.add_argument("--pairs", type=count, metavar="N", help="(100)")
    group.add_argument("--ratings-per-pair", type=count, metavar="N", help="(26)")
    options.add_pay(parser)
    parser.add_argument("--fee-percent", type=options.amount, default=Decimal(0), metavar="N")
    group = parser.add_argument_group("assumptions")
    for name, meaning in (
        ("agreement", "ICC(1,1) of the raters"),
        ("correlation", "the two measures' mean Spearman with noiseless scores"),
        ("likeness", "their Spearman with each other"),
    ):
        default = getattr(Assumptions, name)
        group.add_argument(f"--{name}", type=float, default=default, help=f"{meaning} ({default})")
    group.add_argument(
        "--scale-use",
        choices=LEVEL_AT,
        default="differently",
        help="how raters use a rating scale (differently)",
    )
    group.add_argument(
        "--best-worst-seconds",
        type=options.number(1, 600),
        default=BEST_WORST.seconds,
        metavar="N",
        help=f"for one answer, where a rating takes 4 ({BEST_WORST.seconds})",
    )
    parser.add_argument("--chart", metavar="FILE", help="draw the trade-off: svg, pdf or png")
    options.add_json(parser)


def run(args: Namespace) -> None:
    terms: dict[str, Any] = {
        "pairs_per_rater": args.pairs_per_rater,
        "reward": args.reward,
        "fee_percent": args.fee_percent,
        "assumptions": Assumptions(args.agreement, args.correlation, args.likeness),
    }
    if args.budget is not None and args.reward is None:
        reward = terms["reward"] = fair_reward(args.pairs_per_rater)
        hourly = f"or about {FAIR_HOURLY_PAY} an hour"
        warn([f"Assuming a reward of {reward} per rater, {hourly}. Set it with --reward."])
    asked = {name: x for name in _TO_PICK_FROM if (x := getattr(args, name)) is not None}
    if not asked:
        pairs, each = args.pairs or 100, args.ratings_per_pair or 26
        plan = plan_study(pairs=pairs, ratings_per_pair=each, **terms)
    elif args.pairs or args.ratings_per_pair:
        flag = next(iter(asked)).replace("_", "-")
        raise RelatumError(
            f"--{flag} picks the design, so leave out --pairs and --ratings-per-pair.",
            code="flags_conflict",
        )
    else:
        plan = best_design(**asked, **terms)
    others = alternatives(plan, **terms)
    if args.chart:
        save_chart(trade_off_chart(others, plan), args.chart)
    advice = advise_method(
        plan,
        pairs_per_rater=args.pairs_per_rater,
        scale_use=args.scale_use,
        best_worst_seconds=args.best_worst_seconds,
    )
    if args.json:
        print_json(asdict(plan) | {"cost": None if plan.cost is None else float(plan.cost)})
    else:
        _print_plain(plan, others)
        print(f"\n{advice.headline} {advice.reason}\n{advice.best_worst}")


def _print_plain(plan: StudyPlan, others: list[StudyPlan]) -> None:
    print_table(
        [
            ("Pairs", plan.pairs),
            ("Ratings per pair", plan.ratings_per_pair),
            ("Raters", plan.raters),
            ("Cost", None if plan.cost is None else f"{plan.cost:,}"),
            ("Reliability of the means", plan.reliability),
            ("Smallest difference in Spearman that can be found", plan.detectable_difference),
        ]
    )
    if plan.detectable_difference is None:
        print("\nThese are too few pairs to tell two such measures apart.")
    print(f"\nWays to spend {plan.ratings:,} ratings:")
    rows = ((p.pairs, p.ratings_per_pair, p.reliability, p.detectable_difference) for p in others)
    print_table([("pairs", "ratings per pair", "reliability", "difference"), *rows], text_columns=0)
