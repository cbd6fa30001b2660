from argparse import ArgumentParser, Namespace

from relatum.files.scores import SCORED_PAIRS
from relatum_site.commands import options
from relatum_site.commands.output import print_json
from relatum_site.startup import adding_to_project, prepare_site, site_url


def configure(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{import}")
    imported = commands.add_parser("import", help="have a project's measures scored on files")
    imported.add_argument("files", nargs="+", metavar="PAIRS[:COLUMN]")
    imported.add_argument("--project", metavar="ID", help="(a new project, which admins see)")
    options.add_benchmark(imported)
    options.add_json(imported)
    options.add_table_format(imported, SCORED_PAIRS.corrections)


def run(args: Namespace) -> None:
    reading = {"word_columns": args.word_columns, "table_format": options.table_format(args)}
    read = [options.open_benchmark(file, args.score_column, **reading) for file in args.files]
    prepare_site()
    from django.urls import reverse

    from evaluation.actions.importing import delete_benchmark, import_benchmark

    rows, made = sum(len(one.pairs) for one in read), []
    with adding_to_project(args.project, name="Benchmarks", rows=rows) as (project, to_undo):
        for one in read:
            made += [
                import_benchmark(project=project, read=one, skip_identical=args.skip_identical)
            ]
            to_undo(delete_benchmark, benchmark=made[-1])
    url = site_url() + reverse("results", args=[project.id])
    if args.json:
        listed = [{"id": one.id, "name": one.name, "pairs": one.summary["pairs"]} for one in made]
        print_json({"project": project.id, "url": url, "benchmarks": listed})
    else:
        print(f"Imported {'; '.join(one.name for one in made)}. The results appear at {url}")
