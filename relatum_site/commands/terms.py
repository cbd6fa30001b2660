from argparse import ArgumentParser, Namespace

import relatum
from relatum.errors import RelatumError
from relatum.files.write import Cell, write_table
from relatum.sources.corpus.read import DOCUMENTS
from relatum.sources.corpus.terms import NO_TERMS
from relatum.terms import meaning_of, plain
from relatum.words import counted
from relatum_site.commands import options
from relatum_site.commands.output import (
    print_json,
    print_table,
    save_file,
    say,
    table_format_of,
    warn,
)

_TAXONOMIES = (".obo", ".owl", ".ttl", ".rdf")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="CORPUS",
        help="text, a folder or an archive; or a taxonomy (see --branch)",
    )
    count = options.whole_number(1, 10_000)
    parser.add_argument("--count", type=count, default=200, metavar="N", help="(200)")
    parser.add_argument("--language", metavar="CODE", help="of the corpus, such as de (detected)")
    parser.add_argument("--documents", choices=DOCUMENTS, help="what the corpus's documents are")
    parser.add_argument(
        "--branch", metavar="CONCEPT", help="list the concepts under it, with their definitions"
    )
    parser.add_argument("--out", metavar="FILE", help="csv, tsv or xlsx, for `relatum pairs`")
    parser.add_argument(
        "--contexts", action="store_true", help="in that file, make each example its term's context"
    )
    options.add_json(parser)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    file_format = args.out and table_format_of(args.out)
    name = args.file.lower().removesuffix(".gz")
    is_taxonomy = args.branch is not None or name == "wordnet" or name.endswith(_TAXONOMIES)
    if args.contexts and (is_taxonomy or not args.out):
        raise RelatumError("--contexts goes with a corpus and --out.", code="flag_needs_another")
    rows: list[tuple[Cell, ...]]
    header: tuple[str, ...]
    if not is_taxonomy:
        found = relatum.find_terms(
            args.file, count=args.count, language=args.language, documents=args.documents
        )
        say(f"read {args.file}: {counted(len(found), 'typical term')}.")
        warn([] if found else [NO_TERMS])
        header, rows = ("term", "count", "score", "example"), list(found)
    else:
        taxonomy = options.read_taxonomy(args.file)
        terms = relatum.branch_terms(taxonomy, args.branch or "")[: args.count]
        header = ("term", "concept", "definition")
        rows = [
            (plain(one), *(meaning_of(one).get(name, "") for name in header[1:])) for one in terms
        ]
    if args.out:
        names = [*header[:-1], "context"] if args.contexts else header
        save_file(write_table(names, rows, file_format=file_format), args.out)
    if args.json:
        print_json({"terms": [dict(zip(header, row, strict=True)) for row in rows]})
    else:
        print_table([header[:3], *(row[:3] for row in rows)], text_columns=3 if is_taxonomy else 1)
