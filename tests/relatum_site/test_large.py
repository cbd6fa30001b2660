"""A large study gives what a small one does, and appears and goes all at once."""

import subprocess
import sys

import pytest
from django.apps import apps
from django.conf import settings
from django.test import Client
from django.utils import timezone

from annotate.actions import campaigns, imports, outcomes, review, states, stopping
from annotate.models import Campaign, Item, Rating, RatingsImport, Unit
from annotate.queries import batches
from annotate.queries.progress import campaign_progress, with_totals
from annotate.queries.stamps import campaign_stamp
from evaluation.actions import freezing
from evaluation.actions.importing import delete_benchmark, import_benchmark_file
from evaluation.models import Benchmark, BenchmarkPair, FrozenAnswers
from evaluation.queries.frozen import frozen_judgments
from projects import jobs, results
from projects.actions.projects import delete_project
from projects.models import Job, Project, ProjectPart, StoredResult, Upload
from relatum_site.startup import adding_to_project
from tests.data import ROOT, file_of
from tests.everything import crawl
from tests.messages import raising, says
from tests.study import (
    RATED,
    Person,
    assert_slots_add_up,
    draft_campaign,
    finished_campaign,
    import_table,
    open_campaign,
    refusal,
    sweep,
    upload,
    work,
)

RATINGS = "rater,word1,word2,rating\n" + "".join(
    f"r{who},{a},{b},{value + who % 2}\n" for who in range(4) for (a, b), value in RATED.items()
)
committed = pytest.mark.django_db(transaction=True)


def settle():
    for _ in range(2):
        sweep()
        work()


def content(response):
    assert response.status_code == 200
    return response.getvalue()


def test_jobs_give_the_same_answers_and_files_as_requests(team, source, request):
    campaign, client = finished_campaign(team.project, reward="1"), team.client("editor")
    benchmark, run = (one := campaign.benchmarks.get()), one.runs.first()
    of_campaign = ("agreement", "raters", "automation", "payments/summary", "deviation/csv")
    of_campaign += ("answers/csv", "answers/xlsx", "ratings/tsv", "raters/csv", "reliability/csv")
    of_benchmark = ("verdict", "ranking", "download/benchmark/csv", "download/ratings/csv")
    routes = [f"campaigns/{campaign.id}/{name}/" for name in of_campaign]
    routes += [f"benchmarks/{benchmark.id}/{name}/" for name in of_benchmark]
    routes += [f"runs/{run.id}/worst/", f"pair-sets/{campaign.pair_set_id}/download/csv/"]
    small = [content(client.get(f"/api/v1/{route}")) for route in routes]
    assert not Job.objects.exclude(subject="").exists()
    StoredResult.objects.all().delete()
    request.getfixturevalue("everything_is_large")
    assert [content(client.get(f"/api/v1/{route}")) for route in routes] == small
    assert Job.objects.exclude(subject="").count() >= len(routes)


@pytest.mark.full
def test_every_page_shows_progress_and_then_its_result(team, source, everything_is_large):
    finished_campaign(team.project, reward="1")
    finished_campaign(team.project, name="Second")
    client, waited = team.client("admin"), 0
    for address, response in crawl(client, "/", skip=r"\.\w+(\?|$)", each=1):
        for _ in range(4):
            if response.status_code == 202:
                assert says(response, "pending") and says(response, "queued")
                waited += 1
                work()
                response = client.get(address)
        assert response.status_code in (200, 302), address
    assert waited >= 4


def test_a_dashboard_shows_its_last_statistics_and_the_present_progress(team, everything_is_large):
    campaign, client = open_campaign(team.project, list(RATED)), team.client("viewer")
    page = f"/campaigns/{campaign.id}/agreement/"
    Person(campaign, "ann").complete(RATED.get)
    while client.get(page).status_code == 202:
        work()
    Person(campaign, "bob").complete(RATED.get)
    StoredResult.objects.update(seconds=0)
    shown = client.get(page)
    assert says(shown, "outdated") and shown.context["seen"] == ""
    assert (shown.context["progress"].counted, shown.context["rows"][0].summary.n) == (14, 1)
    work()
    shown = client.get(page)
    assert not says(shown, "outdated") and shown.context["rows"][0].summary.n == 2


def test_a_public_page_computes_nothing(team, source, everything_is_large):
    benchmark = finished_campaign(team.project).benchmarks.get()
    team.api("owner").post(f"benchmarks/{benchmark.id}/publish/")
    StoredResult.objects.all().delete()
    assert Client().get(f"/public/{benchmark.id}/").status_code == 200
    assert Client().get(f"/public/{benchmark.id}/bundle.zip").status_code == 200
    assert not StoredResult.objects.exists()


def test_every_change_to_the_answers_changes_the_stamp_and_progress_adds_up(project):
    campaign = open_campaign(project, 10, ratings_per_pair=2, replace_skips=True, pairs_per_rater=5)
    stamps, people = [], {}

    def join(name):
        people[name] = Person(campaign, name)

    def exclude(excluded):
        review.set_excluded(campaign=campaign, ids=[people["ann"].rater.id], excluded=excluded)

    for step in (
        lambda: join("ann"),
        lambda: people["ann"].rate(0, 3),
        lambda: people["ann"].rate(0, 4),
        lambda: people["ann"].send(1, skip=True),
        lambda: people["ann"].api.post("replace-skips/"),
        lambda: sweep(minutes=60),
        lambda: [Person(campaign, f"other-{at}").complete() for at in range(3)],
        lambda: [people["ann"].rate(at, 5) for at in (2, 3, 4)],
        lambda: exclude(True),
        lambda: exclude(False),
        lambda: campaigns.edit_campaign(campaign=campaign, ratings_per_pair=1),
        lambda: outcomes.withdraw(rater=people["ann"].rater, now=timezone.now()),
    ):
        step()
        campaign.refresh_from_db()
        stamps.append(campaign_stamp(campaign))
        progress, answers = campaign_progress(campaign), Rating.objects.of(campaign)
        assert progress.counted == answers.counted().count()
        assert progress.counted == with_totals(Campaign.objects.all()).get().counted
        assert progress.surplus == answers.surplus().count()
        assert progress.last_answer_at == max((one.updated_at for one in answers), default=None)
        assert_slots_add_up(campaign)
    assert len(set(stamps)) == len(stamps) and campaign_stamp(campaign) == stamps[-1]


def test_a_join_that_reads_few_units_still_fills_evenly_and_links_the_raters(project, monkeypatch):
    monkeypatch.setattr(batches, "_FEWEST_CANDIDATES", 1)
    campaign = open_campaign(project, 600, ratings_per_pair=3, pairs_per_rater=30)
    had = []
    for at in range(60):
        had.append({item["word1"][1:] for item in Person(campaign, f"p{at}").items})
        taken = set(campaign.units.values_list("taken", flat=True))
        assert len(had[-1]) == 30 and max(taken) - min(taken) <= 2
    assert taken == {3} and len(had[0] & had[1]) == 10
    reached = set(had[0])
    for _ in range(8):
        reached = reached.union(*(own for own in had if own & reached))
    assert len(reached) == 600


@committed
def test_a_large_import_is_a_job_and_appears_whole(team, everything_is_large, monkeypatch):
    client, address = team.client("editor"), f"/projects/{team.project.id}/campaigns/import/"
    assert says(import_table(client, address, RATINGS), "queued")
    started, store, admin = RatingsImport.objects.get(), imports._store, team.api("admin")

    def fail_at_the_end(*arguments):
        store(*arguments)
        assert Rating.objects.count() == 28 and admin.get("campaigns/")["results"] == []
        assert admin.get("projects/")["count"] == 1
        raise MemoryError

    with monkeypatch.context() as patched:
        patched.setattr(imports, "_store", fail_at_the_end)
        work()
    assert "MemoryError" in client.get(started.get_absolute_url()).text
    settle()
    assert (Campaign.objects.count(), Item.objects.count(), Project.with_hidden.count()) == (
        0,
        0,
        1,
    )

    client.post(f"/jobs/{started.job_id}/retry/")
    work()
    shown = client.get(started.get_absolute_url(), follow=True)
    while shown.status_code == 202:
        work()
        shown = client.get(shown.request["PATH_INFO"])
    assert says(shown, "reading", 28)
    campaign = Campaign.objects.get(project=team.project, settled=True)
    assert campaign.raters.filter(project=team.project).count() == 4
    assert len(frozen_judgments(campaign.benchmarks.get(project=team.project))) == 28
    assert not Upload.objects.exists() and Project.with_hidden.count() == 1


@committed
def test_the_api_answers_a_large_import_and_a_close_with_their_results(team, everything_is_large):
    api = team.api("editor")

    def send(text):
        fields = {"project": team.project.id, "file": upload(text)}
        return api.client.post("/api/v1/campaigns/import/", fields)

    assert send(RATINGS).status_code == 201 and Benchmark.objects.count() == 1
    refused = send(RATINGS + "r9,cat,dog,much\n")
    assert refused.status_code == 400 and "line 30" in refused.json()["detail"]
    campaign = open_campaign(team.project, list(RATED))
    Person(campaign, "ann").complete(RATED.get)
    assert (
        api.post(f"campaigns/{campaign.id}/close/")["status"] == "closed"
        and campaign.benchmarks.exists()
    )


@committed
def test_a_rating_during_a_freeze_is_in_the_one_version(project, everything_is_large, monkeypatch):
    campaign = open_campaign(project, list(RATED))
    Person(campaign, "ann").complete(RATED.get)
    late, procedure = [Person(campaign, "bob")], freezing.campaign_procedure
    states.change_state(campaign=campaign, step="close", wait=False)
    assert not (campaign.settled or Benchmark.objects.exists())

    def interrupted(campaign):
        if late:
            late.pop().complete(RATED.get)
        return procedure(campaign)

    monkeypatch.setattr(freezing, "campaign_procedure", interrupted)
    settle()
    benchmark = Benchmark.objects.get()
    assert (benchmark.version, benchmark.summary["ratings"]) == (1, 14)
    assert (BenchmarkPair.objects.count(), Project.with_hidden.count()) == (7, 1)


@committed
def test_a_withdrawal_retires_at_once_and_a_job_reissues(
    team, source, everything_is_large, monkeypatch
):
    campaign, api = finished_campaign(team.project), team.api("owner")
    old, (first, second, third) = campaign.benchmarks.get(), campaign.raters.all()
    api.get(f"campaigns/{campaign.id}/agreement/")
    outcomes.withdraw(rater=first, now=timezone.now())
    assert not StoredResult.objects.exists()
    for route in ("pairs", "verdict", "download/ratings/csv", "download/benchmark/csv", "bundle"):
        assert api.request("get", f"benchmarks/{old.id}/{route}/").status_code == 410
    waiting, procedure = [second], freezing.campaign_procedure

    def interrupted(campaign):
        if waiting:
            outcomes.withdraw(rater=waiting.pop(), now=timezone.now())
        return procedure(campaign)

    monkeypatch.setattr(freezing, "campaign_procedure", interrupted)
    settle()
    assert FrozenAnswers.objects.get().raters == [third.pseudonym]
    assert campaign.benchmarks.count() == 2 and not old.pairs.exists()


def test_a_job_judges_a_large_campaigns_rule(project, everything_is_large):
    rule = {"stop_rule": "precision", "min_ratings": 3, "target_margin": 5}
    campaign = open_campaign(project, list(RATED), ratings_per_pair=9, **rule)
    for who in range(3):
        Person(campaign, f"p{who}").complete(lambda pair, by=who % 2: RATED[pair] + by)
    sweep()
    assert not Unit.objects.exclude(retired="").exists()
    jobs.run_job(Job.objects.get(kind=stopping.JUDGE_RULE).id)
    settle()
    assert campaign.benchmarks.get().summary["ratings"] == 21
    campaigns.edit_campaign(campaign=campaign, target_margin=0.01)
    settle()
    assert campaign.units.short().exists() and not Campaign.objects.get().settled


@committed
def test_large_things_are_gone_at_once_and_their_rows_follow(team, source, everything_is_large):
    api, admin, project = team.api("owner"), team.api("admin"), team.project
    campaign, draft = finished_campaign(project), draft_campaign(project)
    imported = import_benchmark_file(project=project, file=file_of("a,b,1\nc,d,2\ne,f,3\n"))
    benchmark = campaign.benchmarks.get()
    api.post(f"benchmarks/{benchmark.id}/publish/")
    for route in (
        *(f"pair-sets/{campaign.pair_set_id}/", f"campaigns/{draft.id}/"),
        *(f"benchmarks/{imported.id}/", f"projects/{project.id}/"),
    ):
        assert api.request("delete", route).status_code == 204
        assert admin.request("get", route).status_code == 404
    assert Rating.objects.exists() and admin.get("campaigns/")["count"] == 0
    for address in (f"/public/{benchmark.id}/", campaign.rater_path):
        assert Client().get(address).status_code == 404
    settle()
    parts = [model for model in apps.get_models() if issubclass(model, ProjectPart)]
    assert [m for m in (*parts, Rating, Unit, BenchmarkPair) if m.objects.exists()] == []
    assert not Project.with_hidden.exists()


def while_a_request_waits(monkeypatch, step):
    steps, wait = [step], results.require_done

    def interrupted(job):
        if steps:
            steps.pop()()
        wait(job)

    monkeypatch.setattr(results, "require_done", interrupted)


def test_a_comparison_that_waits_is_refused_after_a_withdrawal(
    team, everything_is_large, monkeypatch
):
    first, second = (finished_campaign(team.project, name=name).benchmarks.get() for name in "AB")
    rater = first.campaign.raters.first()
    while_a_request_waits(monkeypatch, lambda: outcomes.withdraw(rater=rater, now=timezone.now()))
    route = f"benchmarks/{second.id}/compare-chart/csv/"
    assert refusal(team.api("viewer").request("get", route, other=first.id)) == (410, "retired")


@pytest.mark.parametrize("few_rows", [0, 10_000])
def test_a_request_that_waits_learns_that_its_project_is_deleted(
    team, everything_is_large, monkeypatch, few_rows
):
    route = f"campaigns/{finished_campaign(team.project).id}/agreement/"
    monkeypatch.setattr("projects.staging.FEW_ROWS", few_rows)
    while_a_request_waits(monkeypatch, lambda: delete_project(project=team.project))
    assert refusal(team.api("viewer").request("get", route)) == (410, "deleted")


def test_an_overlay_follows_its_own_campaign(team, everything_is_large):
    campaign, other = (finished_campaign(team.project, name=name) for name in "AB")
    api, route = team.api("editor"), f"campaigns/{campaign.id}/deviation/svg/"
    api.get(f"campaigns/{other.id}/agreement/")
    before = content(api.request("get", route, screen="wide", overlay=other.id))
    review.set_excluded(campaign=other, ids=[other.raters.first().id], excluded=True)
    assert content(api.request("get", route, screen="wide", overlay=other.id)) != before


def test_a_large_bundle_is_kept_only_once(team, everything_is_large):
    benchmark = finished_campaign(team.project).benchmarks.get()
    assert content(team.api("owner").request("get", f"benchmarks/{benchmark.id}/bundle/"))
    sweep()
    assert not list((settings.MEDIA_ROOT / "projects" / team.project.id).glob("results/*/*"))


def test_a_process_without_pages_knows_which_results_are_files():
    script = "import django; django.setup(); from projects import results\n"
    script += "assert results._all_kinds()['answers file'].has_folder"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


@committed
@pytest.mark.parametrize("is_new", [True, False])
def test_a_refused_command_undoes_its_large_steps(project, everything_is_large, is_new):
    chosen = None if is_new else project.id
    with raising("imported"), adding_to_project(chosen, name="New", rows=3) as (into, to_undo):
        for _ in range(2):
            made = import_benchmark_file(project=into, file=file_of("a,b,1\nc,d,2\ne,f,3\n"))
            to_undo(delete_benchmark, benchmark=made)
    settle()
    assert list(Project.with_hidden.all()) == [project] and not BenchmarkPair.objects.exists()
