from argparse import ArgumentParser, Namespace
from collections import Counter

from relatum.design.pairs import BANDS, generate_pairs
from relatum.design.planning import PURPOSES
from relatum.errors import InputError, quoted
from relatum.files.lists import read_word_list
from relatum.files.write import write_table
from relatum.terms import meanings_as_json, respelt
from relatum.words import counted, item_fault, normalise
from relatum_site.commands import measuring, options
from relatum_site.commands.output import print_json, print_table, save_file, table_format_of, tell

_USES = PURPOSES["choose"].max_uses


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="WORDS",
        help="one a line, or a table with definitions, contexts or concepts",
    )
    count = options.whole_number(1, 100_000)
    parser.add_argument("--count", type=count, default=100, metavar="N", help="pairs (100)")
    parser.add_argument(
        "--max-uses", type=count, default=_USES, metavar="N", help=f"of one word ({_USES})"
    )
    parser.add_argument("--seed", type=options.whole_number(0), default=0)
    parser.add_argument("--out", metavar="FILE", required=True, help="csv, tsv or xlsx")
    options.add_json(parser)
    measuring.add_measures(parser)
    options.add_table_format(parser)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    file_format = table_format_of(args.out)
    given = tell(read_word_list(args.file, table_format=options.table_format(args))).words
    spellings: dict[str, str] = {}
    for word in given:
        if fault := item_fault(word):
            raise InputError(args.file, f"the word {quoted(word)} {fault}.", code="bad_word")
        # As in a campaign, `Jazz` and `jazz` are one word.
        spellings.setdefault(respelt(word, normalise), respelt(word, _composed))
    words = list(spellings.values())
    sources = measuring.Sources(args, words)
    makers = sources.asked_for(args.measure or sources.possible())
    measures = {name: make() for name, make in makers.items()}
    chosen = generate_pairs(
        words, measures, count=args.count, max_uses=args.max_uses, seed=args.seed
    )
    header = ("word1", "word2", "chosen_by", "band")
    rows = [
        (*one.pair, one.chosen_by, None if one.band is None else BANDS[one.band]) for one in chosen
    ]
    save_file(write_table(header, rows, file_format=file_format), args.out)
    if args.json:
        listed = (dict(zip(header, row, strict=True)) | meanings_as_json(row[:2]) for row in rows)
        print_json({"pairs": list(listed)})
        return
    print(f"Wrote {counted(len(rows), 'pair')} to {args.out}.\n")
    bands = Counter(row[3] for row in rows)
    print_table([("band", "pairs"), *((band, bands[band]) for band in BANDS)])


def _composed(word: str) -> str:
    return normalise(word, lowercase=False)
