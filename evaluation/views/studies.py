"""The Bib100 paper's analysis of a project's folksonomies."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.actions import studies
from evaluation.models import Study
from evaluation.queries import current_benchmarks
from evaluation.results import study_response, study_result
from measures.models import Source
from measures.queries import folksonomies, wordnet_source
from projects.access import fetch
from projects.models import Project, Role
from projects.pages import Request, page
from relatum.publishing import study as files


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


def download_study(request: Request, id: str, part: str, file_format: str) -> HttpResponse:
    return study_response(request, fetch(Study, request.user, id), part, file_format)


@require_POST
def delete_study(request: Request, id: str) -> HttpResponse:
    study = fetch(Study, request.user, id, Role.EDITOR)
    studies.delete_study(study=study)
    return redirect("studies", study.project_id)
