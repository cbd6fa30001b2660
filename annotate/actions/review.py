"""A researcher's decisions about raters. Whether to use their work and to pay them are separate."""

from collections.abc import Collection
from decimal import Decimal

from django.db import transaction

from annotate.actions import slots
from annotate.models import Campaign, Event, Rater, RaterToken
from annotate.queries.pay import pay_summary, payments
from projects.errors import Refusal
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
    reward: Decimal | None = None,
    reason: str = "",
    by: User | None = None,
) -> list[Rater]:
    """Record a decision for the lists, and return the raters. It moves no money.

    `pay`, `bonus` and `reward` each replace what the raters have, unless they are None. A `reward`
    corrects the one that they were promised, and is in the campaign's present currency.
    """
    if pay == Rater.Pay.DECLINED and not reason:
        raise RelatumError("Give a reason for declining pay.", code="reason_required")
    campaign, changed = lock(campaign), []
    for rater in _raters(campaign, ids):
        lock(rater.batch)  # Finishing approves pay, under the same lock.
        rater = lock(rater)
        done = []
        if pay is not None and pay != rater.pay:
            rater.pay = pay
            done.append((f"pay {pay or 'undecided'}", reason))
        if reward is not None and (reward, campaign.currency) != (rater.reward, rater.currency):
            was = "none" if rater.reward is None else f"{rater.currency} {rater.reward}"
            rater.reward, rater.currency = reward, campaign.currency
            done.append(("reward", f"from {was} to {rater.currency} {reward:.2f} {reason}"))
        if bonus is not None and bonus != rater.bonus:
            rater.bonus = bonus
            done.append(("bonus", f"{rater.currency or campaign.currency} {bonus:.2f} {reason}"))
        rater.save(update_fields=["pay", "bonus", "reward", "currency"])
        changed.append(rater)
        for action, detail in done:
            Event.objects.create(
                campaign=campaign, rater=rater, by=by, action=action, detail=detail.strip()
            )
    return changed


@transaction.atomic
def top_up(*, campaign: Campaign, total: Decimal, by: User | None = None) -> int:
    """Give each approved rater what they lack of the minimum, and return how many did.

    It is refused unless `total`, the sum that the researcher saw, is still the right one.
    """
    campaign = lock(campaign)
    summary = pay_summary(campaign, payments(campaign))
    if not summary.shortfalls or total != summary.top_up_total:
        cause = f"The top-up now comes to {campaign.currency} {summary.top_up_total:.2f}"
        cause = cause if summary.shortfalls else "Nobody is below the minimum now"
        raise Refusal("amount_changed", f"{cause}, so nothing was added.")
    field = "reward" if campaign.recruiting.adjusts_rewards else "bonus"
    for rater in _raters(campaign, summary.shortfalls):
        raised = {field: getattr(rater, field) + summary.shortfalls[rater.id]}
        set_pay(campaign=campaign, ids=[rater.id], reason="to reach the minimum", by=by, **raised)
    return len(summary.shortfalls)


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
        raise RelatumError("Choose at least one rater.", code="no_raters")
    raters = list(campaign.raters.filter(pk__in=ids).select_related("batch"))
    for missing in set(ids) - {rater.id for rater in raters}:
        raise RelatumError(f"This campaign has no rater {quoted(missing)}.", code="unknown_rater")
    return raters
