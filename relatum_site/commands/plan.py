from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from decimal import Decimal

from relatum.ratings.planning import Assumptions, plan_study
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table


def configure(parser: ArgumentParser) -> None:
    count = options.whole_number(1, 1_000_000)
    parser.add_argument("--pairs", type=count, default=100, metavar="N", help="(100)")
    parser.add_argument("--ratings-per-pair", type=count, default=26, metavar="N", help="(26)")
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
    options.add_json(parser)


def run(args: Namespace) -> None:
    plan = plan_study(
        pairs=args.pairs,
        ratings_per_pair=args.ratings_per_pair,
        pairs_per_rater=args.pairs_per_rater,
        reward=args.reward,
        fee_percent=args.fee_percent,
        assumptions=Assumptions(args.agreement, args.correlation, args.likeness),
    )
    if args.json:
        print_json(asdict(plan) | {"cost": None if plan.cost is None else float(plan.cost)})
        return
    print_table(
        [
            ("Raters", plan.raters),
            ("Cost", None if plan.cost is None else f"{plan.cost:,}"),
            ("Reliability of the means", plan.reliability),
            ("Least difference in Spearman that can be found", plan.detectable_difference),
        ]
    )
    if plan.detectable_difference is None:
        print("\nSo few pairs cannot tell any two such measures apart.")
