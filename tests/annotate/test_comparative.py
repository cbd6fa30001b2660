"""Campaigns that ask which of two pairs is more related."""

from collections import Counter
from itertools import count

import numpy as np
from scipy.stats import spearmanr

from annotate.actions.material import safeguards
from annotate.models import Campaign
from evaluation.models import Benchmark, Run
from tests.study import RATED, Person, assert_slots_add_up, open_campaign, sweep, try_join, work

NAMES = (f"p{number}" for number in count())


def fill(campaign, value):
    while try_join(campaign, name := next(NAMES)).status_code == 200:
        Person(campaign, name).complete(value)
    sweep()


def test_a_known_order_is_recovered_from_noisy_simulated_raters(team):
    settings = {"kind": "comparison", "ratings_per_pair": 20, "pairs_per_rater": 30}
    campaign = open_campaign(team.project, 30, simulated=True, **settings)
    rng = np.random.default_rng(0)
    fill(campaign, lambda pair: int(pair[0][1:]) / 3 + rng.normal(0, 1))
    benchmark = Benchmark.objects.get()
    pairs = list(benchmark.pairs.all())
    assert {pair.n for pair in pairs} == {20}
    assert spearmanr([pair.mean for pair in pairs], range(30)).statistic > 0.88
    assert spearmanr([pair.adjusted for pair in pairs], range(30)).statistic > 0.9
    assert benchmark.summary["split_half"] > 0.7
    swaps = Counter(campaign.batches.values_list("items__pair_order", flat=True))
    assert 100 < swaps[1] < 200
    assert_slots_add_up(campaign)


def test_it_is_frozen_scored_shown_and_exported_like_any_other(team, source):
    campaign = open_campaign(team.project, list(RATED), kind="comparison", ratings_per_pair=6)
    fill(campaign, RATED.get)
    work()
    benchmark, client = Benchmark.objects.get(), team.client("editor")
    scores = {pair.words.key: pair.mean for pair in benchmark.pairs.all()}
    assert (scores["bus", "car"], scores["bus", "dog"]) == (1, 0)
    assert Run.objects.filter(spearman__isnull=False).count() == 4
    header, *rows = client.get(f"/benchmarks/{benchmark.id}/ratings.csv").text.splitlines()
    assert (header, len(rows)) == ("rater,chosen1,chosen2,other1,other2", 21)
    for _, *words in (row.split(",") for row in rows):
        assert RATED[tuple(words[:2])] > RATED[tuple(words[2:])]
    assert "Split-half" in client.get(f"/campaigns/{campaign.id}/agreement/").text
    for url in (
        *(
            f"/campaigns/{campaign.id}/{path}"
            for path in ("", "raters/", "answers.csv", "preview/")
        ),
        *(benchmark.get_absolute_url(), f"/raters/{campaign.raters.first().id}/", "/campaigns/"),
    ):
        assert team.client("admin").get(url).status_code == 200, url


def test_answers_are_one_or_two_and_checks_follow_the_sides(team):
    gold = [{"word1": "a99", "word2": "b99", "word3": "a-1", "word4": "b-1"}]
    checks = {"gold": gold, "gold_per_batch": 1, "attention_checks": 2, "repeats": 3}
    campaign = open_campaign(team.project, 20, kind="comparison", pairs_per_rater=13, **checks)
    for number in range(6):
        person = Person(campaign, f"p{number}")
        assert [person.send(0, value=value).status_code for value in (0, 3)] == [400, 400]
        person.complete(lambda pair: int(pair[0][1:]))
    for row in team.api("editor").get(f"campaigns/{campaign.id}/raters/")["results"]:
        assert (row["gold"]["passed"], row["attention"]["passed"], row["consistency"]) == (1, 2, 0)


def test_pairs_and_the_target_can_change_while_it_runs(team):
    campaign = open_campaign(
        team.project, 10, kind="comparison", ratings_per_pair=8, pairs_per_rater=5
    )
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    Person(campaign, "first").complete()
    api.request("patch", path, ratings_per_pair=4)
    assert api.get(path + "progress/")["target"] in range(20, 26)  # Of the 40 planned at first.
    api.post(path + "add/", pairs=[{"word1": "x", "word2": "y"}])
    fill(campaign, lambda pair: 1)
    counts = [pair["n"] for pair in api.get(path + "agreement/")["pairs"]]
    assert (len(counts), min(counts)) == (11, 4)
    assert_slots_add_up(campaign)


def test_one_key_throughout_fails_the_recommended_checks(project):
    checks = safeguards(Campaign(kind="comparison"))["attention_checks"]
    person = Person(open_campaign(project, kind="comparison", attention_checks=checks), "left")
    for at in range(len(person.items)):
        person.rate(at, 1)
    assert person.api.post("finish/")["outcome"] == "failed_attention"
