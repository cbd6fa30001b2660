"""Taxonomies, corpora, vectors and researchers' own measures, from upload to leaderboard."""

import time
from math import log

import pytest
from django.core.files.storage import default_storage

from evaluation.actions.importing import import_benchmark_file
from evaluation.models import Run
from measures.actions import measures, sources
from measures.models import RegisteredMeasure, Source
from projects.actions import projects
from projects.models import Upload
from relatum import OutsideMeasure
from relatum.errors import Message
from relatum.measures.taxonomy.measures import TaxonomyMeasure
from tests.data import file_of
from tests.messages import raising, says
from tests.study import add_source, import_sample, work

PETS = "child,parent\ncat,pet\ndog,pet\npet,thing\ncar,thing\n"
ROADS = "child,parent\nbus,vehicle\ncar,vehicle\nvehicle,thing\n"
VECTORS = "cat 1 0\ndog 3 4\ncar 0 1\n"


@pytest.fixture(autouse=True)
def benchmark(project):
    rows = "cat,dog,9\ncat,car,1\nbus,car,8\nbus,dog,2\n"
    return import_benchmark_file(project=project, file=file_of(rows))


def scores(name):
    work()
    return Run.objects.get(measure__name=name).scores


def names():
    return [measure.name for measure in RegisteredMeasure.objects.all()]


def test_a_taxonomy_brings_two_measures_and_the_rest_in_one_click(team):
    source, editor = add_source(team, "taxonomy", PETS, "Pets.csv"), team.client("editor")
    assert names() == ["path on Pets", "jiang-conrath on Pets"]
    assert scores("path on Pets") == [1 / 3, 1 / 4, None, None]
    page = editor.get(source.get_absolute_url()).text
    assert "cat is under pet" in page
    assert "Add 7 more" in page
    for _ in range(2):
        editor.post(f"/sources/{source.id}/all-measures/")
    work()
    assert len(names()) == 9 == Run.objects.filter(pairs_scored=2).count()


def test_taxonomies_together(team):
    parts = [add_source(team, "taxonomy", x, f"{n}.csv").id for n, x in enumerate([PETS, ROADS])]
    api = team.api("editor")
    whole = api.post("sources/combine/", parts=parts)
    assert scores("path on 0 + 1") == [1 / 3, 1 / 4, 1 / 3, 1 / 5]
    for bad, status in ((parts, 409), (parts[:1], 400), ([parts[0], whole["id"]], 400)):
        assert api.request("post", "sources/combine/", parts=bad).status_code == status
    assert api.request("delete", f"sources/{parts[0]}/").json()["code"] == "in_use"
    assert team.api("outsider").request("post", "sources/combine/", parts=parts).status_code == 400


@pytest.mark.parametrize(
    ("kind", "content"),
    [("counts", "cat,1\ndog,2\ncar,9"), ("corpus", "cat dog\ndog" + " car" * 9)],
)
def test_information_content_from_the_researchers_counts(team, kind, content):
    taxonomy, counts = add_source(team, "taxonomy", PETS), add_source(team, kind, content)
    form = {"source": taxonomy.id, "counts": counts.id, "senses": "all", "matching": "labels"}
    address, editor = f"/projects/{team.project.id}/measures/?kind=resnik", team.client("editor")
    assert says(editor.post(address, form | {"ic": "seco"}), "two_kinds_of_counts")
    editor.post(address, form | {"ic": "auto"})
    name = f"resnik (ic={kind}) on taxonomy"
    assert scores(name)[:2] == pytest.approx([log(12 / 3), 0])
    assert Run.objects.get(measure__name=name).provenance["counts_checksum"] == counts.checksum
    assert editor.post(f"/sources/{counts.id}/delete/").status_code == 409


def test_counts_come_from_the_same_project(team):
    theirs = import_sample(projects.create_project(name="Other", owner=team.users["editor"]))
    fields = {"source": add_source(team, "taxonomy", PETS).id, "kind": "lin", "counts": theirs.id}
    assert team.api("editor").request("post", "measures/", **fields).status_code == 400


def test_vectors_are_scored_and_deleted_with_their_files(team, django_capture_on_commit_callbacks):
    source = add_source(team, "vectors", VECTORS)
    assert scores("vector-cosine") == [0.6, 0, None, None]
    assert (source.report["words"], source.report["dimensions"]) == (3, 2)
    keys = [source.artefact, source.upload.key]
    assert all(map(default_storage.exists, keys))
    with django_capture_on_commit_callbacks(execute=True):
        team.client("editor").post(f"/sources/{source.id}/delete/")
    assert not (names() or Run.objects.exists() or Upload.objects.exists())
    assert not any(map(default_storage.exists, keys))


def test_scores_by_file_and_by_api(team):
    add_source(team, "scores", "word1,word2,a,b\ndog,cat,1,2\n", "Mine.csv", score_column="b")
    assert scores("Mine") == [2, None, None, None]
    rows = [
        {"word1": "car", "word2": "bus", "score": 7},
        {"word1": "a", "word2": "b", "score": None},
    ]
    api, fields = team.api("editor"), {"project": team.project.id, "name": "Mine"}
    api.post("sources/scores/", scores=rows, **fields)
    assert scores("Mine 2") == [None, None, 7, None]
    for bad in (rows[1:], [rows[0] | {"score": "inf"}]):
        assert api.request("post", "sources/scores/", scores=bad, **fields).status_code == 400


@pytest.mark.parametrize("kind", ["taxonomy", "corpus", "vectors", "scores", "counts"])
def test_a_bad_file_names_its_cause_and_can_be_deleted(team, kind):
    source, editor = add_source(team, kind, b"%PDF-1.7", "paper.pdf"), team.client("editor")
    assert says(editor.get(source.get_absolute_url()), "not_text", "paper.pdf", "PDF")
    editor.post(f"/sources/{source.id}/delete/")
    assert Source.objects.get().kind == "wordnet"


@pytest.mark.parametrize("kind", ["plugin", "model", "wordnet", "combined"])
def test_not_even_an_admin_registers_code_through_the_site(team, kind, plugins):
    upload = add_source(team, "vectors", VECTORS).upload_id
    assert (
        team.api("admin").request("post", "sources/", kind=kind, upload=upload).status_code == 400
    )
    address = f"/projects/{team.project.id}/sources/new/?kind={kind}"
    assert team.client("admin").post(address, {"name": "letters"}, follow=True).status_code == 200
    assert Source.objects.count() == 2


def test_a_measure_that_fails_or_hangs_marks_its_own_run(team, plugins, monkeypatch):
    for name in ("failing", "hanging", "crashing", "letters"):
        sources.add_outside(project=team.project, measure=OutsideMeasure("plugin", name))
    monkeypatch.setenv("RELATUM_MEASURE_SECONDS", "3")
    assert scores("letters") == [0, 2 / 4, 0, 0]
    monkeypatch.setenv("RELATUM_MEASURE_SECONDS", "1")
    monkeypatch.setattr(TaxonomyMeasure, "score", lambda *_: time.sleep(60))
    add_source(team, "taxonomy", PETS)
    errors = {
        run.measure.name: Message(run.job.error_code, run.job.error) for run in Run.objects.all()
    }
    assert says(errors["failing"], "measure_failed", "ZeroDivisionError")
    assert says(errors["hanging"], "too_slow", 3)
    assert says(errors["crashing"], "measure_crashed")
    assert says(errors["path on taxonomy"], "too_slow", 1)
    assert errors["letters"] == ""
    assert (
        "crashed"
        in team.client("viewer")
        .get(f"/benchmarks/{Run.objects.first().benchmark_id}/leaderboard/")
        .text
    )


def test_looking_words_up(team, source):
    add_source(team, "taxonomy", PETS)
    add_source(team, "vectors", VECTORS)
    add_source(team, "corpus", "cat dog\ncat dog pet\ncar bus\npet")
    add_source(team, "scores", "cat,dog,2\ncat,pet,1\nbus,car,3")
    api, viewer = team.api("viewer"), team.client("viewer")
    page = viewer.get(f"/projects/{team.project.id}/look-up/?word1=cat&word2=<b>").text
    assert "cat and &lt;b&gt;" in page
    for measure in RegisteredMeasure.objects.all():
        assert f"/measures/{measure.id}/score/?word1=cat" in page
        closest = api.get(f"measures/{measure.id}/neighbours/?word=Cat")[0]
        asked = f"measures/{measure.id}/score/?word1=cat&word2="
        assert api.get(asked + closest["word"])["score"] == closest["score"]
        assert closest["word"] in viewer.get(f"/measures/{measure.id}/neighbours/?word1=cat").text
        assert says(viewer.get(f"/{asked}qqq"), "not_covered")


def test_nothing_is_built_on_a_source_that_was_just_deleted(team):
    first, second = (add_source(team, "taxonomy", content) for content in (PETS, ROADS))
    sources.delete_source(source=Source.objects.get(pk=first.pk))
    with raising("deleted"):
        measures.register_measure(source=first, kind="lin")
    with raising("deleted"):
        sources.combine_taxonomies(parts=[first, second])
