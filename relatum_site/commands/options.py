"""Options that several commands take."""

import os
import re
import tempfile
from argparse import (
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    _ActionsContainer,
)
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import fields, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import relatum
from relatum.errors import RelatumError
from relatum.files.cells import SEPARATORS, parse_number
from relatum.files.lists import read_merges, read_names
from relatum.files.numbers import DECIMAL_MARKS
from relatum.files.table import TableFormat
from relatum.files.write import skipped_rows_writer
from relatum.sources.folksonomy.dumps import RESOURCE_FILES, TAG_NAMES_FILE
from relatum.sources.folksonomy.layout import LAYOUTS
from relatum.sources.folksonomy.tag_cells import TAG_SEPARATORS
from relatum_site.commands.output import progress_bar, save_file, say, tell, warn

if TYPE_CHECKING:
    from relatum.sources.folksonomy.folksonomy import ImportReport

# The arguments that name files, in any command.
READ = (
    *("file", "files", "what", "folksonomy", "tags", "resources", "exclude_users", "benchmark"),
    *("ratings", "overlay", "taxonomy", "ic", "corpus", "vectors", "scores", "model", "measure"),
    *("column", "map", "apply", "consent", "merge", "words"),
)
WRITTEN = ("out", "chart", "review", "skipped", "duplicates")
_SKIPPED_SHOWN = 10


def refuse_overwriting(args: Namespace, also: Iterable[Path] = ()) -> None:
    """Before any work, refuse an output that is an input, or a file in a folder that is one."""
    given = vars(args)
    for written in (*(Path(given[name]) for name in WRITTEN if given.get(name)), *also):
        if not os.path.isfile(written):  # noqa: PTH113 (Path raises for a name that is too long)
            continue
        places = (written, *written.resolve().parents)
        for read in _inputs(given):
            if os.access(read, os.F_OK) and any(place.samefile(read) for place in places):
                raise RelatumError(
                    f"{written} is one of the input files. Write to another file.",
                    code="would_overwrite",
                )


def _inputs(given: dict[str, Any]) -> Iterator[str | Path]:
    for name in READ:
        values = given.get(name) or []
        for value in [values] if isinstance(values, str) else values:
            if name == "column":
                yield value.partition("=")[2]
            elif name == "measure":
                yield from re.findall(r"[:,]ic=([^,]+)", value)
            elif not (name == "taxonomy" and value.lower() == "wordnet"):
                yield with_column(value)[0]
    if "resources" in given:  # A dump's companions are found beside it, unasked.
        dump = given.get("folksonomy", given.get("file", given.get("what")))
        yield from (Path(dump).parent / name for name in (TAG_NAMES_FILE, *RESOURCE_FILES) if dump)


def whole_number(low: int, high: int = 2**31 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and low <= int(text[:20]) <= high):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        value = parse_number(text)
        if value is None or not low <= value <= high:
            raise ArgumentTypeError(f"{text!r} is not a number from {low:,} to {high:,}")
        return value

    return parse


def amount(text: str) -> Decimal:
    return Decimal(str(number(0, 1_000_000)(text)))


def add_pay(parser: _ActionsContainer) -> None:
    batch = whole_number(1, 1_000_000)
    parser.add_argument("--pairs-per-rater", type=batch, default=50, metavar="M", help="(50)")
    parser.add_argument("--reward", type=amount, metavar="AMOUNT", help="for one rater")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_table_format(parser: ArgumentParser, more: Collection[str] = ()) -> None:
    """`more` names the further fields of `TableFormat` that the command's file can have."""
    group = parser.add_argument_group("if the file is misread")
    group.add_argument("--encoding", help="such as utf-8 or windows-1250")
    group.add_argument("--separator", choices=SEPARATORS)
    group.add_argument("--header", action=BooleanOptionalAction, help="the first row names columns")
    group.add_argument(
        "--take",
        action="append",
        default=[],
        type=_role_and_column,
        metavar="ROLE=COLUMN",
        help="such as word1=3, pair=item, score=mean, rater=none, first-rater=4 or last-pair=16",
    )
    if "shape" in more:
        from relatum.judgments.ratings.read import SHAPES

        group.add_argument("--shape", choices=SHAPES, help="of the ratings")
    for name, metavar, text in (
        ("missing", "CODE", "stands for no answer, such as -99; with none, every number counts"),
        ("without", "COLUMN", "leave it out, by header or by number"),
    ):
        if name in more:
            group.add_argument(f"--{name}", action="append", metavar=metavar, help=text)
    if "decimal" in more:
        group.add_argument("--decimal", choices=DECIMAL_MARKS, help="settles what 1,204 means")


def table_format(args: Namespace) -> TableFormat:
    given: dict[str, Any] = {
        field.name: getattr(args, field.name, None) for field in fields(TableFormat)
    }
    given["columns"] = dict(args.take)  # --columns is a folksonomy's.
    return TableFormat(**{name: value for name, value in given.items() if value is not None})


def add_benchmark(parser: ArgumentParser) -> None:
    parser.add_argument("--skip-identical", action="store_true", help="drop pairs like tiger/tiger")
    parser.add_argument("--score-column", metavar="COLUMN", help="by header or by number")
    parser.add_argument("--word-columns", nargs=2, metavar="COLUMN", help="likewise")


def read_benchmark(file: str, args: Namespace) -> "relatum.Benchmark":
    reading = {"word_columns": args.word_columns, "table_format": table_format(args)}
    benchmark = open_benchmark(file, args.score_column, **reading)
    return benchmark.without_identical() if args.skip_identical else benchmark


def with_column(file: str, usual: str | None = None) -> tuple[str, str | None]:
    """`FILE:COLUMN` names the score's column for that file alone."""
    path, _, column = file.rpartition(":")
    return (path, column) if not Path(file).exists() and Path(path).is_file() else (file, usual)


def open_benchmark(file: str, column: str | None = None, **reading: Any) -> "relatum.Benchmark":
    path, column = with_column(file, column)
    benchmark = tell(relatum.read_benchmark(path, score_column=column, **reading))
    return benchmark if path == file else replace(benchmark, name=f"{benchmark.name}, {column}")


def open_means(file: str) -> "relatum.Benchmark":
    """A file of raw ratings, as a benchmark."""
    ratings = tell(relatum.read_ratings(file))
    return relatum.Benchmark.of_ratings(ratings, name=Path(file).stem)


def read_taxonomy(name: str) -> "relatum.Taxonomy":
    if name.lower() == "wordnet":
        return relatum.load_wordnet()
    taxonomy = relatum.read_taxonomy(name)
    say(f"read {name}: {taxonomy.reading}.")
    warn(taxonomy.notes)
    return taxonomy


def add_folksonomy(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading and filtering the folksonomy")
    group.add_argument("--tags", metavar="FILE", help="ids and names, if tags are given as ids")
    group.add_argument(
        "--columns", type=_columns, metavar="USER,TAG,RESOURCE", help="by header or by number"
    )
    group.add_argument("--tag-separator", choices=TAG_SEPARATORS, help="between tags in one cell")
    group.add_argument("--layout", choices=LAYOUTS, help="a known dump's, if it is not recognised")
    group.add_argument(
        "--resources",
        action="append",
        default=[],
        metavar="FILE",
        help="BibSonomy's bookmark, bibtex",
    )
    group.add_argument("--skipped", metavar="FILE", help="list all skipped rows there, as CSV")
    group.add_argument(
        "--max-post-tags",
        type=whole_number(2),
        default=500,
        metavar="N",
        help="longer posts do not count for co-occurrence (500)",
    )
    group.add_argument(
        "--top", type=whole_number(1), default=10_000, metavar="N", help="tags kept (10000)"
    )
    group.add_argument("--pattern", metavar="REGEX", help="keep only tags that match")
    group.add_argument("--preset", choices=["paper"], help=r"^\w+$, and no BibSonomy bots")
    group.add_argument("--keep-case", action="store_true", help="do not lower-case tags")
    group.add_argument("--exclude-user", action="append", default=[], metavar="NAME")
    group.add_argument("--exclude-users", metavar="FILE", help="a list of users to leave out")
    group.add_argument(
        "--merge", metavar="FILE", help="on each row, a tag and the tag to count it as"
    )


def filters(args: Namespace) -> "relatum.Filters":
    preset = relatum.Filters.paper() if args.preset else relatum.Filters()
    listed = read_names(args.exclude_users) if args.exclude_users else []
    return relatum.Filters(
        lowercase=not args.keep_case,
        excluded_users=(*preset.excluded_users, *args.exclude_user, *listed),
        pattern=args.pattern or preset.pattern,
        top=args.top,
        max_post_tags=args.max_post_tags,
        merges=tuple(read_merges(args.merge)) if args.merge else (),
    )


def columns(args: Namespace) -> "relatum.Columns":
    named = args.columns or relatum.Columns()
    return replace(named, tag_separator=args.tag_separator, layout=args.layout)


def read_folksonomy(
    file: str, args: Namespace, corrections: TableFormat | None = None
) -> "relatum.Folksonomy":
    with tempfile.TemporaryFile() as skipped, progress_bar() as progress:
        folksonomy = relatum.read_folksonomy(
            file,
            tags=args.tags,
            resources=args.resources,
            filters=filters(args),
            columns=columns(args),
            table_format=corrections,
            progress=progress,
            seed=getattr(args, "seed", 0),
            on_skip=skipped_rows_writer(skipped) if args.skipped else None,
        )
        if args.skipped:
            skipped.seek(0)
            save_file(skipped, args.skipped)
    _warn_of_import(file, folksonomy.report)
    return folksonomy


def _warn_of_import(file: str, report: "ImportReport") -> None:
    tell(report)
    examples = report.skipped_examples
    if len(examples) > _SKIPPED_SHOWN:  # Then the first of each reason tells more.
        examples = sorted({reason: (line, reason) for line, reason in examples[::-1]}.values())
    shown = examples[:_SKIPPED_SHOWN]
    warn(f"{file}, line {line}: skipped, as {reason}" for line, reason in shown)
    if report.skipped_rows > len(shown):
        warn([f"{file}: {report.skipped_rows:,} rows were skipped in all. See --skipped."])


def _columns(text: str) -> "relatum.Columns":
    names = [name.strip() for name in text.split(",")]
    if len(names) != 3:
        raise ArgumentTypeError("name three columns, as in userID,tag,url or 1,3,2")
    return relatum.Columns(*names)


def _role_and_column(text: str) -> tuple[str, str]:
    role, _, column = text.partition("=")
    if not column:
        raise ArgumentTypeError("name a role and its column, as in word1=3")
    return role.replace("-", " "), column
