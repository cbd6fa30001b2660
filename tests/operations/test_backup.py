"""`relatum backup` and `relatum restore`, as real processes."""

import json
import stat
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import psycopg
import pytest
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from measures.actions import sources
from relatum_site.backup import saving
from relatum_site.demo.client import Client, wait_for
from tests.browser.actions import click, finish, means, press, start
from tests.data import file_of
from tests.messages import says
from tests.operations.crowd import PAIRS, RATERS, Crowd
from tests.operations.servers import small_disk
from tests.site import COMMAND, command, serving, started
from tests.stored.sites import FOLDER
from tests.study import add_source


def tables(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {name: sorted_rows(archive.read(name)) for name in names}


def sorted_rows(lines):
    return sorted(json.dumps(json.loads(line), sort_keys=True) for line in lines.splitlines())


def run(*arguments, environment):
    done = command(*arguments, "--json", environment=environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refused(*arguments, environment):
    done = command(*arguments, environment=environment | {"RELATUM_LOG": "json"})
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return json.loads(done.stderr.splitlines()[-1])


@pytest.fixture
def stored(tmp_path):
    """The backup of a site that has one of everything."""
    return Path(zipfile.ZipFile(min(FOLDER.glob("*.zip"))).extract("backup.zip", tmp_path))


@pytest.mark.parametrize("source", ["sqlite", "postgresql"])
def test_a_backup_in_the_thick_of_a_study_moves_it_to_the_other_database(
    alone, postgresql, tmp_path, source
):
    urls = ["", postgresql.url][:: 1 if source == "sqlite" else -1]
    before = alone | {"DATABASE_URL": urls[0]}
    after = alone | {"DATABASE_URL": urls[1], "RELATUM_DATA_DIR": str(tmp_path / "moved")}
    archive = tmp_path / "site.zip"
    with serving(before) as site:
        site.create_admin()
        crowd = Crowd(site, pause=0.1)
        upload = site.api.upload(crowd.campaign["project"], file_of("cat 1 0\ndog 0 1\n"))
        with crowd.at_work():
            acknowledged = list(crowd.acknowledged)
            saved = run("backup", archive, environment=before)
        assert not crowd.failures
        assert says(refused("restore", archive, "--replace", environment=before), "site_running")
    assert len(acknowledged) <= saved["ratings"] < RATERS * PAIRS
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600

    assert run("restore", archive, environment=after) == saved
    run("backup", tmp_path / "again.zip", environment=after)
    assert tables(tmp_path / "again.zip") == tables(archive)
    with serving(after) as moved:
        api = Client(moved.url, site.api.token)
        assert api.wait_for_job(api.post("sources/", upload=upload, kind="vectors")["job"]) is None
        # A browser's secret gives the token that it gave before, so the site has its key too.
        again = {"code": crowd.campaign["code"], "participant": "rater-0", "secret": "rater-0" * 4}
        assert Client(moved.url).post("join/", **again)["can_revise"]
        newcomer = Client(moved.url).post("join/", code=again["code"], participant="new")
        assert len(newcomer["items"]) == PAIRS


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_restore_never_overwrites_unasked_and_a_failed_one_changes_nothing(
    alone, stored, tmp_path, database, request
):
    if database == "postgresql":
        alone["DATABASE_URL"] = request.getfixturevalue("postgresql").url
    (tmp_path / "pairs.csv").write_text("cat,dog\n")
    run("campaign", "create", tmp_path / "pairs.csv", environment=alone)
    own = tmp_path / "own.zip"
    run("backup", own, environment=alone)
    assert says(refused("backup", own, environment=alone), "file_exists")
    assert says(refused("restore", stored, environment=alone), "site_not_empty", "--replace")

    def altered(name, change):
        with zipfile.ZipFile(stored) as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
            for entry in good.namelist():
                bad.writestr(entry, change(good.read(entry)) if entry == name else good.read(entry))
        return refused("restore", tmp_path / "bad.zip", "--replace", environment=alone)

    for name, old, new, cause in [
        ("manifest.json", b'"format_version": 1', b'"format_version": 99', "newer_format"),
        ("manifest.json", b"0001_initial", b"0999_future", "newer_format"),
        ("manifest.json", b'"shared/', b'"../', "incomplete_backup"),
        ("tables/annotate_batch.jsonl", b"\n[1,", b"\n[999,", "rows_do_not_fit"),
    ]:
        assert says(altered(name, lambda text, old=old, new=new: text.replace(old, new)), cause)
    assert says(
        altered("tables/annotate_rating.jsonl", lambda text: text.splitlines()[0]),
        "rows_do_not_fit",
        "annotate_rating",
    )
    (tmp_path / "cut.zip").write_bytes(stored.read_bytes()[:-100])
    assert says(
        refused("restore", tmp_path / "cut.zip", "--replace", environment=alone), "not_a_backup"
    )

    def files():
        return sum(path.is_file() for path in (tmp_path / "data/files").rglob("*"))

    run("backup", tmp_path / "still.zip", environment=alone)
    assert (tables(tmp_path / "still.zip"), files()) == (tables(own), 0)
    assert run("restore", stored, "--replace", environment=alone)["files"] == files() > 10
    assert run("restore", own, "--replace", environment=alone)["files"] == files() == 0


def test_a_site_moves_to_postgresql_in_its_own_data_folder(alone, postgresql, stored):
    first = run("restore", stored, environment=alone)
    other_key = {"DATABASE_URL": postgresql.url, "RELATUM_SECRET_KEY": "another key " * 5}
    done = command("restore", stored, "--json", environment=alone | other_key)
    assert json.loads(done.stdout) == first
    assert "personal invitation links" in done.stderr


def test_there_is_nothing_to_back_up_in_an_empty_folder(alone, tmp_path):
    assert says(refused("backup", tmp_path / "site.zip", environment=alone), "no_site")
    assert not list(tmp_path.glob("*.zip")) + list(tmp_path.glob(".backup*"))


def test_a_file_that_goes_during_a_backup_or_was_lost_before(
    transactional_db, team, tmp_path, monkeypatch
):
    going, lost = (add_source(team, "vectors", f"cat {n} 0\ndog 0 1\n") for n in (1, 2))
    default_storage.delete(lost.upload.key)
    copy, due = saving._copy_file, [going]

    def copy_late(key, archive):
        while due:
            sources.delete_source(source=due.pop())
        return copy(key, archive)

    monkeypatch.setattr(saving, "_copy_file", copy_late)
    manifest = saving.save_backup(tmp_path / "site.zip")
    assert (manifest.files, manifest.missing) == ([lost.artefact], [lost.upload.key])
    assert manifest.rows["projects_upload"] == 1


def test_a_restore_leaves_tables_that_are_not_its_own(alone, postgresql, stored):
    alone["DATABASE_URL"] = postgresql.url
    with psycopg.connect(postgresql.url, autocommit=True) as database:
        database.execute("CREATE TABLE auth_user (id integer)")
        assert says(
            refused("restore", stored, "--replace", environment=alone),
            "foreign_tables",
            "auth_user",
        )
        database.execute("ALTER TABLE auth_user RENAME TO evaluation_notes")
        assert command("migrate", environment=alone).returncode == 0
        assert says(
            refused("restore", stored, environment=alone), "site_not_empty", "evaluation_notes"
        )
        database.execute("ALTER TABLE evaluation_notes RENAME TO notes")
        assert run("restore", stored, environment=alone)["projects"] == 1
        assert database.execute("SELECT count(*) FROM notes").fetchone() == (0,)


def test_a_restore_notices_a_web_server_without_a_sweep(alone, postgresql, stored):
    alone["DATABASE_URL"] = postgresql.url
    with started(*COMMAND, "web", "--port=0", env=alone, stdout=subprocess.PIPE, text=True) as web:
        urlopen(f"{web.stdout.readline().split()[-1]}healthz").close()
        assert says(refused("restore", stored, "--replace", environment=alone), "site_running")


def test_a_rater_who_came_after_the_backup_can_start_again(alone, chromium, tmp_path):
    with serving(alone) as site:
        site.create_admin()
        campaign = site.open_campaign(2)
        run("backup", tmp_path / "site.zip", environment=alone)
        page = chromium.new_page()
        page.goto(campaign["url"])
        press(start(page), "1")
        wait_for(lambda: means(site, campaign), seconds=30)
    run("restore", tmp_path / "site.zip", "--replace", environment=alone)
    with serving(alone, port=urlsplit(site.url).port):
        press(page, "2")
        expect(page.get_by_text("a fault has lost your place")).to_be_visible()
        click(page, "Try again")
        press(start(page), "3")
        press(page, "4")
        assert finish(page)
        assert sorted(means(site, campaign).values()) == [3, 4]


def test_a_backup_from_the_wrong_data_folder_fails_and_a_replaced_key_is_kept(
    alone, stored, tmp_path
):
    assert command("migrate", environment=alone).returncode == 0
    key = (tmp_path / "data/secret-key").read_text()
    run("restore", stored, environment=alone)
    assert [path.read_text() for path in tmp_path.glob("data/former-key-*")] == [key]
    assert stat.S_IMODE((tmp_path / "data/secret-key").stat().st_mode) == 0o600
    wrong = {"DATABASE_URL": f"sqlite:///{tmp_path}/data/relatum.sqlite3"}
    wrong["RELATUM_DATA_DIR"] = str(tmp_path / "elsewhere")
    cause = refused("backup", tmp_path / "site.zip", environment=alone | wrong)
    assert says(cause, "files_missing")


def test_a_storage_that_cannot_be_written_is_named(alone, stored, tmp_path):
    (tmp_path / "data/files").mkdir(parents=True)
    (tmp_path / "data/files/projects").touch()
    assert "files/projects" in refused("restore", stored, environment=alone)["message"]


def test_a_backup_leaves_room_for_ratings(alone, stored, tmp_path):
    run("restore", stored, environment=alone)
    with small_disk(tmp_path / "small", megabytes=50):
        assert says(refused("backup", tmp_path / "small/site.zip", environment=alone), "disk_full")
        assert not list((tmp_path / "small").iterdir())
