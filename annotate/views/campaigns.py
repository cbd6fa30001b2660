from functools import partial
from http import HTTPStatus

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotate.actions import campaigns, invitees, states
from annotate.forms.words import PairFileForm, PairForm
from annotate.models import Campaign
from annotate.queries import links
from annotate.queries.admission import exit_for
from annotate.queries.agreement import (
    PairRow,
    campaign_agreement,
    campaign_alphas,
    campaign_deviation_chart,
)
from annotate.queries.checklist import is_local, problems
from annotate.queries.exports import CAMPAIGN_FILES
from annotate.queries.plan import campaign_plan
from annotate.queries.progress import campaign_progress, with_totals
from annotate.study.recruiters import OUTCOMES
from annotate.views.pair_sets import add_posted_pairs
from projects.access import fetch
from projects.downloads import chart_response, download, table_style
from projects.models import Role
from projects.pages import Request, absolute_url, is_htmx, page
from relatum.judgments import STATISTICS
from relatum.tables.lists import split_list

_ROWS_A_PAGE = 100


def campaign_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    if campaign.imported:
        return redirect("dashboard", id)
    link = absolute_url(request, campaign.rater_path)
    found = problems(campaign, link=link)
    exits = [(*words, exit_for(campaign, outcome, "ID")) for outcome, words in OUTCOMES.items()]
    return page(
        request,
        "annotate/campaign.html",
        campaign.project,
        campaign=campaign,
        progress=campaign_progress(campaign),
        plan=campaign_plan(campaign),
        problems=found,
        is_blocked=any(problem.blocks for problem in found),
        link=links.entry_url(campaign, link),
        link_is_local=is_local(link),
        exits=exits if campaign.exits else [],
        invitees=links.personal_links(campaign, link),
        pair_form=PairForm(),
        file_form=PairFileForm(),
    )


@require_POST
def change_campaign(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    step, by = request.POST.get("step", ""), request.user
    if step == "delete":
        campaigns.delete_draft(campaign=campaign)
        return redirect(campaign.project)
    if step == "copy":
        return redirect(campaigns.copy_campaign(campaign=campaign))
    if step == "add":
        add = partial(campaigns.add_campaign_pairs, campaign=campaign, by=by)
        add_posted_pairs(request, lambda pairs: add(pairs=pairs))
    elif step == "invite":
        invitees.invite(campaign=campaign, names=split_list(request.POST.get("names", "")))
    elif revoked := request.POST.getlist("revoke"):
        invitees.revoke(campaign=campaign, ids=revoked)
    elif step in states.STEPS:
        states.change_state(campaign=campaign, step=step, wait="now" not in request.POST, by=by)
    return redirect("dashboard", id) if step == "close" else redirect(campaign)


def download_invitations(request: Request, id: str, style: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    link = absolute_url(request, campaign.rater_path)
    content = links.personal_links_file(campaign, link, table_style(style))
    return download(content, name=f"{campaign} invitations", style=style)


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
        values["adjusted"] = row.summary.adjusted
        value = values.get(sort, row.summary.mean)
        return value is None, -(value or 0)

    return sorted(rows, key=key)
