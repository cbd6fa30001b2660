from argparse import ArgumentParser, Namespace
from dataclasses import asdict, astuple

from relatum.design.duplicates import duplicates_table, likely_duplicates
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, save_file

_TAGS_PRINTED = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a user, a tag and a resource on each row")
    parser.add_argument(
        "--duplicates", metavar="FILE", help="list likely duplicate tags there as CSV, for --merge"
    )
    options.add_json(parser)
    options.add_folksonomy(parser)
    options.add_table_format(parser)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    folksonomy = options.read_folksonomy(args.file, args, options.table_format(args))
    if args.duplicates:
        save_file(duplicates_table(likely_duplicates(folksonomy), "csv"), args.duplicates)
    report = folksonomy.report
    header = ("tag", "assignments", "users", "stability", "maturity")
    columns = (folksonomy.uses, folksonomy.users, folksonomy.stability, folksonomy.maturity)
    top = list(zip(folksonomy.tags, *(column.tolist() for column in columns), strict=True))
    if args.json:
        print_json(
            {
                "as_written": asdict(report.before),
                "raw": asdict(report.raw),
                "filtered": asdict(report.filtered),
                "skipped_rows": report.skipped_rows,
                "top_tags": [dict(zip(header, row, strict=True)) for row in top],
            }
        )
        return
    print_table(
        [
            ("", *asdict(report.raw)),
            ("as read", *astuple(report.before)),
            ("filtered", *astuple(report.filtered)),
        ]
    )
    print(f"\nSkipped rows: {report.skipped_rows:,}\n")
    print_table([header, *top[:_TAGS_PRINTED]])
