"""The `relatum` command. Names that it does not know go to Django's management commands."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from relatum.errors import RelatumError, unknown
from relatum.version import __version__

# Each is a module of `relatum_site.commands`, with `configure(parser)` and `run(args)`.
COMMANDS = {
    "serve": "Run the site: migrate, then a web server, workers and the sweep.",
    "demo": "Take a folksonomy through a whole study, with simulated raters.",
    "folksonomy": "Show a folksonomy file's sizes and top tags.",
    "terms": "List a corpus's typical terms, or the concepts of a taxonomy's branch.",
    "pairs": "Draw pairs from a list of words, from unrelated to near-synonymous.",
    "score": "Score measures against a benchmark file, and say which to use.",
    "tag-prediction": "Test how well measures predict a post's hidden tag. It needs no raters.",
    "related": "List words' closest words under a measure, or write a synonyms file.",
    "compare": "Tabulate many measures against many benchmark files.",
    "study": "Repeat the Bib100 paper's analysis on a folksonomy file.",
    "agreement": "Show how far the raters in a ratings file agree.",
    "contrast": "Compare two ratings files: do they differ by more than their noise?",
    "verify": "Check a bundle's files, and compute its scores and leaderboard again.",
    "anonymise": "Protect a table, sets or text before you release them.",
    "plan": "Pick a design for a number of ratings, a budget, or a difference to find.",
    "campaign": "Open a campaign on a file of pairs, or import, simulate or print ratings.",
    "benchmark": "Import benchmark files into a project.",
    "source": "Give a project a plug-in, a model, or a file on the server.",
    "fetch": "Download WordNet.",
    "backup": "Save the database and the files in one archive, while the site runs.",
    "restore": "Fill a site from a backup, on either kind of database.",
    "setup-link": "Print a link to create the first admin.",
    "reset-password": "Print a link with which someone chooses a new password.",
    "web": "Run the web server alone.",
    "worker": "Run the Celery workers alone.",
    "sweep": "Run the sweep alone: it re-sends jobs, expires leases and freezes benchmarks.",
    "test": "Run the tests. Arguments go to pytest.",
}
# These have temporary files to remove, or no handler of their own, when they are told to stop.
_CLEAN_UP = (
    "folksonomy",
    "pairs",
    "score",
    "tag-prediction",
    "related",
    "compare",
    "contrast",
    "study",
    "source",
    "anonymise",
    "backup",
    "restore",
    "sweep",
)


def main(argv: Sequence[str] | None = None) -> None:
    name, *arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "relatum_site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":
        sys.stdout.reconfigure(encoding="utf-8")  # Users' words are printed.
    if name in _CLEAN_UP:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        _dispatch(name, arguments)
        sys.stdout.flush()
    except RelatumError as error:
        entry = {"level": "ERROR", "code": error.code, "message": str(error)}
        as_json = os.environ.get("RELATUM_LOG") == "json"
        print(json.dumps(entry) if as_json else f"relatum: {error}", file=sys.stderr)
        raise SystemExit(1) from error
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Parser(argparse.ArgumentParser):
    """Takes only whole flags, since a new flag would break a script that shortened an old one."""

    def __init__(self, prog: str | None = None, **options: Any) -> None:
        super().__init__(prog, allow_abbrev=False, **options)


def parser_for(name: str) -> argparse.ArgumentParser:
    parser = _Parser(f"relatum {name}", description=COMMANDS[name])
    _module(name).configure(parser)
    return parser


def _module(name: str) -> ModuleType:
    return import_module(f"relatum_site.commands.{name.replace('-', '_')}")


def _dispatch(name: str, arguments: list[str]) -> None:
    if name == "--version":
        print(__version__)
    elif name == "help" and arguments:
        _dispatch(arguments[0], ["--help"])
    elif name in ("-h", "--help", "help"):
        print("usage: relatum COMMAND [--help]\n")
        print(*(f"  {command:16}{summary}" for command, summary in COMMANDS.items()), sep="\n")
        print("\nDjango's own commands, such as migrate and changepassword, work too.")
    elif name == "test":
        import_module("relatum_site.commands.test").run(arguments)
    elif name in COMMANDS:
        _module(name).run(parser_for(name).parse_args(arguments))
    else:
        import django
        from django.core import management

        django.setup()
        if name not in management.get_commands():
            raise unknown("command", name, COMMANDS)
        management.execute_from_command_line(["relatum", name, *arguments])
