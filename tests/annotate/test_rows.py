"""Examples, practice, gold, questions and labels, edited in rows."""

import random

import pytest

from annotate.actions.material import safeguards
from annotate.models import Campaign
from relatum.judgments.kinds import KINDS
from relatum.judgments.material import as_entry
from tests.forms import as_posted, rows, shown_rows
from tests.messages import says
from tests.study import draft_campaign, open_campaign

PAIR = {"word1": "a", "word2": "b"}
GOOD = {
    "examples": PAIR | {"rating": 5},
    "practice": PAIR | {"low": 1, "high": 2, "feedback": "Why"},
    "gold": PAIR | {"low": 1, "high": 2},
    "comprehension": {"question": "Why?", "options": ["a", "b"], "answer": 1},
    "background": {"question": "Age?", "options": ["young"]},
    "labels": {"point": 5, "label": "somewhat"},
}
SECTIONS = dict.fromkeys(GOOD, "steps") | {"gold": "quality", "labels": "design"}


def post(team, campaign, name, entries, role="editor"):
    url = f"/campaigns/{campaign.id}/edit/{SECTIONS[name]}/"
    form = team.client("editor").get(url).context["form"]
    answer = team.client(role).post(url, as_posted(form, **{name: entries}))
    campaign.refresh_from_db()
    return answer


@pytest.mark.parametrize(
    ("name", "wrong", "column", "code"),
    [
        ("examples", {"word2": ""}, "word2", "required"),
        ("examples", {"word1": "x" * 1001}, "word1", "max_length"),
        ("examples", {"rating": 8}, "rating", "off_the_scale"),
        ("practice", {"low": 7, "high": 3}, None, "low_above_high"),
        ("gold", {"low": "x"}, "low", "invalid"),
        ("comprehension", {"answer": 9}, None, "no_right_option"),
        ("comprehension", {"options": ["a"], "answer": 0}, None, "too_few_options"),
        ("background", {"question": ""}, "question", "required"),
        ("background", {"options": ["x" * 201]}, None, "max_length"),
        ("labels", {"point": "middle"}, "point", "unknown_key"),
        ("labels", {"label": "again"}, "point", "listed_twice"),
        ("labels", {"point": 6, "label": "x" * 41}, "label", "max_length"),
    ],
)
def test_a_fault_stands_beside_its_row_and_nothing_typed_is_lost(team, name, wrong, column, code):
    campaign, typed = draft_campaign(team.project, scale_max=7), [GOOD[name], GOOD[name] | wrong]
    page = post(team, campaign, name, typed)
    form = page.context["form"]
    good, bad = form[name].rows
    assert not good.fault and not any(one.fault for one in good.inputs)
    faults = {one.name.rpartition("-")[2]: one.fault for one in bad.inputs} | {None: bad.fault}
    assert {key: fault.code for key, fault in faults.items() if fault} == {column: code}
    assert says(page, code) and not getattr(campaign, name)
    expected = rows(name, typed)
    if code == "no_right_option":
        del expected[f"{name}-1-answer"]
    assert shown_rows(form, name) == expected


def test_empty_rows_and_options_are_left_out_and_the_right_option_stays_right(team):
    campaign = draft_campaign(team.project)
    empty = {"question": " ", "options": ["", ""], "answer": 0}
    check = {"question": "Why?", "options": ["", "a", "", "b"], "answer": 3}
    post(team, campaign, "comprehension", [empty, check])
    assert campaign.comprehension == [GOOD["comprehension"]]


def test_too_many_rows_are_refused_and_kept(team):
    page = post(team, draft_campaign(team.project), "examples", [GOOD["examples"]] * 21)
    assert says(page, "max_length", 20) and len(list(page.context["form"]["examples"].rows)) == 21


@pytest.mark.parametrize("kind", KINDS)
def test_any_text_comes_back_as_it_was_typed(team, kind):
    rng, campaign = random.Random(0), draft_campaign(team.project, 8, kind=kind)

    def text():
        return "".join(rng.choices("*-,\"'<>&;{}%\\aß词ع", k=8)) + "</textarea>"

    numbers = {"low": 0, "high": 3} if campaign.judgment.has_scale else {}
    practice = [
        as_entry([text() for _ in range(2 * KINDS[kind].size)], **numbers, feedback=f"a\n{text()}")
        for _ in range(12)
    ]
    check = [{"question": text(), "options": [text(), text(), text()], "answer": 2}]
    for name, entries in (("practice", practice), ("comprehension", check)):
        assert post(team, campaign, name, entries).status_code == 302
    assert (campaign.practice, campaign.comprehension) == (practice, check)


def test_labels_are_stored_by_their_point(team):
    campaign = draft_campaign(team.project)
    post(team, campaign, "labels", [GOOD["labels"], {"point": 0, "label": "no, never"}])
    assert campaign.labels == {"5": "somewhat", "0": "no, never"}


def test_rows_change_neither_after_launch_nor_for_a_viewer(team):
    practice = safeguards(Campaign())["practice"]
    launched = open_campaign(team.project, practice=practice)
    assert post(team, launched, "practice", [GOOD["practice"]]).status_code == 302
    draft = draft_campaign(team.project, practice=practice)
    assert post(team, draft, "practice", [], role="viewer").status_code == 403
    assert launched.practice == draft.practice == practice
