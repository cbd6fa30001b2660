from functools import partial
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotate.actions import campaigns, invitees, states
from annotate.forms.words import PairForm, StoredPairForm
from annotate.models import Campaign
from annotate.models.words import stored_pair
from annotate.queries import links
from annotate.queries.admission import exit_for, live_campaigns, why_no_batch
from annotate.queries.agreement import campaign_alphas
from annotate.queries.checklist import is_local, problems
from annotate.queries.exports import CAMPAIGN_FILES
from annotate.queries.plan import campaign_plan, campaign_power
from annotate.queries.progress import campaign_progress, troubled_pairs, with_totals
from annotate.queries.prolific import places_to_buy
from annotate.recruiters.exits import OUTCOMES
from annotate.views.pair_sets import add_file_of_pairs, add_typed_pair
from projects.access import fetch
from projects.downloads import download, download_file, table_file_format
from projects.models import Role
from projects.pages import Request, absolute_url, bind, page
from relatum.design.planning import StudyPlan
from relatum.files.lists import split_list


def campaign_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    if campaign.imported:
        return redirect("dashboard", id)
    link = absolute_url(request, campaign.rater_path)
    plan, power = campaign_plan(campaign), campaign_power(campaign)
    found = problems(campaign, link=link, plan=plan)
    exits = [(*words, exit_for(campaign, outcome, "ID")) for outcome, words in OUTCOMES.items()]
    return page(
        request,
        "annotate/campaign.html",
        campaign.project,
        campaign=campaign,
        progress=campaign_progress(campaign),
        turns_away=why_no_batch(campaign),
        plan=plan,
        power=power,
        planner_query=power and _as_planned(campaign, power),
        problems=found,
        is_blocked=any(problem.blocks for problem in found),
        link=links.entry_url(campaign, link),
        link_is_local=is_local(link),
        exits=exits if campaign.exits else [],
        invitees=links.personal_links(campaign, link),
        troubled=[] if campaign.pilot_of_id else troubled_pairs(campaign),
        pair_form=PairForm(),
        places_to_buy=places_to_buy(campaign),
    )


def _as_planned(campaign: Campaign, power: StudyPlan) -> str:
    """The query that opens the planner on this campaign's design."""
    design = {"pairs": power.pairs, "ratings_per_pair": power.ratings_per_pair}
    reward = "" if campaign.reward is None else campaign.reward
    return urlencode(design | {"pairs_per_rater": campaign.pairs_per_rater, "reward": reward})


@require_POST
def change_campaign(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    step, by = request.POST.get("step", ""), request.user
    if step == "delete":
        campaigns.delete_draft(campaign=campaign)
        return redirect(campaign.project)
    if step == "copy":
        return redirect(campaigns.copy_campaign(campaign=campaign, proof_of_work=True))
    if step == "add":
        add_typed_pair(request, partial(campaigns.add_campaign_pairs, campaign=campaign, by=by))
    elif step in ("retire", "restore") and (form := bind(StoredPairForm, request)).is_valid():
        pair = stored_pair(**form.cleaned_data)
        campaigns.set_retired(campaign=campaign, pair=pair, retired=step == "retire", by=by)
    elif step == "invite":
        invitees.invite(campaign=campaign, names=split_list(request.POST.get("names", "")))
    elif revoked := request.POST.getlist("revoke"):
        invitees.revoke(campaign=campaign, ids=revoked)
    elif step in states.STEPS:
        states.change_state(campaign=campaign, step=step, wait="now" not in request.POST, by=by)
    return redirect("dashboard", id) if step == "close" else redirect(campaign)


def download_invitations(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    link = absolute_url(request, campaign.rater_path)
    content = links.personal_links_file(campaign, link, table_file_format(file_format))
    return download(content, name=f"{campaign} invitations", file_format=file_format)


def download_ratings(request: Request, id: str, what: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    if what in campaign.judgment.layouts:
        content = CAMPAIGN_FILES["ratings"].open(campaign, table_file_format(file_format), what)
    elif what in CAMPAIGN_FILES:
        content = CAMPAIGN_FILES[what].open(campaign, table_file_format(file_format))
    else:
        raise Http404
    name = f"{campaign.name} {what}"
    return download_file(content, name=name, file_format=file_format, simulated=campaign.simulated)


def all_campaigns(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only admins see all campaigns.")
    listed = with_totals(live_campaigns().select_related("project"))
    shown = Paginator(listed, 50).get_page(request.GET.get("page"))
    rows = zip(shown, campaign_alphas(list(shown)), strict=True)
    return render(request, "annotate/all_campaigns.html", {"shown": shown, "rows": rows})


def upload_campaign_pairs(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    add = partial(campaigns.add_campaign_pairs, campaign=campaign, by=request.user)
    return add_file_of_pairs(request, campaign, add)
