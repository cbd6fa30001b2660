from argparse import ArgumentParser, Namespace
from dataclasses import astuple

import relatum
from relatum.ratings.agreement import STATISTICS
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_table, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="RATINGS",
        help="long (rater, word1, word2, rating) or wide (two words, then a column per rater)",
    )
    parser.add_argument("--pairs", action="store_true", help="also print each pair")
    options.add_json(parser)
    options.add_table_format(parser)


def run(args: Namespace) -> None:
    ratings = relatum.read_ratings(args.file, table_format=options.table_format(args))
    result = relatum.agreement(ratings)
    warn(ratings.notes)
    warn(dict.fromkeys(e.reason for e in result.statistics.values() if e.reason))
    if args.json:
        print_json(result.as_json())
        return
    print_table(
        [
            ("Ratings", result.ratings),
            ("Raters", result.raters),
            ("Pairs", len(result.pairs)),
            *((STATISTICS[name][0], e.value) for name, e in result.statistics.items()),
        ]
    )
    if args.pairs:
        print()
        header = ("word1", "word2", "n", "mean", "sd", "adjusted")
        print_table([header, *map(astuple, result.pairs)], text_columns=2)
