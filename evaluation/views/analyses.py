"""The Bib100 paper's analysis of a project's folksonomies."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.actions import analyses
from evaluation.downloads import analysis_response
from evaluation.models import Analysis
from evaluation.queries.benchmarks import current_benchmarks
from evaluation.queries.results import analysis_result
from measures.models import Source
from measures.queries import folksonomies, wordnet_source
from projects.access import fetch
from projects.models import Project, Role
from projects.pages import Request, page
from relatum.publishing import analysis as files


def analysis_list(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    return page(
        request,
        "evaluation/analyses.html",
        project,
        sources=folksonomies(project).exclude(checksum=""),
        analyses=Analysis.objects.filter(project=project)
        .select_related("job", "source")
        .defer("result"),
        benchmarks=current_benchmarks(project),
        wordnet=wordnet_source(project),
    )


@require_POST
def new_analysis(request: Request, id: str) -> HttpResponse:
    return redirect(analyses.start_analysis(source=fetch(Source, request.user, id, Role.EDITOR)))


def analysis_page(request: Request, id: str) -> HttpResponse:
    analysis = fetch(Analysis, request.user, id)
    result = analysis_result(analysis) if analysis.result else None
    return page(
        request,
        "evaluation/analysis.html",
        analysis.project,
        analysis=analysis,
        result=result,
        tables=result and [(files.label(table), table) for table in result.tables],
        figures=result and files.figures(result),
        introduction=files.INTRODUCTION,
        caption=files.FIGURE_CAPTION,
    )


def download_analysis(request: Request, id: str, part: str, file_format: str) -> HttpResponse:
    return analysis_response(request, fetch(Analysis, request.user, id), part, file_format)


@require_POST
def delete_analysis(request: Request, id: str) -> HttpResponse:
    analysis = fetch(Analysis, request.user, id, Role.EDITOR)
    analyses.delete_analysis(analysis=analysis)
    return redirect("analyses", analysis.project_id)
