from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from measures import kinds
from measures.kinds.base import Setting, SourceKind
from relatum.errors import RelatumError, unknown
from relatum.files.table import TableFormat
from relatum.measures.outside.outside import OutsideMeasure
from relatum.measures.outside.plugins import installed_plugins
from relatum.sources.folksonomy.layout import ROLES, Columns
from relatum_site.commands import options
from relatum_site.commands.measuring import fetch_model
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
    for name, (kind, setting) in _settings().items():
        values = [value for value in setting.choices or () if value] or None
        takes: dict[str, Any] = {"action": "store_true"} if setting.is_flag else {"choices": values}
        help_text = f"{kind.key}: {setting.label.lower()}"
        add.add_argument(f"--{name.replace('_', '-')}", help=help_text, **takes)
    add.add_argument("--prefix", metavar="TEXT", help="model: put before each word")
    options.add_json(add)
    options.add_folksonomy(add)
    options.add_table_format(add)
    add.set_defaults(action=_add)
    commands.add_parser("plugins", help="list the installed plug-ins").set_defaults(action=_plugins)


def _settings() -> dict[str, tuple[SourceKind, Setting]]:
    return {one.name: (kind, one) for kind in kinds.SOURCE_KINDS.values() for one in kind.settings}


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    args.action(args)


def _add(args: Namespace) -> None:
    if not args.project:
        raise RelatumError("Name a project with --project.", code="no_project")
    kind = kinds.SOURCE_KINDS[args.kind]
    if kind is not kinds.FOLKSONOMY and options.table_format(args) != TableFormat():
        raise RelatumError(
            "Here, --encoding, --separator, --header and --take are only for a folksonomy.",
            code="only_for_folksonomy",
        )
    for name, (owner, setting) in _settings().items():
        if setting.is_flag and getattr(args, name) and setting not in kind.settings:
            cause = f"--{name.replace('_', '-')} is only for a {owner.key}."
            raise RelatumError(cause, code="unknown_setting")
    prepare_site()
    from measures import import_settings
    from measures.actions import folksonomies, sources
    from measures.queries import skipped_rows_file

    project, path = chosen_project(args.project), Path(args.what)
    if kind is kinds.FOLKSONOMY:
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
    elif kind.is_for_operators:
        is_folder = args.kind == "model" and path.is_dir()
        if args.kind == "model":
            fetch_model(args.what)
        name = str(path.resolve()) if is_folder else args.what
        measure = OutsideMeasure(args.kind, name, prefix=args.prefix)
        source = sources.add_outside(measure=measure, project=project, name=args.name)
    else:
        settings = {one.name: value for one in kind.settings if (value := getattr(args, one.name))}
        source = sources.add_server_path(
            kind=args.kind, path=path, settings=settings, project=project, name=args.name
        )
    if reading := (source.report or {}).get("reading"):
        say(f"read {reading}")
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
