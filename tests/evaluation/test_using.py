"""Blends, tag prediction and lists of closest words, on the site."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from django.core.files.storage import default_storage

import relatum
from evaluation.models import Run, TagPrediction
from evaluation.queries.benchmarks import scored_pairs
from measures import kinds
from measures.kinds import base
from measures.models import RegisteredMeasure, Source
from measures.queries import build_measure, load_folksonomy
from projects.models import Job
from tests.data import file_of
from tests.messages import says
from tests.study import (
    Person,
    add_source,
    import_sample,
    import_table,
    open_campaign,
    refusal,
    sweep,
    work,
)

# Three topics of six tags. A post has three tags of one topic, and now and then one of another.
TAGS = [f"{topic}{n}" for topic in "abc" for n in range(6)]
_rng = np.random.default_rng(0)
POSTS = [[*_rng.choice(TAGS[n % 3 * 6 :][:6], 3), *_rng.choice(TAGS, n % 2)] for n in range(600)]
TEXT = "user,tag,resource\n" + "".join(
    f"u{n % 23},{tag},r{n // 2}\n" for n, tags in enumerate(POSTS) for tag in tags
)


@pytest.fixture
def source(project):
    return import_sample(project, TEXT)


@pytest.fixture
def rated(project, source):
    pairs = list(combinations(TAGS[::2], 2)) + list(combinations(TAGS[1:6:2], 2))
    campaign = open_campaign(project, pairs, ratings_per_pair=3)
    people = [Person(campaign, f"p{n}") for n in range(3)]
    for n, person in enumerate(people):
        person.complete(lambda pair, n=n: 8 * (pair[0][0] == pair[1][0]) + n)
    sweep()
    work()
    return campaign.benchmarks.get(), people


def test_a_blend_is_a_measure_that_is_scored_out_of_fold(team, rated):
    benchmark, editor, api = rated[0], team.client("editor"), team.api("editor")
    scores = {run.measure.name: np.array(run.scores, dtype=float) for run in benchmark.runs.all()}
    add_source(team, "scores", "a0,a2,1\na0,a4,2\na0,b0,0\n")
    editor.post(f"/benchmarks/{benchmark.id}/blend/")
    assert refusal(api.request("post", f"benchmarks/{benchmark.id}/blend/")) == (
        409,
        "still_scoring",
    )
    work()
    run, library = Run.objects.get(measure__name="blend"), scored_pairs(benchmark)
    expected = relatum.fit_blend(scores, library)
    assert run.scores == pytest.approx(expected.combine(scores, library.pairs))
    assert says(editor.get(f"/projects/{team.project.id}/results/"), "weights", "cooccurrence")
    assert "blend" in [
        s["measure"] for s in api.get(f"benchmarks/{benchmark.id}/verdict/")["standings"]
    ]
    near, far = (
        api.get(f"measures/{run.measure_id}/score/?word1=c1&word2={w}") for w in ("c3", "b3")
    )
    assert near["score"] > far["score"]

    part = RegisteredMeasure.objects.get(name="tag-cosine")
    for path in (f"measures/{part.id}/", f"sources/{part.source_id}/"):
        assert refusal(api.request("delete", path)) == (409, "in_use")
    api.post("measures/", source=part.source_id, kind="npmi")
    work()
    again = api.post(f"benchmarks/{benchmark.id}/blend/")
    assert (again["name"], len(again["report"]["weights"])) == ("blend", 5)
    assert Source.objects.get(kind="blend").id == again["id"]
    for path in (f"sources/{again['id']}/", f"measures/{part.id}/"):
        assert api.request("delete", path).status_code == 204


def test_a_withdrawal_deletes_the_blend_that_was_fitted_to_those_answers(
    team, rated, django_capture_on_commit_callbacks
):
    benchmark, people = rated
    blend = Source.objects.get(
        pk=team.api("editor").post(f"benchmarks/{benchmark.id}/blend/")["id"]
    )
    work()
    with django_capture_on_commit_callbacks(execute=True):
        people[0].api.post("withdraw/")
    assert not Source.objects.filter(kind="blend") and not default_storage.exists(blend.artefact)
    assert (
        team.api("editor").request("post", f"benchmarks/{benchmark.id}/blend/").status_code == 410
    )


def test_a_blend_is_deleted_with_its_benchmark(team, source):
    rows = "".join(f"{a},{b},{int(a[0] == b[0])}\n" for a, b in combinations(TAGS, 2))
    address = f"/projects/{team.project.id}/benchmarks/new/"
    import_table(team.client("editor"), address, rows)
    work()
    benchmark, api = Run.objects.first().benchmark, team.api("editor")
    api.post(f"benchmarks/{benchmark.id}/blend/")
    assert api.request("delete", f"benchmarks/{benchmark.id}/").status_code == 204
    assert not Source.objects.filter(kind="blend")


def test_an_import_is_followed_by_tag_prediction_on_todays_measures(team, source):
    api, address = team.api("editor"), f"sources/{source.id}/tag-prediction/"
    makers = {
        one.name: lambda training, kind=one.kind: relatum.make_measure(kind, training)
        for one in source.measures.all()
    }
    expected = relatum.predict_tags(relatum.read_folksonomy(file_of(TEXT)), makers)
    assert api.get(address)["result"] == expected.as_json()
    assert Job.objects.filter(kind="predict-tags").count() == 1
    assert api.post(address)["job"]["state"] == "done"
    page = team.client("viewer").get(f"/projects/{team.project.id}/results/")
    assert says(page, "predicts_tags", expected.best)

    def tested():
        work()
        return {one["measure"] for one in api.get(address)["result"]["results"]}

    before = tested()
    added = api.post("measures/", source=source.id, kind="npmi", name="popular")
    assert tested() == before | {"popular (measure)"}
    api.request("delete", f"measures/{added['id']}/")
    assert tested() == before
    assert api.request("delete", f"sources/{source.id}/").status_code == 204
    work()
    assert not TagPrediction.objects.exists() and not Job.objects.filter(
        kind="predict-tags", state="failed"
    )


def test_a_folksonomy_without_held_out_posts_is_read_again(team, source):
    expected = TagPrediction.objects.get().result
    TagPrediction.objects.all().delete()
    earlier = replace(load_folksonomy(source), held_out=None)
    with default_storage.open(source.artefact, "wb") as file:
        earlier.save(file)
    base._read.cache_clear()
    editor, page = team.client("editor"), f"/folksonomies/{source.id}/tag-prediction/"
    assert says(editor.get(page), "not_tested")
    editor.post(page)
    work()
    assert TagPrediction.objects.get().result == expected


def test_suggestions_come_from_the_winner_or_a_named_rule(team, source):
    api, address = team.api("viewer"), f"sources/{source.id}/suggest-tags/?tag=B1&tag=b2&tag=zzz"
    found = api.get(f"{address}&count=4")
    assert (found["by"], found["unknown"]) == (TagPrediction.objects.get().result["best"], ["zzz"])
    assert {one["tag"] for one in found["suggestions"]} == {"b0", "b3", "b4", "b5"}
    best = api.get(f"{address}&by=cooccurrence")["suggestions"][0]
    assert best["score"] == sum((best["tag"] in p) * len({"b1", "b2"} & {*p}) for p in POSTS)
    assert says(api.client.get(f"/api/v1/{address}&by=nothing"), "unknown_name")
    page = team.client("viewer").get(f"/folksonomies/{source.id}/tag-prediction/?tags=b1, b2; zzz")
    assert says(page, "suggestions", found["suggestions"][0]["tag"]) and says(
        page, "unknown_tags", "zzz"
    )


def test_closest_words_and_synonyms(team, source, rated):
    measure, editor = RegisteredMeasure.objects.get(name="cooccurrence"), team.client("editor")
    api, address = team.api("editor"), f"measures/{measure.id}/related/"
    assert says(api.client.get(f"/api/v1/{address}csv/"), "not_done")
    assert says(api.request("post", address, words="other"), "unknown_name")
    api.post(address, count=2)
    editor.post(f"/measures/{measure.id}/use/", {"count": 8})
    work()
    expected = relatum.related_words(build_measure(measure), load_folksonomy(source).tags, count=8)
    lines = editor.get(f"/measures/{measure.id}/related.csv").text.splitlines()
    assert [line.split(",")[:2] for line in lines[1:]] == [
        [w, o] for w in expected for o, _ in expected[w]
    ]
    threshold = api.get(address)["threshold"]
    assert says(editor.get(f"/measures/{measure.id}/use/"), "threshold", int(threshold))
    synonyms = api.client.get(f"/api/v1/{address}txt/").text.splitlines()
    close = [other for other, score in expected["a0"] if score >= threshold]
    assert f"a0 => {', '.join(['a0', *close])}" in synonyms and {*TAGS[1:6]} <= {*close}
    assert (
        len(editor.get(f"/measures/{measure.id}/related.txt?threshold=1e6").text.splitlines()) == 1
    )
    rated[0].campaign.benchmarks.update(simulated=True)
    assert says(api.client.get(f"/api/v1/{address}txt/"), "no_threshold")


def test_merging_duplicates_imports_a_copy(team):
    source = import_sample(team.project, TEXT + "u1,a-0,r1\nu1,B 1,r900\n")
    editor, page = team.client("editor"), f"/folksonomies/{source.id}/duplicates/"
    found = team.api("viewer").get(f"sources/{source.id}/duplicates/")
    assert [(one["tag"], one["merge_into"]) for one in found] == [("a-0", "a0"), ("b 1", "b1")]
    assert says(editor.post(page), "nothing_chosen")
    editor.post(page, {"merge": ["1"]})
    work()
    merged = Source.objects.filter(kind=kinds.FOLKSONOMY.key).first()
    assert set(load_folksonomy(source).tags) - set(load_folksonomy(merged).tags) == {"b 1"}
    circle = team.api("editor").request(
        "post", f"sources/{merged.id}/merge/", merges=[["b1", "b 1"]]
    )
    assert says(circle, "bad_merge") and Source.objects.filter(kind=merged.kind).count() == 2
