"""A study on a stand-in for Prolific, from connecting to paying."""

import json
import logging
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import count

import pytest
from django.core import serializers
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import F
from django.test import Client as Browser
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotate.actions import campaigns, review, states
from annotate.actions.prolific import bonuses, connecting, orders, syncing
from annotate.models import Campaign, Order, ProlificAccount, Submission
from annotate.queries import pay
from annotate.queries.prolific import study_of
from annotate.recruiters.prolific import client
from projects.actions.projects import delete_project
from projects.models import Job, Membership
from tests import prolific as stand_in
from tests.messages import raising, says
from tests.prolific import AWAITING, TOKEN
from tests.study import Person, Team, assert_slots_add_up, draft_campaign, pid, refusal, sweep, work

WHY = "You missed both attention checks, each of which told you which number to choose. " * 2


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """An address with HTTPS that leads to this site, and the certificate that vouches for it."""
    certificate = tmp_path_factory.mktemp("tls") / "authority.pem"

    def answer(request):
        reply = Browser().get(request.path)
        return reply.status_code, reply.content, {}

    with stand_in.serve_https(answer, certificate) as address:
        yield address, certificate


@pytest.fixture
def prolific(settings, monkeypatch, public):
    monkeypatch.setenv("SSL_CERT_FILE", str(public[1]))
    monkeypatch.setattr(client, "_BACK_OFF", lambda state: 0)
    with stand_in.stand_in_prolific() as server:
        settings.PROLIFIC_URL, settings.PUBLIC_URL = server.address, public[0]
        yield server


@dataclass
class Study:
    """A campaign of four places at 0.75 each, and its owner at work."""

    team: Team
    prolific: stand_in.Prolific
    campaign: Campaign

    @property
    def owner(self):
        return self.team.users["owner"]

    @property
    def url(self):
        return f"/campaigns/{self.campaign.id}/prolific/"

    def page(self, who="owner"):
        return self.team.client(who).get(self.url).text

    def quote(self, kind, **arguments):
        order = orders.ask_order(campaign=self.campaign, kind=kind, by=self.owner, **arguments)
        work()
        return Order.objects.get(pk=order.pk)

    def confirm(self, order):
        orders.confirm_order(order=order, amount=order.amount, by=self.owner)

    def send(self, order):
        self.confirm(order)
        work()
        self.campaign.refresh_from_db()
        return Order.objects.get(pk=order.pk)

    def do(self, kind, **arguments):
        return self.send(self.quote(kind, **arguments))

    def poll(self):
        orders.refresh_study(campaign=self.campaign)
        work()
        return self.team.api("editor").get(f"campaigns/{self.campaign.id}/prolific/")

    def join(self, name):
        submission = self.prolific.start(pid(name))
        return Person(self.campaign, name, submission=submission["id"]), submission

    def complete(self, name, **options):
        person, submission = self.join(name)
        self.prolific.complete(submission, person.complete(**options))
        return person.rater, submission

    def set_pay(self, rater, **decision):
        review.set_pay(campaign=self.campaign, ids=[rater.id], reason="Why", **decision)

    def concerns(self):
        rows = self.team.api("editor").get(f"campaigns/{self.campaign.id}/submissions/")["results"]
        return {row["participant"]: row["concern"] for row in rows if row["concern"]}


@pytest.fixture
def draft(team, prolific):
    connecting.connect(project=team.project, token=TOKEN, by=team.users["owner"])
    settings = {"ratings_per_pair": 4, "attention_checks": 2, "reward": Decimal("0.75")}
    return Study(team, prolific, draft_campaign(team.project, recruiter="prolific", **settings))


@pytest.fixture
def study(draft):
    assert draft.do("publish", places=4).state == "done"
    return draft


@pytest.fixture
def owed(study):
    """Ann and Bob have completed, and are owed bonuses of 0.30 and 30.00."""
    for name, bonus in (("ann", "0.30"), ("bob", "30")):
        study.set_pay(study.complete(name)[0], bonus=Decimal(bonus))
    study.poll()
    return study


def bonuses_at(prolific):
    return [one["bonus_payments"] for one in prolific.submissions.values()]


def age(rows, **fields):
    rows.update(**{name: F(name) - timedelta(minutes=by) for name, by in fields.items()})


def test_the_token_is_tried_encrypted_and_never_shown(team, prolific, caplog):
    caplog.set_level(logging.DEBUG)
    prolific.projects += (stand_in.OTHER_PROJECT,)
    browser, url = team.client("owner"), f"/projects/{team.project.id}/prolific/"
    refused = browser.post(url, {"token": "another-token"}).text
    assert says(refused, "token_refused") and "another-token" not in refused
    assert says(browser.post(url, {"token": "tökén with spaces"}).text, "bad_token")
    shown = browser.post(url, {"token": f" Token {TOKEN}\n"}, follow=True).text
    api = team.api("owner")
    answer = api.post(url[1:], chosen=stand_in.OTHER_PROJECT)
    assert (answer["chosen"], answer["choices"][1]["name"]) == ("c" * 24, "Lab: Project c")
    stored = ProlificAccount.objects.get()
    dumped = serializers.serialize("json", [stored])
    assert TOKEN not in shown + json.dumps(answer) + stored.token + caplog.text
    assert stored.token not in dumped
    assert api.request("delete", url[1:]).status_code == 204
    assert not api.get(url[1:])["connected"] and ProlificAccount.objects.get().token == ""


def test_a_token_is_not_used_once_its_owner_is_none(study):
    Membership.objects.filter(user=study.owner).update(role="editor")
    calls = len(study.prolific.requests)
    assert study.poll()["error_code"] == "not_connected" and len(study.prolific.requests) == calls


def test_the_draft_has_the_link_codes_and_filters_and_spends_nothing(draft, settings):
    earlier = {"id": "e" * 24, "project": stand_in.PROJECT, "status": "COMPLETED"}
    draft.prolific.studies[earlier["id"]] = earlier
    listing = {"language": "german", "devices": ["desktop"], "description": "a <script>\n\nb"}
    order = draft.quote("publish", listing=listing | {"minutes": 4})
    sent = draft.prolific.studies[order.study.remote_id]
    assert (order.amount, order.balance, draft.prolific.charges) == (4, 1000, [])
    assert (sent["reward"], sent["total_available_places"], sent["status"]) == (
        75,
        4,
        "UNPUBLISHED",
    )
    assert sent["external_study_url"] == (
        f"{settings.PUBLIC_URL}/rate/{draft.campaign.code}/?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}"
        "&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )
    actions = {one["code"]: one["actions"][0]["action"] for one in sent["completion_codes"]}
    assert {name: actions[way_out["code"]] for name, way_out in draft.campaign.exits.items()} == {
        **dict.fromkeys(("completed", "failed_attention"), "MANUALLY_REVIEW"),
        **dict.fromkeys(("no_consent", "failed_comprehension", "full"), "REQUEST_RETURN"),
    }
    assert sent["filters"] == [
        {"filter_id": "fluent-languages", "selected_values": ["28"]},
        {"filter_id": "approval_rate", "selected_range": {"lower": 95, "upper": 100}},
        {"filter_id": "previous_studies_blocklist", "selected_values": [earlier["id"]]},
    ]
    assert sent["description"] == "<p>a &lt;script&gt;</p>\n\n<p>b</p>"
    assert (sent["device_compatibility"], sent["estimated_completion_time"]) == (["desktop"], 4)
    assert says(draft.page("editor"), "quoted", 4, "4.00")


def test_only_an_owners_confirmation_of_the_exact_amount_publishes(draft):
    api = draft.team.api("owner")
    asked = api.post("orders/", campaign=draft.campaign.id, kind="publish", listing={"minutes": 3})
    work()
    path = f"orders/{asked['id']}/confirm/"
    assert refusal(api.request("post", path, amount="3.00")) == (409, "amount_changed")
    assert draft.team.api("editor").request("post", path, amount="4.00").status_code == 403
    with pytest.raises(PermissionDenied):
        orders.confirm_order(order=Order.objects.get(), amount=4, by=draft.team.users["editor"])
    for _ in range(2):
        api.post(path, amount="4.00")
        work()
    assert draft.prolific.charges == [("places", 400)]
    assert Campaign.objects.get().state == "open"
    logged = draft.campaign.events.filter(action__startswith="order")
    assert [(one.action, one.by, "4.00" in one.detail) for one in logged] == [
        ("order done", draft.owner, True),
        ("order confirmed", draft.owner, True),
    ]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("reward here", "order_changed"),
        ("time", "quote_ended"),
        ("new quote", "quote_ended"),
        ("reward there", "wrong_echo"),
        ("code there", "wrong_echo"),
        ("project there", "wrong_echo"),
        ("fee", "amount_changed"),
        ("funds", "prolific_refused"),
    ],
)
def test_a_price_that_no_longer_holds_spends_nothing(draft, change, code):
    order = draft.quote("publish")
    {
        "reward here": lambda: campaigns.edit_campaign(campaign=draft.campaign, reward=Decimal(9)),
        "time": lambda: age(Order.objects.all(), quoted_at=61),
        "new quote": lambda: draft.quote("publish", places=2),
        "reward there": lambda: draft.prolific.study.update(reward=7500),
        "code there": lambda: draft.prolific.study["completion_codes"][0].update(
            actions=[{"action": "AUTOMATICALLY_APPROVE"}]
        ),
        "project there": lambda: draft.prolific.study.update(project=stand_in.OTHER_PROJECT),
        "fee": lambda: setattr(draft.prolific, "fee", 0.428),
        "funds": lambda: setattr(draft.prolific, "balance", 399),
    }[change]()
    order = Order.objects.get(pk=order.pk)
    if code in ("order_changed", "quote_ended"):
        with raising(code):
            draft.confirm(order)
    else:
        assert draft.send(order).error_code == code and says(draft.page(), code)
    assert (draft.prolific.charges, len(draft.prolific.studies)) == ([], 1)


def test_what_cannot_work_is_refused_before_any_money_is_named(draft, settings, monkeypatch):
    with raising("low_pay", "1.00"):
        draft.quote("publish", listing={"minutes": 10})
    assert draft.quote("publish", listing={"language": "Elvish"}).error_code == "unknown_language"
    draft.prolific.balance = 100
    with raising("no_funds", "1.00"):
        draft.confirm(draft.quote("publish", listing={"language": ""}))
    draft.prolific.currency = "USD"
    assert draft.quote("publish").error_code == "other_currency"
    for url in (None, "http://study.example.org"):
        settings.PUBLIC_URL = url
        with raising("no_public_address"):
            draft.quote("publish")
    settings.PROLIFIC_URL = "unset://prolific"
    for url in ("https://localhost", "https://192.168.1.4"):
        settings.PUBLIC_URL = url
        with raising("no_public_address"):
            draft.quote("publish")


def test_the_public_address_must_be_this_site_with_a_valid_certificate(
    draft, settings, monkeypatch, tmp_path
):
    with stand_in.serve_https(lambda request: (200, b"Hello", {}), tmp_path / "ca.pem") as other:
        settings.PUBLIC_URL = other
        assert draft.quote("publish").error_code == "address_unreachable"
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert draft.quote("publish").error_code == "address_elsewhere"
    assert draft.prolific.studies == {}


def test_a_draft_whose_reply_was_lost_is_found_again_and_can_be_discarded(draft):
    draft.prolific.fail("POST /studies/$", "lost")
    assert draft.quote("publish").state == "failed"
    assert draft.quote("publish").state == "quoted" and len(draft.prolific.studies) == 1
    with raising("on_prolific"):
        campaigns.delete_draft(campaign=draft.campaign)
    draft.team.client("owner").post(draft.url, {"discard": ""})
    work()
    campaigns.delete_draft(campaign=draft.campaign)
    assert draft.prolific.studies == {}


def test_a_confirmed_order_can_be_cancelled_until_it_is_sent_and_goes_stale(draft):
    draft.confirm(order := draft.quote("publish"))
    orders.drop_order(order=order, by=draft.owner)
    work()
    draft.confirm(late := draft.quote("publish"))
    age(Order.objects.filter(pk=late.pk), confirmed_at=61)
    work()
    assert Order.objects.get(pk=late.pk).error_code == "quote_ended" and not draft.prolific.charges
    with raising("order_sent"):
        orders.drop_order(order=draft.do("publish"), by=draft.owner)


def test_what_prolific_was_sent_is_fixed_and_its_project_stays(study):
    for change in ({"reward": Decimal(2)}, {"exits": {"completed": {"code": "NEW"}}}):
        with raising("launched"):
            campaigns.edit_campaign(campaign=study.campaign, **change)
    states.change_state(campaign=study.campaign, step="close")
    with raising("on_prolific"):
        delete_project(project=study.team.project)
    work()
    delete_project(project=study.team.project)
    assert not Order.objects.exists()


def test_pausing_and_closing_carry_over_but_a_pause_on_prolific_stays(study):
    for step, status in (("pause", "PAUSED"), ("resume", "ACTIVE")):
        study.prolific.fail("transition", "lost")
        states.change_state(campaign=study.campaign, step=step)
        work()
        assert study.poll()["status"] == study.prolific.study["status"] == status
    study.prolific.study["status"] = "PAUSED"
    assert study.poll()["status"] == "PAUSED"
    states.change_state(campaign=study.campaign, step="close")
    work()
    assert study.prolific.study["status"] == "COMPLETED" and study_of(study.campaign).due_at is None


def test_after_a_pilot_and_an_exclusion_it_proposes_the_places_and_their_cost(draft):
    draft.do("publish", places=1)
    rater, _ = draft.complete("ann")
    assert [draft.poll()["tasks"][key] for key in ("places", "places_cost")] == [3, "3.00"]
    draft.do("places")
    draft.prolific.start(pid("not here yet"))
    assert draft.poll()["tasks"]["places"] == 0
    review.set_excluded(campaign=draft.campaign, ids=[rater.id], excluded=True)
    assert says(draft.page(), "places_needed", 1, "1.00")
    draft.do("places")
    assert draft.prolific.charges == [("places", 100), ("places", 300), ("places", 100)]


def test_restarting_a_stopped_study_names_the_price_of_its_unfilled_places(study):
    study.complete("ann")
    for step in ("close", "reopen"):
        states.change_state(campaign=study.campaign, step=step)
        work()
    order = study.do("places")
    assert (order.places, order.amount, study.prolific.charges[-1]) == (4, 4, ("places", 400))


def test_joining_never_calls_prolific_and_someone_it_did_not_send_is_taken_out(study):
    calls = len(study.prolific.requests)
    real, fake = study.join("ann")[0], Person(study.campaign, "eve", submission="f" * 24)
    by_hand = study.prolific.start(pid("bob"), study="another study")
    elsewhere = Person(study.campaign, "bob", submission=by_hand["id"])
    assert len(study.prolific.requests) == calls
    study.poll()
    assert not fake.rater.excluded  # Prolific may not have listed them yet.
    past_grace(study)
    study.poll()
    assert [one.rater.excluded for one in (real, fake, elsewhere)] == [False, True, False]
    assert {unit.taken for unit in study.campaign.units.all()} == {2}
    review.set_excluded(campaign=study.campaign, ids=[fake.rater.id], excluded=False)
    study.poll()
    assert not fake.rater.excluded


@pytest.mark.parametrize(("status", "held"), [("RETURNED", 0), ("TIMED-OUT", 1)])
def test_a_returned_or_timed_out_submission_frees_its_pairs(study, status, held):
    person, submission = study.join("ann")
    person.rate(next(at for at, item in enumerate(person.items) if item["word1"]), 5)
    submission["status"] = status
    sweep(minutes=1)
    work()
    assert sum(unit.taken for unit in study.campaign.units.all()) == held
    assert_slots_add_up(study.campaign)


def test_those_who_finished_on_one_side_only_and_the_date_of_approval_are_shown(study):
    study.complete("ann")
    study.join("bob")[0].complete()
    study.prolific.complete(study.prolific.start(pid("cy")), "<b>GUESS", "2029-12-01T08:00:00Z")
    study.prolific.start(pid("di"))
    Person(study.campaign, "di", submission="0" * 24)
    Person(study.campaign, "eve")
    study.prolific.fail("GET /submissions/$", 429, times=2)
    assert study.poll()["tasks"]["review_by"].startswith("2029-12-22")
    assert study.concerns() == {
        pid("bob"): "only_here",
        pid("cy"): "only_there",
        pid("di"): "other_submission",
        pid("eve"): "no_submission",
    }
    page = study.page("editor")
    assert says(page, "review_by", "22 December 2029") and "<b>GUESS" not in page
    assert "192.0.2.7" not in serializers.serialize("json", Submission.objects.all())


def test_an_outage_is_shown_and_a_long_wait_is_obeyed(study):
    study.prolific.fail("GET", lambda reply: (429, b"", {"Retry-After": "600"}))
    assert study.poll()["error_code"] == "prolific_unanswered"
    assert study_of(study.campaign).due_at > timezone.now() + timedelta(minutes=9)
    assert Job.objects.get(kind="sync-prolific").error == ""
    assert study.poll()["error"] == ""


def test_approving_takes_those_who_completed_and_logs_each_payment(study):
    (ann, _), (bob, _) = study.complete("ann"), study.complete("bob")
    study.complete("cy", misses=2)
    study.complete("di")[1]["status"] = "APPROVED"
    study.poll()
    order = study.quote("approve")
    study.set_pay(bob, pay="declined")
    with raising("order_changed", pid("bob")):
        study.confirm(order)
    study.prolific.fail("transition", "lost")
    assert study.do("approve").spent == Decimal("0.75")
    statuses = [one["status"] for one in study.prolific.submissions.values()]
    assert statuses == ["APPROVED", AWAITING, AWAITING, "APPROVED"]
    paid = study.campaign.events.filter(action="paid on Prolific")
    assert len(paid) == 2 and paid[0].rater == ann


def test_a_rejection_needs_a_valid_reason(study):
    (good, first), (careless, second) = study.complete("ann"), study.complete("bob", misses=2)
    stopped = study.prolific.start(pid("cy"))
    study.prolific.complete(stopped, study.campaign.exits["no_consent"]["code"])
    study.poll()
    study.set_pay(good, pay="declined")
    for submission, category, message, code in [
        (second, "FAILED_CHECK", "Too short.", "reason_required"),
        (first, "FAILED_CHECK", WHY, "invalid_reason"),
        (first, "NO_DATA", WHY, "invalid_reason"),
        (stopped, "NO_DATA", WHY, "invalid_reason"),
    ]:
        with raising(code):
            study.quote(
                "reject", submissions=[submission["id"]], category=category, message=message
            )
    study.do("reject", submissions=[second["id"]], category="FAILED_CHECK", message=WHY)
    careless.refresh_from_db()
    assert (second["status"], careless.pay) == ("REJECTED", "declined")


def test_someone_is_asked_to_return_only_once(study):
    person, _ = study.join("ann")
    person.api.post("withdraw/")
    assert study.poll()["tasks"]["ask_to_return"] == 1
    study.prolific.fail("request-return", "lost")
    order = study.do("return")
    assert study.poll()["tasks"]["ask_to_return"] == 0
    assert Order.objects.get(pk=order.pk).state == "done" and len(study.prolific.messages) == 1


def test_bonuses_are_sent_in_pounds_and_only_what_is_still_owed(owed):
    order = owed.do("bonus")
    assert (order.amount, bonuses_at(owed.prolific)) == (Decimal("40.40"), [[30], [3000]])
    with raising("no_bonuses"):
        owed.quote("bonus")
    assert pay.bonus_list(owed.campaign) == b""
    ann = owed.campaign.raters.first()
    owed.set_pay(ann, bonus=Decimal(1))
    next(iter(owed.prolific.submissions.values()))["bonus_payments"].append(25)  # By hand.
    owed.do("bonus")
    assert bonuses_at(owed.prolific) == [[30, 25, 45], [3000]]


def test_bonuses_are_not_paid_again_after_an_older_backup_is_restored(owed):
    with transaction.atomic():
        owed.do("bonus")
        transaction.set_rollback(True)
    assert owed.quote("bonus").error_code == "no_bonuses"


def test_a_bonus_that_was_paid_by_hand_after_its_price_is_not_sent(owed):
    order = owed.quote("bonus")
    next(iter(owed.prolific.submissions.values()))["bonus_payments"].append(30)
    assert owed.send(order).error_code == "order_changed" and not owed.prolific.sent("/pay/")


@pytest.mark.parametrize("echo", [{"amount": 303000}, {"total_amount": 404000}])
def test_a_wrong_echo_pays_nothing(owed, echo):
    owed.prolific.fail("bonus-payments", lambda reply: (201, reply | echo, {}))
    assert owed.quote("bonus").error_code == "wrong_echo" and not owed.prolific.sent("/pay/")


@pytest.mark.parametrize("how", ["lost", "dropped", 429, 502])
def test_a_payment_without_a_reply_is_never_repeated_and_the_owner_is_asked(owed, how):
    owed.prolific.fail("/pay/", how)
    order = owed.do("bonus")
    owed.poll()
    assert (order.state, owed.prolific.sent("/pay/")) == ("unknown", 1)
    assert says(owed.page(), "reply_lost", "40.40", 2 if how == "lost" else 0)
    with raising("no_bonuses"):
        owed.quote("bonus")
    if how != "lost":
        with raising("too_early"):
            bonuses.settle_order(order=order, paid=False, by=owed.owner)
        age(Order.objects.filter(pk=order.pk), sent_at=16)
        owed.poll()
    # Even this answer releases nothing that Prolific shows as paid.
    settled = owed.team.api("owner").post(f"orders/{order.id}/settle/", paid=False)
    assert settled["state"] == ("done" if how == "lost" else "failed")
    if how != "lost":
        owed.do("bonus")
    assert bonuses_at(owed.prolific) == [[30], [3000]]


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up."""


@pytest.mark.full
@pytest.mark.parametrize("kind", ["publish", "places", "approve", "bonus"])
def test_killing_the_worker_at_any_step_never_spends_twice(request, kind, monkeypatch):
    study = request.getfixturevalue("draft" if kind == "publish" else "owed")
    order = study.quote(kind, places=2 if kind == "places" else None)
    before, steps_left = json.dumps([study.prolific.studies, study.prolific.submissions]), [-1]

    def step():
        steps_left[0] -= 1
        if steps_left[0] == 0:
            raise Killed

    def mortal(function):
        return lambda *given, **named: (step(), function(*given, **named), step())[1]

    monkeypatch.setattr(client.Client, "once", mortal(client.Client.once))
    monkeypatch.setattr(syncing, "move", mortal(syncing.move))
    endings = set()
    for at in count(1):
        for now, then in zip(
            (study.prolific.studies, study.prolific.submissions), json.loads(before), strict=True
        ):
            for id in now:
                now[id] |= then[id]
        study.prolific.charges.clear()
        with transaction.atomic():
            study.confirm(Order.objects.get(pk=order.pk))
            steps_left[0] = at
            try:
                work()
                break
            except Killed:
                for minutes in (1, 2):
                    sweep(minutes)
                    work()
                ended = Order.objects.get(pk=order.pk)
            finally:
                transaction.set_rollback(True)
        endings.add((ended.state, len(study.prolific.charges)))
        assert ended.spent == (order.amount if ended.state == "done" else None)
    assert at > 10
    unknown = {("unknown", 0), ("unknown", 1)} if kind == "bonus" else set()
    assert endings == {("done", int(kind != "approve"))} | unknown


@pytest.mark.parametrize(
    "reply",
    [
        {"error": {"status": 400, "detail": {"reward": ["Too low."]}}},
        {"status": 400, "detail": ["Too low."]},
        {"message": "Too low.", "detail": None},
    ],
)
def test_each_form_of_error_is_passed_on_without_the_token(prolific, reply):
    prolific.fail(
        "GET", lambda _: (400, json.dumps(reply).replace("low.", f"low. {TOKEN}").encode(), {})
    )
    with pytest.raises(client.Refused, match=r"Too low\.") as caught:
        client.Client(prolific.address, TOKEN).get("/users/me/")
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize("has_links", [True, False])
def test_a_list_is_read_to_its_end_with_or_without_links(prolific, has_links):
    prolific.has_links = has_links
    made = [prolific.start(pid(f"p{n}"), study="s")["id"] for n in range(6)]
    asking = client.Client(prolific.address, TOKEN)
    assert [one["id"] for one in asking.listed("/submissions/", study="s", page_size=100)] == made
    assert len(list(asking.listed("/filters/"))) == 5
    prolific.fail("GET", lambda reply: (200, {"results": [{"id": "a"}]}, {}), times=2)
    assert list(asking.listed("/workspaces/")) == [{"id": "a"}]  # It ignores the offset.


def test_odd_values_in_a_reply_hold_up_nobody_else(study):
    odd = study.prolific.start(None, status="NEW\0" + "X" * 99)
    odd["completed_at"] = "2030-02-31T12:00:00Z"
    study.complete("ann")
    assert study.poll()["tasks"]["approve"] == 1
    assert Submission.objects.get(remote_id=odd["id"]).status == "NEW" + "X" * 37
    for cost in (1e300, float("nan")):
        study.prolific.fail("calculator", lambda _, cost=cost: (200, {"total_cost": cost}, {}))
        assert study.quote("places", places=1).error_code == "prolific_unanswered"
    study.prolific.fail("calculator", lambda _: (400, {"detail": "N\0o"}, {}))
    assert study.quote("places", places=1).error == "Prolific refused: No"


def past_grace(study):
    age(study.campaign.raters.all(), created_at=3)
    age(type(study_of(study.campaign)).objects.all(), published_at=4)


@pytest.mark.parametrize("status", [400, 403])
def test_a_joiner_who_names_a_strangers_submission_does_not_stop_the_study(study, status):
    fake = Person(study.campaign, "eve", submission="f" * 24)
    past_grace(study)
    study.prolific.fail("GET /submissions/f", status)
    assert study.poll()["error"] == "" and fake.rater.excluded


def test_an_honest_rater_whom_the_list_missed_is_kept_or_put_back(study):
    ann, _ = study.complete("ann")
    bob, cy = Person(study.campaign, "bob"), Person(study.campaign, "cy")
    review.set_excluded(campaign=study.campaign, ids=[cy.rater.id], excluded=True, by=study.owner)
    past_grace(study)
    study.prolific.fail("GET /submissions/$", lambda _: (200, {"results": []}, {}))
    assert study.poll()["tasks"]["approve"] == 1 and bob.rater.excluded
    for name in ("bob", "cy"):
        study.prolific.start(pid(name))
    study.poll()
    ann.refresh_from_db()
    assert [ann.excluded, bob.rater.excluded, cy.rater.excluded] == [False, False, True]
    assert_slots_add_up(study.campaign)


def test_someone_who_is_let_in_twice_is_approved_and_gets_one_bonus(study):
    person, first = study.join("ann")
    code = person.complete()
    study.set_pay(person.rater, bonus=Decimal(1))
    study.poll()
    study.do("bonus")
    first["status"] = "RETURNED"
    study.poll()
    study.prolific.complete(second := study.prolific.start(pid("ann")), code)
    tasks = study.poll()["tasks"]
    assert (tasks["approve"], tasks["bonuses"], tasks["concerns"]) == (1, 0, 0)
    assert not person.rater.excluded and pay.bonus_list(study.campaign) == b""
    with raising("order_changed"):
        study.quote("reject", submissions=[second["id"]], category="NO_DATA", message=WHY)


def test_the_right_code_is_not_rejected_as_a_wrong_one(study):
    there = study.prolific.start(pid("ann"))
    study.prolific.complete(there, study.campaign.exits["completed"]["code"])
    study.poll()
    with raising("invalid_reason"):
        study.quote("reject", submissions=[there["id"]], category="BAD_CODE", message=WHY)


def test_a_project_stays_while_someone_is_at_work_on_prolific_alone(study):
    study.prolific.start(pid("ann"))
    states.change_state(campaign=study.campaign, step="close")
    work()
    with raising("on_prolific"):
        delete_project(project=study.team.project)


def test_the_tabs_queries_do_not_grow_with_the_submissions(study):
    browser, counts = study.team.client("owner"), []
    for names in (["ann"], ["bob", "cy", "di"]):
        for name in names:
            study.set_pay(study.complete(name)[0], bonus=Decimal(1))
            study.prolific.complete(study.prolific.start(pid(f"only {name}")), "GUESS")
        study.poll()
        browser.get(study.url)
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(study.url).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def left_sending(study, kind, path, **arguments):
    """An order whose request never arrived."""
    order = study.quote(kind, **arguments)
    study.prolific.fail(path, "dropped", times=client.ATTEMPTS if kind == "approve" else 1)
    assert study.send(order).state == "sending"
    return Order.objects.filter(pk=order.pk)


@pytest.mark.parametrize(
    ("kind", "path"), [("publish", "transition"), ("places", "PATCH"), ("approve", "transition")]
)
def test_an_interrupted_order_is_not_sent_after_its_hour(request, kind, path):
    study = request.getfixturevalue("draft" if kind == "publish" else "owed")
    order = left_sending(study, kind, path, places=2)
    age(order, confirmed_at=61)
    calls = study.prolific.sent(path)
    study.poll()
    assert study.prolific.sent(path) == calls and not (order.get().is_waiting or order.get().spent)


@pytest.mark.parametrize("cause", ["disconnected", "another account"])
def test_an_interrupted_order_ends_though_its_study_cannot_be_read(draft, cause):
    order, id = left_sending(draft, "publish", "transition"), draft.prolific.study["id"]
    if cause == "disconnected":
        connecting.disconnect(project=draft.team.project, by=draft.owner)
    else:
        draft.prolific.fail("GET /studies/", 404, times=2)
    assert draft.poll()["remote_id"] == id and study_of(draft.campaign).due_at
    age(order, confirmed_at=61)
    draft.poll()
    assert order.get().state == "failed"


def test_a_refusal_after_a_late_arrival_counts_as_published(draft):
    order = draft.quote("publish")
    draft.prolific.fail("transition", lambda reply: (400, {"detail": "It is active."}, {}))
    assert draft.send(order).spent == 4 and draft.prolific.charges == [("places", 400)]


def test_an_order_is_not_done_while_prolific_is_still_publishing(draft):
    draft.prolific.published_as = "PUBLISHING"
    order = Order.objects.filter(pk=draft.do("publish").pk)
    draft.poll()
    assert order.get().state == "sending"
    draft.prolific.study["status"] = "ACTIVE"
    draft.poll()
    assert (order.get().spent, draft.prolific.sent("transition")) == (4, 1)


def test_a_study_that_was_scheduled_and_cancelled_on_prolific_can_be_published(draft):
    draft.quote("publish")
    for status in ("SCHEDULED", "UNPUBLISHED"):
        draft.prolific.study["status"] = status
        draft.poll()
    assert draft.do("publish").spent == 4


def test_a_draft_that_was_deleted_on_prolific_needs_a_new_price(draft):
    order = draft.quote("publish")
    draft.prolific.studies.clear()
    assert draft.send(order).error_code == "order_changed" and draft.do("publish").spent == 4


def test_a_closed_campaign_stops_a_study_whose_submissions_cannot_be_read(study):
    study.prolific.fail("GET /submissions/$", 500, times=client.ATTEMPTS)
    states.change_state(campaign=study.campaign, step="close")
    work()
    assert study.prolific.study["status"] == "COMPLETED"


def test_a_worker_that_was_taken_for_dead_sends_no_payment(owed, monkeypatch):
    order, move = owed.quote("bonus"), syncing.move

    def stall(*given, **named):
        Job.objects.filter(state="running").update(state="failed")
        return move(*given, **named)

    monkeypatch.setattr(syncing, "move", stall)
    monkeypatch.setattr("projects.jobs._REPORT_SECONDS", 0)
    assert owed.send(order).state == "sending" and not owed.prolific.sent("/pay/")
    connecting.disconnect(project=owed.team.project, by=owed.owner)
    monkeypatch.setattr(syncing, "move", move)
    owed.poll()
    assert Order.objects.get(pk=order.pk).state == "unknown"


def test_an_approval_keeps_to_the_confirmed_people_and_amount(owed):
    order = owed.quote("approve")
    owed.prolific.study["reward"] = 90
    assert owed.send(order).error_code == "amount_changed"
    order = owed.quote("approve")
    Order.objects.filter(pk=order.pk).update(lines=[], amount=0)  # Nobody suited it just then.
    with raising("no_submissions"):
        owed.confirm(Order.objects.get(pk=order.pk))
    owed.prolific.fail(f"GET /submissions/{next(iter(owed.prolific.submissions))}", 404)
    assert owed.do("approve").spent == Decimal("0.90")


def test_disconnecting_logs_the_confirmed_order_that_it_cancels(draft):
    draft.confirm(draft.quote("publish"))
    connecting.disconnect(project=draft.team.project, by=draft.owner)
    assert draft.campaign.events.first().action == "order dropped"


@pytest.mark.parametrize("arrives", [True, False])
def test_an_accepted_bonus_that_never_shows_is_put_to_the_owner(owed, arrives):
    owed.prolific.pays_bonuses = arrives
    order = Order.objects.filter(pk=owed.do("bonus").pk)
    assert owed.poll()["tasks"]["bonuses"] == 0 and order.get().state == "done"
    age(order, sent_at=16)
    assert owed.poll()["tasks"]["bonuses"] == 0
    assert order.get().state == ("done" if arrives else "unknown")
    if not arrives:
        assert says(owed.page(), "reply_lost", "40.40", 0)
        bonuses.settle_order(order=order.get(), paid=False, by=owed.owner)
        owed.prolific.pays_bonuses = True
        owed.do("bonus")
    assert bonuses_at(owed.prolific) == [[30], [3000]]


def test_no_further_bonus_is_sent_while_one_is_in_doubt(owed):
    owed.prolific.fail("/pay/", "dropped")
    owed.do("bonus")
    owed.set_pay(owed.campaign.raters.first(), bonus=Decimal(1))
    with raising("bonus_undecided"):
        owed.quote("bonus")


def test_an_interrupted_approval_does_not_go_on_at_a_higher_reward(owed):
    order = left_sending(owed, "approve", "transition")
    owed.prolific.study["reward"] = 90
    assert owed.poll()["tasks"]["approve"] == 2 and order.get().spent == 0


def test_a_late_worker_does_not_fail_a_payment_that_another_is_sending(owed):
    owed.confirm(order := owed.quote("bonus"))
    sent = Order.objects.filter(pk=order.pk)
    sent.update(state="sending")
    age(sent, confirmed_at=61)
    syncing._give_up(order.study, client.Unanswered("No answer."))
    assert sent.get().state == "sending"
