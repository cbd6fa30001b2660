"""The rater's page. Opening it changes nothing: only its script joins and rates."""

import random
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from annotate.models import Campaign
from annotate.queries.admission import why_no_batch
from projects.access import fetch
from projects.pages import Request


@login_not_required
@never_cache
def rate(request: HttpRequest, code: str) -> HttpResponse:
    campaign = Campaign.objects.filter(code=code).first()
    if campaign is None:
        return render(request, "annotate/unknown_study.html", status=HTTPStatus.NOT_FOUND)
    # The page is whole even when the study is closed, so that someone who has begun can finish.
    refusal = why_no_batch(campaign)
    told = refusal and {"code": refusal.code, "detail": str(refusal)}
    return _rater_page(request, campaign, {"code": campaign.code, "refusal": told})


def preview(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    pairs = list(campaign.pairs.values("id", "word1", "word2"))
    items = random.sample(pairs, min(len(pairs), campaign.pairs_per_rater))
    return _rater_page(request, campaign, {"preview": items})


def _rater_page(request: HttpRequest, campaign: Campaign, study: dict[str, object]) -> HttpResponse:
    batch = min(campaign.pairs_per_rater, campaign.pairs.count())
    return render(
        request, "annotate/rate.html", {"campaign": campaign, "study": study, "batch": batch}
    )
