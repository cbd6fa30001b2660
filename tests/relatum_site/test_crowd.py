"""Crowds on the rater routes of a running site."""

import csv
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import krippendorff
import pytest

from relatum_site.demo.client import ApiError, Client, wait_for
from tests.data import real
from tests.site import command
from tests.study import pid


def join(site, code, participant):
    try:
        return Client(site.url).post("join/", code=code, participant=participant)
    except ApiError as error:
        assert error.status == 409, error
        return error.code


def test_ws353s_real_raters_give_the_dashboard_krippendorffs_alpha(site):
    file = real("ratings/ws353-set2.csv")
    rows = list(csv.reader(file.read_text().splitlines()))[1:]
    table = {frozenset(row[:2]): [round(float(cell)) for cell in row[3:]] for row in rows}
    campaign = site.json(
        "campaign", "create", file, "--ratings-per-pair", 16, "--pairs-per-rater", 200
    )
    assert campaign["url"] == f"{site.url}/rate/{campaign['code']}/"

    def replay(rater):
        batch = join(site, campaign["code"], f"rater-{rater}")
        client = Client(site.url, batch["token"])
        for item in batch["items"]:
            value = table[frozenset((item["word1"], item["word2"]))][rater]
            client.post("ratings/", item=item["id"], value=value)
        return client.post("finish/")["code"]

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(replay, range(16)))) == 16
    shown = site.api.get(f"campaigns/{campaign['id']}/agreement/")
    by_rater = list(zip(*table.values(), strict=True))
    for level in ("interval", "ordinal"):
        expected = krippendorff.alpha(by_rater, level_of_measurement=level)
        assert shown[f"alpha_{level}"] == pytest.approx(expected, abs=1e-12)
        assert f">{expected:.3f}<" in site.page(f"/campaigns/{campaign['id']}/agreement/")

    printed = command("campaign", "ratings", campaign["id"], environment=site.environment).stdout
    assert printed.startswith("rater,word1,word2,rating\n")
    assert len(list(csv.DictReader(io.StringIO(printed)))) == 3200
    frozen = wait_for(
        lambda: site.api.get(f"benchmarks/?project={campaign['project']}")["results"], seconds=60
    )
    assert frozen[0]["summary"]["ratings"] == 3200


def test_ten_arrive_at_once_for_three_places(site):
    campaign = site.open_campaign(1, ratings_per_pair=3)
    with ThreadPoolExecutor(10) as pool:
        answers = list(pool.map(lambda n: join(site, campaign["code"], f"p{n}"), range(10)))
    assert Counter(a if isinstance(a, str) else "leased" for a in answers) == {
        "leased": 3,
        "held": 7,
    }


def test_one_participant_and_one_rating_sent_many_times_at_once(site):
    campaign = site.open_campaign(3, ratings_per_pair=5)
    with ThreadPoolExecutor(8) as pool:
        batches = list(pool.map(lambda _: join(site, campaign["code"], "same"), range(8)))
        (first,) = [batch for batch in batches if batch["can_revise"]]
        client, item = Client(site.url, first["token"]), first["items"][0]["id"]
        list(pool.map(lambda n: client.post("ratings/", item=item, value=n, revision=n), range(8)))
    assert all(batch["items"] == first["items"] for batch in batches)
    assert client.get("batch/")["items"][0]["value"] == 7
    assert site.api.get(f"campaigns/{campaign['id']}/progress/")["counted"] == 1


def test_a_hundred_arrive_at_once_and_no_rating_is_surplus(site):
    campaign, gate = site.open_campaign(4, ratings_per_pair=26, pairs_per_rater=2), Barrier(100)

    def visit(number):
        gate.wait()
        batch = join(site, campaign["code"], f"p{number}")
        for item in [] if isinstance(batch, str) else batch["items"]:
            Client(site.url, batch["token"]).post("ratings/", item=item["id"], value=5)

    with ThreadPoolExecutor(100) as pool:
        list(pool.map(visit, range(100)))
    path = f"campaigns/{campaign['id']}/"
    assert [pair["n"] for pair in site.api.get(path + "agreement/")["pairs"]] == [26] * 4
    assert site.api.get(path + "progress/")["surplus"] == 0


def test_the_command_opens_a_paid_study_and_imports_ratings(site, tmp_path):
    (tmp_path / "consent.txt").write_text("May we?")
    file = real("ratings/ws353-set1.csv")
    paid = ("--recruiter", "prolific", "--consent", tmp_path / "consent.txt", "--pad")
    made = site.json("campaign", "create", file, *paid, "--attention-checks", 2, "--scale", 1, 7)
    assert made["entry_url"].startswith(made["url"] + "?PROLIFIC_PID=") and len(made["codes"]) == 5
    assert join(site, made["code"], pid("p1")) == "consent_required"
    imported = site.json("campaign", "import", file)
    assert site.api.get(f"campaigns/{imported['id']}/progress/")["counted"] == 13 * 153
