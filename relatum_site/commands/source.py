from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from measures import kinds
from relatum.errors import RelatumError, unknown
from relatum.files.table import TableFormat
from relatum.measures.outside.outside import OutsideMeasure
from relatum.measures.outside.plugins import installed_plugins
from relatum.sources.corpus.read import DOCUMENTS
from relatum.sources.folksonomy.layout import ROLES, Columns
from relatum_site.commands import options
from relatum_site.commands.output import (
    print_json,
    print_table,
    progress_bar,
    save_file,
    say,
    warn,
)
from relatum_site.startup import chosen_project, prepare_site, site_url


def configure(parser: ArgumentParser) -> None:
    offered = kinds.keys_where(lambda k: k.convert or k.is_for_operators or k is kinds.FOLKSONOMY)
    commands = parser.add_subparsers(required=True, metavar="{add,plugins}")
    add = commands.add_parser("add", help="give a project a source, with its usual measures")
    add.add_argument("kind", choices=offered)
    add.add_argument("what", metavar="NAME|PATH", help="a plug-in, a model, or a file or folder")
    add.add_argument("--project", required=True, metavar="ID", help="as in its page's address")
    add.add_argument("--name", default="", help="what the project calls it")
    add.add_argument("--documents", choices=DOCUMENTS, help="what a corpus's documents are")
    add.add_argument("--score-column", metavar="COLUMN", help="in a file of scores")
    add.add_argument("--no-measures", action="store_true", help="a taxonomy only to anonymise with")
    options.add_json(add)
    options.add_folksonomy(add)
    options.add_table_format(add)
    add.set_defaults(action=_add)
    commands.add_parser("plugins", help="list the installed plug-ins").set_defaults(action=_plugins)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    args.action(args)


def _add(args: Namespace) -> None:
    if not args.project:
        raise RelatumError("Name a project with --project.", code="no_project")
    if args.kind != "folksonomy" and options.table_format(args) != TableFormat():
        raise RelatumError(
            "Here, --encoding, --separator, --header and --take are only for a folksonomy.",
            code="only_for_folksonomy",
        )
    if args.no_measures and args.kind != "taxonomy":
        raise RelatumError("--no-measures is only for a taxonomy.", code="only_for_taxonomy")
    prepare_site()
    from measures import import_settings
    from measures.actions import folksonomies, sources
    from measures.queries import skipped_rows_file

    project, path = chosen_project(args.project), Path(args.what)
    if args.kind == "folksonomy":
        settings = import_settings.of(
            options.table_format(args), _columns(args), options.filters(args)
        )
        with progress_bar() as progress:
            source = folksonomies.import_from_path(
                project=project,
                name=args.name or path.stem,
                settings=settings,
                file=path,
                tags=args.tags,
                resources=args.resources,
                progress=progress,
            )
        if skipped := (source.report or {})["skipped_rows"]:
            warn([f"{skipped:,} rows were skipped. The folksonomy's page lists them."])
        if args.skipped:
            save_file(skipped_rows_file(source), args.skipped)
    elif args.kind in ("plugin", "model"):
        is_folder = args.kind == "model" and path.is_dir()
        measure = OutsideMeasure(args.kind, str(path.resolve()) if is_folder else args.what)
        source = sources.add_outside(measure=measure, project=project, name=args.name)
    else:
        names_of_settings = ("documents", "score_column", "no_measures")
        settings = {name: value for name in names_of_settings if (value := getattr(args, name))}
        source = sources.add_server_path(
            kind=args.kind, path=path, settings=settings, project=project, name=args.name
        )
    warn((source.report or {}).get("notes", ()))
    url, names = site_url() + source.get_absolute_url(), [m.name for m in source.measures.all()]
    if args.json:
        print_json({"id": source.id, "url": url, "measures": names, "report": source.report})
    else:
        print(f"Added {source.name}, at {url}\nIts measures: {', '.join(names) or 'none'}")


def _columns(args: Namespace) -> Columns:
    """A source's settings have no place for --take, so its columns join those of --columns."""
    named, taken = options.columns(args), dict(args.take)
    for role in taken.keys() - ROLES.keys():
        raise unknown("kind of column", role, ROLES)
    return replace(named, **{role: getattr(named, role) or at for role, at in taken.items()})


def _plugins(args: Namespace) -> None:
    found = installed_plugins()
    print_table(((name, entry.value) for name, entry in sorted(found.items())), text_columns=2)
    if not found:
        say("No plug-in is installed.")
