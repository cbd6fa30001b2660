"""A researcher's decisions about raters. Whether to use their work and to pay them are separate."""

from collections.abc import Collection
from decimal import Decimal

from django.db import transaction

from annotate.actions import slots
from annotate.models import Campaign, Event, Rater, RaterToken
from projects.locks import lock
from projects.models import User
from relatum.errors import RelatumError, quoted


@transaction.atomic
def set_excluded(
    *,
    campaign: Campaign,
    ids: Collection[str],
    excluded: bool,
    reason: str = "",
    by: User | None = None,
) -> int:
    """Take raters out of the analysis and reopen their pairs, or undo that. Return how many."""
    campaign = lock(campaign)
    raters = [rater for rater in _raters(campaign, ids) if rater.excluded != excluded]
    for rater in raters:
        slots.set_excluded(campaign, lock(rater.batch), excluded=excluded, reason=reason, by=by)
    return len(raters)


@transaction.atomic
def set_pay(
    *,
    campaign: Campaign,
    ids: Collection[str],
    pay: str | None = None,
    bonus: Decimal | None = None,
    reason: str = "",
    by: User | None = None,
) -> int:
    """Record who is to be paid and any bonus, for the lists. Relatum itself moves no money."""
    if pay == Rater.Pay.DECLINED and not reason:
        raise RelatumError("Give a reason for declining pay.")
    raters = _raters(lock(campaign), ids)
    for rater in raters:
        lock(rater.batch)  # Finishing approves pay, under the same lock.
        rater = lock(rater)
        done = []
        if pay is not None and pay != rater.pay:
            rater.pay = pay
            done.append((f"pay {pay or 'undecided'}", reason))
        if bonus is not None and bonus != rater.bonus:
            rater.bonus = bonus
            done.append(("bonus", f"{campaign.currency} {bonus:.2f} {reason}".strip()))
        rater.save(update_fields=["pay", "bonus"])
        for action, detail in done:
            Event.objects.create(
                campaign=campaign, rater=rater, by=by, action=action, detail=detail
            )
    return len(raters)


@transaction.atomic
def revoke_tokens(
    *, campaign: Campaign, ids: Collection[str], reason: str = "", by: User | None = None
) -> int:
    """No browser can then read, change or withdraw their answers. They can still finish, by id."""
    raters = _raters(lock(campaign), ids)
    RaterToken.objects.filter(batch__rater__in=raters).update(revoked=True)
    Event.objects.bulk_create(
        Event(campaign=campaign, rater=rater, by=by, action="tokens revoked", detail=reason)
        for rater in raters
    )
    return len(raters)


def _raters(campaign: Campaign, ids: Collection[str]) -> list[Rater]:
    if not ids:
        raise RelatumError("Choose at least one rater.")
    raters = list(campaign.raters.filter(pk__in=ids).select_related("batch"))
    for missing in set(ids) - {rater.id for rater in raters}:
        raise RelatumError(f"This campaign has no rater {quoted(missing)}.")
    return raters
