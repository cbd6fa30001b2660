"""What each kind of order must say about itself, and how an order moves from state to state."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction

from annotate.models import Event, Order
from annotate.recruiters.prolific.client import Client


@dataclass(frozen=True)
class Steps:
    check: Callable[[Order], None]
    """Refuses an order that no longer fits the campaign. It runs before each of the other steps."""
    quote: Callable[[Order, Client], None]
    """Fills in its `amount`, and whatever else sending needs. It spends nothing."""
    send: Callable[[Order, Client], Decimal]
    """Returns what was spent."""
    is_repeatable: bool = True
    """If so, `send` reads Prolific's state first, and does only what is still undone."""
    before_sending: Callable[[Order, Client], None] = lambda order, client: None
    """Reads what the last `check` needs."""


def move(order: Order, to: str, **fields: Any) -> bool:
    """Change the state of an `order`, unless somebody else has done so, and log it if it counts."""
    with transaction.atomic():
        if not Order.objects.filter(pk=order.pk, state=order.state).update(state=to, **fields):
            return False
        order.refresh_from_db()
        if order.confirmed_at and to != Order.State.SENDING:
            amount = order.amount if order.spent is None else order.spent
            money = f", {order.study.currency} {amount}" if amount else ""
            Event.objects.create(
                campaign=order.study.campaign,
                by=order.by,
                action=f"order {to}",
                detail=f"On Prolific. {order}{money}.",
            )
    return True
