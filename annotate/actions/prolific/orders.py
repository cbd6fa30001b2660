"""What an owner does with orders. Money moves only on a confirmation of the exact amount."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.actions.campaigns import edit_campaign
from annotate.actions.prolific import bonuses, launching, reviewing
from annotate.actions.prolific.schedule import wake
from annotate.actions.prolific.steps import Steps, move
from annotate.models import Campaign, Order, ProlificStudy
from annotate.models.prolific import QUOTE_HOLDS
from annotate.queries.plan import campaign_plan
from annotate.queries.prolific import (
    PILOT_PLACES,
    client_for,
    default_listing,
    people_of,
    places_needed,
    study_of,
)
from projects.access import require
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Role, User
from relatum.errors import RelatumError

MOST_PLACES = 10_000
STEPS: dict[str, Steps] = {
    Order.Kind.PUBLISH: launching.PUBLISH,
    Order.Kind.PLACES: launching.PLACES,
    Order.Kind.APPROVE: reviewing.REVIEW,
    Order.Kind.RETURN: reviewing.REVIEW,
    Order.Kind.REJECT: reviewing.REVIEW,
    Order.Kind.BONUS: bonuses.BONUS,
}


@transaction.atomic
def ask_order(
    *,
    campaign: Campaign,
    kind: str,
    by: User,
    places: int | None = None,
    listing: Mapping[str, Any] | None = None,
    reward: Decimal | None = None,
    submissions: Sequence[str] = (),
    category: str = "",
    message: str = "",
) -> Order:
    """Have an order priced. It spends nothing, and replaces any that is not confirmed.

    Args:
        campaign: One that recruits on Prolific.
        kind: One of `Order.Kind`.
        by: An owner.
        places: To publish, a pilot's by default. To add, those that the campaign needs.
        listing: For publishing: changes to `default_listing`.
        reward: For publishing: the campaign's new reward.
        submissions: To decide. By default, those whom the decisions under “Pay” call for.
        category: The reason for a rejection.
        message: What those who are rejected, or asked to return, read.
    """
    require(campaign, by, Role.OWNER)
    campaign = lock(campaign)
    if campaign.recruiting.route != "prolific":
        raise Refusal("not_prolific", "This campaign does not recruit on Prolific.")
    client_for(campaign.project)
    study, _ = ProlificStudy.objects.get_or_create(campaign=campaign)
    if study.orders.filter(state__in=Order.UNDER_WAY).exists():
        raise Refusal("order_under_way", "Another order is being sent. Wait until it has ended.")
    study.orders.filter(state__in=Order.UNCONFIRMED).update(state=Order.State.DROPPED)
    order = Order(project=campaign.project, study=study, kind=kind, by=by)
    if kind == Order.Kind.PUBLISH:
        if reward is not None and not study.published_at:
            edit_campaign(campaign=campaign, by=by, reward=reward)
        study.listing, study.discarded = default_listing(campaign) | dict(listing or {}), False
        study.campaign = campaign
        study.save(update_fields=["listing", "discarded"])
        order.places = _places(places, min(PILOT_PLACES, campaign_plan(campaign).places_left))
    elif kind == Order.Kind.PLACES:
        order.places = _places(places, places_needed(study, people_of(study)))
    elif kind != Order.Kind.BONUS:
        order.lines = [{"id": id} for id in dict.fromkeys(submissions)]
        order.details = {"category": category, "message": " ".join(message.split())}
    STEPS[kind].check(order)
    order.save()
    wake(campaign)
    return order


@transaction.atomic
def confirm_order(*, order: Order, amount: Decimal, by: User) -> Order:
    """Have it sent, if `amount` is the one that was quoted. A second call changes nothing."""
    require(order, by, Role.OWNER)
    campaign, order, now = lock(order.study.campaign), lock(order), timezone.now()
    if amount != order.amount:
        cause = f"The amount is {order.amount}." if order.quoted_at else "It has no price yet."
        raise Refusal("amount_changed", f"{cause} Nothing was confirmed.")
    if order.confirmed_at and order.state != Order.State.DROPPED:
        return order
    if order.state != Order.State.QUOTED or (order.quoted_at or now) + QUOTE_HOLDS < now:
        raise Refusal("quote_ended", "This price no longer holds. Get it again.")
    if order.lacks_funds:
        cause = f"The workspace has only {order.study.currency} {order.balance}."
        raise Refusal("no_funds", f"{cause} Add funds on Prolific, and get the price again.")
    client_for(campaign.project)
    STEPS[order.kind].check(order)
    move(order, Order.State.CONFIRMED, by=by, confirmed_at=now)
    wake(campaign)
    return order


@transaction.atomic
def drop_order(*, order: Order, by: User) -> Order:
    """Cancel an order that has not been sent."""
    require(order, by, Role.OWNER)
    lock(order.study.campaign)
    if (order := lock(order)).state not in (*Order.UNCONFIRMED, Order.State.CONFIRMED):
        raise Refusal(
            "order_sent", "This order has been sent or has ended, and cannot be cancelled."
        )
    move(order, Order.State.DROPPED, by=by)
    return order


@transaction.atomic
def discard_draft(*, campaign: Campaign, by: User) -> None:
    """Have the campaign's draft on Prolific deleted."""
    require(campaign, by, Role.OWNER)
    study = study_of(lock(campaign))
    if study is None or study.is_fixed:
        raise Refusal("no_draft", "The campaign has no draft on Prolific that can be discarded.")
    study.orders.filter(state__in=Order.UNCONFIRMED).update(state=Order.State.DROPPED)
    study.discarded = True
    study.save(update_fields=["discarded"])
    wake(campaign)


@transaction.atomic
def refresh_study(*, campaign: Campaign) -> None:
    """Have Prolific read now."""
    wake(campaign)


def _places(given: int | None, usual: int) -> int:
    if not 1 <= (places := usual if given is None else given) <= MOST_PLACES:
        cause = "The campaign needs no further places. " * (given is None)
        raise RelatumError(f"{cause}Give 1 to {MOST_PLACES:,} places.", code="wrong_places")
    return places
