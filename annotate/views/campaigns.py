from http import HTTPStatus
from math import ceil
from urllib.parse import urlsplit

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotate.actions import campaigns
from annotate.forms import CampaignForm
from annotate.models import Campaign, PairSet
from annotate.queries.agreement import (
    PairRow,
    campaign_agreement,
    campaign_alphas,
    campaign_deviation_chart,
)
from annotate.queries.exports import CAMPAIGN_FILES
from annotate.queries.progress import campaign_progress, campaign_raters, with_totals
from projects.access import fetch
from projects.downloads import chart_response, download, table_style
from projects.models import Role
from projects.pages import Request, absolute_url, bind, is_htmx, page, refusals_on
from relatum.ratings.agreement import STATISTICS

_ROWS_A_PAGE = 100


def create_campaign(request: Request, id: str) -> HttpResponse:
    pair_set = fetch(PairSet, request.user, id, Role.EDITOR)
    number = Campaign.objects.filter(project=pair_set.project).count() + 1
    initial = {"name": f"Campaign {number}", "examples": Campaign().examples}
    form = bind(CampaignForm, request, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            return redirect(campaigns.create_campaign(pair_set=pair_set, **form.cleaned_data))
    context = {"form": form, "pairs": pair_set.pairs.count()}
    return page(request, "annotate/campaign_form.html", pair_set.project, **context)


def edit_campaign(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    form = bind(CampaignForm, request, instance=campaign)
    if form.is_valid():
        with refusals_on(form):
            campaigns.edit_draft(campaign=campaign, **form.cleaned_data)
            return redirect(campaign)
    context = {"form": form, "campaign": campaign, "pairs": campaign.pairs.count()}
    return page(request, "annotate/campaign_form.html", campaign.project, **context)


def campaign_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    progress = campaign_progress(campaign)
    batch = min(campaign.pairs_per_rater, progress.pairs)
    link = absolute_url(request, campaign.rater_path)
    return page(
        request,
        "annotate/campaign.html",
        campaign.project,
        campaign=campaign,
        progress=progress,
        batch=batch,
        raters_needed=ceil(progress.target / batch),
        link=link,
        link_is_local=urlsplit(link).hostname in ("127.0.0.1", "localhost", "::1"),
    )


@require_POST
def change_campaign(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    step = request.POST.get("step", "")
    if step == "delete":
        campaigns.delete_draft(campaign=campaign)
        return redirect(campaign.project)
    if step in campaigns.STEPS:
        campaigns.change_state(campaign=campaign, step=step, wait="now" not in request.POST)
    return redirect("dashboard", id) if step == "close" else redirect(campaign)


def dashboard(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    progress = campaign_progress(campaign)
    if is_htmx(request) and request.GET.get("seen") == progress.stamp:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    if is_htmx(request) and request.GET.get("phase") != progress.phase:
        return HttpResponseClientRefresh()
    agreement, rows = campaign_agreement(campaign)
    sort = request.GET.get("sort", "mean")
    return page(
        request,
        "annotate/dashboard_live.html" if is_htmx(request) else "annotate/dashboard.html",
        campaign.project,
        campaign=campaign,
        progress=progress,
        statistics=[(name, *STATISTICS[name], e) for name, e in agreement.statistics.items()],
        shown=Paginator(_sorted(rows, sort), _ROWS_A_PAGE).get_page(request.GET.get("page")),
        sort=sort,
    )


def raters(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    shown = Paginator(campaign_raters(campaign), 200).get_page(request.GET.get("page"))
    return page(request, "annotate/raters.html", campaign.project, campaign=campaign, shown=shown)


def deviation_chart(request: Request, id: str, style: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    chart = campaign_deviation_chart(campaign)
    return chart_response(request, chart, name=f"{campaign.name} deviation", style=style)


def download_ratings(request: Request, id: str, what: str, style: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    if what not in CAMPAIGN_FILES:
        raise Http404
    content = CAMPAIGN_FILES[what](campaign, table_style(style))
    name = f"{campaign.name} {what}"
    return download(content, name=name, style=style, simulated=campaign.simulated)


def all_campaigns(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only admins see all campaigns.")
    listed = with_totals(Campaign.objects.select_related("project"))
    shown = Paginator(listed, 50).get_page(request.GET.get("page"))
    rows = zip(shown, campaign_alphas(list(shown)), strict=True)
    return render(request, "annotate/all_campaigns.html", {"shown": shown, "rows": rows})


def _sorted(rows: list[PairRow], sort: str) -> list[PairRow]:
    """Highest first, and pairs without a value last."""

    def key(row: PairRow) -> tuple[bool, float]:
        values = {"sd": row.summary.sd, "n": row.summary.n, "skipped": row.skipped}
        value = values.get(sort, row.summary.mean)
        return value is None, -(value or 0)

    return sorted(rows, key=key)
