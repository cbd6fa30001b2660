"""Orders that pay bonuses. Prolific pays again at each repeat, so one is sent at most once.

A rater's bonus is a total. They are owed that, less what Prolific shows or Relatum has sent.
"""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.actions.prolific.steps import Steps, move
from annotate.models import Order, ProlificStudy, Submission
from annotate.queries.prolific import people_of
from annotate.recruiters.prolific.client import Client, as_cents, from_cents, money, part
from projects.access import require
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Role, User

MOST_LINES = 200
TIME_TO_SHOW = timedelta(minutes=15)
"""Prolific moves the money within minutes."""


def _owed(study: ProlificStudy) -> list[dict[str, Any]]:
    return [
        {
            "id": one.submission.remote_id,
            "before": as_cents(one.bonus_paid),
            "cents": as_cents(one.bonus_owed),
        }
        for one in people_of(study)
        if one.submission and one.rater and one.bonus_owed
        if one.rater.currency in ("", study.currency)
    ]


def _check(order: Order) -> None:
    if not (owed := _owed(order.study)):
        raise Refusal("no_bonuses", "No bonus is owed to anyone with a submission in this study.")
    # Prolific shows only sums, in which a further bonus would pass for the doubtful one.
    if order.study.orders.filter(state=Order.State.UNKNOWN).exists():
        raise Refusal("bonus_undecided", "First say whether the earlier bonuses were paid.")
    if any(line not in owed for line in order.lines):
        raise Refusal("order_changed", "The bonuses have changed since. Get the price again.")


def _read_shown(study: ProlificStudy, client: Client, lines: list[dict]) -> None:
    for line in lines:
        submission = Submission.objects.get(study=study, remote_id=line["id"])
        reply = client.get(submission.path)
        submission.bonus_shown = from_cents(sum(reply.get("bonus_payments") or ()))
        submission.save(update_fields=["bonus_shown"])


def _quote(order: Order, client: Client) -> None:
    study = order.study
    _read_shown(study, client, _owed(study))
    _check(order)
    order.lines = _owed(study)[:MOST_LINES]
    # Here alone, Prolific takes pounds or dollars, and not cents.
    rows = "\n".join(f"{line['id']},{from_cents(line['cents'])}" for line in order.lines)
    body = {"study_id": study.remote_id, "csv_bonuses": rows}
    batch = client.once("POST", "/submissions/bonus-payments/", body)
    asked, total = (
        from_cents(sum(line["cents"] for line in order.lines)),
        money(batch, "total_amount"),
    )
    extra = money(batch, "fees") + money(batch, "vat")
    if money(batch, "amount") != asked or abs(total - asked - extra) > Decimal("0.01"):
        cause = f"Relatum asked for {asked}, but Prolific read {money(batch, 'amount')}"
        raise Refusal("wrong_echo", f"{cause}, and {total} with fees. Nothing was paid.")
    order.details, order.amount = {"batch": part(batch, "id"), "bonuses": str(asked)}, total
    order.balance = money(
        client.get(f"/workspaces/{study.workspace}/balance/"), "available_balance"
    )


def _pay(order: Order, client: Client) -> Decimal:
    client.once("POST", f"/bulk-bonus-payments/{order.details['batch']}/pay/")
    return order.amount or Decimal(0)


def look_at(order: Order, client: Client) -> None:
    """Read what Prolific shows as paid to the people of an `order`."""
    started = timezone.now()
    _read_shown(order.study, client, order.lines)
    if order.sent_at and started > order.sent_at + TIME_TO_SHOW:
        order.details["waited"] = True
        order.save(update_fields=["details"])


def unchecked(study: ProlificStudy) -> list[Order]:
    """Payments that have not been looked for since they had time to show."""
    sent = study.orders.filter(kind=Order.Kind.BONUS, state=Order.State.DONE)
    return [order for order in sent if not order.details.get("waited")]


def follow_up(study: ProlificStudy, client: Client) -> None:
    """Prolific's reply only accepts a payment, so one that never shows is put to the owner too."""
    for order in study.orders.filter(state=Order.State.UNKNOWN):
        look_at(order, client)
    for order in unchecked(study):
        if order.sent_at and timezone.now() > order.sent_at + TIME_TO_SHOW:
            _read_shown(study, client, order.lines)
            order.details["waited"] = True
            if len(lines_shown(order)) == len(order.lines):
                order.save(update_fields=["details"])
                continue
            cause = {"error": "Prolific does not show all of it.", "error_code": "not_shown"}
            move(order, Order.State.UNKNOWN, details=order.details, spent=None, **cause)


def lines_shown(order: Order) -> list[str]:
    """The submissions for which Prolific shows the payment of this `order`."""
    shown = dict(order.study.submissions.values_list("remote_id", "bonus_shown"))
    return [
        line["id"]
        for line in order.lines
        if as_cents(shown.get(line["id"]) or Decimal(0)) >= line["before"] + line["cents"]
    ]


@transaction.atomic
def settle_order(*, order: Order, paid: bool, by: User) -> Order:
    """Decide a payment whose reply was lost. If not `paid`, what Prolific lacks is owed again."""
    require(order, by, Role.OWNER)
    lock(order.study.campaign)
    if (order := lock(order)).state != Order.State.UNKNOWN:
        raise Refusal("not_unknown", "This order is not waiting for such a decision.")
    shown = lines_shown(order)
    if paid or len(shown) == len(order.lines):
        move(order, Order.State.DONE, spent=order.amount, by=by, error="", error_code="")
        return order
    if not order.details.get("waited"):
        minutes = TIME_TO_SHOW.seconds // 60
        cause = f"The money may still be on its way. Decide when {minutes} minutes have passed."
        raise Refusal("too_early", cause)
    lines = [line | {"unpaid": line["id"] not in shown} for line in order.lines]
    share = Decimal(sum(line["cents"] for line in lines if not line["unpaid"]))
    spent = round((order.amount or 0) * share / sum(line["cents"] for line in lines), 2)
    state, error = Order.State.DONE if shown else Order.State.FAILED, "An owner found it unpaid."
    error = f"It was paid to {len(shown):,} of {len(lines):,}." if shown else error
    move(order, state, lines=lines, spent=spent, by=by, error=error, error_code="unpaid")
    return order


BONUS = Steps(_check, _quote, _pay, before_sending=look_at, is_repeatable=False)
