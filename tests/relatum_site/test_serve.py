"""`relatum serve` and `relatum demo`, as real processes."""

import json
import os
import signal
import stat
from urllib.parse import urlsplit

import pytest

from relatum_site.demo.client import wait_for
from tests.data import lastfm_files, real
from tests.messages import says
from tests.site import command, own_site, running


@pytest.mark.full
def test_a_dead_worker_is_restarted_and_ctrl_c_stops_everything(tmp_path):
    with running(tmp_path, NLTK_DATA=str(tmp_path), HOME=str(tmp_path)) as site:
        site.create_admin()
        assert stat.S_IMODE((tmp_path / "data" / "secret-key").stat().st_mode) == 0o600
        clash = command("serve", "--port", urlsplit(site.url).port, environment=site.environment)
        assert "already in use" in clash.stderr

        site.kill("relatum_site worker")
        site.api.post("projects/", name="After the crash")
        job = site.api.get("jobs/")["results"][0]
        wait_for(lambda: site.api.get(f"jobs/{job['id']}/")["state"] == "failed", seconds=90)
        assert says(site.api.get(f"jobs/{job['id']}/"), "no_wordnet", "relatum fetch wordnet")

        os.killpg(site.process.pid, signal.SIGINT)
        assert site.process.wait(30) == 0
        assert wait_for(lambda: site.processes() == [], seconds=10)


@pytest.mark.full
def test_the_demo_on_lastfm(tmp_path):
    real("nltk_data")
    assignments, tags = lastfm_files()
    with own_site(tmp_path) as environment:
        done = command(
            *("demo", "--folksonomy", assignments, "--tags", tags, "--port", 0, "--exit", "--json"),
            environment=environment,
        )
    assert done.returncode == 0, done.stderr
    shown = json.loads(done.stdout)
    assert (shown["pairs"], shown["ratings"], shown["simulated"]) == (520, 2600, True)
    assert len({row["measure"] for row in shown["leaderboard"]}) == 6
    # The simulated raters follow the four measures that know enough of the words to draw pairs.
    drew, on_wordnet = shown["leaderboard"][:4], shown["leaderboard"][4:]
    assert all(row["spearman"] > 0.5 and row["pairs_scored"] == 520 for row in drew)
    assert {row["measure"] for row in on_wordnet} == {"path", "jiang-conrath"}
    assert all(row["pairs_scored"] > 30 for row in on_wordnet)
    assert shown["verdict"]["best"] == drew[0]["measure"] == shown["verdict"]["contenders"][0]
    assert shown["verdict"]["best"] in shown["verdict"]["sentence"]
    assert "Last.fm tags" in done.stderr and "not a real result" in done.stderr
    assert "WARNING" not in done.stderr and "ERROR" not in done.stderr
