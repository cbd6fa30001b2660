"""Storing answers, and sealing a batch."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db import transaction

from annotate.actions import slots
from annotate.models import Batch, Campaign, Item, RaterToken, Rating
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError


@dataclass(frozen=True)
class Answer:
    item: int
    value: float | None
    """None is a skip."""
    revision: int | None = None

    def replaces(self, stored: Rating) -> bool:
        """The highest revision wins. Among answers without one, the latest does."""
        if self.revision is None:
            return stored.revision == 0 and self.value != stored.value
        return self.revision > stored.revision


def store_answer(*, token: RaterToken, answer: Answer, now: datetime) -> None:
    """Store an answer once, however often it is sent. When this returns, it is committed."""
    campaign = token.batch.campaign
    if answer.value is not None and answer.value not in campaign.scale:
        raise RelatumError(
            f"A rating is a whole number from {campaign.scale_min} to {campaign.scale_max}."
        )
    if answer.value is not None:
        # Under a live lease the slot is already held, so the batch's lock is enough.
        with transaction.atomic():
            batch = lock(token.batch)
            item = _find_item(batch, answer)
            if batch.state == Batch.State.LIVE and item.holds_slot:
                _write(campaign, token, batch, item, answer, now)
                return
    with transaction.atomic():
        campaign = lock(campaign)
        batch = lock(token.batch)
        item = _find_item(batch, answer)
        if _write(campaign, token, batch, item, answer, now):
            slots.unsettle(campaign)
            if answer.value is None and item.holds_slot:
                slots.release_slots(campaign, [item])
            elif answer.value is not None and not item.holds_slot:
                slots.take_slots(campaign, [item])


@transaction.atomic
def finish_batch(*, token: RaterToken, now: datetime) -> str:
    """Seal a fully answered batch, and return its completion code."""
    batch = lock(token.batch)
    if batch.state != Batch.State.FINISHED:
        if left := batch.items.filter(rating=None).count():
            raise Refusal("unfinished", f"Not every pair is rated or skipped yet ({left} left).")
        batch.state, batch.finished_at = Batch.State.FINISHED, now
        batch.save(update_fields=["state", "finished_at"])
    return batch.rater.completion_code


def _find_item(batch: Batch, answer: Answer) -> Item:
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
        Rating.objects.create(item=item, created_at=now, **fields)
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
        state=Batch.State.LIVE, expires_at=now + timedelta(minutes=campaign.lease_minutes)
    )
    return True
