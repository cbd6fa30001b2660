"""Models that an admin offers and an editor uses."""

import logging
import zipfile

import pytest
from django.core import serializers
from django.db import connection

from evaluation.models import Run
from evaluation.queries.frozen import frozen_judgments
from measures.models import ModelServer, OfferedModel, RegisteredMeasure, Source
from measures.servers import StoredReplies
from relatum_site.backup.saving import save_backup
from tests.messages import says
from tests.models import failure, tiny_model
from tests.study import RATED, Person, finished_campaign, open_campaign, refusal, sweep, work

KEY = "sk-very-secret-1234"
SERVERS = "/admin/measures/modelserver/"


def register(team, stand_in, **changes):
    fields = {"name": "Lab", "address": stand_in.address.removesuffix("v1"), "new_key": KEY}
    fields |= {"embedding_models": "small", "chat_models": "org/chatty\r\n"} | changes
    known = ModelServer.objects.first()
    return team.client("admin").post(SERVERS + (f"{known.pk}/change/" if known else "add/"), fields)


def add(team, kind, **fields):
    api, address = team.api("editor"), f"projects/{team.project.id}/models/"
    (key,) = (offer["key"] for offer in api.get(address) if offer["kind"] == kind)
    source = api.post(address, model=key, **fields)
    work()
    return RegisteredMeasure.objects.get(source=source["id"])


def test_an_editor_picks_an_offered_model_and_nothing_else(team, source, tmp_path):
    editor, page = team.client("editor"), f"/projects/{team.project.id}/models/new/"
    assert editor.get(f"/projects/{team.project.id}/sources/new/?kind=model").url == page
    assert says(editor.get(page), "no_models")
    assert says(editor.post(page, {"model": tiny_model(tmp_path / "tiny")}), "not_offered")
    offered = OfferedModel.objects.create(name=tmp_path / "tiny", prefix="q:")
    finished_campaign(team.project)
    added = editor.post(page, {"model": offered.pk}, follow=True)
    assert says(added, "queued") and says(editor.post(page, {"model": offered.pk}), "registered")
    work()
    run = Run.objects.get(measure__name="tiny")
    assert (run.pairs_scored, run.measure.source.settings["prefix"]) == (len(RATED), "q: ")
    predicted = team.api("viewer").get(f"sources/{source.id}/tag-prediction/")["result"]
    assert "tiny" in [one["measure"] for one in predicted["results"]]

    missing = OfferedModel.objects.create(name=tmp_path / "gone")
    address = editor.post(page, {"model": missing.pk}).url
    work()
    assert says(editor.get(address), "unknown_model")


@pytest.mark.django_db(transaction=True)
def test_the_key_reaches_its_server_and_nothing_else(team, stand_in, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    assert team.client("owner").get(SERVERS).status_code == 302
    assert register(team, stand_in).status_code == 302
    server = ModelServer.objects.get()
    assert server.address == stand_in.address and KEY not in server.key
    finished_campaign(team.project)
    run = add(team, "server-model").runs.get()
    stand_in.planned = [failure(400, f"What is {KEY}?")]
    team.api("editor").post(f"runs/{run.id}/calls/", calls=1)
    work()
    assert stand_in.keys == [f"Bearer {KEY}"]

    admin, moved = (
        team.client("admin"),
        register(team, stand_in, address="http://127.0.0.1:1", new_key=""),
    )
    assert moved.context["adminform"].form.has_error("__all__", "key_needed")
    pages = [SERVERS, f"{SERVERS}{server.pk}/change/", f"{SERVERS}{server.pk}/history/"]
    pages += [
        f"/api/v1/{path}/" for path in ("sources", "runs", f"projects/{team.project.id}/models")
    ]
    texts = [admin.get(page).text for page in (*pages, run.get_absolute_url())]
    texts += [
        register(team, stand_in, name="").text,
        caplog.text,
        serializers.serialize("json", [server]),
    ]
    save_backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        texts += [backup.read(name).decode() for name in backup.namelist() if "tables/" in name]
    assert any(
        stand_in.address in text for text in texts[-len(connection.introspection.table_names()) :]
    )
    assert not [text for text in texts if KEY in text or server.key in text]

    register(team, stand_in, new_key="")
    assert ModelServer.objects.get().key == server.key
    register(team, stand_in, new_key="", drop_key="on")
    assert ModelServer.objects.get().key == ""


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        *(
            ({"address": a}, "bad_address")
            for a in (
                "localhost:80",
                "ftp://a",
                "http://u:p@a",
                "http://a?k=1",
                "http://a:b",
                "http://[",
            )
        ),
        ({"new_key": "two words"}, "bad_key"),
        ({"embedding_models": "", "chat_models": " "}, "no_models"),
    ],
)
def test_a_wrong_server_is_refused(team, stand_in, changes, code):
    assert register(team, stand_in, **changes).context["adminform"].form.has_error("__all__", code)
    assert not ModelServer.objects.exists()


def test_a_judge_gets_the_raters_instructions_and_calls_only_once_confirmed(team, stand_in):
    register(team, stand_in)
    texts = {"instructions": "Think of music, from {low} to {high}."}
    pairs = [(f"a{n}", "b" * n) for n in range(1, 13)]
    campaign = open_campaign(team.project, pairs, ratings_per_pair=3, scale_max=6, texts=texts)
    for who in range(3):
        Person(campaign, f"p{who}").complete(lambda pair, who=who: (len(pair[1]) + who % 2) // 2)
    sweep()
    stand_in.rate = lambda question: str(question.split("\n")[0].count("b") // 2)
    measure, editor, api = add(team, "judge"), team.client("editor"), team.api("editor")
    run, results = measure.runs.get(), f"/projects/{team.project.id}/results/"
    assert measure.name == "chatty (model-labelled)" and not stand_in.requests
    assert says(editor.get(results), "calls", 12, "Lab")
    assert refusal(api.request("post", f"runs/{run.id}/calls/", calls=11)) == (
        409,
        "calls_not_confirmed",
    )
    editor.post(f"/jobs/{run.job_id}/retry/")
    work()
    assert not stand_in.requests

    stand_in.planned = [None] * 5 + [failure(429, type="insufficient_quota")]
    editor.post(f"/runs/{run.id}/calls/", {"calls": 12})
    assert refusal(api.request("post", f"runs/{run.id}/calls/", calls=12)) == (
        409,
        "nothing_to_confirm",
    )
    work()
    assert api.get(f"runs/{run.id}/calls/") == {"calls": 7}
    editor.post(f"/runs/{run.id}/calls/", {"calls": 7})
    work()
    assert len(stand_in.requests) == 13
    assert "Think of music, from 0 to 6." in stand_in.requests[0]["messages"][0]["content"]
    assert says(editor.get(results), "beside_raters", measure.name)
    assert Run.objects.get(pk=run.pk).result["beside_raters"]["measure"] > 0.9
    assert (
        len(frozen_judgments(run.benchmark))
        == 36
        == api.get(f"campaigns/{campaign.id}/agreement/")["ratings"]
    )
    assert measure.name in editor.get(f"/benchmarks/{run.benchmark_id}/leaderboard.csv").text
    assert "(model-labelled)" in editor.get(f"/benchmarks/{run.benchmark_id}/verdict.svg").text

    editor.post(f"/measures/{measure.id}/remove/")
    again = api.post("measures/", source=measure.source_id, kind="judge", name="People")
    work()
    assert (again["name"], again["model_labelled"]) == ("People (model-labelled)", True)
    assert Run.objects.get(measure=again["id"]).pairs_scored == 12 and len(stand_in.requests) == 13
    assert says(editor.get(f"/measures/{again['id']}/use/"), "no_words")


def test_reading_never_makes_a_call(team, source, stand_in):
    register(team, stand_in)
    measure, editor, api = (
        add(team, "server-model", prefix="q:"),
        team.client("editor"),
        team.api("editor"),
    )
    finished_campaign(team.project)
    score = f"/measures/{measure.id}/score/?word1=cat&word2=dog"
    assert says(editor.get(score), "calls_not_confirmed")
    assert says(editor.get(f"/measures/{measure.id}/neighbours/?word1=cat"), "calls_not_confirmed")
    assert says(editor.get(f"/measures/{measure.id}/use/"), "calls", 1)
    assert refusal(api.request("post", f"measures/{measure.id}/related/")) == (
        409,
        "calls_not_confirmed",
    )
    assert not stand_in.requests
    assert (
        editor.post(score).context["answer"] == team.client("viewer").get(score).context["answer"]
    )
    assert stand_in.requests[0]["input"] == ["q: cat", "q: dog"]
    editor.post(f"/measures/{measure.id}/use/", {"words": f"{source.id}:1", "count": 2})
    work()
    assert len(editor.get(f"/measures/{measure.id}/related.csv").text.splitlines()) == 1 + 8 * 2
    assert len(stand_in.requests) == 2

    register(team, stand_in, embedding_models="large")
    assert says(editor.post(score), "not_offered")
    assert editor.get(f"/projects/{team.project.id}/results/").status_code == 200
    api.request("delete", f"sources/{measure.source_id}/")
    assert not Source.objects.filter(kind="server-model").exists()


@pytest.mark.parametrize("change", ["measure", "server", "key"])
def test_calls_stop_when_they_are_no_longer_wanted(team, stand_in, monkeypatch, change):
    register(team, stand_in)
    finished_campaign(team.project)
    measure, keep = add(team, "judge"), StoredReplies.keep
    changes = {
        "measure": lambda: team.api("editor").request("delete", f"sources/{measure.source_id}/"),
        "server": lambda: ModelServer.objects.all().delete(),
        "key": lambda: register(team, stand_in, new_key="", drop_key="on"),
    }
    monkeypatch.setattr(StoredReplies, "keep", lambda *given: (keep(*given), changes[change]()))
    team.api("editor").post(f"runs/{measure.runs.get().id}/calls/", calls=len(RATED))
    work()
    assert len(stand_in.requests) == 1
