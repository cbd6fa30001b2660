"""Orders that buy places: publishing a study, and adding to it."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django.db import transaction

from annotate.actions import states
from annotate.actions.prolific.address import public_address, require_reachable
from annotate.actions.prolific.reconciling import note_study
from annotate.actions.prolific.steps import Steps
from annotate.models import Campaign, Order, ProlificStudy
from annotate.queries.checklist import require_workable
from annotate.queries.links import entry_url
from annotate.queries.prolific import account_of
from annotate.recruiters.prolific.client import (
    Client,
    Refused,
    Reply,
    Unanswered,
    as_cents,
    money,
    part,
)
from annotate.recruiters.prolific.study import describe_study, filters_for
from projects.errors import Refusal
from projects.locks import lock

_DRAFT = "UNPUBLISHED"


def _described(order: Order) -> dict[str, Any]:
    campaign = order.study.campaign
    link = entry_url(campaign, public_address() + campaign.rater_path)
    described = describe_study(campaign, order.study.listing, link)
    return described | {"total_available_places": order.places}


def _require_open(campaign: Campaign) -> None:
    if campaign.status not in (Campaign.State.DRAFT, Campaign.State.OPEN):
        cause = f"The campaign is {campaign.status}, so participants would be turned away."
        raise Refusal("not_open", cause)


def _check_publishing(order: Order) -> None:
    study, campaign = order.study, order.study.campaign
    if study.published_at:
        raise Refusal("published", "This study is published already.")
    if campaign.simulated:
        raise Refusal("simulated", "This campaign is marked as simulated. Pay people in a copy.")
    _require_open(campaign)
    require_workable(campaign)
    if not campaign.exits.get("completed", {}).get("code"):
        raise Refusal("no_code", "Prolific needs a code for “Completed”. See the settings.")
    least = campaign.lowest_hourly * study.listing["minutes"] / 60
    if (campaign.reward or 0) < least:
        cause = f"For {study.listing['minutes']} minutes, the reward must be at least "
        least = least.quantize(Decimal("0.01"), "ROUND_UP")
        raise Refusal("low_pay", f"{cause}{campaign.currency} {least}.")
    if order.quoted_at and not study.remote_id:
        raise Refusal("order_changed", "The draft on Prolific is gone. Get the price again.")
    described = _described(order)
    is_changed = order.details.get("study", described) != described
    if is_changed or (order.quoted_at and campaign.currency != study.currency):
        raise Refusal("order_changed", "The campaign has changed since. Get the price again.")


def _quote_publishing(order: Order, client: Client) -> None:
    study, campaign = order.study, order.study.campaign
    account = account_of(campaign.project)
    if account is None or (place := account.place) is None:
        raise Refusal("not_connected", "Choose a workspace and a project on Prolific first.")
    require_reachable()
    funds = client.get(f"/workspaces/{place['workspace']}/balance/")
    if (currency := part(funds, "currency_code")) != campaign.currency:
        cause = f"The workspace pays in {currency}, but the reward is in {campaign.currency}."
        raise Refusal("other_currency", f"{cause} Change that in the campaign's settings.")
    # The name finds a draft again whose reply was lost.
    name = f"{campaign.name[:60]} (Relatum {campaign.id})"
    listed = list(client.listed(f"/projects/{place['id']}/studies/"))
    ours = [one for one in listed if str(one.get("internal_name")).endswith(f" {campaign.id})")]
    earlier = [part(one, "id") for one in listed if one.get("status") != _DRAFT]
    filters = filters_for(client, study.listing, earlier)
    described = _described(order)
    body = described | {"internal_name": name, "project": place["id"], "filters": filters}
    # One that is published counts before any draft, as after restoring a backup.
    ours.sort(key=lambda one: one.get("status") == _DRAFT)
    study.remote_id = study.remote_id or (part(ours[0], "id") if ours else "")
    study.workspace, study.currency = place["workspace"], currency
    study.save(update_fields=["remote_id", "workspace", "currency"])
    if not study.remote_id:
        study.remote_id = part(client.once("POST", "/studies/", body), "id")
        study.save(update_fields=["remote_id"])
    elif not _is_published(study, client.get(study.path)):
        client.once("PATCH", study.path, body)
    if _is_published(study, draft := client.get(study.path)):
        raise Refusal("published", "This study is published already.")
    _require_echo(draft, described | {"project": place["id"]})
    eligible = client.once(
        "POST", "/eligibility-count/", {"filters": filters, "workspace_id": study.workspace}
    )
    order.details = {"study": described, "project": place["id"], "eligible": eligible.get("count")}
    order.amount, order.balance = _cost(client, order), money(funds, "available_balance")


def _publish(order: Order, client: Client) -> Decimal:
    study = order.study
    if not _is_published(study, draft := client.get(study.path)):
        _require_echo(draft, order.details["study"] | {"project": order.details["project"]})
        _require_same_cost(client, order)
        with transaction.atomic():
            study.campaign = lock(study.campaign)
            _check_publishing(order)
            if study.campaign.state == Campaign.State.DRAFT:
                states.change_state(campaign=study.campaign, step="launch", by=order.by)
        request = ("POST", f"{study.path}transition/", {"action": "PUBLISH"})
        _change(study, client, request, is_done=lambda: study.status != _DRAFT)
    if study.status in (_DRAFT, "PUBLISHING"):
        raise Unanswered("Prolific has not published the study yet.")
    return order.amount or Decimal(0)


def _check_places(order: Order) -> None:
    if not order.study.published_at:
        raise Refusal("not_published", "Publish the study first.")
    _require_open(order.study.campaign)


def _quote_places(order: Order, client: Client) -> None:
    study = order.study
    require_reachable()
    note_study(study, client.get(study.path))
    # Any rise restarts a stopped study, and so also opens the places that it never filled.
    base = study.places if study.is_running else min(study.places_taken, study.places)
    total = max(base + order.places, study.places + 1)
    order.places, order.details = total - base, {"from": study.places, "total": total}
    funds = client.get(f"/workspaces/{study.workspace}/balance/")
    order.amount, order.balance = _cost(client, order), money(funds, "available_balance")


def _add_places(order: Order, client: Client) -> Decimal:
    study, total = order.study, order.details["total"]
    note_study(study, client.get(study.path))
    if study.places != total:
        _check_places(order)
        reopened = 0 if study.is_running else study.places - study.places_taken
        if study.places != order.details["from"] or total - study.places + reopened > order.places:
            raise Refusal(
                "order_changed", "The study has changed on Prolific. Get the price again."
            )
        _require_same_cost(client, order)
        request = ("PATCH", study.path, {"total_available_places": total})
        _change(study, client, request, is_done=lambda: study.places == total)
        if study.places != total:
            raise Unanswered("Prolific has not added the places yet.")
    return order.amount or Decimal(0)


def _change(
    study: ProlificStudy,
    client: Client,
    request: tuple[str, str, Reply],
    is_done: Callable[[], bool],
) -> None:
    """Prolific may refuse a `request` just because an earlier copy of it has arrived late."""
    try:
        note_study(study, client.once(*request))
    except Refused:
        note_study(study, client.get(study.path))
        if not is_done():
            raise


def _is_published(study: ProlificStudy, reply: Reply) -> bool:
    note_study(study, reply)
    return study.status != _DRAFT


def _require_echo(draft: Reply, sent: dict[str, Any]) -> None:
    exact = ("reward", "total_available_places", "external_study_url")
    changed = [name for name in exact if draft.get(name) != sent[name]]
    if (draft.get("project") or sent["project"]) != sent["project"]:
        changed.append("project")  # Another workspace may then pay.
    if _codes(draft) not in (set(), _codes(sent)):
        changed.append("completion_codes")
    if changed:
        cause = f"The draft on Prolific has another “{changed[0]}” than Relatum sent."
        raise Refusal("wrong_echo", f"{cause} Nothing was published. Get the price again.")


def _codes(study: Reply) -> set[tuple[str, bool]]:
    """Each code, and whether it pays by itself."""
    return {
        (one.get("code"), "AUTOMATICALLY_APPROVE" in str(one.get("actions")))
        for one in study.get("completion_codes") or ()
    }


def _cost(client: Client, order: Order) -> Decimal:
    """With Prolific's fee and any tax."""
    reward = as_cents(order.study.reward or Decimal(0))
    body = {"reward": reward, "total_available_places": order.places}
    return money(client.repeated("POST", "/study-cost-calculator/", body), "total_cost")


def _require_same_cost(client: Client, order: Order) -> None:
    if (cost := _cost(client, order)) != order.amount:
        cause = f"Prolific now asks {order.study.currency} {cost}, not {order.amount}."
        raise Refusal("amount_changed", f"{cause} Nothing was spent.")


PUBLISH = Steps(_check_publishing, _quote_publishing, _publish)
PLACES = Steps(_check_places, _quote_places, _add_places)
