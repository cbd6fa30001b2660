"""The verdict on every way out, and adding the pairs that it asks for."""

import csv
import io
import json
import zipfile
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import relatum
from annotate.actions import campaigns, pair_sets, states, vocabularies
from annotate.actions.imports import import_ratings
from annotate.actions.simulation import simulate_raters
from evaluation.models import Bundle, Extension, Run
from evaluation.queries.benchmarks import scored_pairs
from projects.models import Job
from relatum.sources.folksonomy.sample import sample_folksonomy
from tests.data import file_of
from tests.messages import holds, messages, says
from tests.study import (
    Person,
    add_source,
    assert_slots_add_up,
    import_sample,
    open_campaign,
    refusal,
    sweep,
    work,
)

CONTRACT = ("best", "contenders", "decided", "max_loss", "pairs_needed")


def fill(campaign):
    campaign.refresh_from_db()
    simulate_raters(campaign=campaign, rng=np.random.default_rng(0))
    sweep()
    work()
    return campaign.benchmarks.first()


@pytest.fixture
def source(project):
    return import_sample(project, sample_folksonomy())


@pytest.fixture
def benchmark(source):
    """Thirty pairs are too few to decide."""
    vocabulary = vocabularies.create_vocabulary(source=source)
    vocabularies.suggest_words(vocabulary=vocabulary, size=20)
    pair_set = pair_sets.start_generation(vocabulary=vocabulary, count=30, max_uses=4)
    work()
    settings = {"ratings_per_pair": 2, "pairs_per_rater": 20, "reward": "0.50", "simulated": True}
    campaign = campaigns.create_campaign(pair_set=pair_set, name="Study", **settings)
    states.change_state(campaign=campaign, step="launch")
    return fill(campaign)


def verdict_of(team, benchmark):
    return team.api("viewer").get(f"benchmarks/{benchmark.id}/verdict/")


def page_of(team, benchmark, who="editor"):
    return team.client(who).get(f"/benchmarks/{benchmark.id}/leaderboard/").text


def bundled(team, benchmark):
    content = team.client("viewer").get(f"/benchmarks/{benchmark.id}/bundle.zip").content
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def add_scores(team, benchmark, name, score):
    rows = [
        f"{p.word1},{p.word2},{score(at, p.mean)}" for at, p in enumerate(benchmark.pairs.all())
    ]
    add_source(team, "scores", "\n".join(rows), f"{name}.csv")


def test_library_api_page_bundle_and_methods_text_give_one_verdict(team, benchmark):
    runs = Run.objects.filter(benchmark=benchmark)
    scores = {run.measure.name: np.array(run.scores, dtype=float) for run in runs}
    expected = relatum.choose_measure(scores, scored_pairs(benchmark))
    shown, files = verdict_of(team, benchmark), bundled(team, benchmark)
    ranking = team.api("viewer").get(f"benchmarks/{benchmark.id}/ranking/")
    for found in (shown, ranking["verdict"], json.loads(files["verdict.json"])):
        assert [found[name] for name in CONTRACT] == [getattr(expected, n) for n in CONTRACT]
        assert found["simulated"]
    page = page_of(team, benchmark)
    assert page.index(shown["sentence"]) < page.index("verdict.svg") < page.index('id="all-pairs"')
    for address in ("", "results/"):
        text = team.client("viewer").get(team.project.get_absolute_url() + address).text
        assert shown["sentence"] in text
    assert f"The highest was {expected.best}" in files["methods.txt"].decode()
    assert expected.sentence in files["README.md"].decode()

    for file in ("leaderboard.csv", "verdict.csv"):
        text = team.client("viewer").get(benchmark.get_absolute_url() + file).text
        rows = list(csv.DictReader(io.StringIO(text)))[:4]
        assert [row["measure"] for row in rows] == [one.measure for one in expected.standings]
    means = [pair.mean for pair in benchmark.pairs.all()]
    for run in team.api("viewer").get(f"benchmarks/{benchmark.id}/leaderboard/"):
        assert run["spearman_all"] == pytest.approx(stats.spearmanr(scores[run["name"]], means)[0])


def test_the_other_two_statements_and_what_each_measure_costs_to_run(team, source, benchmark):
    source.measures.all().delete()
    add_scores(team, benchmark, "poor", lambda at, mean: at % 3)
    add_scores(team, benchmark, "oracle", lambda at, mean: mean)
    assert verdict_of(team, benchmark)["sentence"].startswith("Use oracle; it leads by ")
    assert not says(page_of(team, benchmark), "add_pairs")
    refused = team.api("editor").request("post", f"benchmarks/{benchmark.id}/extend/")
    assert refusal(refused) == (409, "not_needed")

    add_scores(team, benchmark, "twin", lambda at, mean: 2 * mean)
    shown = verdict_of(team, benchmark)
    assert (shown["outcome"], shown["contenders"]) == ("close", ["oracle", "twin"])
    assert shown["sentence"].endswith("each needs a file of scores.")
    assert all(one["seconds"] > 0 for one in shown["standings"])
    assert says(page_of(team, benchmark), "costs")


def test_every_measure_is_ranked_or_has_a_reason(team, benchmark):
    add_scores(team, benchmark, "flat", lambda at, mean: 1)
    add_scores(team, benchmark, "narrow", lambda at, mean: at if at < 4 else "")
    failed, waiting = Run.objects.filter(measure__name__in=["user-cosine", "tag-cosine"])
    for run, state in ((failed, "failed"), (waiting, "queued")):
        Run.objects.filter(pk=run.pk).update(result=None, scores=None)
        Job.objects.filter(pk=run.job_id).update(state=state)
    shown = verdict_of(team, benchmark)
    assert (shown["outcome"], shown["waiting"]) == ("waiting", 1)
    assert [shown[name] for name in CONTRACT] == [None, [], False, None, None]
    assert team.client("viewer").get(f"/benchmarks/{benchmark.id}/verdict.svg").status_code == 200
    assert 'id="verdict"' not in page_of(team, benchmark)
    assert "verdict.json" not in bundled(team, benchmark)
    refused = team.api("editor").request("post", f"benchmarks/{benchmark.id}/extend/")
    assert refusal(refused) == (409, "scoring")
    work()
    shown, page = verdict_of(team, benchmark), page_of(team, benchmark)
    assert shown["left_out"].keys() == {"flat", failed.measure.name}
    assert len(shown["standings"]) == 4 and shown["standings"][-1]["measure"] == "narrow"
    assert [code for code, _ in messages(page)].count("not_ranked") == 2
    assert says(page, "too_few_shared")


def test_a_published_verdict_stays_and_an_unpublished_one_follows_the_measures(team, benchmark):
    owner, path = team.api("owner"), f"benchmarks/{benchmark.id}/"
    owner.post(path + "publish/")
    before, public = bundled(team, benchmark), f"/public/{benchmark.id}/"
    page = team.client("anonymous").get(public).text
    assert json.loads(before["verdict.json"])["sentence"] in page and "GBP 0.50" in page
    add_scores(team, benchmark, "oracle", lambda at, mean: mean)
    assert bundled(team, benchmark) == before and team.client("anonymous").get(public).text == page
    Bundle.objects.all().delete()
    assert bundled(team, benchmark)["verdict.json"] == before["verdict.json"]
    owner.post(path + "withdraw/")
    assert json.loads(bundled(team, benchmark)["verdict.json"])["best"] == "oracle"


def test_one_button_adds_the_pairs_and_the_next_look_is_stricter(team, benchmark):
    campaign, client = benchmark.campaign, team.client("editor")
    states.change_state(campaign=campaign, step="close")
    shown = verdict_of(team, benchmark)
    # Twenty words make 190 pairs, which is fewer than the verdict needs.
    assert shown["pairs_needed"] > 160
    assert shown["extension"] == {"pairs": 160, "answers": 320, "raters": 16, "cost": "8.00"}
    assert f"GBP {shown['pairs_needed'] / 20:,.2f}" in shown["sentence"]
    assert says(page_of(team, benchmark), "add_pairs", 160)
    assert not says(page_of(team, benchmark, "viewer"), "add_pairs")

    for _ in range(2):
        client.post(f"/benchmarks/{benchmark.id}/extend/", {"pairs": 40})
        work()
    campaign.refresh_from_db()
    pairs = list(campaign.pairs.all())
    assert campaign.status == "open" and len({pair.words.key for pair in pairs}) == len(pairs) == 70
    uses = Counter(word for pair in pairs for word in pair.words)
    assert len(uses) == 20 and max(uses.values()) <= 9
    assert set(Counter(pair.chosen_by for pair in pairs[30:]).values()) == {10}
    assert team.api("viewer").get(f"campaigns/{campaign.id}/plan/")["places_left"] == 4
    assert says(page_of(team, benchmark), "pairs_added", 40)

    second = fill(campaign)
    shown = verdict_of(team, second)
    assert (second.version, shown["pairs"], shown["look"]) == (2, 70, 2)
    methods = bundled(team, second)["methods.txt"].decode()
    assert all(
        text in methods for text in ("level of 1.25%", "at 30 and 70 pairs", "tag-cosine (1")
    )
    old = team.api("editor").request("post", f"benchmarks/{benchmark.id}/extend/", pairs=5)
    assert refusal(old) == (409, "cannot_extend")
    assert_slots_add_up(campaign)

    team.api("editor").post(f"campaigns/{campaign.id}/exclude/", ids=[campaign.raters.first().id])
    third = fill(campaign)
    assert (third.version, verdict_of(team, third)["look"]) == (3, 2)
    team.api("editor").post(f"benchmarks/{third.id}/extend/", pairs=120)
    work()
    assert campaign.pairs.count() == 190
    states.change_state(campaign=campaign, step="close")
    assert team.api("owner").request("delete", f"projects/{team.project.id}/").status_code == 204


@pytest.mark.parametrize(("step", "status"), [(None, "full"), ("close", "closed")])
def test_added_pairs_can_be_taken_back_until_a_rater_has_one(team, benchmark, step, status):
    campaign, api, path = (
        benchmark.campaign,
        team.api("editor"),
        f"benchmarks/{benchmark.id}/extend/",
    )
    if step:
        states.change_state(campaign=campaign, step=step)
    assert api.post(path)["pairs"] == 160
    assert refusal(api.request("post", path)) == (409, "extended")
    work()
    assert team.api("viewer").request("delete", path).status_code == 403
    team.client("editor").post(f"/{path}", {"undo": ""})
    campaign.refresh_from_db()
    assert (campaign.status, campaign.pairs.count(), campaign.benchmarks.count()) == (status, 30, 1)
    assert refusal(api.request("delete", path)) == (409, "not_extended")

    api.post(path, pairs=10)
    work()
    Person(campaign, "ann")
    assert refusal(api.request("delete", path)) == (409, "given_out")
    assert campaign.pairs.count() == 40 and 'name="undo"' not in page_of(team, benchmark)


def test_a_failed_or_overtaken_extension_changes_nothing_and_can_be_tried_again(team, benchmark):
    campaign, api, path = (
        benchmark.campaign,
        team.api("editor"),
        f"benchmarks/{benchmark.id}/extend/",
    )
    assert says(api.request("post", path, pairs=161), "no_room_for_pairs", 160, 161)
    api.post(path, pairs=10)
    api.post(f"campaigns/{campaign.id}/exclude/", ids=[rater := campaign.raters.first().id])
    work()
    assert Extension.objects.get().job.state == "failed" and campaign.pairs.count() == 30
    api.post(f"campaigns/{campaign.id}/reinstate/", ids=[rater])
    sweep()
    assert says(page_of(team, benchmark), "pairs_not_added")
    api.post(path, pairs=10)
    work()
    assert campaign.pairs.count() == 40


@pytest.mark.parametrize("kind", ["rating", "comparison"])
def test_uploaded_pairs_are_extended_from_their_own_words_and_never_by_a_check(team, source, kind):
    words = ["cat", "dog", "tea", "coffee", "car", "bus"]
    gold = {"word1": "Cat", "word2": "bus", "low": 0, "high": 3}
    if kind == "comparison":
        gold = {"word1": "Cat", "word2": "bus", "word3": "sun", "word4": "shoe"}
    settings = {"ratings_per_pair": 2, "simulated": True, "gold": [gold], "gold_per_batch": 1}
    pairs = list(pairwise(words))
    campaign = open_campaign(team.project, pairs, kind=kind, **settings)
    path = f"benchmarks/{fill(campaign).id}/extend/"
    assert says(team.api("editor").request("post", path, pairs=10), "no_room_for_pairs", 9, 10)
    team.api("editor").post(path, pairs=9)
    work()
    keys = {pair.words.key for pair in campaign.pairs.all()}
    assert len(keys) == 14 and ("bus", "cat") not in keys
    assert team.api("editor").request("delete", path).status_code == 204
    assert campaign.pairs.count() == 5 and not campaign.units.short().exists()


def test_imported_ratings_get_a_verdict_but_no_button(team, source):
    words = ["cat", "dog", "tea", "coffee", "car", "bus", "jazz"]
    rows = [
        f"{r},{a},{b},{(len(a) * len(b) + r) % 9}"
        for r in (1, 2)
        for a in words
        for b in words
        if a < b
    ]
    file = file_of("rater,word1,word2,rating\n" + "\n".join(rows), "ratings.csv")
    benchmark = import_ratings(project=team.project, file=file)[0].benchmarks.get()
    work()
    shown = verdict_of(team, benchmark)
    assert (shown["outcome"], shown["extension"]) == ("undecided", None)
    assert says(page_of(team, benchmark), "imported")
    refused = team.api("editor").request("post", f"benchmarks/{benchmark.id}/extend/")
    assert refusal(refused) == (409, "cannot_extend")


def test_a_file_of_scores_is_known_to_lack_the_added_pairs(team, benchmark):
    add_scores(team, benchmark, "file", lambda at, mean: mean + at % 5)
    assert says(page_of(team, benchmark), "own_scores")
    team.api("editor").post(f"benchmarks/{benchmark.id}/extend/", pairs=20)
    work()
    assert holds(verdict_of(team, fill(benchmark.campaign))["notes"][-1], 30, 50)


def test_the_price_follows_a_stopping_rule_and_retired_words_are_not_drawn(team, source):
    words = ["cat", "dog", "tea", "coffee", "car", "bus", "piano", "guitar"]
    pairs = [*pairwise(words), *zip(words, words[3:], strict=False), ("jazz", "cat")]
    rule = {"stop_rule": "precision", "target_margin": 10, "min_ratings": 2}
    campaign = open_campaign(team.project, pairs, reward="1", simulated=True, **rule)
    campaigns.set_retired(campaign=campaign, pair=relatum.WordPair("jazz", "cat"), retired=True)
    simulate_raters(campaign=campaign, rng=np.random.default_rng(0), most=2)
    sweep()
    work()
    benchmark = campaign.benchmarks.get()
    offered = verdict_of(team, benchmark)["extension"]
    assert offered == {"pairs": 16, "answers": 32, "raters": 2, "cost": "2.00"}
    team.api("editor").post(f"benchmarks/{benchmark.id}/extend/")
    work()
    assert sum("jazz" in pair.words for pair in campaign.pairs.all()) == 1


def test_a_bundle_of_version_1_stays_until_it_is_published(team, benchmark):
    Job.objects.filter(pk=benchmark.runs.first().job_id).update(state="running")
    earlier = bundled(team, benchmark)
    Bundle.objects.update(format_version=1)
    Job.objects.filter(state="running").update(state="done")
    assert bundled(team, benchmark) == earlier and "verdict.json" not in earlier
    team.api("owner").post(f"benchmarks/{benchmark.id}/publish/")
    assert "verdict.json" in bundled(team, benchmark)


def test_the_shared_pairs_of_a_large_benchmark_are_ranked_on_request(team, benchmark, monkeypatch):
    monkeypatch.setattr("evaluation.queries.rankings.PAIRS_RANKED_UNASKED", 29)
    assert not says(page_of(team, benchmark), "shared_pairs")
    asked = team.client("viewer").get(f"/benchmarks/{benchmark.id}/leaderboard/?shared")
    assert says(asked, "shared_pairs", 30, 30)
