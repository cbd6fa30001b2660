"""Which of a campaign's items are part of their units' targets.

A unit's `taken` is the number of its items that hold a slot, and never exceeds its target. Every
function here needs the campaign's lock.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet

from annotate.actions.skips import count_skips
from annotate.models import Batch, Campaign, Event, Item, Unit
from projects.locks import lock
from projects.models import User

_ROWS_A_QUERY = 10_000


def take_slots(items: QuerySet[Item]) -> list[int]:
    """Give a slot to each eligible item whose unit is short, in order, and return their ids."""
    # `=False` would become `NOT holds_slot`, for which SQLite uses no index.
    waiting = Item.objects.eligible() & items.filter(holds_slot__in=[False])
    served, given = [], Counter[int]()
    for pk, unit, room in waiting.values_list("pk", "unit", F("unit__target") - F("unit__taken")):
        if given[unit] < room:
            given[unit] += 1
            served.append((pk, unit))
    _mark(served, holds_slot=True)
    return [pk for pk, _ in served]


def release_slots(items: QuerySet[Item]) -> None:
    """Give slots back. A surplus rating of the same unit takes one first, as it is paid for."""
    held = list(items.filter(holds_slot=True).values_list("pk", "unit"))
    _mark(held, holds_slot=False)
    rated = Item.objects.filter(unit__in={unit for _, unit in held}, rating__value__isnull=False)
    take_slots(rated.order_by("rating__created_at"))


def redistribute(units: QuerySet[Unit]) -> None:
    """Deal the slots afresh: first to leases in the order given, then to late and padding ratings.

    The result does not depend on who held them before, so a change that is undone leaves no trace.
    """
    claims = Item.objects.eligible().filter(
        Q(rating__value__isnull=False) | Q(holds_slot=True), unit__in=units
    )
    rows = claims.values_list(
        "pk", "unit", "unit__target", "holds_slot", "lapsed", "role", "rating__created_at"
    )
    gained, lost, given = [], [], Counter[int]()
    for pk, unit, target, held, *_ in sorted(rows, key=_rank):
        given[unit] += 1
        if held and given[unit] > target:
            lost.append((pk, unit))
        elif not held and given[unit] <= target:
            gained.append((pk, unit))
    _mark(lost, holds_slot=False)
    _mark(gained, holds_slot=True)


def contested(campaign: Campaign) -> QuerySet[Unit]:
    """The units in which `redistribute` could change anything."""
    waiting = Item.objects.filter(batch__campaign=campaign, holds_slot=False, role__in=Item.WORK)
    has_surplus = Q(pk__in=waiting.filter(rating__value__isnull=False).values("unit"))
    return campaign.units.filter(has_surplus | Q(taken__gt=F("target")))


def expire_batches(campaign: Campaign, *, now: datetime, everyone: bool = False) -> None:
    live = Batch.objects.filter(campaign=campaign, state=Batch.State.LIVE)
    for batch in live if everyone else live.filter(expires_at__lte=now):
        batch = lock(batch)  # A rating may have renewed the lease meanwhile.
        if everyone or batch.expires_at <= now:
            expire_batch(campaign, batch)


def expire_batch(campaign: Campaign, batch: Batch) -> None:
    """End the lease of a `batch`, if it is live. Needs the batch's lock too."""
    if batch.state == Batch.State.LIVE:
        batch.state, batch.changes = Batch.State.EXPIRED, batch.changes + 1
        batch.save(update_fields=["state", "changes"])
        unanswered = batch.items.filter(rating=None, holds_slot=True)
        unanswered.update(lapsed=True)
        release_slots(unanswered)
        judge_attention(campaign, batch)  # Leaving must not be a way round the checks.


def judge_attention(campaign: Campaign, batch: Batch) -> bool:
    """Whether the rater missed too many attention checks. If so they may be excluded, once."""
    checks = batch.items.filter(role=Item.Role.ATTENTION).exclude(rating=None)
    answers: Any = checks.values_list("expected", "rating__value", "pair_order")
    missed = sum(not campaign.judgment.passes(*answer) for answer in answers)
    if missed < campaign.failure_threshold:
        return False
    if campaign.exclude_failed and not batch.rater.events.filter(action="excluded").exists():
        reason = f"Missed {missed} of {campaign.attention_checks} attention checks."
        set_excluded(campaign, batch, excluded=True, reason=reason)
    return True


def set_excluded(
    campaign: Campaign, batch: Batch, *, excluded: bool, reason: str, by: User | None = None
) -> None:
    """Take a rater's slots away or give them back, and log it. Needs the batch's lock too."""
    rater = batch.rater
    rater.excluded = excluded
    rater.save(update_fields=["excluded"])
    if excluded:
        release_slots(batch.items.all())
    else:
        redistribute(Unit.objects.filter(items__batch=batch))
        if batch.state == Batch.State.LIVE:
            take_slots(batch.items.filter(rating=None, role=Item.Role.LEASED))
    count_skips(campaign, Unit.objects.filter(items__batch=batch))
    action = "excluded" if excluded else "reinstated"
    Event.objects.create(campaign=campaign, rater=rater, by=by, action=action, detail=reason)
    unsettle(campaign)


def unsettle(campaign: Campaign) -> None:
    """Note that the ratings may change, so that they are frozen again when work ends."""
    if campaign.settled:
        campaign.settled = False
        campaign.save(update_fields=["settled"])


def _rank(claim: tuple) -> tuple[float, int]:
    pk, *_, lapsed, role, rated_at = claim
    is_extra = rated_at and (lapsed or role == Item.Role.PADDING)
    return rated_at.timestamp() if is_extra else 0, pk


def _mark(items: list[tuple[int, int]], *, holds_slot: bool) -> None:
    for ids in chunks([pk for pk, _ in items]):
        Item.objects.filter(pk__in=ids).update(holds_slot=holds_slot)
    by_unit = Counter(unit for _, unit in items)
    for count in set(by_unit.values()):
        change = F("taken") + (count if holds_slot else -count)
        for ids in chunks([unit for unit, n in by_unit.items() if n == count]):
            Unit.objects.filter(pk__in=ids).update(taken=change)


def chunks(ids: list[int]) -> Iterable[list[int]]:
    return (ids[at : at + _ROWS_A_QUERY] for at in range(0, len(ids), _ROWS_A_QUERY))
