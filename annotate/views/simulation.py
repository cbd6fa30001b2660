import numpy as np
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.actions.simulation import AT_A_TIME, simulate_raters
from annotate.models import Campaign
from annotate.queries.admission import why_no_batch
from annotate.queries.progress import campaign_progress
from projects.access import fetch
from projects.models import Role
from projects.pages import Request, is_htmx, page


@require_POST
def simulate(request: Request, id: str) -> HttpResponse:
    """Each request adds a few raters, and its answer asks for the next few."""
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    simulate_raters(campaign=campaign, rng=np.random.default_rng(), most=AT_A_TIME)
    if not is_htmx(request):
        return redirect("dashboard", id)
    campaign.refresh_from_db()
    if why_no_batch(campaign):
        return HttpResponse(headers={"HX-Redirect": reverse("dashboard", args=[id])})
    context = {"campaign": campaign, "filling": campaign_progress(campaign)}
    return page(request, "annotate/simulate.html", campaign.project, **context)
