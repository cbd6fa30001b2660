"""After a withdrawal, nothing that is served lets the rater's answers be worked out."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.utils import timezone

from annotate.actions import outcomes
from evaluation.actions.analyses import start_analysis
from evaluation.models import Benchmark, Bundle, FrozenAnswers, Publication, Run
from tests.messages import says
from tests.study import RATED, Person, open_campaign, sweep, work

FILES = ("benchmark.csv", "benchmark.tsv", "benchmark.xlsx", "bundle.zip")
MEMBERS_FILES = (*FILES, "ratings.csv", "leaderboard.csv", "ranking.csv", "verdict.csv")
ROUTES = (
    *("pairs", "leaderboard", "ranking", "verdict", "bundle", "chart/csv", "verdict-chart/csv"),
    *(f"download/{what}/csv" for what in ("benchmark", "ratings", "leaderboard")),
)


@pytest.fixture
def team(wordnet_team):
    return wordnet_team


@pytest.fixture
def old(team, source):
    campaign = open_campaign(team.project, list(RATED), ratings_per_pair=2)
    Person(campaign, "ann").complete(lambda pair: 10 - RATED[pair] // 2)
    Person(campaign, "bob").complete(RATED.get)
    sweep()
    work()
    team.api("owner").post(f"benchmarks/{campaign.benchmarks.get().id}/publish/")
    return campaign.benchmarks.get()


def withdraw(benchmark, participant):
    rater = benchmark.campaign.raters.get(participant=participant)
    outcomes.withdraw(rater=rater, now=timezone.now())


def statuses(team, benchmark):
    member, api, anybody = team.client("owner"), team.api("owner"), team.client("anonymous")
    responses = [
        *(member.get(f"/benchmarks/{benchmark.id}/{file}") for file in MEMBERS_FILES),
        *(anybody.get(f"/public/{benchmark.id}/{file}") for file in FILES),
        *(api.request("get", f"benchmarks/{benchmark.id}/{route}/") for route in ROUTES),
    ]
    return {response.status_code for response in responses}


def assert_emptied(team, old):
    sweep()
    work()
    assert statuses(team, old) == {410}
    assert not (old.pairs.exists() or old.runs.exists() or Bundle.objects.exists())
    assert Publication.objects.get(benchmark=old).verdict is None
    summary = team.api("viewer").get(f"benchmarks/{old.id}/")["summary"]
    assert summary.keys() == old.summary.keys()
    kept = {name for name, value in summary.items() if value is not None}
    assert kept == {"pairs", "words", "ratings", "raters", "scale", "question"}


def test_no_page_file_or_route_serves_a_retired_versions_numbers(team, old):
    assert statuses(team, old) == {200}
    run = old.runs.first()
    withdraw(old, "ann")
    assert_emptied(team, old)
    assert Publication.objects.get().leaderboard is None
    assert team.client("owner").get(run.get_absolute_url()).status_code == 404
    assert team.api("owner").request("post", f"benchmarks/{old.id}/publish/").status_code == 410
    new = Benchmark.objects.get(version=2)
    assert {pair.words.key: pair.mean for pair in new.pairs.all()} == RATED
    assert set(Run.objects.values_list("benchmark", flat=True)) == {new.id}


def test_its_pages_give_the_hash_the_reason_and_the_successor(team, old):
    withdraw(old, "ann")
    new, public = Benchmark.objects.get(version=2), f"/public/{old.id}/"
    owner, anybody = team.client("owner"), team.client("anonymous")
    for part in ("", "leaderboard/", "share/"):
        text = team.client("viewer").get(f"/benchmarks/{old.id}/{part}", follow=True).text
        assert says(text, "retired") and old.content_hash in text and new.get_absolute_url() in text
    assert ">retired<" in owner.get(team.project.get_absolute_url()).text
    text = anybody.get(public).text
    assert says(text, "retired") and old.content_hash in text and new.id not in text
    team.api("owner").post(f"benchmarks/{new.id}/publish/")
    assert f"/public/{new.id}/" in anybody.get(public).text

    team.client("editor").post(f"/benchmarks/{old.id}/share/", {"withdraw": ""})
    assert anybody.get(public).status_code == 200
    owner.post(f"/benchmarks/{old.id}/share/", {"withdraw": ""})
    assert anybody.get(public).status_code == 404


def test_when_everybody_withdraws_the_project_has_no_results(team, old):
    withdraw(old, "ann")
    withdraw(old, "bob")
    assert_emptied(team, old)
    assert not (Run.objects.exists() or Benchmark.objects.filter(retired_at=None).exists())
    viewer, project = team.client("viewer"), team.project.get_absolute_url()
    for part in ("", "results/", "results.csv", "look-up/"):
        assert "/leaderboard/" not in (shown := viewer.get(project + part)).text
        assert shown.status_code == 200
    assert says(viewer.get(old.get_absolute_url()), "no_successor")


def test_a_study_that_used_it_is_emptied_and_run_again(team, source, old):
    made = start_analysis(source=source)
    work()
    made.refresh_from_db()
    before = made.result
    withdraw(old, "ann")
    made.refresh_from_db()
    assert before and made.result is None
    work()
    made.refresh_from_db()
    assert f"{old.name} v2" in str(made.result) and f"{old.name} v2" not in str(before)


def test_a_release_of_tag_sets_no_longer_gives_its_correlation_with_it(team, source, old):
    api = team.api("editor")
    made = api.post("releases/", kind="folksonomy", source=source.id, settings={"k": 2})["id"]
    work()
    assert len(api.get(f"releases/{made}/")["report"]["user_cosine"]) == 1
    withdraw(old, "ann")
    assert api.get(f"releases/{made}/")["report"]["user_cosine"] == []
    assert not says(team.client("editor").get(f"/releases/{made}/"), "usefulness")


def test_a_version_that_an_earlier_release_retired_is_emptied_on_upgrading(team, source, old):
    made = start_analysis(source=source)
    work()
    Benchmark.objects.update(retired_at=timezone.now())
    migration = import_module("evaluation.migrations.0003_earlier_results")
    # The answers were then rows of a table that a later migration has replaced.
    answers = SimpleNamespace(filter=lambda pair__benchmark: FrozenAnswers.objects.all())

    def get_model(app, name):
        return (
            SimpleNamespace(objects=answers)
            if name == "FrozenRating"
            else apps.get_model(app, name)
        )

    migration.empty_retired_versions(SimpleNamespace(get_model=get_model), None)
    made.refresh_from_db()
    assert made.result is None and made.job.is_active
    assert_emptied(team, old)
    made.refresh_from_db()
    assert made.result
