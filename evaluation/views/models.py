"""Adding a model, confirming its calls, and fitting a blend."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.actions import blending, models, scoring
from evaluation.forms import CallsForm, ModelForm
from evaluation.models import Benchmark, Run
from evaluation.queries.benchmarks import leading_benchmark
from measures import kinds
from projects.access import fetch
from projects.models import Project, Role
from projects.pages import Request, bind, first_error, page, refusals_on

_GROUPS = {
    kinds.MODEL.key: ("On this site", "It is downloaded once, and no word leaves the site."),
    kinds.SERVER_MODEL.key: (
        kinds.SERVER_MODEL.label,
        "The words are sent to the server. You confirm the number of calls first.",
    ),
    kinds.JUDGE.key: (
        kinds.JUDGE.label,
        "It gets the raters' instructions and rates each pair. Its answers are marked as "
        "model-labelled, and never count as ratings. You confirm the number of calls first.",
    ),
}


def add_model(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)
    form = bind(ModelForm, request, project=project)
    if form.is_valid():
        with refusals_on(form):
            source = models.add_model(project=project, **form.cleaned_data)
            has_calls_to_confirm = source.is_ready and leading_benchmark(project)
            return redirect("results", project.id) if has_calls_to_confirm else redirect(source)
    offers = models.offers()
    groups = [
        (*_GROUPS[kind], listed)
        for kind in _GROUPS
        if (listed := [offer for offer in offers if offer.kind == kind])
    ]
    return page(
        request,
        "evaluation/add_model.html",
        project,
        form=form,
        groups=groups,
        has_servers=any(offer.kind != kinds.MODEL.key for offer in offers),
        kind=kinds.MODEL,
        tabs=kinds.addable(),
    )


@require_POST
def confirm_calls(request: Request, id: str) -> HttpResponse:
    run, form = fetch(Run, request.user, id, Role.EDITOR), bind(CallsForm, request)
    if not form.is_valid():
        raise first_error(form)
    scoring.confirm_calls(run=run, **form.cleaned_data)
    return redirect("leaderboard", run.benchmark_id)


@require_POST
def fit_blend(request: Request, id: str) -> HttpResponse:
    source = blending.create_blend(benchmark=fetch(Benchmark, request.user, id, Role.EDITOR))
    messages.success(request, f"The blend is fitted, and ranked as “{source}”.", "blended")
    return redirect("leaderboard", id)
