"""Connecting a project to Prolific, and running a campaign there."""

from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotate.actions.prolific import bonuses, connecting, orders
from annotate.forms.prolific import AmountForm, OrderForm, PublishForm, TokenForm
from annotate.models import Campaign, Order, ProlificStudy
from annotate.models.prolific import QUOTE_HOLDS
from annotate.queries import prolific as queries
from annotate.queries.plan import campaign_plan
from projects.access import fetch
from projects.models import Project, Role
from projects.pages import Request, bind, first_error, page, refusals_on
from relatum.errors import RelatumError

_ROWS_A_PAGE = 200
_NEWS = timedelta(minutes=10)


@never_cache
@sensitive_post_parameters("token")
def connection(request: Request, id: str) -> HttpResponse:
    project, by = fetch(Project, request.user, id, Role.OWNER), request.user
    form = bind(TokenForm, request) if "token" in request.POST else TokenForm()
    if form.is_valid():
        with refusals_on(form, "token"):
            connecting.connect(project=project, by=by, **form.cleaned_data)
    elif "chosen" in request.POST:
        connecting.choose_project(project=project, id=request.POST["chosen"], by=by)
    elif "disconnect" in request.POST:
        connecting.disconnect(project=project, by=by)
    account, campaigns = queries.account_of(project), Campaign.objects.filter(project=project)
    campaign = next((one for one in campaigns if one.id == request.GET.get("campaign")), None)
    if request.method == "POST" and not form.errors:
        if campaign and account and account.place:
            return redirect("prolific", campaign.id)
        return redirect(request.get_full_path())
    context = {"form": form, "account": account, "campaign": campaign}
    return page(request, "annotate/prolific/connection.html", project, **context)


@never_cache
def study_page(request: Request, id: str) -> HttpResponse:
    is_refresh = request.method != "POST" or "refresh" in request.POST
    campaign = fetch(Campaign, request.user, id, Role.EDITOR if is_refresh else Role.OWNER)
    listing, needed = queries.default_listing(campaign), campaign_plan(campaign).places_left
    initial = listing | {"reward": queries.usual_reward(campaign, listing["minutes"])}
    publish, other = PublishForm(initial=initial), OrderForm()
    if request.POST.get("kind") == Order.Kind.PUBLISH:
        if (publish := bind(PublishForm, request)).is_valid():
            with refusals_on(publish):
                _ask(request, campaign, kind=Order.Kind.PUBLISH, **publish.arguments)
    elif "refresh" in request.POST:
        orders.refresh_study(campaign=campaign)
        return redirect(f"{request.path}?reading")
    elif "discard" in request.POST:
        orders.discard_draft(campaign=campaign, by=request.user)
    elif request.method == "POST" and (other := bind(OrderForm, request)).is_valid():
        with refusals_on(other):
            ticked = request.POST.getlist("submission")
            if "ticked" in request.POST and not ticked:
                raise RelatumError("Tick at least one submission.", code="no_submissions")
            _ask(request, campaign, submissions=ticked, **other.cleaned_data)
    if request.method == "POST" and not (publish.errors or other.errors):
        return redirect("prolific", id)
    publish.fields["reward"].label = f"Reward in {campaign.currency}"
    study = queries.study_of(campaign)
    response = page(
        request,
        "annotate/prolific/study.html",
        campaign.project,
        campaign=campaign,
        account=queries.account_of(campaign.project),
        study=study,
        publish=publish,
        form=other,
        needed=needed,
        pilot=min(queries.PILOT_PLACES, needed),
        ticked=set(request.POST.getlist("submission")),
        **(_about(request, study) if study else {}),
    )
    if request.method == "POST":
        response.status_code = HTTPStatus.BAD_REQUEST
    return response


@require_POST
def change_order(request: Request, id: str) -> HttpResponse:
    order, by = fetch(Order, request.user, id, Role.OWNER), request.user
    match do := request.POST.get("do"):
        case "confirm":
            if not (form := bind(AmountForm, request)).is_valid():
                raise first_error(form)
            orders.confirm_order(order=order, by=by, **form.cleaned_data)
        case "drop":
            orders.drop_order(order=order, by=by)
        case "paid" | "unpaid":
            bonuses.settle_order(order=order, paid=do == "paid", by=by)
    return redirect("prolific", order.study.campaign_id)


def _ask(request: Request, campaign: Campaign, **arguments: Any) -> None:
    orders.ask_order(campaign=campaign, by=request.user, **arguments)


def _about(request: Request, study: ProlificStudy) -> dict[str, Any]:
    people, made = queries.people_of(study), list(study.orders.select_related("by"))
    people.sort(key=lambda one: not one.concern)
    lost = [order for order in made if order.state == Order.State.UNKNOWN]
    latest = made[0] if made and made[0].state != Order.State.DROPPED else None
    if latest and latest.quoted_at and latest.quoted_at + QUOTE_HOLDS < timezone.now():
        latest = latest if latest.is_waiting else None
    return {
        "tasks": queries.tasks_of(study, people),
        "shown": Paginator(people, _ROWS_A_PAGE).get_page(request.GET.get("page")),
        "order": latest,
        "is_recent": latest and latest.sent_at and latest.sent_at + _NEWS > timezone.now(),
        "lines": queries.lines_of(latest, people) if latest else [],
        "lost": [(order, len(bonuses.lines_shown(order))) for order in lost],
        "ledger": [order for order in made if order.confirmed_at],
    }
