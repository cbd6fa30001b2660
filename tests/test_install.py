"""Installed as a user would, far from the checkout. It downloads packages, so it runs if asked."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.actions import start
from tests.browser.conftest import chromium, driver  # noqa: F401
from tests.data import ROOT
from tests.site import serving

_OPT_IN = pytest.mark.skipif(
    not os.environ.get("RELATUM_TEST_INSTALL"), reason="set RELATUM_TEST_INSTALL=1"
)
pytestmark = [pytest.mark.full, _OPT_IN]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_with_its_pages_and_its_bundle(origin, tmp_path, chromium, monkeypatch):  # noqa: F811
    ours = ("RELATUM", "DJANGO", "DATABASE", "CELERY", "NLTK", "PYTHON", "VIRTUAL_ENV")
    bare = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    monkeypatch.chdir(tmp_path)

    def run(*arguments, environment=bare):
        done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "venv", "venv")
    pip, relatum = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/relatum"
    if origin == "wheel":
        run(pip, "wheel", "--no-deps", ROOT)
        run(pip, "install", "--constraint", ROOT / "requirements.txt", *tmp_path.glob("*.whl"))
    else:
        run(pip, "install", f"git+{ROOT.as_uri()}")  # With the newest dependencies that fit.
    found = run(tmp_path / "venv/bin/python", "-c", "import relatum; print(relatum.__file__)")
    assert Path(found).is_relative_to(tmp_path / "venv") and not tmp_path.is_relative_to(ROOT)
    bare |= {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "share")}
    shown = json.loads(run(relatum, "demo", "--exit", "--json", "--port=0"))
    assert (shown["ratings"], len(shown["leaderboard"])) == (2600, 4)

    (tmp_path / "pairs.csv").write_text("cat,dog\n")
    with serving(bare, program=[relatum]) as site:
        site.create_admin()
        (benchmark,) = site.api.get("benchmarks/")["results"]
        with site.browser.open(f"{site.url}/api/v1/benchmarks/{benchmark['id']}/bundle/") as bundle:
            (tmp_path / "demo.zip").write_bytes(bundle.read())
        verified = json.loads(run(relatum, "verify", "demo.zip", "--json"))
        assert (verified["answers"], verified["notes"]) == (2600, [])
        assert verified["verdict"]["contenders"] == shown["verdict"]["contenders"]

        page, statuses = chromium.new_page(), {}
        page.on("response", lambda response: statuses.update({response.url: response.status}))
        campaign = json.loads(run(relatum, "campaign", "create", "pairs.csv", "--json"))
        page.goto(campaign["url"])
        start(page)
        for path in ("/admin/login/", "/sign-in/"):
            page.goto(site.url + path)
        assert set(statuses.values()) == {200}
        assert sum(url.endswith(".css") for url in statuses) > 5
        assert "Times" not in page.evaluate("getComputedStyle(document.body).fontFamily")
