"""Recruiters, exits, and the check before launch."""

import pytest

from annotate.material.templates import default_consent
from annotate.models import Campaign, Item, Rater, Rating
from annotate.queries.progress import campaign_progress
from tests.annotate.test_campaigns import FORM
from tests.messages import says
from tests.study import Api, Person, draft_campaign, open_campaign, refusal, try_join

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = "https://x.example.org/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="
GOLD = {"word1": "car", "word2": "auto", "low": 8, "high": 10}


def test_prolific_gets_the_url_to_paste_the_places_and_a_code_for_each_outcome(team):
    campaign = open_campaign(team.project, 100, recruiter="prolific", pairs_per_rater=40, reward=1)
    page = team.client("editor").get(campaign.get_absolute_url()).text
    assert (
        f"http://testserver/rate/{campaign.code}/?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}&amp;"
        "STUDY_ID={{%STUDY_ID%}}&amp;SESSION_ID={{%SESSION_ID%}}"
    ) in page
    codes = {way_out["code"] for way_out in campaign.exits.values()}
    assert len(codes) == 5 and all(code in page for code in codes)
    plan = team.api("viewer").get(f"campaigns/{campaign.id}/plan/")
    assert (plan["places"], plan["cost"]) == (65, "65.00")


def test_an_exit_is_sent_only_with_its_outcome(project, client):
    campaign = open_campaign(project, 1, recruiter="prolific", ratings_per_pair=1, consent="OK?")
    codes = {outcome: way_out["code"] for outcome, way_out in campaign.exits.items()}

    def leaked(text):
        return {outcome for outcome, code in codes.items() if code in text}

    assert leaked(client.get(campaign.rater_path).text) == set()
    declined = Api().post("decline/", code=campaign.code, participant="p0")
    assert (declined["url"], Rater.objects.count()) == (PROLIFIC + codes["no_consent"], 0)
    ann = Person(campaign, "p1", consent=1, submission="s1")
    assert leaked(str(ann.joined) + ann.api.request("post", "finish/").text) == set()
    assert leaked(try_join(campaign, "p2").text) == {"full"}
    assert leaked(client.get(campaign.rater_path).text) == {"full"}
    ann.answer_all()
    assert ann.api.post("finish/")["url"] == PROLIFIC + codes["completed"]
    assert ann.rater.submission == "s1"


def test_sonas_url_gets_the_participants_id(team):
    campaign = draft_campaign(team.project, 1, recruiter="sona")
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    assert says(api.request("post", path + "launch/"), "cannot_work", "SONA")
    assert says(api.get(path + "plan/")["problems"], "no_exit")
    api.request("patch", path, exits={"completed": {"url": SONA + "XXXX"}})
    assert api.post(path + "launch/")["entry_url"].endswith("/?id=%SURVEY_CODE%")
    ann = Person(campaign, "4711")
    ann.answer_all()
    assert ann.api.post("finish/")["url"] == SONA + "4711"


@pytest.mark.parametrize("given", ["{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "other,500", "=1+1"])
def test_an_unfilled_placeholder_or_an_id_that_could_bend_a_payment_list_is_refused(project, given):
    campaign = open_campaign(project, recruiter="prolific")
    assert refusal(try_join(campaign, given)) == (400, "id_wrong")


@pytest.mark.parametrize("url", ["javascript:alert(1)", "app.prolific.com", "data:text/html,x"])
def test_an_exit_is_a_web_address(team, url):
    path = f"campaigns/{draft_campaign(team.project).id}/"
    assert (
        team.api("editor").request("patch", path, exits={"full": {"url": url}}).status_code == 400
    )


def test_only_a_personal_link_admits_and_only_until_it_is_revoked(team):
    campaign = open_campaign(team.project, recruiter="invitations")
    other = open_campaign(team.project, recruiter="invitations")
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    ann, bob = api.post(path + "invite/", names=["Ann", "Bob", "Ann"])
    token = ann["url"].partition("?invitation=")[2]
    assert Person(campaign, token).items == Person(campaign, token).items
    assert campaign.raters.get().participant == "Ann"
    api.post(path + "revoke/", ids=[bob["id"]])
    for where, given in [
        (campaign, "Ann"),
        (campaign, token[:-1] + "x"),
        (campaign, bob["url"].partition("=")[2]),
        (other, token),
    ]:
        assert refusal(try_join(where, given)) == (403, "not_invited")
    assert ann["url"] in team.client("editor").get(f"/campaigns/{campaign.id}/invitations.csv").text
    assert token not in team.client("viewer").get(campaign.get_absolute_url()).text


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"attention_checks": 1, "failure_threshold": 2}, "too_few_checks"),
        ({"gold": [GOLD], "gold_per_batch": 2}, "too_little_gold"),
        ({"gold": [GOLD, GOLD], "gold_per_batch": 2}, "listed_twice"),
        ({"gold": [GOLD], "gold_per_batch": 1, "scale_max": 7}, "off_the_scale"),
        ({"gold": [GOLD | {"word1": "B0", "word2": "a0"}], "gold_per_batch": 1}, "in_the_study"),
        ({"kind": "comparison", "practice": [GOLD]}, "wrong_words"),
        ({"kind": "comparison", "pairs": 1}, "too_few_pairs"),
        ({"repeats": 1}, "no_room_for_repeats"),
        ({"labels": {"9": "much"}, "scale_max": 7}, "label_off_the_scale"),
        ({"consent": default_consent()}, "consent_unfinished"),
        ({"recruiter": "connect"}, "no_exit"),
        ({"recruiter": "sona", "exits": {"completed": {"url": SONA + "1"}}}, "no_id_in_exit"),
        ({"exits": {"full": {"url": PROLIFIC + "{code}"}}}, "no_code"),
        ({"exits": {"completed": {"code": "A"}, "no_consent": {"code": "A"}}}, "same_exit"),
    ],
)
def test_a_set_up_that_cannot_work_is_told_before_launch(team, settings, code):
    campaign, api = draft_campaign(team.project, **settings), team.api("editor")
    (problem,) = [p for p in api.get(f"campaigns/{campaign.id}/plan/")["problems"] if p["blocks"]]
    assert problem["code"] == code
    refused = api.request("post", f"campaigns/{campaign.id}/launch/")
    assert (refused.status_code, refused.json()["detail"]) == (409, problem["detail"])
    client = team.client("editor")
    assert client.get(campaign.get_absolute_url()).context["is_blocked"]
    assert client.get(f"/campaigns/{campaign.id}/preview/").status_code in (200, 409)
    assert client.get(campaign.rater_path).status_code == 200


def test_what_is_unwise_is_a_warning(team, settings):
    settings.PUBLIC_URL = "http://localhost:8000"
    campaign = open_campaign(
        team.project,
        101,
        recruiter="prolific",
        pairs_per_rater=100,
        pad_batches=False,
        attention_checks=1,
        failure_threshold=1,
        reward="0.10",
        language="nl",
        texts={"attention": "Kies {answer}."},
    )
    found = team.api("viewer").get(f"campaigns/{campaign.id}/plan/")["problems"]
    assert {problem["code"] for problem in found} == {
        *("local_address", "no_consent", "unequal_work", "too_strict", "low_pay", "untranslated")
    }


def test_a_short_last_batch_is_padded_with_surplus(project):
    campaign = open_campaign(project, 5, ratings_per_pair=1, pairs_per_rater=3, pad_batches=True)
    for name in ("ann", "bob"):
        person = Person(campaign, name)
        assert len({frozenset(item.values()) - {item["id"]} for item in person.items}) == 3
        person.complete()
    progress = campaign_progress(campaign)
    assert (progress.counted, progress.surplus) == (5, 1)
    assert Rating.objects.surplus().get().item.role == Item.Role.PADDING
    assert refusal(try_join(campaign, "cy")) == (409, "full")


def test_choosing_a_service_in_the_browser_switches_the_safeguards_on(team):
    pair_set, client = draft_campaign(team.project).pair_set, team.client("editor")
    form = FORM | {
        "recruiter": "prolific",
        "question": "similarity",
        "scale_min": 1,
        "scale_max": 7,
    }
    page = client.post(f"/pair-sets/{pair_set.id}/campaigns/new/", form).url
    campaign = Campaign.objects.get(name="First")
    assert campaign.pad_batches and campaign.attention_checks == 2 and campaign.comprehension
    assert [(entry["low"], entry["high"]) for entry in campaign.practice] == [
        (6, 7),
        (1, 3),
        (1, 2),
    ]
    assert says(client.get(page), "consent_unfinished")


def test_changing_the_recruiter_keeps_what_was_typed_and_swaps_the_presets(team):
    path = f"campaigns/{draft_campaign(team.project).id}/"

    def change(**settings):
        return team.api("editor").request("patch", path, **settings).json()["exits"]

    exits = change(recruiter="prolific", exits={"completed": {"code": "MINE"}})
    assert len(exits) == 5 and exits["completed"] == {"code": "MINE", "url": PROLIFIC + "{code}"}
    assert change(exits={"full": {"code": "F"}})["full"] == {
        "code": "F",
        "url": PROLIFIC + "{code}",
    }
    only_sona = {"completed": {"code": "", "url": SONA + "{id}"}}
    assert change(recruiter="sona", exits={"completed": {"url": SONA}}) == only_sona
    assert change(recruiter="other") == only_sona


def test_a_code_stays_as_issued_and_is_not_for_viewers(team):
    campaign = open_campaign(team.project, 1, recruiter="prolific")
    ann, path = Person(campaign, "ann"), f"campaigns/{campaign.id}/"
    code = ann.complete()
    assert code not in str(team.api("viewer").get(path))
    team.api("editor").request("patch", path, exits={"completed": {"code": "NEW"}})
    assert (ann.finish(), Person(campaign, "bob").complete()) == (code, "NEW")
