from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django_htmx.http import HttpResponseClientRefresh

from annotate.models import Campaign
from annotate.queries import charts
from annotate.queries.agreement import PairRow, campaign_dashboard
from annotate.queries.outlook import raters_to_review, reliability_outlook
from annotate.queries.pilots import unknown_to_raters
from annotate.queries.progress import campaign_progress
from projects.access import fetch
from projects.downloads import chart_response
from projects.pages import Request, is_htmx, page
from relatum.estimate import Estimate
from relatum.judgments.ratings.published import PUBLISHED, SPREAD_CAVEAT

_ROWS_A_PAGE = 100


def dashboard(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    progress = campaign_progress(campaign)
    if is_htmx(request) and request.GET.get("seen") == progress.stamp:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    if is_htmx(request) and request.GET.get("phase") != progress.phase:
        return HttpResponseClientRefresh()
    found, sort = campaign_dashboard(campaign), request.GET.get("sort", "mean")
    overlay = charts.find_overlay(campaign, request.user, request.GET.get("overlay"))
    outlook = reliability_outlook(campaign, found)
    is_guess, ahead = outlook.answer == "unclear", found.forecast
    if is_guess and ahead and not ahead.more_raters:
        ahead = None  # It would say that the goal is reached, and nobody can tell that yet.
    explained = campaign.judgment.statistics
    return page(
        request,
        "annotate/dashboard_live.html" if is_htmx(request) else "annotate/dashboard.html",
        campaign.project,
        campaign=campaign,
        progress=progress,
        statistics=[(name, *explained[name], e) for name, e in found.statistics.items()],
        no_agreement=_share_one_reason(found.statistics.values()),
        has_deviations=any(row.summary.sd is not None for row in found.rows),
        published=PUBLISHED,
        caveat=SPREAD_CAVEAT,
        outlook=outlook,
        forecast=ahead,
        forecast_in_words=ahead and ahead.in_words(campaign.currency),
        to_review=raters_to_review(campaign),
        **_of_pilot(campaign),
        disputed=found.disputed,
        overlays=charts.overlay_choices(campaign, request.user)[:200],
        overlay=overlay,
        overlay_query=f"overlay={overlay.id}&w={campaign_progress(overlay).stamp}"
        if overlay
        else "",
        shown=Paginator(_sorted(found.rows, sort), _ROWS_A_PAGE).get_page(request.GET.get("page")),
        sort=sort,
    )


def deviation_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    overlay = charts.find_overlay(campaign, request.user, request.GET.get("overlay"))
    chart = charts.campaign_deviation_chart(campaign, overlay)
    return chart_response(request, chart, name=f"{campaign} deviation", file_format=file_format)


def reliability_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    chart = charts.campaign_reliability_chart(campaign)
    return chart_response(request, chart, name=f"{campaign} reliability", file_format=file_format)


def _of_pilot(campaign: Campaign) -> dict[str, Any]:
    if campaign.pilot_of is None:
        return {}
    unknown, words = unknown_to_raters([campaign]), set(campaign.pilot_of.texts)
    return {"unknown": unknown, "has_unknown_words": any(one.word in words for one in unknown)}


def _share_one_reason(statistics: Iterable[Estimate]) -> bool:
    """Whether there is no statistic at all, for a reason that the outlook gives."""
    reasons = {estimate.reason if estimate.value is None else None for estimate in statistics}
    return len(reasons) == 1 and None not in reasons


def _sorted(rows: list[PairRow], sort: str) -> list[PairRow]:
    """Highest first, and pairs without a value last."""

    def key(row: PairRow) -> tuple[bool, float]:
        pair = row.summary
        values = {"sd": pair.sd, "n": pair.n, "skipped": row.skipped, "adjusted": pair.adjusted}
        value = values.get(sort, pair.mean)
        return value is None, -(value or 0)

    return sorted(rows, key=key)
