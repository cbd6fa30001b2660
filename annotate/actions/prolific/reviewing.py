"""Orders that decide submissions: approving, asking for a return, and rejecting."""

from collections.abc import Callable
from decimal import Decimal

from annotate.actions.prolific.reconciling import note_submission
from annotate.actions.prolific.steps import Steps
from annotate.models import Item, Order, Rater, Rating, Submission
from annotate.queries.pay import pay_summary, payments
from annotate.queries.plan import campaign_plan
from annotate.queries.prolific import Person, people_of
from annotate.queries.quality import check_tallies
from annotate.recruiters.prolific.client import Client, Refused, Reply
from annotate.recruiters.prolific.study import REJECTIONS, SHORTEST_REJECTION
from projects.errors import Refusal
from relatum.errors import RelatumError

_NEW_REWARD = "The reward has changed on Prolific. Get the price again."
_RETURN_REASON = "You did not finish the study."
_RETURN_REASONS: dict[str, str] = {
    Rater.Outcome.FAILED_COMPREHENSION: "You did not pass the comprehension check in two tries.",
    Rater.Outcome.WITHDRAWN: "You withdrew from the study.",
    Rater.Outcome.FAILED_ATTENTION: "You missed the attention checks.",
    Rater.Outcome.COMPLETED: "The researcher asks you to return this study.",
}


def _may_approve(person: Person) -> bool:
    return person.status == Submission.AWAITING and person.pay != Rater.Pay.DECLINED


def _may_reject(person: Person) -> bool:
    return person.status == Submission.AWAITING and person.pay != Rater.Pay.APPROVED


# For each kind: whom it takes unless told, whom it may take, and why not others.
_RULES: dict[str, tuple[Callable[[Person], bool], Callable[[Person], bool], str]] = {
    Order.Kind.APPROVE: (
        lambda person: person.is_to_approve,
        _may_approve,
        "is not awaiting review, or is declined under “Pay”",
    ),
    Order.Kind.RETURN: (
        lambda person: person.is_to_return,
        lambda person: person.can_return,
        "is decided or has been asked already, or is approved under “Pay”",
    ),
    Order.Kind.REJECT: (
        lambda person: False,
        _may_reject,
        "is not awaiting review, or is approved under “Pay”",
    ),
}


def _people(order: Order) -> list[Person]:
    """Those whom the `order` names or, if it names nobody, those whom it suits."""
    known = {one.submission.remote_id: one for one in people_of(order.study) if one.submission}
    if not order.lines and not order.quoted_at:
        return list(filter(_RULES[order.kind][0], known.values()))
    for missing in {line["id"] for line in order.lines} - known.keys():
        raise RelatumError(f"The study has no submission {missing}.", code="unknown_submission")
    return [known[line["id"]] for line in order.lines]


def _check(order: Order) -> None:
    _, may_take, why_not = _RULES[order.kind]
    if not (people := _people(order)):
        raise Refusal("no_submissions", "No submission is waiting for that. Tick those you mean.")
    for person in people:
        if not may_take(person):
            raise Refusal("order_changed", f"The work of {person.participant} {why_not}.")
    if order.kind == Order.Kind.REJECT:
        _require_valid_reason(order, people)
    if order.quoted_at and order.amount != _amount(order):
        raise Refusal("amount_changed", _NEW_REWARD)


def _require_valid_reason(order: Order, people: list[Person]) -> None:
    category, campaign = order.details.get("category"), order.study.campaign
    if category not in REJECTIONS or len(order.details.get("message", "")) < SHORTEST_REJECTION:
        cause = f"Choose a reason, and explain it in at least {SHORTEST_REJECTION} characters."
        raise RelatumError(cause, code="reason_required")
    needed = pay_summary(campaign, payments(campaign)).failures_to_refuse
    needed = needed or campaign.recruiting.failures_to_refuse_pay(campaign_plan(campaign).minutes)
    tallies = check_tallies(campaign)
    missed = {
        rater: tallies[batch, Item.Role.ATTENTION].missed
        for rater, batch in campaign.batches.values_list("rater", "pk")
    }
    codes = {
        way_out["code"]: outcome
        for outcome, way_out in campaign.exits.items()
        if way_out.get("code")
    }
    for person in people:
        rater, code = person.rater, person.submission.code if person.submission else ""
        outcome = rater.outcome if rater and rater.outcome else codes.get(code)
        answered = rater is not None and Rating.objects.filter(item__batch=rater.batch).exists()
        if outcome in ("failed_comprehension", "withdrawn", "no_consent", "full"):
            fault = "was stopped before the end, so ask them to return the study"
        elif category == "FAILED_CHECK" and missed.get(rater.id if rater else "", 0) < (
            needed or 1
        ):
            fault = f"missed fewer attention checks than the {needed} that a rejection takes"
        elif category == "NO_DATA" and (answered or person.finished_here):
            fault = "gave answers"
        elif category in ("NO_CODE", "BAD_CODE") and person.finished_here:
            fault = "finished here, whatever code they entered"
        elif category in ("NO_CODE", "BAD_CODE") and code in codes:
            fault = "entered one of the study's codes"
        else:
            continue
        raise Refusal("invalid_reason", f"{person.participant} {fault}.")


def _quote(order: Order, client: Client) -> None:
    people = _people(order)
    order.lines = [{"id": one.submission.remote_id} for one in people if one.submission]
    order.amount = _amount(order)


def _amount(order: Order) -> Decimal:
    reward = order.study.reward if order.kind == Order.Kind.APPROVE else None
    return (reward or Decimal(0)) * len(order.lines)


def _send(order: Order, client: Client) -> Decimal:
    """One at a time, so that each reply says how it ended. Any that no longer fits is left."""
    study, faults = order.study, list[Refused]()
    for person in _people(order):
        assert person.submission
        try:
            note_submission(study, client.get(path := person.submission.path))
            person.submission.refresh_from_db()
            if person.rater:
                person.rater.refresh_from_db()
            if _RULES[order.kind][1](person):
                _decide(order, client, person, path)
                note_submission(study, client.get(path))
        except Refused as error:
            faults.append(error)
    done = sum(_is_done(order, one) for one in _people(order))
    if left := len(order.lines) - done:
        cause = str(faults[0]) if faults else "They were decided in another way meanwhile."
        order.error = f"{left:,} of {len(order.lines):,} were left as they are. {cause}"
        order.error_code = "partly_done"
    return (order.amount or Decimal(0)) / len(order.lines) * done


def _decide(order: Order, client: Client, person: Person, path: str) -> Reply:
    if order.kind == Order.Kind.RETURN:
        usual = _RETURN_REASONS.get(person.rater.outcome if person.rater else "", _RETURN_REASON)
        body = {"request_return_reasons": [order.details.get("message") or usual]}
        return client.once("POST", f"{path}request-return/", body)
    if order.kind == Order.Kind.APPROVE:
        if order.amount != _amount(order):  # Since an earlier try.
            raise Refused(_NEW_REWARD)
        return client.repeated("POST", f"{path}transition/", {"action": "APPROVE"})
    reason = {"message": order.details["message"], "rejection_category": order.details["category"]}
    return client.repeated("POST", f"{path}transition/", {"action": "REJECT", **reason})


def _is_done(order: Order, person: Person) -> bool:
    if order.kind == Order.Kind.RETURN:
        is_asked = person.submission is not None and person.submission.return_requested
        return is_asked or person.status == "RETURNED"
    return person.status == ("APPROVED" if order.kind == Order.Kind.APPROVE else "REJECTED")


REVIEW = Steps(_check, _quote, _send)
