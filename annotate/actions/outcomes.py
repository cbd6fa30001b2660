"""The ways in which a rater's visit ends."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime
from http import HTTPStatus

from django.db import transaction

from annotate import signals
from annotate.actions import slots
from annotate.actions.skips import count_skips
from annotate.material.templates import mentions_recording
from annotate.models import Batch, Event, Rater, RaterToken, Rating, Unit
from annotate.queries.admission import exit_for
from annotate.recruiters.exits import WITH_OWN_CODE
from projects.erasing import erase_from_disk
from projects.errors import Refusal
from projects.identifiers import random_id
from projects.locks import lock
from projects.models import User
from projects.results import forget_results
from relatum.errors import RelatumError

TRIES = 2


@transaction.atomic
def take_check(*, token: RaterToken, attempt: int, answers: Sequence[int], now: datetime) -> Batch:
    """Mark a try at the comprehension check. A try that is sent again counts once."""
    campaign = lock(token.batch.campaign)
    batch = lock(token.batch)
    rater, questions = batch.rater, campaign.comprehension
    if not batch.awaits_check or batch.has_ended or attempt <= len(rater.tries):
        return batch
    if len(answers) != len(questions):
        raise RelatumError(
            f"The check has {len(questions)} questions; answer each of them.",
            code="wrong_answer_count",
        )
    rater.tries.append(list(answers))
    rater.save(update_fields=["tries"])
    if list(answers) == [question["answer"] for question in questions]:
        batch.awaits_check = False
        batch.save(update_fields=["awaits_check"])
    elif len(rater.tries) >= TRIES:
        _end(batch, Batch.State.STOPPED, Rater.Outcome.FAILED_COMPREHENSION, now)
        slots.release_slots(batch.items.all())
        slots.unsettle(campaign)
    return batch


@transaction.atomic
def finish_batch(
    *,
    token: RaterToken,
    now: datetime,
    background: Sequence[str] = (),
    comment: str = "",
    browser: Mapping[str, bool | None] | None = None,
) -> Rater:
    """Seal a fully answered batch, with the optional last answers. A second call does nothing."""
    campaign = token.batch.campaign
    if campaign.attention_checks:
        campaign = lock(campaign)  # Failing can exclude, which moves slots.
    batch = lock(token.batch)
    rater = batch.rater
    if batch.has_ended:
        return rater
    if left := batch.items.filter(rating=None).count():
        raise Refusal("unfinished", f"Not every pair is rated or skipped yet ({left} left).")
    _check_background(campaign.background, background)
    rater.background, rater.comment = list(background), comment if campaign.ask_comment else ""
    if _was_told_of_recording(rater):
        rater.browser = dict(browser or {})
    rater.save(update_fields=["background", "comment", "browser"])

    failed = campaign.attention_checks and slots.judge_attention(campaign, batch)
    outcome = Rater.Outcome.FAILED_ATTENTION if failed else Rater.Outcome.COMPLETED
    _end(batch, Batch.State.FINISHED, outcome, now)
    return rater


def sign_out(*, token: RaterToken) -> None:
    """End one browser's access. The rater's answers, code and pay stay as they are."""
    RaterToken.objects.filter(pk=token.pk).update(revoked=True)


def withdraw_self(*, token: RaterToken, now: datetime) -> Rater:
    if not token.is_first:
        cause = "You can withdraw only from the browser in which you started. Ask the researcher."
        raise Refusal("not_first", cause, status=HTTPStatus.FORBIDDEN)
    return withdraw(rater=token.batch.rater, now=now)


@transaction.atomic
def withdraw(*, rater: Rater, now: datetime, by: User | None = None) -> Rater:
    """Delete all that a rater answered, and keep what is needed to pay them."""
    campaign = lock(rater.campaign)
    batch = lock(rater.batch)
    rater = batch.rater
    if rater.withdrawn_at:
        return rater
    if not batch.has_ended:
        _end(batch, Batch.State.STOPPED, Rater.Outcome.WITHDRAWN, now)
    before = copy(rater)
    rater.tries, rater.background, rater.comment, rater.withdrawn_at = [], [], "", now
    rater.browser = None
    rater.save(update_fields=["tries", "background", "comment", "browser", "withdrawn_at"])
    Rating.objects.filter(item__batch=batch).delete()
    slots.release_slots(batch.items.all())
    count_skips(campaign, Unit.objects.filter(items__batch=batch))
    batch.items.all().delete()
    Batch.objects.filter(pk=batch.pk).update(answered_at=None)
    slots.unsettle(campaign)
    Event.objects.create(campaign=campaign, rater=rater, by=by, action="withdrew")
    signals.rater_withdrew.send(Rater, campaign=campaign, rater=before, by=by)
    forget_results(project_id=campaign.project_id)
    erase_from_disk()
    return rater


def _end(batch: Batch, state: Batch.State, outcome: Rater.Outcome, now: datetime) -> None:
    batch.state, batch.finished_at = state, now
    batch.save(update_fields=["state", "finished_at"])
    rater = batch.rater
    rater.outcome = outcome
    own_code = random_id(8).upper() if outcome in WITH_OWN_CODE else ""
    rater.completion_code = exit_for(batch.campaign, outcome, "")["code"] or own_code
    if outcome == Rater.Outcome.COMPLETED and not rater.pay:
        rater.pay = Rater.Pay.APPROVED
    rater.save(update_fields=["outcome", "completion_code", "pay"])


def _was_told_of_recording(rater: Rater) -> bool:
    """By the form that they agreed to, which may be an earlier one, or else by the instructions."""
    campaign = rater.campaign
    if rater.consent:
        return campaign.records_browser and mentions_recording(rater.consent.text)
    return bool(campaign.recording_notice)


def _check_background(questions: list[dict], answers: Sequence[str]) -> None:
    if answers and len(answers) != len(questions):
        raise RelatumError(
            f"There are {len(questions)} background questions, not {len(answers)}.",
            code="wrong_answer_count",
        )
    for number, (question, answer) in enumerate(zip(questions, answers, strict=False), 1):
        if answer and answer not in (question.get("options") or [answer]):
            raise RelatumError(
                f"The answer to question {number} is not one of its options.", code="not_an_option"
            )
