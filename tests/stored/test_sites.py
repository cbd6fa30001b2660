import json
import subprocess
import sys
import zipfile

import pytest

from relatum import __version__
from tests.data import ROOT
from tests.site import command, own_site
from tests.stored.sites import FOLDER, differences, migration_hashes


@pytest.fixture(params=sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def release(request, tmp_path):
    zipfile.ZipFile(request.param).extractall(tmp_path)
    return tmp_path


def check(release, environment):
    done = subprocess.run(
        [sys.executable, "-m", "tests.stored.sites", "check", release / "record.json"],
        env=environment | {"CELERY_BROKER_URL": ""},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_its_data_folder_opens_whole(release):
    with own_site(release / "data") as environment:
        check(release, environment | {"DATABASE_URL": ""})


@pytest.mark.full
def test_its_backup_opens_whole_on_the_database_under_test(release):
    with own_site(release / "elsewhere") as environment:
        done = command("restore", release / "backup.zip", environment=environment)
        assert (done.returncode, done.stderr) == (0, "")
        check(release, environment)


def test_its_migrations_are_unchanged(release):
    recorded = json.loads((release / "record.json").read_text())["migrations"]
    assert recorded.items() <= migration_hashes().items()


def test_this_version_has_its_site():
    assert (FOLDER / f"{__version__}.zip").exists(), "Run: python -m tests.stored.sites make"


def test_a_loss_is_noticed_and_an_addition_is_not():
    then = {"a": [1.0, {"b": None}]}
    assert not list(differences(then, {"a": [1.0, {"b": None, "c": 1}], "d": 2}))
    for now in ({}, {"a": [1.0]}, {"a": [1.1, {"b": None}]}, {"a": [1.0, {}]}):
        assert list(differences(then, now))
