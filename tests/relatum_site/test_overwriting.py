"""No command writes over a file that it reads."""

import re
from argparse import ArgumentParser, _SubParsersAction
from importlib import import_module

import pytest

from relatum_site.cli import main
from relatum_site.commands import options
from tests.messages import raising
from tests.study import FOLKSONOMY


@pytest.mark.parametrize(
    "arguments",
    [
        "folksonomy in.csv --skipped in.csv",
        "folksonomy in.csv --skipped ./texts/../in.csv",
        "folksonomy in.csv --skipped soft.csv",
        "folksonomy in.csv --skipped hard.csv",
        "folksonomy a --exclude-users in.csv --skipped in.csv",
        "folksonomy user_taggedartists.dat --skipped tags.dat",
        "agreement in.csv --chart in.csv",
        "agreement a --overlay in.csv --chart in.csv",
        "score a --scores in.csv:mine --chart in.csv",
        "score a --measure lin:senses=first,ic=in.csv --chart in.csv",
        "score a --vectors in.csv --folksonomy b --skipped in.csv",
        "compare a in.csv:mean --out in.csv",
        "compare a --corpus texts --out texts/table-1.csv",
        "study a --ratings texts/table-1.csv --out texts",
        "source add folksonomy in.csv --project p --skipped in.csv",
        "anonymise table a --k 2 --column job=in.csv --out in.csv",
        "anonymise sets a --k 2 --benchmark in.csv:mean --out in.csv",
        "anonymise text in.csv --review in.csv",
    ],
)
def test_no_command_writes_over_its_input(write, tmp_path, capsys, arguments):
    (tmp_path / "texts").mkdir()
    files = [write(name, FOLKSONOMY) for name in ("in.csv", "tags.dat", "texts/table-1.csv")]
    (tmp_path / "soft.csv").symlink_to("in.csv")
    (tmp_path / "hard.csv").hardlink_to("in.csv")
    with raising("would_overwrite"):
        main(arguments.split())
    assert {(tmp_path / name).read_text() for name in files} == {FOLKSONOMY}


def test_an_earlier_output_is_replaced(run, write, tmp_path):
    run("folksonomy", write("tags.csv", FOLKSONOMY), "--skipped", write("skipped.csv", "old"))
    assert (tmp_path / "skipped.csv").read_text() == "line,reason\n"


def arguments_of(parser):
    for action in parser._actions:
        yield action
        for inner in action.choices.values() if isinstance(action, _SubParsersAction) else ():
            yield from arguments_of(inner)


@pytest.mark.parametrize(
    "name", ["agreement", "anonymise", "compare", "folksonomy", "score", "source", "study"]
)
def test_every_argument_that_names_a_file_is_known_as_read_or_written(name):
    import_module(f"relatum_site.commands.{name}").configure(parser := ArgumentParser())
    paths = {
        action.dest
        for action in arguments_of(parser)
        if re.search("FILE|FOLDER|PATH|CSV|PAIRS|RATINGS", str(action.metavar))
    }
    assert paths and paths <= {*options.READ, *options.WRITTEN}
