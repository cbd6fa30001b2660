"""A kind of judgment from outside the product works through the pages and the API."""

import io
import re
import zipfile
from unittest.mock import patch

import numpy as np
import pytest

from annotate.actions.simulation import simulate_raters
from annotate.models import Campaign
from relatum import WordPair
from relatum.judgments import kinds
from relatum.judgments.material import as_entry, in_pairs, words_of
from tests.annotate.test_campaigns import FORM
from tests.everything import crawl
from tests.forms import rows
from tests.study import (
    RATED,
    Person,
    assert_slots_add_up,
    draft_campaign,
    import_table,
    open_campaign,
    proof_for,
    sweep,
    work,
)
from tests.toy import kind as toy

GOLD = {("sea", "ocean"): 20, ("sea", "ship"): 15, ("sea", "lamp"): -1}
CLOSENESS = {WordPair(*pair).key: value for pair, value in (RATED | GOLD).items()}
# By hand: each pair of RATED is ranked with its neighbours in that list, in three units.
SCORES = dict(zip(RATED, (4 / 6, 1, 3 / 6, 3 / 6, 2 / 6, 0, 3 / 6), strict=True))


@pytest.fixture(autouse=True)
def registered(settings):
    (engine,) = settings.TEMPLATES
    settings.TEMPLATES = [engine | {"DIRS": [*engine["DIRS"], toy.TEMPLATES]}]
    with patch.dict(kinds.KINDS):
        kinds.register(toy.RankingKind())
        yield


def rank(campaign, name):
    person = Person(campaign, name, proof=proof_for(campaign))
    assert [person.send(0, value=value).status_code for value in (1, 11, 14)] == [400] * 3
    for at, item in enumerate(person.items):
        if "instruction" in item:
            person.rate(at, int(re.search(r"\d+", item["instruction"])[0]))
        else:
            close = [CLOSENESS[WordPair(*pair).key] for pair in in_pairs(words_of(item))]
            person.rate(at, int(10 * (np.argmax(close) + 1) + np.argmin(close) + 1))
    person.finish()
    return person


def scores(benchmark):
    return {pair.words.key: pair.mean for pair in benchmark.pairs.all()}


@pytest.mark.parametrize("way", ["page", "api"])
def test_it_runs_from_a_draft_to_a_verdict(team, source, way):
    client, api = team.client("editor"), team.api("editor")
    pair_set = draft_campaign(team.project, list(RATED)).pair_set_id
    given = {"kind": "ranking", "ratings_per_pair": 9}
    gold = [word for pair in GOLD for word in pair]
    checks = {"gold_per_batch": 1, "attention_checks": 2, "failure_threshold": 1, "repeats": 0}
    if way == "page":
        client.post(f"/pair-sets/{pair_set}/campaigns/new/", FORM | given | {"recruiter": "open"})
        address = Campaign.objects.get(kind="ranking").get_absolute_url()
        client.post(address + "edit/quality/", checks | rows("gold", [as_entry(gold)]))
    else:
        given |= checks | {"gold": [as_entry(gold)]}
        api.post("campaigns/", pair_set=pair_set, name="First", **given)
    campaign = Campaign.objects.get(kind="ranking")
    path = f"campaigns/{campaign.id}/"
    api.request("patch", path, pairs_per_rater=7)
    api.post(path + "launch/")
    assert "js/judgments/ranking.js" in client.get(campaign.rater_path).text

    for name in ("ann", "bob", "cy"):
        rank(campaign, name)
    sweep()
    work()
    assert_slots_add_up(campaign)
    assert len(set(campaign.batches.values_list("items__pair_order"))) > 2
    for rater in api.get(path + "raters/")["results"]:
        assert (rater["gold"]["passed"], rater["attention"]["passed"]) == (1, 2)
    assert api.get(path + "agreement/")["unanimous"] == 1
    benchmark = campaign.benchmarks.get()
    assert scores(benchmark) == pytest.approx(SCORES)
    assert len(api.get(f"benchmarks/{benchmark.id}/verdict/")["standings"]) == 4
    pages = dict(crawl(client, campaign.get_absolute_url(), skip=r"\.(png|pdf|svg)", each=2))
    assert {page.status_code for page in pages.values()} <= {200, 302}
    assert "Share beaten" in pages[f"/{path}agreement/"].text


def test_it_is_exported_imported_published_and_withdrawn(team):
    campaign = open_campaign(team.project, list(RATED), kind="ranking", ratings_per_pair=6)
    first, _ = (rank(campaign, name) for name in ("ann", "bob"))
    sweep()
    client, benchmark = team.client("owner"), campaign.benchmarks.get()
    bundle = zipfile.ZipFile(
        io.BytesIO(client.get(f"/benchmarks/{benchmark.id}/bundle.zip").content)
    )
    files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
    assert b"ranked for relatedness in threes" in files["methods.txt"]
    header, *rows = files["rankings.csv"].decode("utf-8-sig").splitlines()
    assert (header, len(rows)) == ("rater,chosen1,chosen2,middle1,middle2,last1,last2", 14)

    for file in (
        files["rankings.csv"],
        client.get(f"/campaigns/{campaign.id}/answers.csv").content,
    ):
        import_table(client, f"/projects/{team.project.id}/campaigns/import/", file)
        imported = Campaign.objects.first()
        assert (imported.imported, imported.kind) == (True, "ranking")
        assert scores(imported.benchmarks.get()) == pytest.approx(SCORES)

    first.api.post("withdraw/")
    reissued = campaign.benchmarks.get(version=2)
    assert reissued.summary["ratings"] == 7 and scores(reissued) == pytest.approx(SCORES)


def test_simulated_raters_fill_it_and_pass_its_checks(project):
    settings = {"ratings_per_pair": 6, "attention_checks": 2, "repeats": 2, "simulated": True}
    campaign = open_campaign(project, 12, kind="ranking", **settings)
    assert simulate_raters(campaign=campaign, rng=np.random.default_rng(0)) == 2
    sweep()
    assert {pair.n for pair in campaign.benchmarks.get().pairs.all()} == {6}
    assert set(campaign.raters.values_list("outcome", flat=True)) == {"completed"}
