from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from measures import kinds, queries
from measures.actions import measures, sources
from measures.forms.measures import CombineForm, MeasureForm, SourceForm
from measures.models import RegisteredMeasure, Source
from projects.access import fetch
from projects.actions.uploads import store_upload
from projects.models import Project, Role
from projects.pages import Request, bind, page, refusals_on, role_for
from projects.views.parts import rename_or_delete
from relatum.measures.registry import MEASURE_KINDS, NEEDS, OWN

_FACTS = {
    "server": "Server",
    "model": "Model",
    "format": "Read as",
    "concepts": "Concepts",
    "labels": "Labels",
    "definitions": "Definitions",
    "depth": "Greatest depth",
    "documents": "Documents",
    "tokens": "Words in all",
    "words": "Distinct words",
    "dimensions": "Dimensions",
    "pairs": "Pairs",
}


def measure_list(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, role_for(request))
    kind = MEASURE_KINDS.get(request.GET.get("kind", "")) or next(iter(MEASURE_KINDS.values()))
    form = bind(MeasureForm, request, project=project, kind=kind)
    if form.is_valid():
        with refusals_on(form):
            measure = measures.register_measure(**form.arguments)
            messages.success(
                request, f"{measure} is registered, and scored on every benchmark.", "registered"
            )
            return redirect("measures", project.id)
    held = Source.objects.filter(project=project).select_related("job").order_by("created_at")
    return page(
        request,
        "measures/measures.html",
        project,
        form=form,
        needed=NEEDS[kind.needs][1],
        kinds=[kind for kind in MEASURE_KINDS.values() if kind.name not in OWN],
        sources=[(s, queries.missing_kinds(s)) for s in held.prefetch_related("measures__counts")],
        wordnet=queries.wordnet_source(project),
    )


@require_POST
def remove_measure(request: Request, id: str) -> HttpResponse:
    measure = fetch(RegisteredMeasure, request.user, id, Role.EDITOR)
    measures.remove_measure(measure=measure)
    return redirect("measures", measure.project_id)


@require_POST
def add_other_measures(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, Role.EDITOR)
    if added := measures.register_other_measures(source=source):
        messages.success(
            request, f"Registered on {source}: {', '.join(m.kind for m in added)}.", "registered"
        )
    return redirect("measures", source.project_id)


def add_source(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)
    tabs = kinds.addable()
    kind = next((tab for tab in tabs if tab.key == request.GET.get("kind")), tabs[0])
    if kind.add_route:
        return redirect(kind.add_route, project.id)
    form: SourceForm | CombineForm | None = None
    if kind.convert:
        initial = {"no_measures": "hierarchy" in request.GET}
        form = bind(SourceForm, request, kind=kind, initial=initial)
        if form.is_valid():
            name = form.cleaned_data["name"]
            upload = store_upload(project=project, file=form.cleaned_data["file"])
            return redirect(
                sources.create_source(
                    upload=upload, kind=kind.key, name=name, settings=form.settings
                )
            )
    elif kind is kinds.COMBINED:
        form = bind(CombineForm, request, project=project)
        if form.is_valid():
            with refusals_on(form):
                return redirect(sources.combine_taxonomies(**form.cleaned_data))
    return page(request, "measures/add_source.html", project, form=form, kind=kind, tabs=tabs)


def source_page(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id)
    if source.definition.route != "source":
        return redirect(source)
    report = source.report or {}
    return page(
        request,
        "measures/source.html",
        source.project,
        source=source,
        facts=[(label, report[key]) for key, label in _FACTS.items() if key in report],
        missing=queries.missing_kinds(source),
    )


def edit_source(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, Role.EDITOR)
    delete = partial(sources.delete_source, source=source)
    return rename_or_delete(request, source, step=source.kind, delete=delete)


@require_POST
def delete_source(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, Role.EDITOR)
    sources.delete_source(source=source)
    return redirect("measures", source.project_id)
