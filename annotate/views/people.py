"""A campaign's raters: their quality under pseudonyms, and their pay under their own ids."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from annotate.actions import outcomes, review
from annotate.forms.campaigns import DecisionForm
from annotate.models import Campaign, Rater
from annotate.queries import pay
from annotate.queries.exports import answer_status, campaign_raters_file
from annotate.queries.quality import rater_reports
from projects.access import fetch
from projects.downloads import download, table_style
from projects.models import Role
from projects.pages import Request, bind, first_error, page
from relatum.errors import RelatumError

_ROWS_A_PAGE = 200


def raters(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    if request.method == "POST":
        return _decide(request, campaign)
    reports = rater_reports(campaign)
    views = {
        "all": reports,
        "flagged": [report for report in reports if report.flags],
        "excluded": [report for report in reports if report.rater.excluded],
    }
    show = wanted if (wanted := request.GET.get("show", "")) in views else "all"
    return page(
        request,
        "annotate/raters.html",
        campaign.project,
        campaign=campaign,
        show=show,
        views=[(name, len(rows)) for name, rows in views.items()],
        shown=Paginator(views[show], _ROWS_A_PAGE).get_page(request.GET.get("page")),
        events=campaign.events.select_related("rater", "by")[:_ROWS_A_PAGE],
    )


def rater_page(request: Request, id: str) -> HttpResponse:
    rater = fetch(Rater, request.user, id, Role.EDITOR)
    campaign = rater.campaign
    if request.method == "POST":
        if request.POST.get("decision") != "withdraw":
            return _decide(request, campaign)
        outcomes.withdraw(rater=rater, now=timezone.now(), by=request.user)
        return redirect(request.path)
    items = rater.batch.items.exclude(rating=None).with_words().select_related("rating")
    shown = Paginator(items, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        "annotate/rater.html",
        campaign.project,
        campaign=campaign,
        rater=rater,
        report=next(report for report in rater_reports(campaign) if report.rater == rater),
        shown=shown,
        answers=[(item, answer_status(item, excluded=rater.excluded)) for item in shown],
        background=zip(campaign.background, rater.background, strict=False),
        events=rater.events.select_related("rater", "by"),
    )


def download_raters(request: Request, id: str, style: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    content = campaign_raters_file(campaign, table_style(style))
    return download(content, name=f"{campaign} raters", style=style, simulated=campaign.simulated)


def pay_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    if request.method == "POST":
        return _decide(request, campaign)
    rows, wanted = pay.payments(campaign), request.GET.get("q", "").strip().casefold()
    found = [row for row in rows if wanted in f"{row.rater.participant} {row.code}".casefold()]
    return page(
        request,
        "annotate/pay.html",
        campaign.project,
        campaign=campaign,
        summary=pay.pay_summary(campaign, rows),
        shown=Paginator(found, _ROWS_A_PAGE).get_page(request.GET.get("page")),
    )


def download_pay(request: Request, id: str, list: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    if list not in pay.PAY_FILES:
        raise Http404
    write, style = pay.PAY_FILES[list]
    name = f"{campaign} {list}"
    return download(write(campaign), name=name, style=style, simulated=campaign.simulated)


def _decide(request: Request, campaign: Campaign) -> HttpResponse:
    form, decision = bind(DecisionForm, request), request.POST.get("decision", "")
    if not form.is_valid():
        raise RelatumError(first_error(form))
    ids, reason, bonus = request.POST.getlist("rater"), *form.cleaned_data.values()
    if decision in ("excluded", "reinstated"):
        count = review.set_excluded(
            campaign=campaign,
            ids=ids,
            excluded=decision == "excluded",
            reason=reason,
            by=request.user,
        )
    elif decision == "signed out":
        count = review.revoke_tokens(campaign=campaign, ids=ids, reason=reason, by=request.user)
    elif decision in Rater.Pay.values:
        count = review.set_pay(
            campaign=campaign, ids=ids, pay=decision, reason=reason, by=request.user
        )
    elif bonus is not None:
        count = review.set_pay(
            campaign=campaign, ids=ids, bonus=bonus, reason=reason, by=request.user
        )
        decision = f"given a bonus of {campaign.currency} {bonus:.2f}"
    else:
        raise RelatumError("Enter the bonus; 0 removes one.")
    messages.success(request, f"{count} {'rater' if count == 1 else 'raters'} {decision}.")
    return redirect(request.get_full_path())
