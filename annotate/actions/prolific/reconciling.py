"""Bringing a campaign and its study on Prolific into step, by polling."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db import transaction
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from annotate.actions import review, slots
from annotate.models import Campaign, Event, Order, ProlificStudy, Rater, Submission
from annotate.queries.prolific import own_submission, people_of
from annotate.recruiters.prolific.client import Client, Refused, Reply, money, part, storable
from projects.locks import lock

GRACE = timedelta(minutes=2)
"""How long a rater may be here before Prolific must list their submission."""
_CHECKED = ("no submission", "other study")
_NOT_SENT, _RETURNED = (
    "Prolific has no submission of theirs.",
    "They returned the study on Prolific.",
)
_PAY = {**dict.fromkeys(Submission.PAID, Rater.Pay.APPROVED), "REJECTED": Rater.Pay.DECLINED}


def note_study(study: ProlificStudy, reply: Reply) -> None:
    """Store what a `reply` says about the `study`."""
    status, before = _status(reply), study.places if study.published_at else None
    if status == "UNPUBLISHED" and study.may_become_draft:
        study.published_at = None
    study.status, study.reward = status, money(reply, "reward")
    study.places = part(reply, "total_available_places", int)
    holding = study.submissions.filter(status__in=Submission.HOLDING)
    taken = reply.get("places_taken")
    study.places_taken = (
        part(reply, "places_taken", int) if isinstance(taken, int) else holding.count()
    )
    with transaction.atomic():
        if status != "UNPUBLISHED" and before != study.places:
            study.published_at = study.published_at or timezone.now()
            detail = f"{study.places:,}, at {study.currency} {study.reward} each."
            Event.objects.create(
                campaign=study.campaign, action="places on Prolific", detail=detail
            )
        study.save(update_fields=["status", "reward", "places", "places_taken", "published_at"])


def note_submission(study: ProlificStudy, reply: Reply) -> None:
    """Store a submission from a list or by itself, and act on a change of its status."""
    id, fields = part(reply, "id"), _fields(study, reply)
    with transaction.atomic():
        campaign = lock(study.campaign)
        before = study.submissions.filter(remote_id=id).values_list("participant", "status").first()
        now, _ = study.submissions.update_or_create(remote_id=id, defaults=fields)
        if (now.participant, now.status) != before:
            _follow_status(study, campaign, now)


def read_study(study: ProlificStudy, client: Client) -> None:
    """Read the study and its submissions, and check that each rater has one."""
    started = timezone.now()
    # Another account's token finds nothing either, so what may be live is never forgotten.
    if study.published_at or study.orders.filter(state=Order.State.SENDING).exists():
        note_study(study, client.get(study.path))
    elif (draft := client.find(study.path)) is None:
        forget_draft(study)
    else:
        note_study(study, draft)
    if not study.published_at:
        return
    stored = {one.remote_id: vars(one) for one in study.submissions.all()}
    for reply in client.listed("/submissions/", study=study.remote_id, page_size=100):
        if not _fields(study, reply).items() <= stored.get(part(reply, "id"), {}).items():
            note_submission(study, reply)
    study.read_at = started
    study.save(update_fields=["read_at"])
    _verify_raters(study, client, joined_before=started - GRACE)


def carry_state(study: ProlificStudy, client: Client) -> None:
    """Pause the study while the campaign takes nobody, and stop it when the campaign is closed."""
    status = Campaign.objects.get(pk=study.campaign_id).status
    if status == Campaign.State.CLOSED and study.status in ("ACTIVE", "PAUSED"):
        action = "STOP"
    elif status != Campaign.State.OPEN and study.status == "ACTIVE":
        action = "PAUSE"
        _note_pause(study, True)  # Beforehand, in case the reply is lost.
    elif status == Campaign.State.OPEN and study.status == "PAUSED" and study.paused_here:
        action = "START"
    else:
        _note_pause(study, study.paused_here and study.status == "PAUSED")
        return
    note_study(study, client.once("POST", f"{study.path}transition/", {"action": action}))
    _note_pause(study, action == "PAUSE")
    Event.objects.create(campaign=study.campaign, action="on Prolific", detail=study.status.lower())


def forget_draft(study: ProlificStudy) -> None:
    study.remote_id, study.status, study.discarded = "", "", False
    study.save(update_fields=["remote_id", "status", "discarded"])


def _note_pause(study: ProlificStudy, is_ours: bool) -> None:
    if study.paused_here != is_ours:
        study.paused_here = is_ours
        study.save(update_fields=["paused_here"])


def _status(reply: Reply) -> str:
    return part(reply, "status")[:40]


def _fields(study: ProlificStudy, reply: Reply) -> dict[str, object]:
    """A list and a single submission name their fields differently, and may leave some out."""
    completed = None
    with suppress(ValueError):
        completed = parse_datetime(str(reply.get("completed_at") or ""))
    if completed and timezone.is_naive(completed):
        completed = timezone.make_aware(completed)
    participant = storable(str(reply.get("participant_id") or reply.get("participant") or ""))
    given = {
        "participant": study.campaign.recruiting.listed_id(participant),
        "code": storable(str(reply.get("study_code") or reply.get("entered_code") or "")),
        "completed_at": completed,
    }
    fields: dict[str, object] = {name: value for name, value in given.items() if value}
    fields["status"] = _status(reply)
    if "return_requested" in reply:
        fields["return_requested"] = bool(reply["return_requested"])
    return fields


def _follow_status(study: ProlificStudy, campaign: Campaign, submission: Submission) -> None:
    status, theirs = submission.status, study.submissions.filter(participant=submission.participant)
    rater = campaign.raters.filter(participant=submission.participant).first()
    if rater and own_submission(theirs, rater) != submission:
        rater = None
    if status in Submission.PAID:
        detail = f"{status.capitalize()}, at a reward of {study.currency} {study.reward}."
        Event.objects.create(
            campaign=campaign, rater=rater, action="paid on Prolific", detail=detail
        )
    if rater is None:
        return
    if status in Submission.HOLDING:
        _put_back(campaign, rater)
    if status in _PAY:
        reason = f"{status.capitalize()} on Prolific."
        review.set_pay(campaign=campaign, ids=[rater.id], pay=_PAY[status], reason=reason)
    elif status in ("TIMED-OUT", "SCREENED OUT"):
        slots.expire_batch(campaign, lock(rater.batch))
    elif status == "RETURNED":
        _take_out(campaign, rater, _RETURNED)


def _verify_raters(study: ProlificStudy, client: Client, *, joined_before: datetime) -> None:
    """Take out those whom Prolific did not send. Each is judged once, so it can be undone."""
    campaign = study.campaign
    checked = set(campaign.events.filter(action__in=_CHECKED).values_list("rater", flat=True))
    for rater in (one.rater for one in people_of(study) if one.rater and not one.submission):
        if rater.id in checked or rater.created_at > joined_before:
            continue
        found = _look_up(client, rater.submission)
        is_theirs = found.get("participant") == campaign.recruiting.listed_id(rater.participant)
        if is_theirs and found.get("study_id") == study.remote_id:
            note_submission(study, found)  # The list is late, or moved while it was read.
            continue
        # The link may also be in a study that was made by hand.
        with transaction.atomic():
            locked = lock(campaign)
            Event.objects.create(campaign=locked, rater=rater, action=_CHECKED[is_theirs])
            if not is_theirs:
                _take_out(locked, rater, _NOT_SENT)


def _look_up(client: Client, id: str) -> Reply:
    """The submission that a rater named, or nothing. It may be another researcher's, or made up."""
    try:
        return client.get(f"/submissions/{id}/") if re.fullmatch(r"[0-9a-f]{24}", id) else {}
    except Refused as error:
        if error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            return {}
        raise


def _put_back(campaign: Campaign, rater: Rater) -> None:
    """Undo `_take_out`, now that Prolific lists their work. Other exclusions stay."""
    last = rater.events.filter(action="excluded").first() if rater.excluded else None
    is_ours = last is not None and last.by_id is None and last.detail in (_NOT_SENT, _RETURNED)
    if is_ours and rater.outcome != Rater.Outcome.FAILED_ATTENTION:
        reason = "Prolific now lists their submission."
        slots.set_excluded(campaign, lock(rater.batch), excluded=False, reason=reason)


def _take_out(campaign: Campaign, rater: Rater, reason: str) -> None:
    batch = lock(rater.batch)
    slots.expire_batch(campaign, batch)
    if not batch.rater.excluded:
        slots.set_excluded(campaign, batch, excluded=True, reason=reason)
