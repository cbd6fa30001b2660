"""Requests that are too large or too deep get a short refusal."""

import json
import tracemalloc

import pytest

from tests.messages import says
from tests.study import Person, draft_campaign, open_campaign


def refused(client, path, body, method="post"):
    """The status and the reply, which must be short and take little memory beside the body's."""
    send = getattr(client, method)
    send(f"/api/v1/{path}", "{}", content_type="application/json")  # Loads what any request needs.
    tracemalloc.start()
    response = send(f"/api/v1/{path}", body, content_type="application/json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(response.content) < 5000 and peak < 20_000_000
    return response.status_code, response.json()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (json.dumps({"background": [[]] * 1_000_000}), 413, ("too_large", "200 kB")),
        (json.dumps({"background": [[]] * 40_000}), 400, ("max_length", 20)),
        ("[" * 2000, 400, ("parse_error", 20)),
        ("[" * 100_000, 400, ("parse_error", 20)),
        ('{"comment": ' + "[" * 21 + "]" * 21 + "}", 400, ("parse_error", 20)),
    ],
    ids=["large", "long", "deep", "deeper", "just too deep"],
)
def test_a_raters_last_answers(project, body, status, cause):
    person = Person(open_campaign(project, background=[{"question": "Age"}]), "ann")
    found, detail = refused(person.api.client, "finish/", body)
    assert found == status and says(detail, *cause)


@pytest.mark.parametrize("route", ["join", "decline", "ratings", "comprehension", "withdraw"])
def test_every_rater_route_has_the_limit_before_any_token(db, client, route):
    assert refused(client, f"{route}/", " " * 200_001)[0] == 413


def test_the_longest_honest_last_answers_fit(project):
    questions = [{"question": str(number)} for number in range(20)]
    person = Person(open_campaign(project, background=questions, ask_comment=True), "ann")
    person.answer_all()
    assert person.api.post("finish/", background=["😀" * 500] * 20, comment="😀" * 5000)["code"]


@pytest.mark.parametrize(
    ("method", "path", "fields"),
    [
        ("patch", "campaigns/{campaign.id}/", {"practice": [[]] * 50_000}),
        ("patch", "campaigns/{campaign.id}/", {"texts": dict.fromkeys(range(20_000), 1)}),
        ("patch", "campaigns/{campaign.id}/", {"question": "x" * 200_000}),
        ("post", "campaigns/{campaign.id}/invite/", {"names": [[]] * 50_000}),
        ("post", "pair-sets/{campaign.pair_set_id}/add/", {"pairs": [{}] * 50_000}),
    ],
    ids=["practice", "texts", "question", "names", "pairs"],
)
def test_a_researchers_mistakes_get_a_short_reply(team, method, path, fields):
    path = path.format(campaign=draft_campaign(team.project))
    assert refused(team.api("editor").client, path, json.dumps(fields), method)[0] == 400
