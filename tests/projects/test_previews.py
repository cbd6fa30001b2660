"""Uploading a table, correcting how it is read, and the limits on uploads."""

import pytest
from django.core.files.storage import default_storage

from annotate.actions import vocabularies
from annotate.models import Campaign, Pair
from annotate.queries.exports import campaign_ratings_file
from measures.actions import folksonomies
from measures.models import Source
from projects import jobs
from projects.actions import projects
from projects.models import Job, Upload
from tests.messages import says
from tests.study import (
    FOLKSONOMY,
    RATED,
    Person,
    import_sample,
    import_table,
    no_tag,
    open_campaign,
    sweep,
    upload,
    work,
)


@pytest.fixture
def editor(team):
    return team.client("editor")


def test_the_preview_shows_what_was_detected_and_takes_corrections(project, editor):
    content = "left;x;y\n1;żółć;<b>\n2;c;d\n".encode("cp1250")
    address = editor.post(f"/projects/{project.id}/pair-sets/new/", {"file": upload(content)}).url
    page = editor.get(address + "&encoding=windows-1252").text
    assert "windows-1252, semicolon-separated, with a header" in page
    assert "&lt;b&gt;" in page
    assert says(editor.get(address + "&encoding=klingon"), "unknown_encoding", "klingon")
    address += "&encoding=windows-1250"
    assert "żółć" in editor.get(address).text
    assert not Pair.objects.exists()
    editor.post(address, {"word1": 3, "word2": 2})
    assert [pair.words for pair in Pair.objects.all()] == [("<b>", "żółć"), ("d", "c")]
    assert not Upload.objects.exists()
    assert editor.post(address, {"word1": 3, "word2": 2}).status_code == 404


def test_a_previewed_file_stays_in_its_project_and_expires(team, editor):
    address = editor.post(
        f"/projects/{team.project.id}/pair-sets/new/", {"file": upload("a,b")}
    ).url
    other = projects.create_project(name="Other", owner=team.users["outsider"])
    theirs = team.client("outsider").post(address.replace(team.project.id, other.id))
    assert theirs.status_code == 404
    assert team.api("viewer").get("uploads/")["count"] == 0
    sweep(minutes=60)
    assert Upload.objects.exists()
    sweep(minutes=25 * 60)
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    "content", ["Cat\ndog\nqqq", "cat, dog, qqq", "n\tTag\n1\tcat\n2\tdog\n3\tqqq"]
)
def test_a_word_list(editor, source, content):
    vocabulary = vocabularies.create_vocabulary(source=source)
    assert "“qqq”" in import_table(editor, f"/vocabularies/{vocabulary.id}/upload/", content).text
    assert vocabulary.texts == ["cat", "dog"]


def test_ratings_under_other_names_are_mapped_in_the_page_and_in_the_api(project, editor):
    content = "x,who,a,b,given\n1,p,cat,dog,3\n2,q,cat,dog,5\n"
    columns = {"rater": 2, "word1": 3, "word2": 4, "rating": 5}
    import_table(editor, f"/projects/{project.id}/campaigns/import/", content, **columns)
    fields = {f"columns.{role}": at for role, at in columns.items()}
    editor.post(
        "/api/v1/campaigns/import/", {"project": project.id, "file": upload(content), **fields}
    )
    assert [c.benchmarks.get().pairs.get().mean for c in Campaign.objects.all()] == [4, 4]


@pytest.mark.parametrize("kind", ["rating", "comparison"])
@pytest.mark.parametrize("file", ["ratings.csv", "ratings.xlsx", "answers.tsv"])
def test_a_campaigns_exports_import_with_the_same_scores(project, editor, kind, file):
    campaign = open_campaign(
        project,
        list(RATED),
        ratings_per_pair=4,
        kind=kind,
        pairs_per_rater=7,
        attention_checks=1,
        failure_threshold=1,
    )
    Person(campaign, "careless").complete(lambda pair: 0, misses=1)
    for who in range(4 if kind == "rating" else 2):
        Person(campaign, f"p{who}").complete(RATED.get)
    sweep()
    content = editor.get(f"/campaigns/{campaign.id}/{file}").content
    import_table(editor, f"/projects/{project.id}/campaigns/import/", content)
    copy = Campaign.objects.get(imported=True)
    scores = [
        {p.words.key: (p.n, p.mean) for p in c.benchmarks.first().pairs.all()}
        for c in (campaign, copy)
    ]
    assert scores[0] == scores[1]
    assert campaign_ratings_file(copy, "csv").count(b"\n") > len(RATED)
    for path in ("agreement/", "raters/", "answers.csv"):
        assert editor.get(f"/campaigns/{copy.id}/{path}").status_code == 200


def test_every_skipped_row_can_be_downloaded(project, editor):
    source = import_sample(project, FOLKSONOMY * 3 + "u,,r\n" * 120)
    lines = editor.get(f"/folksonomies/{source.id}/skipped.csv").getvalue().decode().splitlines()
    assert (len(lines), lines[-1]) == (
        121,
        f"{3 * FOLKSONOMY.count(chr(10)) + 120},{no_tag()}",
    )


def test_an_unclear_cell_is_asked_about_before_the_import(project, editor):
    file = upload("user,item,tags\nu,r,new york\nv,r,york\n")
    address = editor.post(f"/projects/{project.id}/folksonomies/new/", {"file": file}).url
    assert says(editor.get(address), "unclear_tag_separator")
    form = {"name": "x", "user_column": 1, "resource_column": 2, "tag_column": 3, "top": 10}
    assert editor.post(address, form).context["form"].has_error("__all__", "unclear_tag_separator")
    editor.post(address, form | {"tag_separator": "space"})
    work()
    assert Source.objects.first().report["raw"]["assignments"] == 3


def test_a_cancelled_import_leaves_nothing_and_can_start_again(
    project, editor, monkeypatch, tmp_path
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    work()
    source = folksonomies.upload_folksonomy(project=project, file=upload(FOLKSONOMY))
    job, report = folksonomies.start_import(source=source, settings={}).job, jobs.Attempt.report

    def cancel_midway(attempt, share, step):
        if step == "Removing repeats" or step.startswith("Counting"):
            assert list(tmp_path.glob("relatum-scratch-*"))
            editor.post(f"/jobs/{job.id}/cancel/")
        report(attempt, share, step)

    with monkeypatch.context() as patched:
        patched.setattr(jobs.Attempt, "report", cancel_midway)
        work()
    assert says(editor.get(source.get_absolute_url()), "cancelled")
    assert not list(tmp_path.iterdir())
    assert not default_storage.exists(f"projects/{project.id}/sources")
    editor.post(f"/jobs/{job.id}/retry/")
    work()
    assert Job.objects.get(pk=job.pk).state == "done"


def test_a_request_past_the_limit_is_refused_unread(team, editor, settings):
    settings.UPLOAD_LIMIT, settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2_000_000, 1_000_000
    address = f"/projects/{team.project.id}/folksonomies/new/"
    response = editor.post(address, {"file": upload("x" * 2_000_000)})
    assert response.status_code == 413 and says(response, "too_large", "2 MB")
    assert (
        editor.post("/api/v1/uploads/", {"file": upload("x" * 2_000_000)}).json()["code"]
        == "too_large"
    )
    large = FOLKSONOMY * 1200
    assert team.client("anonymous").post("/sign-in/", {"file": upload(large)}).status_code == 413
    assert editor.post(address, {"file": upload(large)}).status_code == 302


def test_a_files_name_is_only_ever_text(project, editor):
    name = "a'); DROP TABLE x; <i>--%0d%0a*.csv"
    page = editor.post(
        f"/projects/{project.id}/folksonomies/new/", {"file": upload(FOLKSONOMY, name)}, follow=True
    )
    assert "&lt;i&gt;" in page.text
    stored = Upload.objects.get()
    assert stored.key == f"projects/{project.id}/uploads/{stored.id}"
