"""Storing answers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db import connection, transaction
from django.db.models import F

from annotate.actions import slots
from annotate.actions.skips import count_skips
from annotate.models import Batch, Campaign, Item, RaterToken, Rating, Unit
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError
from relatum.words import listed


@dataclass(frozen=True)
class Answer:
    item: int
    value: float | None
    """None is a skip."""
    revision: int | None = None
    seconds: float | None = None

    def replaces(self, stored: Rating) -> bool:
        """The highest revision wins. Among answers without one, the latest does."""
        if self.revision is None:
            return stored.revision == 0 and self.value != stored.value
        return self.revision > stored.revision


def store_answer(*, token: RaterToken, answer: Answer, now: datetime) -> None:
    """Store an answer once, however often it is sent. When this returns, it is committed."""
    campaign = token.batch.campaign
    if answer.value is not None and answer.value not in (valid := campaign.answers):
        if campaign.judgment.has_scale:
            raise RelatumError(
                f"A rating is a whole number from {valid[0]} to {valid[-1]}.", code="off_the_scale"
            )
        raise RelatumError(
            f"An answer is {listed([str(one) for one in valid], 'or')}.", code="off_the_scale"
        )
    if answer.value is not None and _store_first_rating(token.batch, answer, now):
        return
    # Under a live lease, an answer that moves no slot needs only the batch's lock.
    with transaction.atomic():
        batch = lock(token.batch)
        item = _find_item(batch, answer)
        keeps_slot = item.holds_slot and answer.value is not None
        if batch.state == Batch.State.LIVE and (keeps_slot or item.role not in Item.WORK):
            _write(campaign, token, batch, item, answer, now)
            return
    with transaction.atomic():
        campaign = lock(campaign)
        batch = lock(token.batch)
        item = _find_item(batch, answer)
        if _write(campaign, token, batch, item, answer, now):
            slots.unsettle(campaign)
            move = slots.release_slots if answer.value is None else slots.take_slots
            move(Item.objects.filter(pk=item.pk))
            count_skips(campaign, Unit.objects.filter(pk=item.unit_id or 0))


def _store_first_rating(batch: Batch, answer: Answer, now: datetime) -> bool:
    """The usual case of `_write`: a new rating, under a live lease, that moves no slot.

    It is SQL because building four queries in the ORM held SQLite's only write lock for too long.
    """
    stamp = connection.ops.adapt_datetimefield_value
    until, at = stamp(now + timedelta(minutes=batch.campaign.lease_minutes)), stamp(now)
    fields = [answer.value, answer.seconds, answer.revision or 0, at, at]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(  # This also takes the batch's lock.
            "UPDATE annotate_batch SET expires_at = %s, answered_at = %s, changes = changes + 1"
            " WHERE id = %s AND state = %s AND NOT awaits_check",
            [until, at, batch.pk, Batch.State.LIVE.value],
        )
        if cursor.rowcount:
            cursor.execute(
                "INSERT INTO annotate_rating"
                " (item_id, value, seconds, revision, created_at, updated_at)"
                " SELECT id, %s, %s, %s, %s, %s FROM annotate_item"
                " WHERE id = %s AND batch_id = %s AND (holds_slot OR role NOT IN (%s, %s))"
                " ON CONFLICT DO NOTHING",
                [*fields, answer.item, batch.pk, *(role.value for role in Item.WORK)],
            )
        is_stored = cursor.rowcount == 1
        transaction.set_rollback(not is_stored)
    return is_stored


def _find_item(batch: Batch, answer: Answer) -> Item:
    if batch.state == Batch.State.STOPPED:
        raise Refusal("ended", "The study has ended for you.")
    if batch.awaits_check:
        raise Refusal("check_first", "Pass the comprehension check before you rate.")
    try:
        return Item.objects.select_related("rating").get(batch=batch, pk=answer.item)
    except Item.DoesNotExist:
        cause = "This item is not in your batch."
        raise Refusal("unknown_item", cause, status=HTTPStatus.NOT_FOUND) from None


def _write(
    campaign: Campaign, token: RaterToken, batch: Batch, item: Item, answer: Answer, now: datetime
) -> bool:
    """Write the answer and renew the lease. Return False if it is stored already, or outdated."""
    stored: Rating | None = getattr(item, "rating", None)
    fields = {"value": answer.value, "revision": answer.revision or 0, "updated_at": now}
    if stored is None:
        Rating.objects.create(item=item, seconds=answer.seconds, created_at=now, **fields)
    elif not answer.replaces(stored):
        return False
    elif not token.is_first or batch.state == Batch.State.FINISHED:
        if answer.value == stored.value:
            return False
        if token.is_first:
            raise Refusal("finished", "Your batch is finished, so its answers cannot change.")
        cause = "An answer can be changed only from the browser in which you started."
        raise Refusal("already_rated", cause, status=HTTPStatus.FORBIDDEN)
    else:
        Rating.objects.filter(pk=stored.pk).update(**fields)
    Batch.objects.filter(pk=batch.pk).update(
        state=Batch.State.LIVE,
        expires_at=now + timedelta(minutes=campaign.lease_minutes),
        answered_at=now,
        changes=F("changes") + 1,
    )
    return True
