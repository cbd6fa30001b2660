"""A campaign's raters: their quality under pseudonyms, and their pay under their own ids."""

from decimal import Decimal
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from annotate.actions import outcomes, review
from annotate.forms.campaigns import DecisionForm
from annotate.models import Campaign, Item, Rater
from annotate.queries import pay
from annotate.queries.exports import RATERS_FILE, answer_status
from annotate.queries.quality import campaign_quality
from projects.access import fetch
from projects.downloads import download, download_file, table_file_format
from projects.models import Role
from projects.pages import Request, bind, first_error, page, show_error
from relatum.errors import RelatumError

_ROWS_A_PAGE = 200
_PAY_WORDS = {
    "approved": "approved",
    "declined": "declined",
    "return": "put on the return list",
    "undecided": "left undecided",
}


def raters(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    if request.method == "POST" and _decide(request, campaign):
        return redirect(request.get_full_path())
    quality, ids = campaign_quality(campaign), campaign.raters.values_list("pk", flat=True)
    views = {
        "all": list(ids),
        "flagged": list(quality.flagged),
        "automation": quality.automated,
        "excluded": list(ids.filter(excluded=True)),
    }
    show = wanted if (wanted := request.GET.get("show", "")) in views else "all"
    shown = Paginator(views[show], _ROWS_A_PAGE).get_page(request.GET.get("page"))
    return _list_page(
        request,
        "annotate/raters.html",
        campaign,
        show=show,
        automation=quality.automation,
        views=[(name, len(rows)) for name, rows in views.items()],
        shown=shown,
        reports=quality.reports_of(shown.object_list),
        events=campaign.events.select_related("rater", "by")[:_ROWS_A_PAGE],
    )


def rater_page(request: Request, id: str) -> HttpResponse:
    rater = fetch(Rater, request.user, id, Role.EDITOR)
    campaign = rater.campaign
    if request.method == "POST":
        if request.POST.get("decision") == "withdraw":
            outcomes.withdraw(rater=rater, now=timezone.now(), by=request.user)
        else:
            _decide(request, campaign)
        return redirect(request.get_full_path())
    items = rater.batch.items.exclude(rating=None).with_words().select_related("rating")
    shown = Paginator(items, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        "annotate/rater.html",
        campaign.project,
        campaign=campaign,
        rater=rater,
        report=campaign_quality(campaign).reports([rater])[0],
        shown=shown,
        answers=[
            (
                *(item, _status(item, rater)),
                *map(
                    campaign.judgment.in_words,
                    (item.rating.value, (item.expected or {}).get("low")),
                ),
            )
            for item in shown
        ],
        background=zip(campaign.background, rater.background, strict=False),
        events=rater.events.select_related("rater", "by"),
    )


def download_raters(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    content = RATERS_FILE.open(campaign, table_file_format(file_format))
    return download_file(
        content, name=f"{campaign} raters", file_format=file_format, simulated=campaign.simulated
    )


def pay_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    if request.method == "POST" and _decide(request, campaign):
        return redirect(request.get_full_path())
    summary, notes = pay.pay_overview(campaign)
    found = pay.find_raters(campaign, request.GET.get("q", "").strip())
    shown = Paginator(found, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    listed = Rater.objects.filter(pk__in=shown.object_list).select_related("batch", "consent")
    context = {"summary": summary, "notes": notes, "rows": pay.payments(campaign, listed)}
    return _list_page(request, "annotate/pay.html", campaign, shown=shown, **context)


def download_pay(request: Request, id: str, list: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    if list not in pay.PAY_FILES:
        raise Http404
    write, file_format = pay.PAY_FILES[list]
    name = f"{campaign} {list}"
    return download(
        write(campaign), name=name, file_format=file_format, simulated=campaign.simulated
    )


def _status(item: Item, rater: Rater) -> str:
    return answer_status(
        item.role, item.rating.value, holds_slot=item.holds_slot, excluded=rater.excluded
    )


def _list_page(request: Request, template: str, campaign: Campaign, **context: Any) -> HttpResponse:
    """A POST gets here only if its decision was refused, and then keeps its ticks."""
    context |= {"campaign": campaign, "ticked": set(request.POST.getlist("rater"))}
    response = page(request, template, campaign.project, **context)
    if request.method == "POST":
        response.status_code = HTTPStatus.BAD_REQUEST
    return response


def _decide(request: Request, campaign: Campaign) -> bool:
    """Return whether it was done. If not, the page is shown again with what was entered."""
    form = bind(DecisionForm, request)
    try:
        if not form.is_valid():
            raise first_error(form)
        count, done = _carry_out(request, campaign, **form.cleaned_data)
    except RelatumError as error:
        show_error(request, error)
        return False
    messages.success(request, f"{count} {'rater' if count == 1 else 'raters'} {done}.", "decided")
    return True


def _carry_out(
    request: Request, campaign: Campaign, *, reason: str, total: Decimal | None, **amounts: Any
) -> tuple[int, str]:
    """How many raters the decision changed, and words for what it did."""
    decision, ids = request.POST.get("decision", ""), request.POST.getlist("rater")
    common: dict[str, Any] = {
        "campaign": campaign,
        "ids": ids,
        "reason": reason,
        "by": request.user,
    }
    if decision in ("excluded", "reinstated"):
        return review.set_excluded(excluded=decision == "excluded", **common), decision
    if decision == "signed out":
        return review.revoke_tokens(**common), decision
    if decision == "topped up" and total is not None:
        return review.top_up(campaign=campaign, total=total, by=request.user), decision
    done = [_PAY_WORDS[decision]] if decision in _PAY_WORDS else []
    given = {name: amount for name, amount in amounts.items() if amount is not None}
    if not (done or given):
        raise RelatumError("Enter the amount; a bonus of 0 removes one.", code="amount_required")
    chosen = ("" if decision == "undecided" else decision) if done else None
    changed = review.set_pay(pay=chosen, **given, **common)
    if "bonus" in given and decision == "declined":
        del given["bonus"]  # It is stored, but not paid.
    done += [f"given a {name} of {amount:.2f}" for name, amount in given.items()]
    return len(changed), " and ".join(done)
