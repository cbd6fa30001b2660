from django.http import HttpResponse

from annotate.models import Campaign
from evaluation.queries.flagged import with_and_without
from projects.access import fetch
from projects.models import Role
from projects.pages import Request, page


def automation_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    found = with_and_without(campaign)
    return page(
        request, "evaluation/automation.html", campaign.project, campaign=campaign, found=found
    )
