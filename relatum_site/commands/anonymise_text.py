"""`relatum anonymise text`. Sanitising takes two runs, with the user's review between them."""

from argparse import ArgumentParser, Namespace
from dataclasses import astuple

import relatum
from relatum.errors import InputError, RelatumError
from relatum.files.cells import parse_number
from relatum.files.input_file import InputFile
from relatum.files.text import detect_encoding, encoding_notes, text_lines
from relatum.files.write import write_table
from relatum.privacy.documents import microaggregate_documents, sanitised_release
from relatum.privacy.microdata import read_microdata
from relatum.privacy.release import Release
from relatum.privacy.sanitise import NO_GUARANTEE, Change, Sanitiser, apply_changes
from relatum.sources.corpus.read import DOCUMENTS
from relatum.words import counted, normalise
from relatum_site.commands import options
from relatum_site.commands.output import print_json, save_file, say, tell, warn

_REVIEW = ("document", "start", "end", "original", "replacement", "reason", "context")


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Each line is a document. With --k, vectors are microaggregated instead."
    parser.add_argument("--column", metavar="NAME", help="the documents are this column of a table")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--review", metavar="CSV", help="write the proposed changes, for you to edit")
    step.add_argument("--apply", metavar="CSV", help="make the changes that are left in that file")
    step.add_argument("--accept-all", action="store_true", help="make them all, unread")
    parser.add_argument("--taxonomy", default="wordnet", metavar="wordnet|FILE")
    parser.add_argument(
        "--corpus", metavar="PATH", help="shows which terms are rare, and which go together"
    )
    parser.add_argument("--documents", choices=DOCUMENTS, help="of the corpus")
    parser.add_argument("--sensitive", action="append", default=[], metavar="TERM")
    parser.add_argument("--threshold", metavar="NATS|TERM", help="what is too informative")
    parser.add_argument("--disclosure", type=options.number(0.01, 1), default=0.75, help="(0.75)")
    parser.add_argument("--query", action="append", default=[], help="should still find documents")
    parser.add_argument("--risky-query", action="append", default=[], help="should not")


def release(args: Namespace) -> Release | None:
    steps = [step for step in (args.k, args.review, args.apply, args.accept_all) if step]
    if len(steps) != 1 or not (args.out or args.review):
        raise RelatumError(
            "First write the proposed changes with --review CSV, then make them with --apply CSV "
            "--out CSV. Or give --accept-all or --k, with --out.",
            code="review_first",
        )
    documents = _read(args)
    asked = {"queries": args.query, "risky_queries": [*args.risky_query, *args.sensitive]}
    if args.k:
        return microaggregate_documents(documents, k=args.k, **asked)
    if args.apply:
        changes, warnings = _reviewed(args.apply, documents), [NO_GUARANTEE]
    else:
        sanitiser = _sanitiser(args)
        changes, warnings = [sanitiser.changes(text) for text in documents], sanitiser.warnings
    if not args.review:
        done = [apply_changes(*both) for both in zip(documents, changes, strict=True)]
        return sanitised_release(documents, done, warnings=warnings, **asked)
    rows = [
        (number, *astuple(change), text[max(change.start - 40, 0) : change.end + 40])
        for number, (text, found) in enumerate(zip(documents, changes, strict=True), 1)
        for change in found
    ]
    save_file(write_table(_REVIEW, rows, file_format="csv", free_text=True), args.review)
    warn(warnings)
    if args.json:
        print_json({"records": len(documents), "changes": len(rows), "warnings": warnings})
    else:
        print(f"{len(rows):,} changes are proposed. Edit or delete rows, then run with --apply.")
    return None


def _read(args: Namespace) -> list[str]:
    if args.column:
        data = read_microdata(
            args.file, table_format=options.table_format(args), names=[args.column]
        )
        texts = tell(data).column(args.column)
    else:
        file = InputFile.of(args.file)
        encoding = args.encoding or detect_encoding(file)
        texts = [line for _, line in text_lines(file, encoding=encoding) if line.strip()]
        say(f"read {args.file}: {counted(len(texts), 'document')}, one a line ({encoding}).")
        warn(() if args.encoding else encoding_notes(file, encoding))
    if not (documents := [text.strip() for text in texts if text.strip()]):
        raise InputError(args.file, "it holds no text.", code="no_text")
    return documents


def _sanitiser(args: Namespace) -> Sanitiser:
    number = parse_number(args.threshold or "")
    return Sanitiser(
        options.read_taxonomy(args.taxonomy),
        corpus=relatum.read_corpus(args.corpus, documents=args.documents) if args.corpus else None,
        sensitive=args.sensitive,
        threshold=args.threshold if number is None else number,
        disclosure=args.disclosure,
    )


def _reviewed(file: str, documents: list[str]) -> list[list[Change]]:
    found: list[list[Change]] = [[] for _ in documents]
    try:
        data = read_microdata(file, names=_REVIEW)
    except InputError as error:
        if "no row under it" in error.cause:
            return found
        raise
    for row, cells in enumerate(zip(*map(data.column, _REVIEW[:5]), strict=True), 1):
        if not any(cells):
            continue
        number, start, end = (
            int(cell) if cell.isascii() and cell.isdigit() else 0 for cell in cells[:3]
        )
        text = documents[number - 1] if 0 < number <= len(documents) else ""
        # A spreadsheet may have rewritten the original, so only its letters are compared.
        letters = ["".join(filter(str.isalpha, normalise(x))) for x in (text[start:end], cells[3])]
        fits = start < end <= len(text) and (letters[0] == letters[1] or not letters[0])
        if not fits or any(c.start < end and start < c.end for c in found[number - 1]):
            raise InputError(
                file,
                f"change {row} does not fit the documents, or overlaps another.",
                code="change_does_not_fit",
            )
        found[number - 1].append(Change(start, end, text[start:end], cells[4], ""))
    return found
