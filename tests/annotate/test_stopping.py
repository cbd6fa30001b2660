"""Stopping rules, the forecast, overlays and the planner on the site."""

import pytest
from django.utils.html import escape

from annotate.actions import stopping
from annotate.models import Campaign
from evaluation.models import Benchmark
from projects.actions.projects import create_project
from relatum.judgments.ratings.published import SPREAD_CAVEAT
from tests.messages import holds, says
from tests.study import (
    Person,
    assert_slots_add_up,
    finished_campaign,
    open_campaign,
    refusal,
    sweep,
    try_join,
)

PRECISION = {"stop_rule": "precision", "target_margin": 1.5, "min_ratings": 4}
RELIABILITY = {"stop_rule": "reliability", "target_reliability": 0.9, "min_ratings": 3}


def rate(campaign, number):
    """Raters agree on every pair but the first."""
    person = Person(campaign, f"p{number}")
    person.complete(lambda pair: 10 * (number % 2) if pair[0] == "a0" else int(pair[0][1:]) % 11)
    return person


def run(campaign):
    people = []
    while try_join(campaign, f"p{len(people)}").status_code == 200:
        people.append(rate(campaign, len(people)))
        sweep()
    return people


def counts():
    return list(Benchmark.objects.first().pairs.values_list("n", flat=True))


def test_each_pair_retires_at_its_precision_between_the_minimum_and_the_maximum(team):
    campaign = open_campaign(team.project, 22, ratings_per_pair=9, **PRECISION)
    run(campaign)
    assert counts() == [9] + [4] * 21
    assert all(pair.margin <= 1.5 for pair in Benchmark.objects.get().pairs.all()[1:])
    progress = team.api("viewer").get(f"campaigns/{campaign.id}/progress/")
    assert (progress["status"], progress["retired"], progress["target"]) == ("full", 21, 93)
    assert_slots_add_up(campaign)


def test_a_campaign_stops_at_its_reliability_and_not_before(project):
    campaign = open_campaign(project, 11, **RELIABILITY | {"target_reliability": 0.95})
    people = run(campaign)
    reliability = Benchmark.objects.get().summary["icc_1_k"]
    assert counts() == [len(people)] * 11 and 3 < len(people) < 26
    assert 0.95 <= reliability < 0.96
    assert refusal(try_join(campaign, "late")) == (409, "full")


def test_those_at_work_when_it_stops_finish_and_count(project):
    campaign = open_campaign(project, 22, **RELIABILITY)
    slow = Person(campaign, "slow")
    for number in (0, 2, 4):
        rate(campaign, number)
    sweep()
    assert refusal(try_join(campaign, "next")) == (409, "held")
    slow.complete(lambda pair: int(pair[0][1:]) % 11)
    sweep()
    assert counts() == [4] * 22


def test_an_exclusion_or_a_stricter_rule_brings_pairs_back(team):
    campaign = open_campaign(team.project, 22, **RELIABILITY)
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    people = run(campaign)
    api.post(path + "exclude/", ids=[people[0].rater.id])
    sweep()
    assert api.get(path)["status"] == "open"
    api.post(path + "reinstate/", ids=[people[0].rater.id])
    sweep()
    assert (api.get(path)["status"], Benchmark.objects.count()) == ("full", 1)
    assert api.request("patch", path, stop_rule="").json()["status"] == "open"
    assert len(Person(campaign, "next").items) == 22


def test_no_statistic_is_computed_in_a_raters_request_or_twice_for_the_same_ratings(
    project, monkeypatch
):
    campaign, calls = open_campaign(project, 11, **RELIABILITY), []
    judge = stopping.enough_for_reliability
    monkeypatch.setattr(
        stopping, "enough_for_reliability", lambda *a, **k: calls.append(1) or judge(*a, **k)
    )
    rate(campaign, 0)
    assert calls == []
    sweep()
    sweep()
    assert calls == [1]


def test_the_dashboard_leads_with_reliability_and_forecasts_raters_and_cost(team):
    campaign = open_campaign(team.project, 11, reward="1.50")
    for number in range(3):
        rate(campaign, number)
    shown = team.api("viewer").get(f"campaigns/{campaign.id}/agreement/")
    single, more = shown["icc_1_1"], shown["forecast"]["more_raters"]
    assert 3 + more - 1 < 19 * (1 - single) / single <= 3 + more
    assert shown["most_disputed"][0]["word1"] == "a0"
    assert shown["icc_1_k_ci"][0] < shown["icc_1_k"] < shown["icc_1_k_ci"][1]
    client = team.client("viewer")
    page = client.get(f"/campaigns/{campaign.id}/agreement/").text
    assert holds(
        page.partition('id="forecast"')[2].partition("</p>")[0],
        more,
        "0.95",
        f"GBP {1.5 * more:.2f}",
    )
    assert page.index('id="icc_1_k"') < page.index('id="alpha_interval"')
    assert all(text in page for text in (escape(SPREAD_CAVEAT), "SimLex-999", 'id="icc_a_1"'))
    curve = client.get(f"/campaigns/{campaign.id}/reliability.csv").text.splitlines()
    assert float(curve[3].split(",")[1]) == pytest.approx(shown["icc_1_k"])


def test_an_overlay_is_a_campaign_that_one_may_see_and_keeps_its_mark_as_simulated(team):
    campaign = finished_campaign(team.project)
    other = finished_campaign(team.project, name="<Other>", simulated=True)
    hidden = finished_campaign(create_project(name="Theirs", owner=team.users["outsider"]))
    client, url = team.client("viewer"), f"/campaigns/{campaign.id}/"
    assert f"overlay={other.id}" in client.get(f"{url}agreement/?overlay={other.id}").text
    rows = client.get(f"{url}deviation.csv?overlay={other.id}").text.splitlines()
    assert len(rows) == 15 and rows[-1].endswith("<Other>,true")
    assert client.get(f"{url}deviation.svg?overlay={other.id}").status_code == 200
    for wrong in (hidden.id, "%00"):
        assert client.get(f"{url}deviation.svg?overlay={wrong}").status_code == 404


@pytest.mark.parametrize("chart", ["reliability", "deviation"])
def test_charts_of_an_empty_campaign(team, chart):
    url = f"/campaigns/{open_campaign(team.project).id}/{chart}.svg"
    assert team.client("viewer").get(url).status_code == 200


def test_the_planner(team):
    shown = team.api("viewer").get("planner/study/?pairs=200&ratings_per_pair=13&reward=0.6")
    assert (shown["raters"], shown["cost"]) == (52, "31.20")
    client, url = team.client("viewer"), f"/projects/{team.project.id}/planner/"
    assert (
        f"{shown['detectable_difference']:.3f}"
        in client.get(url + "?pairs=200&ratings_per_pair=13").text
    )
    assert says(client.get(url + "?correlation=0.99"), "impossible_correlation")
    assert team.api("viewer").request("get", "planner/study/", pairs=0).status_code == 400
    assert not Campaign.objects.exists()


def test_a_pair_that_the_researcher_retires_or_restores_does_not_hold_up_the_rule(team):
    campaign = open_campaign(team.project, 11, **RELIABILITY | {"target_reliability": 0.99})
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    rate(campaign, 100)
    api.post(path + "retire/", word1="a0", word2="b0")
    run(campaign)
    assert counts() == [1] + [3] * 10
    assert api.get(path + "agreement/")["forecast"]["more_raters"] == 0
    for retired in (True, False):
        api.post(path + "retire/", word1="a5", word2="b5", retired=retired)
    sweep()
    assert api.get(path)["status"] == "full"
