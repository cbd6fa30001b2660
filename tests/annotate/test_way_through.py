"""Consent, the comprehension check, last questions and withdrawing."""

import pytest

from annotate.material.templates import default_comprehension
from annotate.material.wording import direction, fill
from annotate.models import Batch, Rater, Rating
from evaluation.models import Benchmark, FrozenAnswers
from relatum.judgments import material
from tests.messages import says
from tests.study import (
    RATED,
    Person,
    assert_slots_add_up,
    open_campaign,
    refusal,
    sweep,
    try_join,
)

CHECK = default_comprehension("relatedness")
RIGHT, WRONG = [1, 0], [0, 0]
QUESTIONS = [{"question": "Age?", "options": ["young", "old"]}, {"question": "Town?"}]


def test_consent_is_needed_versioned_and_timed(team):
    campaign = open_campaign(team.project, consent="First")
    for version in (None, 2):
        assert refusal(try_join(campaign, "ann", consent=version)) == (409, "consent_required")
    assert not Rater.objects.exists()
    ann = Person(campaign, "ann", consent=1)
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    api.request("patch", path, consent="Second")
    api.request("patch", path, name="Renamed")
    assert [row["text"] for row in api.get(path + "consents/")] == ["First", "Second"]
    assert Person(campaign, "bob", consent=2).rater.consent.text == "Second"
    assert Person(campaign, "slow reader", consent=1).rater.consent.text == "First"
    assert Person(campaign, "ann").items == ann.items
    assert (ann.rater.consent.version, ann.rater.consented_at) == (1, ann.rater.created_at)


def test_the_check_comes_first_and_a_resend_or_a_new_join_keeps_the_count_of_tries(project, client):
    campaign = open_campaign(project, comprehension=CHECK)
    assert '"answer": 1' not in client.get(campaign.rater_path).text
    ann = Person(campaign, "ann")
    assert refusal(ann.send(0, value=3)) == (409, "check_first")
    for _ in range(2):
        stage = ann.api.post("comprehension/", attempt=1, answers=WRONG)
        assert stage == {"awaits_check": True, "tries": 1, "ended": False}
    assert ann.api.post("comprehension/", attempt=1, answers=RIGHT)["awaits_check"]
    assert Person(campaign, "ann").joined["tries"] == 1
    assert not ann.api.post("comprehension/", attempt=2, answers=RIGHT)["awaits_check"]
    assert ann.complete()


def test_failing_twice_ends_the_study_and_frees_the_pairs(project):
    campaign = open_campaign(project, comprehension=CHECK, recruiter="prolific", ratings_per_pair=1)
    ann = Person(campaign, "ann")
    for attempt in (1, 2):
        ann.api.post("comprehension/", attempt=attempt, answers=WRONG)
    again = Person(campaign, "ann")
    assert again.items == [] and again.joined["ended"]
    assert again.api.post("comprehension/", attempt=2, answers=RIGHT)["ended"]
    assert again.finish() == campaign.exits["failed_comprehension"]["code"]
    assert refusal(ann.send(0, value=3)) == (409, "ended")
    assert (len(Person(campaign, "bob").items), ann.rater.pay) == (4, "")


def test_a_slow_reader_keeps_their_pairs_or_is_told_before_any_work(project):
    campaign = open_campaign(project, ratings_per_pair=1)
    ann = Person(campaign, "ann")
    Batch.objects.update(expires_at=campaign.created_at)
    ann.api.post("renew/")
    assert refusal(try_join(campaign, "bob")) == (409, "held")
    sweep(minutes=6)
    Person(campaign, "bob").complete()
    assert refusal(ann.api.request("post", "renew/")) == (409, "full")


def test_background_answers_and_a_comment_are_optional_and_stay_text(team):
    campaign = open_campaign(team.project, background=QUESTIONS, ask_comment=True)
    ann = Person(campaign, "ann")
    ann.answer_all()
    assert ann.api.request("post", "finish/", background=["ancient", ""]).status_code == 400
    ann.api.post("finish/", background=["old", "=1+1"], comment="<b>Two\nlines")
    ann.api.post("finish/", comment="A resend changes nothing")
    assert Person(campaign, "bob").complete()
    client = team.client("editor")
    assert "&lt;b&gt;Two<br>lines" in client.get(f"/raters/{ann.rater.id}/").text
    assert 'old,\'=1+1,"<b>Two\nlines",' in client.get(f"/campaigns/{campaign.id}/raters.csv").text


def test_withdrawing_midway_deletes_the_answers_and_reopens_the_pairs(project):
    campaign = open_campaign(project, recruiter="prolific", ratings_per_pair=1)
    ann = Person(campaign, "ann")
    ann.rate(0, 3)
    assert refusal(Person(campaign, "ann").api.request("post", "withdraw/")) == (403, "not_first")
    way_out = ann.api.post("withdraw/")
    assert way_out == ann.api.post("withdraw/") == ann.api.post("finish/")
    assert way_out["code"] == campaign.exits["no_consent"]["code"]
    assert refusal(ann.send(1, value=3)) == (409, "ended")
    assert not Rating.objects.exists()
    assert len(Person(campaign, "bob").items) == 4
    assert_slots_add_up(campaign)


def test_withdrawing_after_a_freeze_keeps_the_pay_and_reissues_the_benchmark(team):
    campaign = open_campaign(
        team.project, list(RATED), ratings_per_pair=2, background=QUESTIONS, ask_comment=True
    )
    ann = Person(campaign, "ann")
    ann.answer_all(lambda pair: RATED[pair] + 1)
    code = ann.api.post("finish/", background=["old", "Bath"], comment="Hello")["code"]
    Person(campaign, "bob").complete(RATED.get)
    sweep()
    assert ann.api.post("withdraw/") | {"url": ""} == {
        **{"outcome": "completed", "code": code, "url": "", "withdrawn": True}
    }
    rater = Rater.objects.get(participant="ann")
    assert (rater.background, rater.comment, rater.pay) == ([], "", "approved")
    assert rater.pseudonym not in FrozenAnswers.objects.get().raters
    assert Rating.objects.count() == len(RATED)

    old, new = Benchmark.objects.order_by("version")
    assert not old.pairs.exists()
    assert {p.words.key: p.mean for p in new.pairs.all()} == RATED
    assert old.retired_at and not new.retired_at and new.summary["raters"] == 1
    client = team.client("editor")
    statuses = [client.get(f"/benchmarks/{b.id}/ratings.csv").status_code for b in (old, new)]
    assert statuses == [410, 200]
    assert "Retired" in client.get(old.get_absolute_url()).text
    assert client.get(f"/campaigns/{campaign.id}/pay/approve/").text == "ann\nbob\n"
    team.api("editor").post(f"campaigns/{campaign.id}/close/")
    assert Benchmark.objects.count() == 2


def test_a_researcher_withdraws_someone_who_asks(team):
    campaign = open_campaign(team.project)
    ann = Person(campaign, "ann")
    ann.complete()
    team.client("editor").post(f"/raters/{ann.rater.id}/", {"decision": "withdraw"})
    assert not Rating.objects.exists()
    assert campaign.events.first().by == team.users["editor"]


def test_relatedness_and_similarity_differ(project):
    related, similar = (open_campaign(project, question=q) for q in ("relatedness", "similarity"))
    assert material.QUESTIONS["relatedness"].meaning in related.wording["instructions"]
    assert material.QUESTIONS["similarity"].meaning in similar.wording["instructions"]
    assert [c.examples[1]["rating"] for c in (related, similar)] == [7, 2]


def test_a_scale_of_ones_own(project, client):
    campaign = open_campaign(project, scale_min=1, scale_max=7, labels={"4": "somewhat"})
    ann = Person(campaign, "ann")
    assert [ann.send(0, value=value).status_code for value in (0, 1, 7, 8)] == [400, 200, 200, 400]
    page = client.get(campaign.rater_path).text
    assert "from 1 (not at all) to 7" in page and "4 = somewhat" in page


@pytest.mark.parametrize(
    ("tag", "expected"), [("en", "ltr"), ("he", "rtl"), ("AR-eg", "rtl"), ("az-Arab", "rtl")]
)
def test_direction(tag, expected):
    assert direction(tag) == expected


def test_braces_in_a_text_are_not_code():
    assert fill("{low} {0} {low.__class__} {", {"low": 1}) == "1 {0} {low.__class__} {"


def test_someone_whose_untouched_pairs_went_to_others_gets_those_that_are_short(project):
    campaign = open_campaign(project, 20, ratings_per_pair=3, pairs_per_rater=10)
    slow = Person(campaign, "slow")
    sweep(minutes=6)
    for number in range(5):
        Person(campaign, f"p{number}").complete()
    slow.items = slow.api.post("renew/")["items"]
    slow.complete()
    assert Rating.objects.counted().count() == Rating.objects.count() == 60
    assert_slots_add_up(campaign)


def test_a_lost_reply_to_joining_costs_no_first_token(project):
    campaign = open_campaign(project)
    first, again, other = (Person(campaign, "ann", secret=c * 16).joined for c in "aab")
    assert first == again and again["can_revise"] and not other["can_revise"]


def test_a_reissue_leaves_out_those_excluded_since(team):
    campaign = open_campaign(team.project, ratings_per_pair=3)
    people = [Person(campaign, name) for name in ("ann", "bob", "cy")]
    for person in people:
        person.complete()
    sweep()
    team.api("editor").post(f"campaigns/{campaign.id}/exclude/", ids=[people[0].rater.id])
    page = team.client("viewer").get(Benchmark.objects.get().get_absolute_url())
    assert says(page, "reopened")
    people[1].api.post("withdraw/")
    assert Benchmark.objects.first().summary["raters"] == 1
