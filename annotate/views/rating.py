"""The rater's page. Opening it changes nothing: only its script joins and rates."""

import re
from http import HTTPStatus
from typing import Any

import numpy as np
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from annotate.material.wording import fill
from annotate.models import Campaign
from annotate.queries.admission import campaign_for_raters
from annotate.queries.checklist import require_showable
from annotate.queries.plan import screens_in_batch
from annotate.queries.rater_page import for_preview, for_raters, scale_points
from projects.access import fetch
from projects.pages import Request
from relatum.judgments.material import in_pairs, words_of

# The page's scripts never need these texts, so they are sent only once.
_IN_THE_HTML = {
    *("title", "instructions", "consent_title", "id_title", "check_title", "check_help"),
    *("proving_title", "proving", "last_title", "last", "optional", "comment", "saving_title"),
    *("saving", "withdraw_help", "withdraw_confirm", "hand_over", "hand_over_help"),
    *("hand_over_confirm", "no_script", "simulated"),
}


@login_not_required
@never_cache
def rate(request: HttpRequest, code: str) -> HttpResponse:
    campaign = campaign_for_raters(code)
    if campaign is None:
        return render(request, "annotate/unknown_study.html", status=HTTPStatus.NOT_FOUND)
    if campaign.state == Campaign.State.DRAFT:
        # Its material has not been checked yet, and is not for raters' eyes.
        campaign.practice, campaign.comprehension, campaign.consent = [], [], ""
    # The page is whole even when the study is closed, so that someone who has begun can finish.
    data = for_raters(campaign, request.GET.get(campaign.parameter, ""))
    return _rater_page(request, campaign, data)


def preview(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id)
    require_showable(campaign)
    return _rater_page(request, campaign, for_preview(campaign, np.random.default_rng()))


def _rater_page(request: HttpRequest, campaign: Campaign, data: dict[str, Any]) -> HttpResponse:
    scale, texts = campaign.scale, data["texts"]
    keys = f"{scale[0]}\N{EN DASH}{min(scale[-1], 9)}" + (", T / 1 0 = 10" if 10 in scale else "")
    if campaign.direction == "rtl":
        keys = f"\N{LEFT-TO-RIGHT ISOLATE}{keys}\N{POP DIRECTIONAL ISOLATE}"
    context = {
        "campaign": campaign,
        "data": data | {"texts": {k: text for k, text in texts.items() if k not in _IN_THE_HTML}},
        "t": texts,
        "points": scale_points(campaign),
        "examples": [(one, in_pairs(words_of(one))) for one in campaign.shown_examples],
        "examples_as": [
            f"annotate/judgments/{campaign.kind}-examples.html",
            "annotate/examples.html",
        ],
        "widget": f"annotate/judgments/{campaign.kind}.html",
        "widget_script": f"js/judgments/{campaign.kind}.js",
        "size": fill(texts["size"], {"count": screens_in_batch(campaign)}),
        "keys": fill(texts["keys"], {"keys": keys}),
    }
    html = render_to_string("annotate/rate.html", context, request)
    return HttpResponse(re.sub(r"(?m)^ +", "", html))  # Raters may be on a slow line.
