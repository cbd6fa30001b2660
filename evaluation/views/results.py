"""The results page: the verdict, its chart, and the detail behind them."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.queries.design import project_design
from evaluation.actions import extending
from evaluation.actions.blending import blends_of
from evaluation.forms import ExtensionForm
from evaluation.models import Benchmark
from evaluation.queries import predictions, rankings
from evaluation.queries.benchmarks import leading_benchmark
from evaluation.queries.exports import leaderboard_file
from evaluation.queries.results import project_results
from evaluation.queries.verdicts import VERDICT_CHART, Finding, find_verdict, is_quick
from measures.queries import wordnet_source
from projects.access import fetch
from projects.downloads import download, table_file_format, table_response
from projects.models import Project, Role
from projects.pages import Request, bind, first_error, page, show_error
from projects.results import Pending
from relatum.judgments.ratings.published import SPREAD_CAVEAT


def project_results_page(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    if benchmark := leading_benchmark(project):
        return _results_page(request, benchmark)
    return page(request, "evaluation/no_results.html", project, **_on_tags(project))


def benchmark_results_page(request: Request, id: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    return redirect(benchmark) if benchmark.retired_at else _results_page(request, benchmark)


@require_POST
def extend(request: Request, id: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id, Role.EDITOR)
    form = bind(ExtensionForm, request)
    if "undo" in request.POST:
        extending.take_back(benchmark=benchmark, by=request.user)
        messages.success(
            request, "The pairs are taken back, and the campaign is as it was.", "taken_back"
        )
    elif form.is_valid():
        extending.start_extension(benchmark=benchmark, by=request.user, **form.cleaned_data)
    else:
        show_error(request, first_error(form))
    return redirect("leaderboard", id)


def verdict_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    return VERDICT_CHART.respond(
        request, benchmark, name=f"{benchmark.name} verdict", file_format=file_format
    )


def ranking_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    measures, name = request.GET.getlist("measure"), f"{benchmark.name} ranking"
    return rankings.RANKING_CHART.respond(
        request, benchmark, *measures, name=name, file_format=file_format
    )


def download_ranking(request: Request, id: str, file_format: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    content = leaderboard_file(
        benchmark, table_file_format(file_format), request.GET.getlist("measure")
    )
    name = f"{benchmark.name} v{benchmark.version} leaderboard"
    return download(content, name=name, file_format=file_format, simulated=benchmark.simulated)


def download_results(request: Request, id: str, file_format: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    return table_response(
        project_results(project).table, name=f"{project} results", file_format=file_format
    )


def _results_page(request: Request, benchmark: Benchmark) -> HttpResponse:
    finding, extension = find_verdict(benchmark), extending.extension_of(benchmark)
    offer = extending.offer_for(finding)
    scored = [run for run, _ in (*finding.rows, *finding.left_out) if run.pairs_scored]
    plotted = [run for run in scored if run.id == request.GET.get("plot")] or scored
    return page(
        request,
        "evaluation/results.html",
        benchmark.project,
        benchmark=benchmark,
        newest=benchmark.campaign and benchmark.campaign.benchmarks.first(),
        finding=finding,
        verdict=offer.verdict,
        offer=offer,
        can_stop=offer.verdict.is_safe or project_design(benchmark.project).purpose == "reference",
        extension=extension,
        can_take_back=extension and extending.can_take_back(extension),
        stamp="-".join(run.id[:6] for run, _ in finding.rows),
        styles=[("tsv", "TSV"), ("csv", "CSV"), ("xlsx", "Excel")],
        caveat=SPREAD_CAVEAT,
        scored=scored,
        plotted=plotted[0] if plotted else None,
        wordnet=wordnet_source(benchmark.project),
        blend=blends_of(benchmark).first(),
        **_on_tags(benchmark.project, finding),
        **_on_shared_pairs(finding, request.GET),
        **_on_every_benchmark(benchmark.project),
    )


def _on_tags(project: Project, finding: Finding | None = None) -> dict[str, Any]:
    source = predictions.leading_folksonomy(project, finding)
    prediction = predictions.prediction_of(source) if source else None
    both = predictions.side_by_side(finding, prediction) if finding else []
    return {"source": source, "prediction": prediction, "side_by_side": both}


def _on_shared_pairs(finding: Finding, query: QueryDict) -> dict[str, Any]:
    """For a large benchmark this takes far longer than the verdict, so it waits to be asked for."""
    benchmark = finding.benchmark
    is_asked = bool({"shared", "measure"} & query.keys())
    if benchmark.summary["pairs"] > rankings.PAIRS_RANKED_UNASKED and not is_asked:
        return {}
    if finding.waiting and not is_asked and not is_quick(benchmark, finding.runs):
        return {}  # It would be ranked again for each measure that finishes.
    try:
        board = rankings.board(benchmark, query.getlist("measure"))
    except Pending as pending:
        return {"ranking_job": pending.job}
    results = [run.result for run, _ in board.rows if run.result]
    return {
        "board": board,
        "letters": sorted({letter for _, standing in board.ranked for letter in standing.groups}),
        "selection": urlencode([("measure", run.measure_id) for run, _ in board.ranked]),
        "weighted": any(result["weighted_spearman"] is not None for result in results),
    }


def _on_every_benchmark(project: Project) -> dict[str, Any]:
    results = project_results(project)
    table = results.table
    grid = [
        (measure, list(zip(runs, row[1:], strict=True)))
        for (measure, runs), row in zip(results.runs.items(), table.rows, strict=True)
    ]
    return {"benchmarks": results.benchmarks, "grid": grid, "table": table}
