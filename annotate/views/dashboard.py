from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django_htmx.http import HttpResponseClientRefresh

from annotate.models import Campaign
from annotate.queries import charts
from annotate.queries.agreement import campaign_dashboard
from annotate.queries.outlook import reliability_outlook
from annotate.queries.progress import campaign_progress
from annotate.queries.quality import campaign_quality
from annotate.queries.stamps import campaign_stamp
from projects.access import fetch
from projects.pages import Request, is_htmx, page
from projects.visits import is_outdated
from relatum.design.pilot import UnknownWord
from relatum.estimate import Estimate
from relatum.judgments.ratings.published import PUBLISHED, SPREAD_CAVEAT

_ROWS_A_PAGE, _RATERS_NAMED = 100, 4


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
    explained, quality = campaign.judgment.statistics, campaign_quality(campaign)
    to_review = quality.to_review(campaign)
    shown = Paginator(found.table.order(sort), _ROWS_A_PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        "annotate/dashboard_live.html" if is_htmx(request) else "annotate/dashboard.html",
        campaign.project,
        campaign=campaign,
        progress=progress,
        seen="" if is_outdated() else progress.stamp,
        statistics=[(name, *explained[name], e) for name, e in found.statistics.items()],
        no_agreement=_share_one_reason(found.statistics.values()),
        has_deviations=found.has_deviations,
        stamp=found.stamp,
        published=PUBLISHED,
        caveat=SPREAD_CAVEAT,
        outlook=outlook,
        forecast=ahead,
        forecast_in_words=ahead and ahead.in_words(campaign.currency),
        to_review=len(to_review),
        first_to_review=quality.reports_of(to_review[:_RATERS_NAMED]),
        **_of_pilot(campaign, found.unknown),
        disputed=found.disputed,
        overlays=charts.overlay_choices(campaign, request.user)[:200],
        overlay=overlay,
        overlay_query=f"overlay={overlay.id}&w={campaign_stamp(overlay)}" if overlay else "",
        shown=shown,
        rows=found.table.rows(shown.object_list),
        sort=sort,
    )


def deviation_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    overlay = charts.find_overlay(campaign, request.user, request.GET.get("overlay"))
    return charts.DEVIATION.respond(
        request,
        campaign,
        overlay and overlay.id,
        name=f"{campaign} deviation",
        file_format=file_format,
    )


def reliability_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    return charts.RELIABILITY.respond(
        request, campaign, name=f"{campaign} reliability", file_format=file_format
    )


def _of_pilot(campaign: Campaign, unknown: list[UnknownWord]) -> dict[str, Any]:
    if campaign.pilot_of is None:
        return {}
    words = set(campaign.pilot_of.texts)
    return {"unknown": unknown, "has_unknown_words": any(one.word in words for one in unknown)}


def _share_one_reason(statistics: Iterable[Estimate]) -> bool:
    """Whether there is no statistic at all, for a reason that the outlook gives."""
    reasons = {estimate.reason if estimate.value is None else None for estimate in statistics}
    return len(reasons) == 1 and None not in reasons
