"""The table of all results, and studies."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.actions import studies
from evaluation.models import Study
from evaluation.queries import current_benchmarks
from evaluation.results import project_results, study_response, study_result
from measures.models import Source
from measures.queries import folksonomies, wordnet_source
from projects.access import fetch
from projects.downloads import table_response
from projects.models import Project, Role
from projects.pages import Request, page
from relatum.study import files


def results_page(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    results = project_results(project)
    table = results.table
    values = [row[1:] for row in table.rows]
    best = [max((x for x in xs if x is not None), default=None) for xs in zip(*values, strict=True)]
    rows = [
        (measure, list(zip(runs, row, best, strict=True)))
        for (measure, runs), row in zip(results.runs.items(), values, strict=True)
    ]
    waiting = [
        run.job for runs in results.runs.values() for run in runs if run and run.job.is_active
    ]
    context = {"benchmarks": results.benchmarks, "rows": rows, "table": table, "waiting": waiting}
    return page(request, "evaluation/results.html", project, **context)


def download_results(request: Request, id: str, style: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    return table_response(project_results(project).table, name=f"{project} results", style=style)


def study_list(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    return page(
        request,
        "evaluation/studies.html",
        project,
        sources=folksonomies(project).exclude(checksum=""),
        studies=Study.objects.filter(project=project)
        .select_related("job", "source")
        .defer("result"),
        benchmarks=current_benchmarks(project),
        wordnet=wordnet_source(project),
    )


@require_POST
def new_study(request: Request, id: str) -> HttpResponse:
    return redirect(studies.start_study(source=fetch(Source, request.user, id, Role.EDITOR)))


def study_page(request: Request, id: str) -> HttpResponse:
    study = fetch(Study, request.user, id)
    result = study_result(study) if study.result else None
    return page(
        request,
        "evaluation/study.html",
        study.project,
        study=study,
        result=result,
        tables=result and [(files.label(table), table) for table in result.tables],
        figures=result and files.figures(result),
        introduction=files.INTRODUCTION,
        caption=files.FIGURE_CAPTION,
    )


def download_study(request: Request, id: str, part: str, style: str) -> HttpResponse:
    return study_response(request, fetch(Study, request.user, id), part, style)


@require_POST
def delete_study(request: Request, id: str) -> HttpResponse:
    study = fetch(Study, request.user, id, Role.EDITOR)
    studies.delete_study(study=study)
    return redirect("studies", study.project_id)
