"""Comparing two campaigns, and two groups of one campaign's raters."""

import csv
import io
import re

import numpy as np
import pytest
from django.utils import timezone
from scipy import stats

from annotate.actions import imports, outcomes, review, states
from annotate.models import Rater
from evaluation.actions import importing
from evaluation.models import Run
from projects.actions import projects
from projects.models import Job
from tests.data import file_of
from tests.messages import says
from tests.study import Person, add_source, draft_campaign, open_campaign, refusal, sweep, work

PAIRS = [(f"a{n}", f"b{n}") for n in range(24)]
TRUTH = np.linspace(1, 9, 24)
OTHER = np.concatenate([TRUTH[:12][::-1] + 4, TRUTH[12:] - 4])
QUESTIONS = [{"question": "Job"}, {"question": "Level", "options": ["Low", "High", "Rare"]}]


def opinions(truth, seed):
    return (truth + np.random.default_rng(seed).normal(0, 0.8, len(truth))).round().clip(0, 10)


def imported(project, name, truth, *, seed=0, pairs=PAIRS, **options):
    rows = "".join(
        f"r{who},{a},{b},{value:g}\n"
        for who in range(6)
        for (a, b), value in zip(pairs, opinions(truth, [seed, who]), strict=True)
    )
    file = file_of("rater,word1,word2,rating\n" + rows, "ratings.csv")
    campaign, _ = imports.import_ratings(project=project, file=file, name=name, **options)
    work()
    return campaign.benchmarks.get()


def add_measures(team):
    for name, scores in (("usual", TRUTH), ("other", OTHER)):
        rows = "".join(f"{a},{b},{s:.3f}\n" for (a, b), s in zip(PAIRS, scores, strict=True))
        add_source(team, "scores", rows, f"{name}.csv")
    work()


def compare(team, first, second, **more):
    address = f"/api/v1/benchmarks/{first.id}/compare/"
    return team.api("viewer").client.get(address, {"other": second.id, **more})


def with_answers(project, answers, **settings):
    """Nurses follow `OTHER`. A rater whose job is None gives no answers."""
    settings = {"ratings_per_pair": len(answers), "background": QUESTIONS} | settings
    campaign = open_campaign(project, PAIRS, **settings)
    for at, job in enumerate(answers):
        person = Person(campaign, f"person-{at}")
        truth = OTHER if (job or "").strip().lower() == "nurse" else TRUTH
        person.answer_all(dict(zip(PAIRS, map(int, opinions(truth, at)), strict=True)).get)
        person.api.post("finish/", background=[] if job is None else [job, "Low"])
    sweep()
    work()
    return campaign


def split(team, campaign, **asked):
    return team.api("editor").client.get(f"/api/v1/campaigns/{campaign.id}/split/", asked)


def groups_of(response):
    return [(group["answer"], group["raters"]) for group in response.json()["groups"]]


def test_two_campaigns_differ_and_so_do_their_verdicts_without_scoring_again(team):
    add_measures(team)
    crowd = imported(team.project, "<i>Crowd", TRUTH)
    experts = imported(team.project, "Experts", OTHER, seed=1, simulated=True)
    before = Job.objects.count(), Run.objects.count()
    found = compare(team, crowd, experts).json()
    means = ([pair.mean for pair in one.pairs.all()] for one in (crowd, experts))
    assert found["spearman"] == pytest.approx(stats.spearmanr(*means)[0])
    assert found["differs"] and found["simulated"] and not found["first"]["simulated"]
    assert found["verdicts"]["change"] == "changed"
    for side, benchmark in (("first", crowd), ("second", experts)):
        own = team.api("viewer").get(f"benchmarks/{benchmark.id}/verdict/")
        for name in ("best", "contenders", "max_loss"):
            assert found["verdicts"][side][name] == own[name]

    client = team.client("viewer")
    address = f"/benchmarks/{crowd.id}/compare/"
    for linking in (
        f"/benchmarks/{crowd.id}/leaderboard/",
        f"/campaigns/{crowd.campaign_id}/agreement/",
    ):
        assert address in client.get(linking).text
    page = client.get(address)
    assert says(page, "different") and says(page, "verdict_changed") and "<i>Crowd" not in page.text
    assert says(page, "most_different", found["pairs"][0]["word1"]) and "Simulated" in page.text
    for file_format, start in {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}.items():
        chart = client.get(f"{address}chart.{file_format}", {"other": experts.id})
        assert chart.content.startswith(start) and "simulated" in chart["Content-Disposition"]
    data = client.get(f"/api/v1/benchmarks/{crowd.id}/compare-chart/csv/", {"other": experts.id})
    rows = list(csv.DictReader(io.StringIO(data.content.decode("utf-8-sig"))))
    assert [row["word1"] for row in rows] == [pair["word1"] for pair in found["pairs"]]
    assert (Job.objects.count(), Run.objects.count()) == before


def test_the_verdicts_follow_the_stored_runs(team):
    first, second = (imported(team.project, "Same", TRUTH, seed=seed) for seed in (0, 1))
    found = compare(team, first, second).json()
    assert (found["differs"], found["verdicts"]) == (False, None)
    assert found["first"]["name"] != found["second"]["name"]
    add_measures(team)
    run = Run.objects.get(benchmark=second, measure__name__startswith="usual")
    run.measure.name = "usual (model-labelled)"
    run.measure.save()
    page = f"/benchmarks/{first.id}/compare/"
    assert says(team.client("viewer").get(page), "verdict_same", "usual (model-labelled)")
    Job.objects.filter(pk=run.job_id).update(state="running")
    assert compare(team, first, second).json()["verdicts"]["second"]["outcome"] == "waiting"
    Job.objects.filter(pk=run.job_id).update(state="failed")
    Run.objects.filter(pk=run.pk).update(result=None, scores=None)
    assert says(team.client("viewer").get(page), "not_scored_on_both", "usual")
    assert len(compare(team, first, second).json()["verdicts"]["first"]["standings"]) == 1


def test_an_imported_benchmark_has_a_correlation_and_a_verdict_but_no_ceiling(team):
    add_measures(team)
    crowd = imported(team.project, "Crowd", TRUTH)
    rows = "".join(f"{b.upper()},{a},{at}\n" for at, (a, b) in enumerate(PAIRS[:15]))
    published = importing.import_benchmark_file(project=team.project, file=file_of(rows, "p.csv"))
    work()
    found = compare(team, published, crowd).json()
    assert (found["pairs_shared"], found["ceiling"], found["differs"]) == (15, None, None)
    assert found["spearman"] > 0.9 and found["verdicts"]["second"]["pairs"] == 15
    assert says(team.client("viewer").get(f"/benchmarks/{published.id}/compare/"), "untested")


def test_two_languages_and_what_cannot_be_compared(team):
    english, client = imported(team.project, "English", TRUTH), team.client("viewer")
    page = f"/benchmarks/{english.id}/compare/"
    assert says(client.get(page), "nothing_to_compare")
    translated = [(f"x{n}", f"y{n}") for n in range(24)]
    german = imported(team.project, "German", TRUTH, seed=1, pairs=translated)
    assert says(client.get(page), "too_few_shared") and "--match" not in client.get(page).text
    assert says(client.get(page, {"match": "order"}), "most_different", "a", "b", "x", "y")
    assert compare(team, english, german, match="order").json()["differs"] is False
    assert says(client.get(page, {"match": "any"}), "invalid_choice")

    again = imported(team.project, "Again", TRUTH, seed=2)
    imported(team.project, "Newer", TRUTH, seed=3, pairs=translated)
    assert client.get(page).context["asked"]["other"] == again.id

    campaign = open_campaign(team.project, [*translated, ("p", "q")], ratings_per_pair=1)
    person = Person(campaign, "ann")
    for at, item in enumerate(person.items):
        person.send(at, **({"skip": True} if "x3" in item.values() else {"value": at % 10}))
    person.finish()
    states.change_state(campaign=campaign, step="close")
    sweep()
    gaps = compare(team, english, campaign.benchmarks.get(), match="order")
    assert refusal(gaps) == (409, "order_has_gaps")

    elsewhere = projects.create_project(name="Other", owner=team.users["viewer"])
    for other in (english, imported(elsewhere, "Secret", TRUTH)):
        assert says(compare(team, english, other), "unknown_benchmark")
        assert "Secret" not in client.get(page, {"other": other.id}).text


def test_a_retired_version_is_not_served_even_from_the_cache(team):
    crowd, campaign = imported(team.project, "Crowd", TRUTH), with_answers(team.project, ["a"] * 4)
    old = campaign.benchmarks.get()
    assert compare(team, crowd, old).json()["second"]["raters"] == 4
    outcomes.withdraw(rater=campaign.raters.first(), now=timezone.now())
    for pair in ((crowd, old), (old, crowd)):
        assert refusal(compare(team, *pair)) == (410, "retired")
    client = team.client("viewer")
    assert client.get(f"/benchmarks/{crowd.id}/compare/chart.csv?other={old.id}").status_code == 410
    assert client.get(f"/benchmarks/{old.id}/compare/").url == old.get_absolute_url()
    assert old.id not in client.get(f"/benchmarks/{crowd.id}/compare/").text
    assert compare(team, crowd, campaign.benchmarks.first()).json()["second"]["raters"] == 3


def test_two_versions_of_one_campaign_are_not_tested_against_noise(team):
    campaign = with_answers(team.project, ["a"] * 4)
    review.set_excluded(campaign=campaign, ids=[campaign.raters.first().id], excluded=True)
    states.change_state(campaign=campaign, step="close")
    sweep()
    found = compare(team, *campaign.benchmarks.all()).json()
    assert (found["outcome"], found["ceiling"]) == ("untested", None) and found["spearman"] > 0.9


def test_a_split_compares_groups_without_those_who_were_excluded_or_withdrew(team):
    add_measures(team)
    campaign = with_answers(team.project, ["Nurse", " NURSE", *["nurse"] * 5, *["pilot"] * 6])
    found = split(team, campaign)
    assert groups_of(found) == [("nurse", 7), ("pilot", 6)]
    assert found.json()["differs"] and found.json()["verdicts"]["change"] == "changed"
    page = team.client("editor").get(f"/campaigns/{campaign.id}/split/")
    assert says(page, "different") and "NURSE" not in page.text
    link = f"/campaigns/{campaign.id}/split/"
    for who, is_linked in (("editor", True), ("viewer", False)):
        assert (link in team.client(who).get(campaign.get_absolute_url()).text) == is_linked

    raters = list(campaign.raters.all())
    review.set_excluded(campaign=campaign, ids=[raters[0].id], excluded=True)
    assert groups_of(split(team, campaign)) == [("nurse", 6), ("pilot", 6)]
    outcomes.withdraw(rater=raters[1], now=timezone.now())
    found = split(team, campaign)
    assert groups_of(found) == [("pilot", 6), ("nurse", 5)]
    left = np.mean([opinions(OTHER, at) for at in range(2, 7)], axis=0)
    shown = {pair["word1"]: pair["second_score"] for pair in found.json()["pairs"]}
    assert [shown[word] for word, _ in PAIRS] == pytest.approx(left)
    review.set_excluded(campaign=campaign, ids=[raters[2].id], excluded=True)
    assert refusal(split(team, campaign)) == (409, "too_few_groups")


def everything_shown(team, campaign):
    client, base, seen = team.client("editor"), f"campaigns/{campaign.id}", []
    for query in ("", "?first=2&second=1", "?second=3", "?first=4", "?first=diver", "?question=2"):
        for path in (f"/{base}/split/", f"/{base}/split/chart.csv", f"/api/v1/{base}/split/"):
            response = client.get(path + query)
            seen.append((response.status_code, re.sub(r"\b\w{64}\b", "", response.text)))
    return seen


def test_nothing_shown_depends_on_a_hidden_answer(team):
    campaign = with_answers(team.project, [*["nurse"] * 6, *["pilot"] * 5, "diver", "diver"])
    # Were the pilots shown too, the campaign's means would give the divers' away.
    assert groups_of(split(team, campaign)) == [("nurse", 6), (None, 7)]
    before = everything_shown(team, campaign)
    assert not any(job in text for _, text in before for job in ("diver", "pilot"))
    others = list(campaign.raters.all())[6:]
    for jobs in (["cook"] * 4 + ["diver"] * 3, [""] * 7, ["a", "b", *["pilot"] * 5], [*"abcdefg"]):
        for rater, job in zip(others, jobs, strict=True):
            Rater.objects.filter(pk=rater.pk).update(
                background=[job, "Rare" if job == "a" else "Low"]
            )
        assert everything_shown(team, campaign) == before


def test_small_groups_and_those_without_an_answer_are_pooled(team):
    rest = ["diver", "diver", None, "", "cook"]
    campaign = with_answers(team.project, [*["nurse"] * 5, *["pilot"] * 5, *rest])
    found = split(team, campaign, first=2, second=3)
    assert groups_of(found) == [("nurse", 5), ("pilot", 5), (None, 5)]
    assert found.json()["differs"] is False and len(found.json()["pairs"]) == 24
    for asked in ({"first": 2}, {"second": 4}):
        assert says(split(team, campaign, **asked), "unknown_group", 1, 3)
    assert says(split(team, campaign, question=3), "unknown_question", 2)


def test_no_pair_shows_a_score_from_under_five_people(team):
    jobs = ["nurse", "nurse", "pilot", "pilot"] * 3
    campaign = with_answers(team.project, jobs, ratings_per_pair=6, pairs_per_rater=12)
    found = split(team, campaign).json()
    assert found["pairs"] == [] and found["pairs_shared"] > 10 and found["spearman"] < 0.5
    client, page = team.client("editor"), f"/campaigns/{campaign.id}/split/"
    assert says(client.get(page), "pairs_hidden", found["pairs_shared"], 5)
    data = client.get(page + "chart.csv").text
    assert "Spearman" in data and "b1" not in data
    assert client.get(page + "chart.svg").status_code == 200


def test_a_split_needs_questions_and_a_frozen_version(team):
    assert refusal(split(team, draft_campaign(team.project))) == (409, "no_background")
    running = open_campaign(team.project, background=QUESTIONS)
    assert refusal(split(team, running)) == (409, "not_frozen")
    assert says(team.client("owner").get(f"/campaigns/{running.id}/split/"), "not_frozen")
