"""The pages that compare two benchmarks, or two groups of one campaign's raters."""

from hashlib import sha256
from typing import Any
from urllib.parse import urlencode

from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect

from annotate.models import Campaign
from evaluation.downloads import comparison_chart_response
from evaluation.forms import CompareForm, SplitForm
from evaluation.models import Benchmark
from evaluation.queries import contrasts
from projects.access import fetch
from projects.models import Role
from projects.pages import Request, first_error, page, without_flags
from relatum.errors import RelatumError
from relatum.evaluation.contrast.contrast import SAME_ORDER
from relatum.evaluation.contrast.groups import SMALLEST_GROUP
from relatum.evaluation.contrast.matching import MATCHES

_PAIRS_SHOWN = 10


def compare_page(request: Request, id: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    if benchmark.retired_at:
        return redirect(benchmark)
    others = list(contrasts.others_than(benchmark))
    context: dict[str, Any] = {"others": others, "matches": MATCHES}
    if others:
        try:
            context["asked"] = asked = _asked(CompareForm, request)
            if "other" not in asked:
                asked["other"] = (contrasts.usual_other(benchmark) or others[0]).id
            context |= _shown(contrasts.compare_benchmarks(benchmark, **asked), asked)
        except RelatumError as error:
            context["problem"] = without_flags(error.message)
    return page(
        request, "evaluation/compare.html", benchmark.project, benchmark=benchmark, **context
    )


def compare_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    asked = {"other": ""} | _asked(CompareForm, request)
    comparison = contrasts.compare_benchmarks(benchmark, **asked)
    return comparison_chart_response(request, comparison, file_format)


def split_page(request: Request, id: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    context: dict[str, Any] = {"smallest": SMALLEST_GROUP}
    try:
        asked = {"question": 1, "first": 1, "second": 2} | _asked(SplitForm, request)
        context["asked"] = asked
        context["split"] = split = contrasts.split_campaign(campaign, question=asked["question"])
        context |= _shown(split.compare(first=asked["first"], second=asked["second"]), asked)
    except RelatumError as error:
        context["problem"] = without_flags(error.message)
    return page(request, "evaluation/split.html", campaign.project, campaign=campaign, **context)


def split_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    asked = _asked(SplitForm, request)
    split = contrasts.split_campaign(campaign, question=asked.pop("question", 1))
    return comparison_chart_response(request, split.compare(**asked), file_format)


def _asked(form_class: type[Form], request: Request) -> dict[str, Any]:
    """What the address gives of the form's fields."""
    form = form_class(request.GET)
    if not form.is_valid():
        raise first_error(form)
    return {name: value for name, value in form.cleaned_data.items() if value}


def _shown(comparison: contrasts.Comparison, asked: dict[str, Any]) -> dict[str, Any]:
    result = comparison.with_verdicts(in_brief=True)
    return {
        "result": result,
        "sides": (result.first, result.second),
        "pairs": result.most_different(_PAIRS_SHOWN),
        "same_order": SAME_ORDER,
        "query": urlencode(asked),
        "stamp": sha256(repr((result.sentence, result.pairs)).encode()).hexdigest()[:12],
    }
