from functools import partial

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.actions import importing
from evaluation.downloads import BENCHMARK_FILES, benchmark_download
from evaluation.forms import BenchmarkForm
from evaluation.models import Benchmark, Run
from evaluation.queries import benchmarks as queries
from projects.access import fetch
from projects.downloads import table_file_format
from projects.models import Project, Role
from projects.pages import Request, page
from projects.previews import TableImport
from relatum.files.scores import SCORED_PAIRS
from relatum.judgments.benchmarks.read import read_benchmark

_PAIRS_A_PAGE = 200
_BENCHMARK = TableImport(
    SCORED_PAIRS,
    read_benchmark,
    title="Import a benchmark",
    lead="Every measure in the project is scored against it. If you have each rater's answers, "
    "import those as ratings instead.",
    file_help="Two words and people's score on each row. RG65, MC30, WS-353, MTurk, MEN and SimLex "
    "load as their publishers wrote them.",
    step="benchmark",
    options=BenchmarkForm,
)


def benchmark_page(request: Request, id: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    if benchmark.retired_at:
        later = Benchmark.objects.filter(
            campaign=benchmark.campaign_id, version__gt=benchmark.version, retired_at=None
        )
        context = {"benchmark": benchmark, "successor": later.order_by("version").last()}
        return page(request, "evaluation/retired.html", benchmark.project, **context)
    pairs = benchmark.pairs.order_by("-mean", "id")
    return page(
        request,
        "evaluation/benchmark.html",
        benchmark.project,
        benchmark=benchmark,
        newest=benchmark.campaign and benchmark.campaign.benchmarks.first(),
        terms=benchmark.judgment.terms,
        reliability=benchmark.summary.get(benchmark.judgment.reliability),
        has_deviations=pairs.exclude(sd=None).exists(),
        shown=Paginator(pairs, _PAIRS_A_PAGE).get_page(request.GET.get("page")),
    )


def import_benchmark(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)
    perform = partial(importing.import_benchmark_file, project=project)
    return _BENCHMARK.respond(request, project, lambda **given: redirect(perform(**given)))


@require_POST
def delete_benchmark(request: Request, id: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id, Role.EDITOR)
    importing.delete_benchmark(benchmark=benchmark)
    return redirect("results", benchmark.project_id)


def run_page(request: Request, id: str) -> HttpResponse:
    run = fetch(Run, request.user, id)
    pairs = run.benchmark.pairs.order_by("-mean", "id")
    shown = Paginator(pairs, _PAIRS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "run": run,
        "benchmark": run.benchmark,
        "shown": shown,
        "rows": queries.pairs_with_scores(run, shown),
        "misses": queries.run_misses(run),
    }
    return page(request, "evaluation/run.html", run.project, **context)


def scatter_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    run = fetch(Run, request.user, id)
    return queries.SCATTER.respond(
        request, run, name=f"{run.measure.name} scatter", file_format=file_format
    )


def download_benchmark(request: Request, id: str, what: str, file_format: str) -> HttpResponse:
    benchmark = fetch(Benchmark, request.user, id)
    if what not in BENCHMARK_FILES:
        raise Http404
    name = f"{benchmark.name} v{benchmark.version} {what}"
    return benchmark_download(benchmark, what, table_file_format(file_format), name=name)
