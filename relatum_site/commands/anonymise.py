from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import relatum
from relatum.errors import InputError, RelatumError, quoted
from relatum.files.cells import parse_number
from relatum.privacy.columns import Protected
from relatum.privacy.grouping import check_k
from relatum.privacy.microdata import read_mapping, read_microdata
from relatum.privacy.operators import Semantics
from relatum.privacy.read_sets import grouped_sets, read_baskets, tag_sets
from relatum.privacy.release import Release, trade_off
from relatum.privacy.sets import SetAnonymiser
from relatum.privacy.table import METHODS, anonymise_table
from relatum.publishing.charts.privacy import trade_off_chart
from relatum.sources.folksonomy.layout import ROLES, open_assignments
from relatum.words import listed
from relatum_site.commands import anonymise_text, options
from relatum_site.commands.output import (
    print_json,
    print_records,
    print_table,
    save_chart,
    save_file,
    say,
    table_format_of,
    tell,
    warn,
)

_SIMILARITIES = ("sanchez", "path", "wu-palmer", "tversky", "lin", "jiang-conrath")


def configure(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{table,sets,text}")
    table = commands.add_parser("table", help="make a table k-anonymous")
    table.add_argument(
        "--column",
        action="append",
        required=True,
        metavar="NAME[=HOW]",
        help="protect it; HOW is a hierarchy's file, wordnet, flat, number, code, date, "
        "date:dmy or date:mdy, and for the private method also number:LOW:HIGH or values:A,B,C",
    )
    table.add_argument(
        "--keep", action="extend", nargs="+", default=[], metavar="NAME", help="copy it unprotected"
    )
    table.add_argument("--method", choices=METHODS, default="mdav")
    table.add_argument("--epsilon", type=float, help="for the private method")
    table.add_argument("--centroid", choices=["sample", "taxonomy"], default="sample")
    table.set_defaults(action=_table)

    sets = commands.add_parser("sets", help="make baskets, or a folksonomy's tag sets, k-anonymous")
    sets.add_argument(
        "--taxonomy", metavar="wordnet|FILE", help="(none: items are equal or unequal)"
    )
    sets.add_argument("--by", nargs=2, metavar=("OWNER", "ITEM"), help="columns of a table")
    sets.add_argument("--benchmark", action="append", default=[], help="to see user-cosine change")
    options.add_folksonomy(sets)
    sets.set_defaults(action=_sets)

    text = commands.add_parser("text", help="sanitise documents, or microaggregate their vectors")
    anonymise_text.configure(text)
    text.set_defaults(action=anonymise_text.release)
    for command in (table, sets):
        command.add_argument("--map", metavar="FILE", help="rows of an unknown value and its term")
        command.add_argument("--measure", choices=_SIMILARITIES, default="sanchez")
        command.add_argument("--chart", metavar="FILE", help="loss and risk for several k")
    for command in (table, sets, text):
        command.add_argument("file", metavar="FILE")
        command.add_argument("--k", type=options.whole_number(2), required=command is not text)
        command.add_argument("--out", metavar="CSV", required=command is not text, help="or .xlsx")
        command.add_argument(
            "--exact",
            action="store_true",
            help="keep text exact, even if a spreadsheet would run it as a formula",
        )
        options.add_json(command)
        options.add_table_format(command, ["decimal"] if command is table else [])


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    if (release := args.action(args)) is None:
        return
    save_file(release.write(table_format_of(args.out), free_text=not args.exact), args.out)
    for column, values in release.unknown.items():
        some = ", ".join(map(quoted, values[:10]))
        advice = "Give them terms that it has, with --map."
        warn([f"{column}: {len(values):,} values are not in the taxonomy: {some}. {advice}"])
    if kinds := release.details.get("protected_as"):
        say(f"protected {listed([f'{quoted(name)} as {kind}' for name, kind in kinds.items()])}.")
    warn(release.warnings)
    report = release.as_json()
    if args.json:
        print_json(report)
        return
    print_table(
        (name.replace("_", " "), x) for name, x in report.items() if isinstance(x, int | float)
    )
    for rows in (report.get(name) for name in ("user_cosine", "queries", "risky_queries")):
        if rows:
            print()
            print_records(rows)


def _semantics(args: Namespace) -> Callable[[str | None], Semantics]:
    mapping = read_mapping(args.map) if args.map else {}

    @cache
    def of(name: str | None) -> Semantics:
        if not name:
            return Semantics()
        taxonomy = options.read_taxonomy(name)
        known = {value: term for value, term in mapping.items() if taxonomy.knows(term)}
        return Semantics(taxonomy, relatum.make_measure(args.measure, taxonomy), known)

    return of


def _table(args: Namespace) -> Release:
    names = [name for spec in (*args.column, *args.keep) for name in {spec, spec.partition("=")[0]}]
    data = tell(read_microdata(args.file, table_format=options.table_format(args), names=names))
    semantics = _semantics(args)
    protect = [_protected(spec, spec in data.header, semantics) for spec in args.column]
    if args.chart and args.method == "private":
        raise RelatumError(
            "The private method reports no loss or risk, so it has no chart.", code="no_chart"
        )

    def release(k: int) -> Release:
        chosen = {"keep": args.keep, "method": args.method, "epsilon": args.epsilon}
        return anonymise_table(
            data, protect, k=k, whole_taxonomy=args.centroid == "taxonomy", **chosen
        )

    return _with_chart(args, release)


def _protected(spec: str, is_name: bool, semantics: Callable[[str | None], Semantics]) -> Protected:
    name, _, how = (spec, "", "") if is_name else spec.partition("=")
    kind, _, rest = how.partition(":")
    if kind == "number":
        low, _, high = rest.partition(":")
        ends = parse_number(low), parse_number(high)
        if rest and (ends[0] is None or ends[1] is None):
            raise RelatumError(
                f"Give the bounds of {quoted(name)} as in number:0:100.", code="bad_bounds"
            )
        return Protected(name, kind="number", bounds=(ends[0] or 0, ends[1] or 0) if rest else None)
    if kind in ("code", "date") and not Path(how).exists():
        return Protected(name, kind="code" if kind == "code" else "date", order=rest or None)
    if kind in ("flat", "values"):
        return Protected(
            name, kind="text", values=[x.strip() for x in rest.split(",") if x.strip()]
        )
    return Protected(name, semantics(how))


def _sets(args: Namespace) -> Release:
    corrections = options.table_format(args)
    if args.by:
        data = tell(read_microdata(args.file, table_format=corrections, names=args.by))
        sets = grouped_sets(data, *args.by)
    elif args.columns or args.tags or args.layout or _is_folksonomy(args):
        sets = tag_sets(options.read_folksonomy(args.file, args, corrections))
        warn([f"{args.file} was read as a folksonomy, with a set of tags for each user."])
    else:
        sets = tell(read_baskets(args.file, table_format=corrections)).sets
    check_k(args.k, len(sets))
    benchmarks = [options.open_benchmark(file) for file in args.benchmark]
    anonymiser = SetAnonymiser(sets, _semantics(args)(args.taxonomy))
    return _with_chart(args, lambda k: anonymiser.release(k, benchmarks=benchmarks))


def _is_folksonomy(args: Namespace) -> bool:
    with suppress(InputError):
        layout = open_assignments(args.file, options.table_format(args))
        return layout.name != "table" or None not in map(layout.table.find, ROLES)
    return False


def _with_chart(args: Namespace, make: Callable[[int], Release]) -> Release:
    release = make(args.k)
    if not args.chart:
        return release
    points = trade_off(make, release, args.k)
    save_chart(trade_off_chart(points, chosen=args.k), args.chart)
    return replace(release, details={**release.details, "trade_off": points})
