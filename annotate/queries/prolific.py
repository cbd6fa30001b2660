"""A campaign's raters beside their submissions on Prolific, and what is still to be done there."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.conf import settings

from annotate.material.languages import LANGUAGES, locale_of
from annotate.models import (
    Batch,
    Campaign,
    Order,
    ProlificAccount,
    ProlificStudy,
    Rater,
    Submission,
)
from annotate.queries.plan import campaign_plan
from annotate.recruiters.prolific.client import Client, from_cents
from annotate.recruiters.prolific.study import DEVICES
from projects.access import role_in
from projects.encryption import decrypt
from projects.errors import Refusal
from projects.models import Project, Role
from relatum.errors import RelatumError, quoted

PILOT_PLACES = 5
CONCERNS = {
    "only_there": "Finished on Prolific, but not here.",
    "only_here": "Finished here, but not on Prolific.",
    "no_submission": "Prolific has no submission of theirs in this study.",
    "other_submission": "They came with another submission's id.",
    "undecided": "Not approved here, but Prolific will approve it by itself.",
}
_MAY_BE_PAID = (Order.State.SENDING, Order.State.UNKNOWN, Order.State.DONE)


def account_of(project: Project) -> ProlificAccount | None:
    """Its token is used only while whoever stored it is an owner."""
    account = ProlificAccount.objects.filter(project=project).exclude(token="").first()
    if account is None or account.by is None or not account.by.is_active:
        return None
    return account if role_in(project, account.by) == Role.OWNER else None


def client_for(project: Project) -> Client:
    if (account := account_of(project)) is None:
        raise Refusal("not_connected", "An owner must connect the project to Prolific.")
    try:
        return Client(settings.PROLIFIC_URL, decrypt(account.token))
    except RelatumError:
        cause = "The site's secret key has changed, so an owner must enter the token again."
        raise Refusal("not_connected", cause) from None


def study_of(campaign: Campaign) -> ProlificStudy | None:
    return ProlificStudy.objects.filter(campaign=campaign).select_related("job").first()


def require_nothing_left(campaign: Campaign) -> None:
    """Refuse to delete a `campaign` while its study could spend money that nobody would see."""
    if (study := study_of(campaign)) is None or account_of(campaign.project) is None:
        return
    is_draft = study.remote_id and not study.published_at
    is_open = study.orders.filter(state__in=(*Order.UNDER_WAY, Order.State.UNKNOWN)).exists()
    if (
        is_draft
        or is_open
        or study.is_running
        or study.submissions.filter(status__in=(Submission.AWAITING, *Submission.AT_WORK))
    ):
        advice = "Discard that draft" if is_draft else "Close it and review all its submissions"
        cause = f"{quoted(campaign.name)} has a study on Prolific. {advice} first, or disconnect."
        raise Refusal("on_prolific", cause)


def usual_reward(campaign: Campaign, minutes: int) -> Decimal:
    """The campaign's, or else what Prolific recommends: half as much again as its minimum."""
    recommended = campaign.lowest_hourly * minutes / 40
    return campaign.reward or recommended.quantize(Decimal("0.01"), "ROUND_UP")


def default_listing(campaign: Campaign) -> dict[str, Any]:
    """What participants read and who may take part, as last given or else from the campaign."""
    texts, language = campaign.wording, LANGUAGES.get(locale_of(campaign.language) or "", "")
    study = study_of(campaign)
    return {
        "title": texts["title"][:200],
        "description": texts["instructions"].partition("\n")[0],
        "minutes": math.ceil(campaign_plan(campaign).minutes),
        "language": language.rpartition(" ")[2],
        "approval_rate": 95,
        "devices": list(DEVICES),
        "new_people": True,
    } | (study.listing if study else {})


@dataclass(frozen=True)
class Person:
    """Someone whom Relatum, Prolific or both know."""

    submission: Submission | None
    rater: Rater | None
    bonus_paid: Decimal = Decimal(0)
    others: tuple[Submission, ...] = ()
    """Their other submissions in the study."""
    bonus_elsewhere: Decimal = Decimal(0)
    """What was paid on those."""

    @property
    def participant(self) -> str:
        known = self.submission or self.rater
        return known.participant if known else ""

    @property
    def status(self) -> str:
        return self.submission.status if self.submission else ""

    @property
    def pay(self) -> str:
        return self.rater.pay if self.rater else ""

    @property
    def finished_here(self) -> bool:
        return self.rater is not None and self.rater.batch.state == Batch.State.FINISHED

    @property
    def is_to_approve(self) -> bool:
        return self.status == Submission.AWAITING and self.pay == Rater.Pay.APPROVED

    @property
    def can_return(self) -> bool:
        is_open = self.status in (Submission.AWAITING, "ACTIVE") and self.pay != Rater.Pay.APPROVED
        return is_open and not (self.submission and self.submission.return_requested)

    @property
    def is_to_return(self) -> bool:
        """As on the return list."""
        was_stopped = self.rater is not None and self.rater.batch.state == Batch.State.STOPPED
        is_declined = self.pay == Rater.Pay.DECLINED and not self.finished_here
        return self.can_return and (self.pay == Rater.Pay.RETURN or was_stopped or is_declined)

    @property
    def bonus_owed(self) -> Decimal:
        due = self.rater.bonus_due if self.rater and self.submission else Decimal(0)
        return max(due - self.bonus_paid - self.bonus_elsewhere, Decimal(0))

    @property
    def approved_on(self) -> datetime | None:
        """When Prolific approves it by itself."""
        if not (self.submission and self.submission.completed_at):
            return None
        days = self.submission.study.campaign.recruiting.review_days or 0
        is_awaiting = self.status == Submission.AWAITING
        return self.submission.completed_at + timedelta(days=days) if is_awaiting else None

    @property
    def concern(self) -> str:
        """A key of `CONCERNS`, or nothing."""
        if self.submission is None:
            return "no_submission"
        ids = ("", *(one.remote_id for one in (self.submission, *self.others)))
        if self.rater and self.rater.submission not in ids:
            return "other_submission"
        if self.status == Submission.AWAITING and not self.is_to_approve:
            return "undecided" if self.finished_here else "only_there"
        is_unpaid = self.status in (*Submission.AT_WORK, "TIMED-OUT", "RETURNED")
        return "only_here" if self.finished_here and is_unpaid else ""

    @property
    def concern_text(self) -> str:
        return CONCERNS.get(self.concern, "")


def own_submission(theirs: Iterable[Submission], rater: Rater) -> Submission:
    """Someone who was let in twice has one rater, which goes with the submission that can pay."""
    return max(
        theirs,
        key=lambda one: (one.status in Submission.HOLDING, one.remote_id == rater.submission),
    )


def people_of(study: ProlificStudy) -> list[Person]:
    """Each submission with its rater, and then the raters for whom none was found."""
    campaign, sent = study.campaign, bonuses_sent(study)
    raters = {
        campaign.recruiting.listed_id(rater.participant): rater
        for rater in campaign.raters.select_related("batch")
    }
    submissions, theirs = list(study.submissions.all()), defaultdict[str, list[Submission]](list)
    for one in submissions:
        theirs[one.participant].append(one)
    paid = {
        one: max(sent.get(one.remote_id, Decimal(0)), one.bonus_shown or Decimal(0))
        for one in submissions
    }
    people = []
    for one in submissions:
        rater, same = raters.get(one.participant), theirs[one.participant]
        others = tuple(other for other in same if other != one)
        rater = rater if rater and own_submission(same, rater) == one else None
        elsewhere = sum((paid[other] for other in others), Decimal(0))
        people.append(Person(one, rater, paid[one], others, elsewhere))
    if study.published_at and study.read_at:
        since, until = study.published_at, study.read_at
        unlisted = (rater for id, rater in raters.items() if id not in theirs)
        people += [Person(None, rater) for rater in unlisted if since <= rater.created_at < until]
    return people


def bonuses_sent(study: ProlificStudy) -> dict[str, Decimal]:
    """By submission, the total that its bonuses have, or may have, been brought up to."""
    totals: dict[str, Decimal] = {}
    for order in study.orders.filter(kind=Order.Kind.BONUS, state__in=_MAY_BE_PAID):
        for line in order.lines:
            if not line.get("unpaid"):
                total = from_cents(line["before"] + line["cents"])
                totals[line["id"]] = max(total, totals.get(line["id"], total))
    return totals


def lines_of(order: Order, people: Sequence[Person]) -> list[tuple[str, Decimal | None]]:
    """Each participant whom an `order` concerns, with their bonus if it pays one."""
    names = {one.submission.remote_id: one.participant for one in people if one.submission}
    return [
        (names.get(line["id"], line["id"]), from_cents(line["cents"]) if "cents" in line else None)
        for line in order.lines
    ]


def bonuses_paid(campaign: Campaign) -> dict[str, Decimal]:
    """By rater's id, what is known to have been paid as bonuses."""
    study = study_of(campaign)
    people = people_of(study) if study else []
    return {one.rater.id: one.bonus_paid + one.bonus_elsewhere for one in people if one.rater}


@dataclass(frozen=True)
class Tasks:
    """What an owner has to do."""

    places: int
    """That the campaign needs beyond those that are bought."""
    places_cost: Decimal | None
    """At the last price."""
    approve: int
    ask_to_return: int
    bonuses: int
    bonus_total: Decimal
    concerns: int
    review_by: datetime | None


def tasks_of(study: ProlificStudy, people: Sequence[Person]) -> Tasks:
    places = places_needed(study, people)
    last = study.orders.filter(places__gt=0, state=Order.State.DONE).first()
    dates = [one.approved_on for one in people if one.approved_on]
    return Tasks(
        places,
        round(last.amount / last.places * places, 2) if last and last.amount else None,
        sum(one.is_to_approve for one in people),
        sum(one.is_to_return for one in people),
        sum(one.bonus_owed > 0 for one in people),
        sum((one.bonus_owed for one in people), Decimal(0)),
        sum(bool(one.concern) for one in people),
        min(dates, default=None),
    )


def places_needed(study: ProlificStudy, people: Sequence[Person]) -> int:
    """Those that are open here, less free places there and people who are on their way."""
    if not study.published_at or study.campaign.status != Campaign.State.OPEN:
        return 0
    coming = sum(
        one.status in Submission.AT_WORK
        and (one.rater is None or one.rater.batch.state == Batch.State.EXPIRED)
        for one in people
    )
    free = max(study.places - study.places_taken, 0) * study.is_running
    return max(campaign_plan(study.campaign).places_left - free - coming, 0)


def places_to_buy(campaign: Campaign) -> int:
    study = study_of(campaign)
    return places_needed(study, people_of(study)) if study else 0
