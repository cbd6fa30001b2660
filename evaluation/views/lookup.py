"""Each measure answers in a request of its own, so that a slow or failing one holds up no other."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpResponse

from evaluation.forms import LookupForm
from evaluation.queries import lookup
from measures.models import RegisteredMeasure
from projects.access import fetch
from projects.models import Project
from projects.pages import Request, first_error, page, role_for
from relatum.errors import RelatumError


def lookup_page(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    form = LookupForm(request.GET if "word1" in request.GET else None)
    registered = RegisteredMeasure.objects.filter(project=project).select_related("source")
    measures = list(registered.order_by("source__created_at", "created_at"))
    asked = [one for one in measures if one.id == request.GET.get("measure")]
    # WordNet is listed first, but lacks many of the project's own tags.
    chosen = asked or [one for one in measures if one.kind == "tag-cosine"] or measures
    return page(
        request,
        "evaluation/lookup.html",
        project,
        form=form,
        words=[word for word in form.cleaned_data.values() if word] if form.is_valid() else [],
        measures=measures,
        chosen=chosen[0] if chosen else None,
    )


def pair_score(request: Request, id: str) -> HttpResponse:
    """An editor's POST allows the one call that a measure on a model server needs."""
    ask = partial(lookup.pair_score, calls=int(request.method == "POST"))
    return _answer(request, id, "evaluation/lookup_score.html", ask, "word1", "word2")


def neighbours(request: Request, id: str) -> HttpResponse:
    return _answer(request, id, "evaluation/lookup_neighbours.html", lookup.neighbours, "word1")


def _answer(
    request: Request, id: str, template: str, ask: Callable[..., Any], *fields: str
) -> HttpResponse:
    measure = fetch(RegisteredMeasure, request.user, id, role_for(request))
    form = LookupForm(request.GET)
    try:
        if not form.is_valid():
            raise first_error(form)
        answer = ask(measure, *(form.cleaned_data[field] for field in fields))
    except RelatumError as error:
        return page(request, template, measure.project, error=error)
    return page(request, template, measure.project, answer=answer)
