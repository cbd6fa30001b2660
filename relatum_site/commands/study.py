from argparse import ArgumentParser, Namespace
from pathlib import Path

import relatum
from relatum.errors import RelatumError
from relatum.evaluation.analysis.analysis import Analysis
from relatum.files.results import STYLES
from relatum.publishing.analysis import analysis_page, figures, label
from relatum_site.commands import options
from relatum_site.commands.output import print_json, print_results, save_file, say, warn

_PARTS = ("study.html", "table-[0-9].*", "figure-1*.*")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FOLKSONOMY", help="a user, a tag and a resource on each row"
    )
    parser.add_argument(
        "--benchmark", action="extend", nargs="+", default=[], metavar="PAIRS[:COLUMN]"
    )
    parser.add_argument(
        "--ratings", action="extend", nargs="+", default=[], help="raw ratings, as a benchmark"
    )
    parser.add_argument("--name", help="of the folksonomy (the file's name)")
    parser.add_argument("--out", metavar="FOLDER", help="write study.html and each part there")
    options.add_json(parser)
    options.add_folksonomy(parser)
    options.add_table_format(parser)


def run(args: Namespace) -> None:
    earlier = (path for part in _PARTS if args.out for path in Path(args.out).glob(part))
    options.refuse_overwriting(args, earlier)
    benchmarks = [options.open_benchmark(file) for file in args.benchmark]
    benchmarks += map(options.open_means, args.ratings)
    wordnet = relatum.load_wordnet()
    folksonomy = options.read_folksonomy(args.file, args, options.table_format(args))
    name = args.name or Path(args.file).stem
    analysis = relatum.study_folksonomy(folksonomy, wordnet, benchmarks, name=name)
    warn(analysis.notes)
    if args.json:
        print_json(analysis.as_json())
    else:
        for table in analysis.tables:
            print(f"\n{label(table)}. {table.title}\n")
            print_results(table)
    if args.out:
        _write(analysis, Path(args.out))


def _write(analysis: Analysis, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RelatumError(
            f"The folder {folder} cannot be made: {error.strerror}.", code="cannot_write"
        ) from error
    for table in analysis.tables:
        for file_format in STYLES:
            save_file(table.render(file_format), folder / f"{table.key}.{file_format}")
    for key, (_, chart) in figures(analysis).items():
        for file_format in ("pdf", "svg", "csv"):
            save_file(chart.render(file_format), folder / f"{key}.{file_format}")
    save_file(analysis_page(analysis), folder / "study.html")
    say(f"The whole analysis is in {folder / 'study.html'}.")
