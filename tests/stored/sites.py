"""A small site made by a release, and reading it back.

    python -m tests.stored.sites make     adds VERSION.zip to this folder

The zip holds the data folder, a backup of it, and `record.json`: what the API answered then, the
site's throwaway secrets, and a hash of each migration. Its data are invented, its raters simulated.
"""

import csv
import hashlib
import io
import json
import os
import re
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest

from relatum import __version__
from tests.data import ROOT

FOLDER = Path(__file__).parent
FILLED_IN = {"style": "csv", "what": "scores", "list": "approve", "part": "table-1"}


def migration_hashes():
    return {
        str(path.relative_to(ROOT)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(ROOT.glob("*/migrations/0*.py"))
    }


def differences(then, now, place=""):
    """Where `now` lacks or alters something. It may have more fields and more columns."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            yield from differences(value, now.get(name, "absent"), f"{place} {name}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for at, values in enumerate(zip(then, now, strict=True)):
            yield from differences(*values, f"{place} {at}")
    elif now != (pytest.approx(then, abs=1e-6) if isinstance(then, float) else then):
        yield f"{place}: {str(then)[:80]} became {str(now)[:80]}"


def _start():
    os.environ["DJANGO_SETTINGS_MODULE"] = "relatum_site.settings"
    os.environ["RELATUM_ALLOWED_HOSTS"] = "testserver"
    from relatum_site.startup import prepare_site

    prepare_site()


def _answer(client, address):
    response = client.get(address)
    content, kind = response.getvalue(), response["Content-Type"]
    if response.status_code != 200:
        return None
    if "json" in kind:
        return json.loads(content)
    if "zip" in kind:
        return hashlib.sha256(content).hexdigest()
    rows = csv.reader(io.StringIO(content.decode()))
    return [{str(at): _cell(cell) for at, cell in enumerate(row)} for row in rows]


def _cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def _addresses(api):
    for path, methods in api.get("schema/")["paths"].items():
        name = path.split("/")[3]
        if "get" not in methods or name == "batch":
            continue
        if "{id}" not in path:
            yield path
            continue
        rows = api.get(f"{name}/")["results"]
        for row in rows[: 3 if name in ("jobs", "runs") else None]:
            is_draft = path.endswith("/bundle/") and "Paid" not in row["name"]
            if not is_draft:
                yield path.format(id=row["id"], **FILLED_IN)


def _add_later_features(team):
    """Best-worst answers, and ratings of terms that have meanings."""
    from annotate.actions.simulation import simulate_raters
    from relatum import Term
    from tests import study

    tuples = {"kind": "best-worst", "ratings_per_pair": 8, "pairs_per_rater": 5, "simulated": True}
    campaign = study.open_campaign(team.project, list(study.RATED), name="Best-worst", **tuples)
    simulate_raters(campaign=campaign, rng=np.random.default_rng(0))
    pairs = [(Term(a, definition=f"What {a} means"), b) for a, b in study.RATED]
    campaign = study.open_campaign(
        team.project, pairs, name="Terms", ratings_per_pair=2, simulated=True
    )
    for name in ("first", "second"):
        study.Person(campaign, name).complete(study.RATED.get)
    study.sweep()
    study.work()


def make():
    with tempfile.TemporaryDirectory() as temporary:
        data = Path(temporary, "data")
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "RELATUM_URL", "RELATUM_STORAGE_URL"):
            os.environ.pop(name, None)
        os.environ |= {"RELATUM_DATA_DIR": str(data), "NLTK_DATA": temporary}
        _start()
        from django.db import connection

        from projects.actions.accounts import create_api_token
        from projects.models import StoredResult
        from relatum_site.backup.saving import save_backup
        from tests import study
        from tests.everything import fill_project, write_toy_wordnet

        write_toy_wordnet(Path(temporary))
        team = study.make_team()
        invited = fill_project(team)
        _add_later_features(team)
        first, second = (invitee.token for invitee in invited.invitees.all())
        halfway = study.Person(invited, first)
        halfway.rate(0, 7)
        study.sweep(minutes=60)  # So that no answer depends on the day of reading.
        token = create_api_token(user=team.users["owner"], name="Kept")[1]
        api = study.Api(token)
        answers = {address: _answer(api.client, address) for address in list(_addresses(api))}
        record = {
            "migrations": migration_hashes(),
            "secrets": {
                "password": study.PASSWORD,
                "token": token,
                "code": invited.code,
                "rater": halfway.joined["token"],
                "invitation": second,
            },
            "answers": {address: one for address, one in answers.items() if one is not None},
        }
        StoredResult.objects.all().delete()  # So that reading it back computes them again.
        save_backup(Path(temporary, "backup.zip"))
        connection.close()
        with zipfile.ZipFile(FOLDER / f"{__version__}.zip", "x", zipfile.ZIP_LZMA) as archive:
            archive.writestr("record.json", json.dumps(record))
            kept = [data / "relatum.sqlite3", data / "secret-key", *data.glob("files/**/*")]
            for path in (Path(temporary, "backup.zip"), *filter(Path.is_file, kept)):
                archive.write(path, path.relative_to(temporary))


def check(record):
    """Read the site that the environment names, and then go on working in it."""
    _start()
    from django.test import Client

    from tests import study
    from tests.everything import crawl

    secrets = record["secrets"]
    api, browser = study.Api(secrets["token"]), Client()
    now = {address: _answer(api.client, address) for address in record["answers"]}
    kinds = "/api/v1/measures/kinds/"  # Later releases add to the end of this catalogue.
    now[kinds] = now[kinds][: len(record["answers"][kinds])]
    faults = list(differences(record["answers"], now))
    assert not faults, "\n".join(faults[:20])

    # What a later release adds is worked out for earlier results too.
    for benchmark in api.get("benchmarks/")["results"]:
        path = f"benchmarks/{benchmark['id']}/"
        ranked = {
            one["measure"]: one["spearman_all"] for one in api.get(path + "verdict/")["standings"]
        }
        stored = {run["name"]: run["spearman_all"] for run in api.get(path + "leaderboard/")}
        assert ranked and {n: x for n, x in stored.items() if x is not None} == pytest.approx(
            ranked
        )

    browser.post("/sign-in/", {"username": "admin@example.org", "password": secrets["password"]})
    pages = dict(crawl(browser, "/", skip=r"\.(png|pdf|svg|xlsx)", each=6))
    assert len(pages) > 100 and {page.status_code for page in pages.values()} <= {200, 302}

    rater = study.Api(secrets["rater"])
    rated, *left = rater.post("renew/")["items"]
    assert rated["value"] == 7
    for item in left:
        rater.post("ratings/", item=item["id"], value=3)
    assert rater.post("finish/")["code"]
    assert study.Api().post("join/", code=secrets["code"], participant=secrets["invitation"])[
        "items"
    ]

    # Scoring a new benchmark opens every stored source.
    project = api.get("projects/")["results"][0]["id"]
    file = study.upload("cat,fish,7\ndog,car,1\nbus,train,9\ncat,dog,8\n")
    upload = api.client.post("/api/v1/uploads/", {"project": project, "file": file}).json()
    api.post("benchmarks/", upload=upload["id"])
    study.work()
    runs = api.get(f"benchmarks/{api.get('benchmarks/')['results'][0]['id']}/leaderboard/")
    assert len(runs) > 12 and all(run["pairs_scored"] for run in runs), runs


def resume(record):
    """Run the jobs that the site had queued, and freeze its campaigns again."""
    _start()
    from evaluation.actions.freezing import content_hash, freeze
    from evaluation.models import Benchmark
    from evaluation.queries.frozen import frozen_judgments
    from tests import study

    study.work()
    api = study.Api(record["secrets"]["token"])
    results = {
        a: then for a, then in record["answers"].items() if re.search("/(runs|studies)/$", a)
    }
    now = {address: _answer(api.client, address) for address in results}
    # A job that runs again counts another attempt, and notes the version that ran it.
    faults = [x for x in differences(results, now) if not re.search("attempt|library_version", x)]
    assert len(results) == 2 and not faults, "\n".join(faults[:20])

    frozen = Benchmark.objects.exclude(campaign=None)
    assert {benchmark.kind for benchmark in frozen} >= {"rating", "comparison"}
    for benchmark in frozen:
        assert freeze(campaign=benchmark.campaign) is None  # Its answers give the same hash.
        assert (
            content_hash(frozen_judgments(benchmark), benchmark.campaign) == benchmark.content_hash
        )


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make()
    else:
        {"check": check, "resume": resume}[sys.argv[1]](json.loads(Path(sys.argv[2]).read_text()))
