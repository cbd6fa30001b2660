import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from relatum import __version__
from tests.data import ROOT
from tests.site import command, own_site
from tests.stored.sites import FOLDER, differences, migration_hashes

EMPTIED = "spearman = NULL, pairs_scored = NULL, scores = NULL, result = NULL"


@pytest.fixture(params=sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def release(request, tmp_path):
    zipfile.ZipFile(request.param).extractall(tmp_path)
    return tmp_path


def check(release, environment, step="check"):
    done = subprocess.run(
        [sys.executable, "-m", "tests.stored.sites", step, release / "record.json"],
        env=environment | {"CELERY_BROKER_URL": ""},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_its_data_folder_opens_whole(release):
    with own_site(release / "data") as environment:
        check(release, environment | {"DATABASE_URL": ""})


def test_its_queued_jobs_run_and_its_benchmarks_keep_their_hashes(release):
    with closing(sqlite3.connect(release / "data/relatum.sqlite3")) as database, database:
        database.execute(f"UPDATE evaluation_run SET {EMPTIED}")
        database.execute("UPDATE projects_job SET state = 'queued' WHERE kind = 'score-measure'")
    with own_site(release / "data") as environment:
        check(release, environment | {"DATABASE_URL": ""}, "resume")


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
