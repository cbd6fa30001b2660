"""A new kind of source and a new recruiter, defined here, work through the pages and the API."""

import json
from decimal import Decimal
from unittest.mock import patch

import numpy as np
import pytest

from annotate import recruiters
from annotate.models import Campaign
from annotate.problem import Problem
from annotate.recruiters.base import Service
from measures import kinds
from measures.kinds.base import Setting, SourceKind, from_artefact
from relatum.files.lists import read_words
from relatum.measures import registry
from tests.annotate.test_campaigns import FORM
from tests.study import (
    Person,
    add_source,
    draft_campaign,
    finished_campaign,
    refusal,
    try_join,
    upload,
    work,
)


def convert(task):
    words = sorted(read_words(task.file), reverse=bool(task.settings.get("backwards")))
    task.out.write(json.dumps(words).encode())
    return {"words": len(words), "examples": words}


class Nearness:
    def __init__(self, words):
        self.places = {word: at for at, word in enumerate(words)}

    def score(self, pairs):
        return np.array(
            [-abs(self.places.get(a, np.nan) - self.places.get(b, np.nan)) for a, b in pairs]
        )


WORD_LIST = SourceKind(
    "list",
    "Word list",
    provides="list",
    load=from_artefact(json.load),
    convert=convert,
    help="One word per line.",
    settings=(Setting("backwards", "From Z to A", is_flag=True),),
    words=lambda words: (words, "the whole list"),
)
NEARNESS = registry.MeasureKind("nearness", "list", "How near the two stand.", Nearness, usual=True)


class Panel(Service):
    key, name, advice = "panel", "The Panel", "Send this to the panel's manager."
    parameter, entry = "member", "?member=[NUMBER]"
    exit_url = "https://panel.example.org/done?code={code}"
    minimum_hourly = {"GBP": Decimal(20)}

    def parse_id(self, given):
        return given.lstrip("0") if given.isdecimal() else None

    def problems(self, campaign, plan):
        if campaign.reward is None:
            yield Problem("unpaid", "recruiting", "The Panel takes only paid work.")


@pytest.fixture(autouse=True)
def registered():
    with (
        patch.dict(kinds.SOURCE_KINDS),
        patch.dict(registry.MEASURE_KINDS),
        patch.dict(registry.NEEDS),
        patch.dict(recruiters.RECRUITERS),
    ):
        kinds.register(WORD_LIST)
        registry.register(NEARNESS, source=(list, "a word list"))
        recruiters.register(Panel())
        yield


@pytest.mark.parametrize("way", ["page", "api"])
def test_a_new_kind_of_source(team, way):
    client, api, content = team.client("editor"), team.api("editor"), "dog\nbus\ncat\ncar\npet\n"
    benchmark = finished_campaign(team.project).benchmarks.get()
    if way == "page":
        assert (
            "From Z to A" in client.get(f"/projects/{team.project.id}/sources/new/?kind=list").text
        )
        source = add_source(team, "list", content, backwards="on").id
    else:
        file = client.post(
            "/api/v1/uploads/", {"project": team.project.id, "file": upload(content)}
        )
        given = {"upload": file.json()["id"], "settings": {"backwards": True}}
        assert api.request("post", "sources/", kind="corpus", **given).status_code == 400
        source = api.post("sources/", kind="list", **given)["id"]
        work()
    assert api.get(f"sources/{source}/")["report"]["examples"] == [
        "pet",
        "dog",
        "cat",
        "car",
        "bus",
    ]
    assert "Word list" in client.get(f"/sources/{source}/").text
    (measure,) = api.get("measures/")["results"]
    assert api.get(f"measures/{measure['id']}/score/?word1=bus&word2=dog") == {"score": -3}
    assert api.get(f"measures/{measure['id']}/neighbours/?word=pet")[0]["word"] == "dog"
    assert benchmark.runs.get().pairs_scored == 4
    assert "nearness" in client.get(f"/benchmarks/{benchmark.id}/leaderboard/").text
    assert api.request("delete", f"sources/{source}/").status_code == 204


@pytest.mark.parametrize("way", ["page", "api"])
def test_a_new_recruiter(team, way):
    client, api = team.client("editor"), team.api("editor")
    pair_set = draft_campaign(team.project).pair_set_id
    if way == "page":
        client.post(f"/pair-sets/{pair_set}/campaigns/new/", FORM | {"recruiter": "panel"})
    else:
        api.post("campaigns/", pair_set=pair_set, name="First", recruiter="panel")
    path = f"campaigns/{Campaign.objects.get(recruiter='panel').id}/"
    api.request("patch", path, consent="", comprehension=[])
    assert "only paid work" in api.request("post", path + "launch/").json()["detail"]
    api.request("patch", path, reward="0.01")
    assert api.post(path + "launch/")["entry_url"].endswith("?member=[NUMBER]")
    overview = client.get(f"/{path}").text
    assert "The Panel" in overview and "minimum of 20.00" in overview

    campaign = Campaign.objects.get(recruiter="panel")
    assert refusal(try_join(campaign, "ann")) == (400, "id_wrong")
    person = Person(campaign, "007")
    person.answer_all()
    assert person.api.post("finish/")["url"].startswith("https://panel.example.org/done?code=")
    assert client.get(f"/{path}pay/approve/").text == "7\n"
