"""What raters were promised, the lists for the recruiter, and top-ups."""

import io
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone
from openpyxl import load_workbook

from annotate.actions import outcomes
from annotate.material.templates import default_comprehension
from annotate.models import Rater
from annotate.queries.pay import bonus_notes
from tests.messages import holds, says
from tests.study import Api, Person, draft_campaign, open_campaign, pid, refusal, try_join


class Office:
    """An editor at a campaign's pay page."""

    def __init__(self, team, **settings):
        self.campaign = open_campaign(team.project, 1, **settings)
        self.path = f"campaigns/{self.campaign.id}/"
        self.api, self.client = team.api("editor"), team.client("editor")

    def worker(self, name, minutes=6):
        person = Person(self.campaign, name)
        person.complete()
        rater = person.rater
        rater.created_at = rater.batch.finished_at - timedelta(minutes=minutes)
        rater.save()
        return rater

    def change(self, **settings):
        assert self.api.request("patch", self.path, **settings).status_code == 200

    def decide(self, decision, *raters, **fields):
        fields |= {"decision": decision, "rater": [rater.id for rater in raters]}
        return self.client.post(f"/{self.path}pay/", fields, follow=True)

    def listed(self, name):
        return self.client.get(f"/{self.path}pay/{name}/").text.split()

    @property
    def page(self):
        return self.client.get(f"/{self.path}pay/").text

    @property
    def summary(self):
        return self.api.get(self.path + "payments/summary/")


def test_a_new_reward_is_for_those_who_join_after_it(team):
    office = Office(team, reward="1.00")
    office.worker("ann")
    at_work = Person(office.campaign, "bob")
    office.change(reward="0.40")
    at_work.complete()
    office.worker("cy")
    assert office.summary["total"] == "2.40"
    office.change(currency="USD")
    office.worker("di")
    promised = {"ann": 1, "bob": 1, "cy": 0.4, "di": 0.4}
    assert office.summary["totals"] == {"GBP": "2.40", "USD": "0.40"}
    assert office.summary["total"] is None and "USD 0.40" in office.page
    assert says(office.page, "other_currency", "GBP")
    sheet = load_workbook(io.BytesIO(office.client.get(f"/{office.path}pay/payments/").content))
    assert {row[0]: row[10] for row in list(sheet.active.values)[1:]} == promised


def test_a_reward_entered_late_is_everyones_and_a_wrong_one_can_be_corrected(team):
    office = Office(team)
    ann = office.worker("ann")
    office.change(reward="75")
    assert office.summary["total"] == "75.00"
    office.decide("reward", ann, reward="0.75")
    assert office.summary["total"] == "0.75"
    assert holds(office.campaign.events.first().detail, "GBP 75.00", "GBP 0.75")


def test_approving_keeps_a_typed_bonus_and_a_refused_form_keeps_its_ticks(team):
    office = Office(team, reward="1")
    ann, bob = office.worker("ann"), office.worker("bob")
    assert says(office.decide("approved", ann, bonus="0.5"), "decided", "approved", "0.50")
    assert office.listed("bonuses") == ["ann,0.50"]
    refused = office.decide("declined", bob, bonus="0.2").text
    assert says(refused, "reason_required") and 'value="0.2"' in refused
    assert f'value="{bob.id}" checked' in refused and f'value="{ann.id}" checked' not in refused


def test_a_bonus_that_is_not_paid_or_may_be_a_mistake_is_marked(team):
    office = Office(team, reward="1", comprehension=default_comprehension("relatedness"))
    people = {name: Person(office.campaign, name) for name in ("ann", "bob", "cy")}
    for name, person in people.items():
        for attempt in (1, 2):
            person.api.post("comprehension/", attempt=attempt, answers=[int(name != "cy"), 0])
    ann, bob, cy = (person.rater for person in people.values())
    people["ann"].complete()
    people["bob"].complete()
    outcomes.withdraw(rater=bob, now=timezone.now())
    office.decide("declined", ann, reason="Returned")
    told = office.api.post(office.path + "pay/", ids=[ann.id, bob.id, cy.id], bonus="1")
    remarks = ["not paid: declined", "withdrew", "failed comprehension"]
    notes = bonus_notes(Rater.objects.all())
    assert told["notes"] == notes and len(notes) == 2
    assert says(notes, "check_bonuses", f"{remarks[1]} (1), {remarks[2]} (1).")
    assert says(notes, "declined_bonuses", 1)
    assert all(remark in office.page for remark in remarks) and "<s>1.00</s>" in office.page
    assert office.listed("bonuses") == ["bob,1.00", "cy,1.00"]
    assert office.summary["bonuses"] == "2.00"


@pytest.mark.parametrize(("recruiter", "bonuses"), [("open", 2), ("prolific", 0)])
def test_a_top_up_is_given_once_and_its_notice_goes(team, recruiter, bonuses):
    office = Office(team, reward="0.45", recruiter=recruiter)
    ann, _ = office.worker("ann"), office.worker("bob")
    assert office.summary["top_up_total"] == "0.30"  # Six minutes at GBP 6 come to 0.60.
    assert says(office.page, "below_minimum")
    assert not says(office.decide("topped up", total="0.30"), "below_minimum")
    assert says(office.decide("topped up", total="0.30"), "amount_changed")
    again = office.api.request("post", office.path + "top-up/", total="0.30")
    assert refusal(again) == (409, "amount_changed")
    assert (office.summary["total"], len(office.listed("bonuses"))) == ("1.20", bonuses)
    office.decide("reward", ann, reward="0.45", bonus="0")
    assert office.summary["top_up_total"] == "0.15"


def test_a_bonus_typed_by_hand_ends_the_notice_too(team):
    office = Office(team, reward="0.45")
    office.decide("bonus", office.worker("ann"), bonus="0.15")
    assert not says(office.page, "below_minimum") and not office.summary["below_minimum"]


def test_prolific_gets_a_date_and_lists_to_reject_and_to_return(team):
    office = Office(team, recruiter="prolific", attention_checks=2)
    honest, unsure = office.worker("ann"), office.worker("bob")
    assert office.summary["review_by"] is None
    careless, leaver = Person(office.campaign, "cy"), Person(office.campaign, "di")
    careless.complete(misses=2)
    leaver.api.post("withdraw/")
    due = careless.rater.batch.finished_at + timedelta(days=21)
    assert f"{due.day} {due:%B %Y}" in office.page and "after 21 days" in office.page
    office.decide("declined", careless.rater, reason="Missed both checks")
    assert "asked to return" in office.decide("return", unsure, bonus="0.10").text
    assert office.listed("approve") == [honest.participant]
    assert office.listed("reject") == [pid("cy")]
    assert office.listed("return") == [pid("bob"), pid("di")]
    office.decide("undecided", careless.rater)
    assert office.listed("reject") == []


@pytest.mark.parametrize("given", ["test", "a" * 23, "a" * 25, "g" * 24, "a" * 24 + "@example.org"])
def test_an_id_that_cannot_be_prolifics_is_refused(project, given):
    code = open_campaign(project, recruiter="prolific").code
    assert refusal(Api().request("post", "join/", code=code, participant=given)) == (
        400,
        "id_wrong",
    )


def test_every_form_of_a_prolific_id_is_one_person(team):
    office, ann = Office(team, recruiter="prolific"), pid("ann")
    for given in (f"{ann}@email.prolific.com", ann.upper(), ann):
        Person(office.campaign, given)
    assert Rater.objects.get().participant == ann


@pytest.mark.parametrize("stored", ["p1", pid("ann").upper() + "@email.prolific.com"])
def test_a_rater_with_an_id_that_an_earlier_release_took_can_go_on(team, stored):
    office = Office(team, recruiter="prolific")
    office.worker("ann")
    Rater.objects.update(participant=stored)
    assert Api().post("join/", code=office.campaign.code, participant=stored)["items"] == []
    assert office.listed("approve") == ["p1" if stored == "p1" else pid("ann")]


def test_someone_whom_an_earlier_release_stored_twice_is_pointed_out_and_not_rejected(team):
    office = Office(team, recruiter="prolific")
    first, second = office.worker("ann"), office.worker("bob")
    Rater.objects.filter(pk=second.pk).update(participant=f"{first.participant}@email.prolific.com")
    assert says(office.page, "id_twice")
    assert not says(office.decide("declined", second, reason="The same"), "id_twice")
    assert (office.listed("approve"), office.listed("reject")) == ([first.participant], [])


def test_the_minimum_in_dollars_is_eight(team):
    assert draft_campaign(team.project, currency="USD").minimum_hourly == 8
    office = Office(team, recruiter="prolific", reward="0.70")
    office.change(currency="USD")
    office.change(minimum_hourly="6")
    office.worker("ann")
    assert Decimal(office.summary["top_up"]) == Decimal("0.10")


def test_connect_gets_no_exit_that_would_pay_those_who_decline(team):
    done = {"completed": {"url": "https://connect.example.org/done"}}
    campaign = draft_campaign(team.project, recruiter="connect", consent="OK?", exits=done)
    assert "Connect pays for screen-outs" in campaign.recruiting.advice

    def problems(**settings):
        changed = team.api("editor").request("patch", f"campaigns/{campaign.id}/", **settings)
        return {problem["code"] for problem in changed.json()["problems"]}

    assert not problems() & {"missing_exits", "paid_exit"}
    assert "paid_exit" in problems(exits={"no_consent": {"url": "https://connect.example.org/out"}})


def test_those_who_decline_or_are_turned_away_are_counted_once_and_not_stored(team):
    office = Office(team, consent="OK?", ratings_per_pair=1)
    for again in (False, True):
        Api().post("decline/", code=office.campaign.code, participant="ann", again=again)
    Person(office.campaign, "bob", consent=1)
    for name, again in (("cy", False), ("cy", True), ("di", False)):
        assert refusal(try_join(office.campaign, name, again=again)) == (409, "held")
    progress = office.api.get(office.path + "progress/")
    assert (progress["declined_consent"], progress["turned_away"]) == (1, 2)
    assert Rater.objects.get().participant == "bob"
    assert says(office.client.get(f"/{office.path}agreement/"), "turned_away")


def test_an_id_stays_text_in_the_lists(team):
    office = Office(team)
    office.decide("bonus", office.worker("=1+1"), office.worker("fine;=1+1;"), bonus="1")
    assert office.listed("approve") == ["'=1+1", "fine;'=1+1;"]
    assert office.listed("bonuses") == ["'=1+1,1.00", "fine;'=1+1;,1.00"]
