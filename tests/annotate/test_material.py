"""Consent, practice and checks must fit a campaign's language, task and recruiter."""

import pytest

from annotate.actions.material import safeguards
from annotate.material.templates import default_comprehension, default_consent
from annotate.models import Campaign
from annotate.queries.checklist import problems
from tests.forms import as_posted
from tests.messages import holds, says
from tests.study import Person, draft_campaign, open_campaign, refusal, sweep, try_join

MATERIAL = safeguards(Campaign()) | {"consent": default_consent(contact="us")}


def blocking(campaign):
    campaign.refresh_from_db()
    return [problem for problem in problems(campaign) if problem.blocks]


def assert_keyed_to_relatedness(campaign):
    (problem,) = blocking(campaign)
    assert says(problem, "other_task", "relatedness") and not campaign.written_for


def save(team, campaign, section, **changes):
    client, url = team.client("editor"), f"/campaigns/{campaign.id}/edit/{section}/"
    saved = client.post(url, as_posted(client.get(url).context["form"], **changes), follow=True)
    assert saved.redirect_chain, saved.context["form"].errors
    campaign.refresh_from_db()
    return saved.text


@pytest.mark.parametrize("name", ["consent", "practice", "comprehension", "attention_checks"])
def test_a_translated_campaign_with_a_step_in_english_cannot_be_launched(team, name):
    campaign = draft_campaign(team.project, language="nl", **{name: MATERIAL[name]})
    (problem,) = blocking(campaign)
    assert says(problem, "untranslated", name.partition("_")[0])
    save(team, campaign, "wording", language="en-GB")
    assert blocking(campaign) == []


def test_translated_steps_pass(team):
    campaign = draft_campaign(
        team.project,
        language="es",
        consent="Guardamos sus respuestas.",
        practice=[{"word1": "sol", "word2": "luna", "low": 5, "high": 10, "feedback": "Astros."}],
        comprehension=[{"question": "¿Están relacionadas?", "options": ["Sí", "No"], "answer": 0}],
    )
    assert blocking(campaign) == []


def test_an_edited_check_must_be_reread_after_a_change_of_question(team):
    first, second = default_comprehension("relatedness")
    edited = [first | {"question": "So, what do you judge?"}, second]
    campaign = draft_campaign(team.project, comprehension=edited)
    assert says(save(team, campaign, "design", question="similarity"), "other_task")
    assert campaign.comprehension[1] == default_comprehension("similarity")[1]
    (problem,) = blocking(campaign)
    assert problem.code == "other_task" and holds(problem.detail, "relatedness")
    save(team, campaign, "steps", consent="May we?")
    assert blocking(campaign) == [problem]
    save(team, campaign, "steps", reread="on")
    assert_keyed_to_relatedness(campaign)
    check = {"question": "What do you judge?", "options": ["Likeness", "Links"], "answer": 0}
    save(team, campaign, "steps", comprehension=[check])
    assert blocking(campaign) == []


def test_a_check_that_is_only_sent_back_with_a_new_question_is_not_reread(team):
    check = [{"question": "Are cup and tea close?", "options": ["Very", "Hardly"], "answer": 0}]
    campaign, api = draft_campaign(team.project, comprehension=check), team.api("editor")
    for settings, count in (
        ({"question": "similarity", "comprehension": check}, 1),
        ({"question": "relatedness"}, 0),
        ({"question": "similarity"}, 1),
        ({"comprehension": check}, 0),
    ):
        api.request("patch", f"campaigns/{campaign.id}/", **settings)
        assert len(blocking(campaign)) == count


def test_the_usual_minimum_follows_the_currency_and_a_named_one_stays(team):
    campaign = draft_campaign(team.project)
    save(team, campaign, "recruiting", currency="USD")
    assert campaign.minimum_hourly == 8
    named = {"currency": "GBP", "minimum_hourly": "8.00"}
    changed = team.api("editor").request("patch", f"campaigns/{campaign.id}/", **named)
    assert changed.json()["minimum_hourly"] == "8.00"


def test_the_other_questions_key_is_caught_however_it_came(team):
    check = default_comprehension("relatedness")
    campaign = draft_campaign(team.project, question="similarity", comprehension=check)
    assert_keyed_to_relatedness(campaign)


def test_a_draft_that_moves_to_a_service_gets_consent_and_checks(team):
    campaign = draft_campaign(team.project)
    assert says(save(team, campaign, "recruiting", recruiter="prolific"), "safeguards_added")
    assert campaign.consent and campaign.comprehension and campaign.attention_checks == 2
    save(team, campaign, "steps", comprehension=[])
    save(team, campaign, "recruiting", reward="1")
    assert campaign.comprehension == []


def test_a_drafts_task_can_be_changed_and_its_material_follows(team):
    campaign = draft_campaign(team.project, 6, stop_rule="precision", **MATERIAL)
    save(team, campaign, "design", kind="comparison")
    assert (
        campaign.kind == "comparison"
        and "word4" in campaign.practice[0]
        and blocking(campaign) == []
    )
    assert {len(unit.members) for unit in campaign.units.all()} == {2}
    save(team, campaign, "design", kind="rating")
    assert (campaign.practice, campaign.units.count()) == (MATERIAL["practice"], 6)


def test_the_link_and_the_overview_agree_on_paused_and_full(team):
    campaign = open_campaign(team.project, ratings_per_pair=1)
    client, path = team.client("editor"), f"campaigns/{campaign.id}/"
    ann = Person(campaign, "ann")
    assert says(client.get(f"/{path}"), "places_taken")
    team.api("editor").post(path + "pause/")
    assert refusal(try_join(campaign, "bob")) == (409, "paused")
    assert "<h2>Paused</h2>" in client.get(f"/{path}").text
    ann.complete()
    sweep()
    assert refusal(try_join(campaign, "bob")) == (409, "full")
    assert "<h2>Full</h2>" in client.get(f"/{path}").text
