"""Campaigns that ask for the most and the least related of four pairs."""

import io
import re
import zipfile
from itertools import count

import numpy as np
import pytest
from django.urls import reverse
from scipy.stats import spearmanr

from annotate.actions.material import safeguards
from annotate.actions.simulation import simulate_raters
from annotate.models import Campaign
from annotate.queries.progress import with_totals
from annotate.queries.quality import rater_reports
from relatum import WordPair
from relatum.judgments.material import as_entry, in_pairs, words_of
from relatum_site.cli import main
from tests.annotate.test_material import save
from tests.data import ROOT
from tests.everything import crawl
from tests.messages import holds, says
from tests.study import (
    RATED,
    Person,
    assert_slots_add_up,
    draft_campaign,
    import_table,
    open_campaign,
    sweep,
    try_join,
    upload,
    work,
)

NAMES = (f"p{number}" for number in count())
SAMPLE = (ROOT / "docs/samples/best-worst.csv").read_text()


def by_number(pair):
    return int(pair[0][1:])


def answer(campaign, name, value=by_number):
    person = Person(campaign, name)
    for at, item in enumerate(person.items):
        if "instruction" in item:
            best, worst = map(int, re.findall(r"\d+", item["instruction"]))
        else:
            close = [value(WordPair(*pair).key) for pair in in_pairs(words_of(item))]
            best, worst = int(np.argmax(close)) + 1, int(np.argmin(close)) + 1
        person.rate(at, 10 * best + worst)
    person.finish()
    return person


def fill(campaign, value=by_number):
    while try_join(campaign, name := next(NAMES)).status_code == 200:
        answer(campaign, name, value)
    sweep()


def launch(project, pairs, **settings):
    return open_campaign(project, pairs, kind="best-worst", **{"ratings_per_pair": 8, **settings})


def scores(campaign):
    return {pair.words.key: pair.mean for pair in campaign.benchmarks.first().pairs.all()}


def test_a_known_order_is_recovered_and_checks_follow_the_shuffle(team):
    gold = [as_entry([f"{side}{n}" for n in (99, 60, 50, -9) for side in "ab"])]
    checks = {"gold": gold, "gold_per_batch": 1, "attention_checks": 3, "repeats": 2}
    campaign = launch(team.project, 30, pairs_per_rater=15, **checks)
    fill(campaign)
    pairs, api = list(campaign.benchmarks.get().pairs.all()), team.api("editor")
    assert {pair.n for pair in pairs} == {8} and (pairs[0].mean, pairs[-1].mean) == (0, 1)
    assert spearmanr([pair.adjusted for pair in pairs], range(30)).statistic > 0.93
    raters = api.get(f"campaigns/{campaign.id}/raters/")["results"]
    assert [(r["gold"]["passed"], r["attention"]["passed"]) for r in raters] == [(1, 3)] * 4
    assert {flag["code"] for row in raters for flag in row["flags"]} <= {"speeding"}
    assert not any(row["consistency"] for row in raters)
    found = api.get(f"campaigns/{campaign.id}/agreement/")
    assert found["split_half_ci"][0] < found["split_half"] < found["split_half_ci"][1]
    assert_slots_add_up(campaign)
    page = team.client("editor").get(f"/raters/{campaign.raters.first().id}/").text
    assert len(re.findall(r"best \d, worst \d", page)) == 21 + 3


def test_other_values_are_refused_and_the_same_keys_throughout_fail(project):
    checks = safeguards(Campaign(kind="best-worst"))["attention_checks"]
    person = Person(launch(project, 8, attention_checks=checks), "lazy")
    for value in (1, 11, 15, 51, 12.5):
        assert person.send(0, value=value).status_code == 400
    for at in range(len(person.items)):
        person.rate(at, 12)
    assert person.api.post("finish/")["outcome"] == "failed_attention"


def test_pairs_and_the_target_can_change_while_it_runs(team):
    campaign = launch(team.project, 12, pairs_per_rater=6)
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    answer(campaign, "first")
    api.request("patch", path, ratings_per_pair=4)
    assert api.get(path + "progress/")["target"] == 12
    api.post(path + "add/", pairs=[{"word1": f"a{n}", "word2": f"b{n}"} for n in range(20, 24)])
    api.request("patch", path, ratings_per_pair=6)
    fill(campaign)
    assert [pair["n"] for pair in api.get(path + "agreement/")["pairs"]] == [6] * 16
    assert_slots_add_up(campaign)


def test_it_reaches_a_verdict_and_every_export_imports_again(team, source):
    campaign = launch(team.project, list(RATED), pairs_per_rater=7)
    fill(campaign, RATED.get)
    work()
    client, api, benchmark = team.client("owner"), team.api("viewer"), campaign.benchmarks.get()
    assert len(api.get(f"benchmarks/{benchmark.id}/verdict/")["standings"]) == 4
    pages = dict(crawl(client, campaign.get_absolute_url(), skip=r"\.(png|pdf|svg)", each=2))
    assert {page.status_code for page in pages.values()} <= {200, 302}
    zipped = client.get(f"/benchmarks/{benchmark.id}/bundle.zip").content
    with zipfile.ZipFile(io.BytesIO(zipped)) as bundle:
        files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
    assert holds(
        files["methods.txt"].decode(), "best-worst", "14 answers", "8 for each", "plit-half"
    )
    path = f"campaigns/{campaign.id}/"
    exports = [
        files["answers.csv"],
        *(client.get(f"/{path}{x}").content for x in ("answers.csv", "semrel.xlsx", "tuples.tsv")),
        api.client.get(f"/api/v1/{path}ratings/csv/?layout=semrel").content,
    ]
    assert exports[-1].startswith(b"pair_1,pair_2,pair_3,pair_4,Most_Related,Least_Related\n")
    for file in exports:
        said = import_table(client, f"/projects/{team.project.id}/campaigns/import/", file)
        assert says(said, "reading", 14, 7)
        imported = Campaign.objects.first()
        assert (imported.imported, imported.kind) == (True, "best-worst")
        assert scores(imported) == scores(campaign)
        assert not any(report.flags for report in rater_reports(imported))
    assert team.client("outsider").get(f"/{path}semrel.csv").status_code == 404
    assert says(api.client.get(f"/api/v1/{path}ratings/csv/?layout=x"), "unknown_layout")


def test_answers_without_raters_are_not_credited_to_one_person(team):
    api, client = team.api("editor"), team.client("owner")
    file = upload(re.sub(r",\w+\n", "\n", SAMPLE))
    given = {"project": team.project.id, "file": file}
    made = api.client.post("/api/v1/campaigns/import/", given).json()
    assert holds(made["reading"], 12, 6, "unnamed")
    campaign = Campaign.objects.get()
    found, benchmark = api.get(f"campaigns/{campaign.id}/agreement/"), campaign.benchmarks.get()
    assert found["raters"] is None and found["split_half"] > 0.5
    pages = dict(crawl(client, campaign.get_absolute_url(), skip=r"\.(png|pdf|svg)", each=2))
    assert {page.status_code for page in pages.values()} <= {200, 302}
    zipped = client.get(f"/benchmarks/{benchmark.id}/bundle.zip").content
    with zipfile.ZipFile(io.BytesIO(zipped)) as bundle:
        methods = bundle.read(next(name for name in bundle.namelist() if "methods" in name))
    assert b"12 answers" in methods and b"1 rater" not in methods
    assert api.get(f"campaigns/{campaign.id}/progress/")["raters_finished"] == 0
    assert with_totals(Campaign.objects.all()).get().rater_count == 0
    page = client.get(campaign.get_absolute_url(), follow=True).text
    assert says(page, "unnamed") and not re.search(r"raters? finished|0 have rated", page)


def test_a_withdrawal_gives_a_new_version(project):
    campaign = launch(project, 8, pairs_per_rater=8)
    first, _ = (answer(campaign, name) for name in ("ann", "bob"))
    sweep()
    first.api.post("withdraw/")
    assert campaign.benchmarks.get(version=2).summary["ratings"] == 8


def test_simulated_raters_fill_it_and_pass_its_checks(project):
    campaign = launch(project, 12, attention_checks=3, pairs_per_rater=8, simulated=True)
    assert simulate_raters(campaign=campaign, rng=np.random.default_rng(0)) == 3
    sweep()
    assert {pair.n for pair in campaign.benchmarks.get().pairs.all()} == {8}
    assert set(campaign.raters.values_list("outcome", flat=True)) == {"completed"}


def test_its_own_texts_can_be_edited_and_go_with_the_task(team):
    campaign = draft_campaign(team.project, kind="best-worst")
    save(team, campaign, "wording", text_best="Am meisten")
    assert campaign.wording["best"] == "Am meisten"
    texts = {"attention_two": "Choose {best}."}
    refused = team.api("editor").request("patch", f"campaigns/{campaign.id}/", texts=texts)
    assert says(refused, "placeholder_missing", "{worst}")
    save(team, campaign, "design", kind="rating")
    assert campaign.texts == {} and "best" not in campaign.wording


def test_three_pairs_cannot_be_launched(team):
    campaign = draft_campaign(team.project, 3, kind="best-worst")
    assert says(
        team.api("editor").request("post", f"campaigns/{campaign.id}/launch/"), "cannot_work"
    )


@pytest.mark.usefixtures("team")
def test_the_commands_create_import_and_export(capsys, monkeypatch):
    monkeypatch.setattr("relatum_site.commands.campaign.prepare_site", lambda: None)
    monkeypatch.chdir(ROOT / "docs/samples")
    main(["campaign", "create", "pairs.csv", "--kind", "best-worst", "--ratings-per-pair", "8"])
    assert sum(Campaign.objects.get(kind="best-worst").units.values_list("target", flat=True)) == 24
    main(["campaign", "import", "best-worst.csv"])
    capsys.readouterr()
    main(["campaign", "ratings", Campaign.objects.get(imported=True).id, "--layout", "tuples"])
    header, *rows = capsys.readouterr().out.splitlines()
    assert (header, len(rows)) == (SAMPLE.splitlines()[0], 12)


@pytest.mark.parametrize(
    ("given", "kind", "tuples"),
    [
        ({}, "rating", 8),
        ({"best_worst_seconds": 8}, "best-worst", 10),
        ({"best_worst_seconds": 8, "scale_use": "alike"}, "rating", 10),
        ({"scale_use": "very differently"}, "best-worst", 8),
    ],
)
def test_the_planners_advice_follows_the_assumptions(team, capsys, given, kind, tuples):
    asked = {"purpose": "choose", "given": "ratings", "ratings": 2600, **given}
    page = team.client("viewer").get(reverse("planner", args=[team.project.id]), asked)
    advice = page.context["advice"]
    assert (advice.kind, advice.tuples_per_pair) == (kind, tuples) and advice.headline in page.text
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    main(["plan", "--ratings", "2600", *flags])
    assert holds(capsys.readouterr().out, advice.headline, tuples)
