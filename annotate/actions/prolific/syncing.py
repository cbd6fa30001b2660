"""The job that does all that is due for one study. It may be killed at any line."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotate.actions.prolific import bonuses, reconciling
from annotate.actions.prolific.orders import STEPS
from annotate.actions.prolific.steps import move
from annotate.models import Batch, Order, ProlificStudy, Submission
from annotate.models.prolific import QUOTE_HOLDS
from annotate.queries.prolific import client_for
from annotate.recruiters.prolific.client import Client, Unanswered
from projects import jobs
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError

State = Order.State
_BUSY, _QUIET, _IDLE = timedelta(seconds=20), timedelta(minutes=5), timedelta(hours=1)


def sync_study(attempt: jobs.Attempt) -> None:
    study, fault = ProlificStudy.objects.filter(job=attempt.job_id).first(), None
    if study is not None:
        # This needs no call, so a lost payment is put to the owner even while Prolific is down.
        for order in study.orders.filter(state=State.SENDING):
            if not STEPS[order.kind].is_repeatable:
                _leave_to_owner(order, "The worker stopped while it was sending this.")
        try:
            client = client_for(study.campaign.project)
            _sync(study, replace(client, before_each=lambda: attempt.report(0, "Asking Prolific")))
        except RelatumError as error:  # Not the job's error, which viewers could read.
            fault = error
            _give_up(study, error)
    with attempt.commit():
        if study is not None and ProlificStudy.objects.filter(pk=study.pk).exists():
            _plan_next(lock(study), fault)


def _sync(study: ProlificStudy, client: Client) -> None:
    try:
        if study.remote_id:
            reconciling.read_study(study, client)
    except RelatumError as error:
        for order in study.orders.filter(state=State.ASKED):
            _fail(order, error)
        # A study whose submissions cannot be read must still stop recruiting.
        if study.published_at and not getattr(error, "wait", 0):
            with suppress(RelatumError):
                reconciling.carry_state(study, client)
        raise
    fault = None
    try:
        _carry_over(study, client)
    except RelatumError as error:  # A study that Prolific will not pause must still be able to pay.
        fault = error
    for order in study.orders.filter(state__in=Order.WAITING):
        order.study = ProlificStudy.objects.get(pk=study.pk)
        (_quote if order.state == State.ASKED else _send)(order, client)
    bonuses.follow_up(study, client)
    if fault:
        raise fault


def _carry_over(study: ProlificStudy, client: Client) -> None:
    if study.published_at:
        reconciling.carry_state(study, client)
    elif study.remote_id and study.discarded:
        client.once("DELETE", study.path)
        reconciling.forget_draft(study)


def _quote(order: Order, client: Client) -> None:
    steps = STEPS[order.kind]
    try:
        steps.check(order)
        steps.quote(order, client)
    except RelatumError as error:
        _fail(order, error)
        return
    priced = {name: getattr(order, name) for name in ("places", "lines", "details", "amount")}
    move(order, State.QUOTED, **priced, balance=order.balance, quoted_at=timezone.now())


def _send(order: Order, client: Client) -> None:
    steps = STEPS[order.kind]
    if order.state == State.CONFIRMED:
        try:
            steps.before_sending(order, client)
            # The attempt is on record before anything is sent, and only one worker gets it.
            with transaction.atomic():
                order.study.campaign = lock(order.study.campaign)
                if _is_old(order):
                    raise Refusal("quote_ended", "It could not be sent within an hour.")
                steps.check(order)
                if not move(order, State.SENDING, sent_at=timezone.now()):
                    return
        except Unanswered:
            raise
        except RelatumError as error:
            _fail(order, error)
            return
    elif not steps.is_repeatable:
        return
    try:
        spent = steps.send(order, replace(client, is_too_late=_is_old(order)))
    except Unanswered as error:
        if not steps.is_repeatable:
            _leave_to_owner(order, str(error))
        raise
    except RelatumError as error:
        _fail(order, error)
        return
    ending = {"spent": spent, "error": order.error, "error_code": order.error_code}
    if not move(order, State.DONE, **ending):
        order.state = State.UNKNOWN  # Another worker took this one for dead.
        move(order, State.DONE, **ending)


def _is_old(order: Order) -> bool:
    return timezone.now() > (order.confirmed_at or order.created_at) + QUOTE_HOLDS


def _give_up(study: ProlificStudy, error: RelatumError) -> None:
    """End the orders that an `error` has held up for an hour. Polling still logs what was done."""
    for order in filter(_is_old, study.orders.filter(state__in=Order.WAITING)):
        cause = f"{error} Relatum gave up after an hour."
        if order.state == State.SENDING:
            if not STEPS[order.kind].is_repeatable:
                continue  # Another worker has it. If it failed here, it would be owed again.
            cause += " It may have arrived, so look on Prolific before you order it again."
        _fail(order, Refusal(error.code, cause))


def _fail(order: Order, error: RelatumError) -> None:
    move(order, State.FAILED, error=str(error), error_code=error.code)


def _leave_to_owner(order: Order, cause: str) -> None:
    move(order, State.UNKNOWN, error=cause, error_code="reply_lost")


def _plan_next(study: ProlificStudy, fault: RelatumError | None) -> None:
    study.error, study.error_code = (str(fault), fault.code) if fault else ("", "")
    now = timezone.now()
    if study.due_at is None or study.due_at > now:  # Otherwise, it was woken meanwhile.
        pause = _pause(study, fault)
        asked = timedelta(seconds=min(getattr(fault, "wait", 0), _IDLE.seconds))
        study.due_at = now + max(pause, asked) if pause else None
    study.save(update_fields=["error", "error_code", "due_at"])


def _pause(study: ProlificStudy, fault: RelatumError | None) -> timedelta | None:
    """How long until the next read, or None if nothing can change without a word from here."""
    if fault and not isinstance(fault, Unanswered):
        is_waiting = study.orders.filter(state__in=Order.WAITING).exists()
        return None if fault.code == "not_connected" and not is_waiting else _QUIET
    statuses = set(study.submissions.values_list("status", flat=True))
    is_at_work = study.campaign.batches.filter(state=Batch.State.LIVE).exists()
    doubtful = study.orders.filter(state=State.UNKNOWN)
    has_orders = study.orders.filter(state__in=Order.UNDER_WAY).exists() or any(
        not order.details.get("waited") for order in doubtful
    )
    is_recruiting = study.is_running and study.status != "PAUSED"
    if fault or has_orders or is_recruiting or statuses & {*Submission.AT_WORK}:
        return _BUSY
    if study.is_running or Submission.AWAITING in statuses or (study.published_at and is_at_work):
        return _QUIET
    if doubtful or bonuses.unchecked(study):
        return _QUIET
    is_open = study.campaign.state != study.campaign.State.CLOSED
    return _IDLE if study.remote_id and is_open else None
