"""Parts of a real site are killed in mid-work."""

import json
import os
import signal
import time
from contextlib import ExitStack, contextmanager, suppress
from urllib.error import HTTPError
from urllib.parse import urlsplit

import psycopg
import pytest
from celery import Celery
from playwright.sync_api import expect

from annotate.material.wording import COMMON
from relatum_site.demo.client import wait_for
from tests.browser.actions import button, press, start
from tests.data import file_of
from tests.messages import raising, says
from tests.operations.crowd import PAIRS, Crowd
from tests.operations.servers import small_disk
from tests.plugins import install_plugins
from tests.site import COMMAND, serving

BENCHMARK = "cat,dog,8\ncar,bus,9\ncat,bus,1\ndog,car,2\nfish,train,0\n"


@contextmanager
def site_in(environment, **more):
    with serving(environment | more) as site:
        site.create_admin()
        yield site


def failing_parts(site):
    try:
        answer = site.page("/readyz")
    except HTTPError as error:
        answer = error.read()
    return {name for name, works in json.loads(answer)["parts"].items() if not works}


class PageRater:
    """Somebody in Chromium who rates on through the fault, and never reloads."""

    def __init__(self, chromium, crowd):
        self.page, self.given = chromium.new_page(), []
        self.page.goto(crowd.campaign["url"])
        start(self.page)

    def rate_all(self):
        for at in range(PAIRS):
            self.given.append((*press(self.page, str(at % 10)), at % 10))
        button(self.page, "Finish").click()

    def sees_trouble_and_no_code(self):
        expect(self.page.locator("#trouble")).to_have_text(COMMON["offline"])
        expect(self.page.locator("#code")).to_be_hidden()

    def gets_a_code(self):
        expect(self.page.locator("#code")).to_be_visible()
        expect(self.page.locator("#trouble")).to_be_empty()


class SlowScoring:
    """A scoring job that stays in mid-work until it is let go."""

    def __init__(self, site, folder):
        self.site, self.folder = site, folder
        project = site.api.post("projects/", name="Scoring")["id"]
        site.json("source", "add", "plugin", "waiting", "--project", project)
        self.upload = site.api.upload(project, file_of(BENCHMARK, "pairs.csv"))

    def send(self):
        self.site.api.post("benchmarks/", upload=self.upload)
        self.benchmark = self.site.api.get("benchmarks/")["results"][0]["id"]

    @property
    def run(self):
        (run,) = self.site.api.get(f"benchmarks/{self.benchmark}/leaderboard/")
        return run

    @property
    def starts(self):
        calls = self.folder / "calls"
        return len(calls.read_text().split()) if calls.exists() else 0

    def wait_for_start(self):
        wait_for(lambda: self.starts, seconds=90)

    def let_go(self):
        (self.folder / "go").touch()

    def assert_ends(self, *, attempt):
        self.let_go()
        wait_for(lambda: self.run["job"]["state"] in ("done", "failed"), seconds=120)
        job = self.run["job"]
        assert (job["state"], job["attempt"], self.starts) == ("done", attempt, attempt)
        assert self.run["pairs_scored"] == 5


@pytest.fixture
def alone(alone, tmp_path):
    install_plugins(tmp_path)
    yield alone | {"PYTHONPATH": str(tmp_path)}
    (tmp_path / "go").touch()


def test_the_web_server_is_killed_again_and_again(alone):
    with site_in(alone) as site:
        crowd = Crowd(site)
        with crowd.at_work():
            for _ in range(3):
                site.kill("relatum_site web")
                done = len(crowd.acknowledged) + 20
                wait_for(lambda done=done: len(crowd.acknowledged) > min(done, 580), seconds=60)
        assert crowd.failures["no answer"]
        crowd.assert_nothing_lost_or_doubled()


def test_everything_is_killed_and_started_again(alone, chromium):
    with site_in(alone) as first:
        crowd = Crowd(first)
        person = PageRater(chromium, crowd)
        with ExitStack() as second:
            with crowd.at_work():
                os.killpg(first.process.pid, signal.SIGKILL)
                person.rate_all()
                person.sees_trouble_and_no_code()
                second.enter_context(serving(alone, port=urlsplit(first.url).port))
                person.gets_a_code()
            crowd.assert_nothing_lost_or_doubled(others=person.given)
            frozen = wait_for(lambda: first.api.get("benchmarks/")["results"], seconds=30)
            assert [one["summary"]["ratings"] for one in frozen] == [660]


def test_the_children_of_a_killed_serve_end_and_free_its_port(alone):
    as_a_background_job = ["sh", "-c", 'trap "" INT QUIT; exec "$@"', "sh", *COMMAND]
    with serving(alone, program=as_a_background_job) as site:
        site.process.kill()
        assert wait_for(lambda: site.processes() == [], seconds=60)


def test_a_killed_workers_job_is_done_by_the_next(alone, tmp_path):
    with site_in(alone) as site:
        scoring = SlowScoring(site, tmp_path)
        scoring.send()
        scoring.wait_for_start()
        site.kill("relatum_site worker")
        scoring.assert_ends(attempt=2)


def test_a_task_delivered_again_and_again_runs_once(alone, redis, tmp_path):
    with site_in(alone, CELERY_BROKER_URL=redis.url) as site, Celery(set_as_current=False) as app:
        scoring = SlowScoring(site, tmp_path)
        scoring.send()

        def deliver():
            with app.connection_for_write(redis.url) as broker:
                for _ in range(3):
                    job = [scoring.run["job"]["id"]]
                    app.send_task("relatum.run_job", job, queue="relatum", connection=broker)
                wait_for(lambda: not broker.default_channel.client.llen("relatum"), seconds=60)

        deliver()
        scoring.wait_for_start()
        deliver()
        scoring.assert_ends(attempt=1)
        deliver()
        later = site.api.post("projects/", name="Its job comes after those messages")["id"]
        assert site.api.wait_for_job(site.api.get(f"jobs/?project={later}")["results"][0])
        scoring.assert_ends(attempt=1)


def test_the_broker_is_killed_with_its_messages(alone, redis, tmp_path):
    with site_in(alone, CELERY_BROKER_URL=redis.url) as site:
        scoring, crowd = SlowScoring(site, tmp_path), Crowd(site)
        workers = [pid for pid, _, command in site.processes() if "worker" in command]
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        for _ in range(3):  # A worker's open request takes the first; the others stay in Redis.
            site.api.post("projects/", name="Before")
        scoring.send()
        with crowd.at_work():
            redis.kill()
            site.api.post("projects/", name="Meanwhile")
            assert "broker" in failing_parts(site)
        assert not crowd.failures
        crowd.assert_nothing_lost_or_doubled()
        for pid in workers:
            os.kill(pid, signal.SIGCONT)
        redis.start()
        scoring.assert_ends(attempt=1)
        for job in site.api.get("jobs/")["results"]:
            site.api.wait_for_job(job)
        assert {job["attempt"] for job in site.api.get("jobs/")["results"]} == {1}
        assert failing_parts(site) == set()


def test_postgresql_is_killed(alone, postgresql, chromium, tmp_path):
    with site_in(alone, DATABASE_URL=postgresql.url) as site:
        scoring, crowd = SlowScoring(site, tmp_path), Crowd(site)
        scoring.send()
        scoring.wait_for_start()
        person, newcomer = PageRater(chromium, crowd), chromium.new_page()
        with crowd.at_work():
            postgresql.kill()
            scoring.let_go()
            person.rate_all()
            person.sees_trouble_and_no_code()
            assert newcomer.goto(crowd.campaign["url"]).status == 503
            expect(newcomer.locator("h1")).to_have_text("Back shortly")
            with pytest.raises(HTTPError, match="503"):
                site.page("/healthz")
            postgresql.start()
            person.gets_a_code()
            expect(newcomer.locator("#why")).to_be_visible()
        assert set(crowd.failures) == {503}
        crowd.assert_nothing_lost_or_doubled(others=person.given)
        wait_for(lambda: scoring.starts == 2, seconds=90)
        scoring.assert_ends(attempt=2)


def test_the_disk_fills(alone, chromium, tmp_path):
    with (
        small_disk(tmp_path / "disk", 150) as disk,
        site_in(alone, RELATUM_DATA_DIR=str(disk / "data")) as site,
    ):
        crowd = Crowd(site)
        person, project = PageRater(chromium, crowd), crowd.campaign["project"]
        upload = site.api.upload(project, file_of("cat 1 0\ndog 0 1\n", "vectors.txt"))

        # Nearly full: files are refused, so that there is room for ratings.
        (disk / "ballast").write_bytes(bytes(60_000_000))
        with raising("disk_full"):
            site.api.upload(project, file_of("more"))
        job = site.api.post("sources/", upload=upload, kind="vectors")["job"]
        site.api.wait_for_job(job)
        assert says(site.api.get(f"jobs/{job['id']}/"), "disk_full")
        assert failing_parts(site) == {"files"}

        with crowd.at_work():
            with (disk / "ballast").open("ab", 0) as ballast, suppress(OSError):
                while ballast.write(bytes(2**22)):
                    pass
            wait_for(lambda: crowd.failures[507] > 20, seconds=60)
            person.rate_all()
            person.sees_trouble_and_no_code()
            (disk / "ballast").unlink()
            person.gets_a_code()
        crowd.assert_nothing_lost_or_doubled(others=person.given)
        assert site.api.wait_for_job(site.api.post(f"jobs/{job['id']}/retry/")) is None
        assert len([path for path in (disk / "data/files").rglob("*") if path.is_file()]) == 2


def test_the_sweep_outlives_a_database_that_is_read_only_for_a_while(alone, postgresql):
    with (
        site_in(alone, DATABASE_URL=postgresql.url),
        psycopg.connect(postgresql.url, autocommit=True) as database,
    ):

        def set_read_only(state):
            database.execute("SET default_transaction_read_only = off")
            database.execute(f"ALTER SYSTEM SET default_transaction_read_only = {state}")
            database.execute("SELECT pg_reload_conf()")

        def pulses():
            return database.execute("SELECT 1 FROM projects_pulse").fetchall()

        set_read_only("on")
        time.sleep(1)
        database.execute("DELETE FROM projects_pulse")
        time.sleep(3)  # The sweep tries to put it back.
        assert not pulses()
        set_read_only("off")
        assert wait_for(pulses, seconds=30)


def test_a_hangup_under_nohup_stops_nothing(alone, tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        serving(alone, program=["nohup", *COMMAND], log=log) as site,
    ):
        site.create_admin()
        scoring = SlowScoring(site, tmp_path)
        scoring.send()
        scoring.wait_for_start()
        os.killpg(site.process.pid, signal.SIGHUP)
        time.sleep(2)
        scoring.assert_ends(attempt=1)
    assert "Starting it again" not in (tmp_path / "log").read_text()
