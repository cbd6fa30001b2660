import pytest
from django.apps import apps
from django.conf import settings

from annotate.actions import states
from projects import jobs, storage
from projects.actions import projects
from projects.models import DeletedFolder, Project
from tests.everything import fill_project
from tests.messages import says
from tests.study import Person, import_sample, open_campaign, refusal, sweep, upload, work

OUTSIDE_PROJECTS = {"User", "ApiToken", "Pulse", "Erasure"}


def contents():
    ours = ("projects", "measures", "annotate", "evaluation", "privacy")
    models = [m for m in apps.get_models(include_auto_created=True) if m._meta.app_label in ours]
    rows = {m.__name__: m.objects.count() for m in models if m.__name__ not in OUTSIDE_PROJECTS}
    return rows, set((settings.MEDIA_ROOT / "projects").rglob("*"))


def test_deleting_a_project_takes_all_its_rows_and_files_and_no_others(
    toy_team, django_capture_on_commit_callbacks
):
    team, kept = toy_team, toy_team.project
    import_sample(kept)
    before = contents()
    team.project = projects.create_project(name="Doomed", owner=team.users["owner"])
    invited, owner = fill_project(team), team.client("owner")
    states.change_state(campaign=invited, step="close")
    address = f"/projects/{team.project.id}/delete/"
    assert says(owner.post(address, {"name": "Study"}), "wrong_name")
    with django_capture_on_commit_callbacks(execute=True):
        assert says(owner.post(address, {"name": "All"}, follow=True), "deleted", "All")
    assert contents() == before
    (wordnet,) = kept.sources.filter(kind="wordnet")
    assert (settings.MEDIA_ROOT / wordnet.artefact).exists()


def test_a_project_stays_while_anybody_could_be_rating(team):
    campaign, api = open_campaign(team.project), team.api("owner")
    person, path = Person(campaign, "ann"), f"projects/{team.project.id}/"
    assert refusal(api.request("delete", path)) == (409, "campaign_open")
    states.change_state(campaign=campaign, step="close")
    assert refusal(api.request("delete", path)) == (409, "raters_at_work")
    person.complete()
    assert api.request("delete", path).status_code == 204
    assert person.send(0, value=1).status_code == 401


def test_the_sweep_deletes_the_files_that_a_crash_left(project, source):
    folder = settings.MEDIA_ROOT / storage.project_folder(project.id)
    projects.delete_project(project=project)  # In a test, nothing runs on commit.
    assert folder.exists()
    sweep()
    assert not (folder.exists() or DeletedFolder.objects.exists())


@pytest.mark.parametrize("started", [False, True])
def test_a_job_of_a_deleted_project_leaves_no_file(team, monkeypatch, started):
    work()
    project = team.project
    file = team.client("owner").post(
        "/api/v1/uploads/", {"project": project.id, "file": upload("a 1")}
    )
    job = team.api("owner").post("sources/", upload=file.json()["id"], kind="vectors")["job"]

    def delete(*_):
        projects.delete_project(project=project)
        sweep()

    if started:
        monkeypatch.setattr(
            jobs.Attempt,
            "commit",
            lambda attempt, commit=jobs.Attempt.commit: delete() or commit(attempt),
        )
    else:
        delete()
    jobs.run_job(job["id"])
    assert not Project.objects.exists()
    assert not [
        p for p in (settings.MEDIA_ROOT / "projects" / project.id).rglob("*") if p.is_file()
    ]
