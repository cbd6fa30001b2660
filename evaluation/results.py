"""A project's results across its benchmarks, and its studies, as tables and files."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse

from evaluation.models import Benchmark, Run, Study
from evaluation.queries import current_benchmarks, short_name
from measures.models import RegisteredMeasure
from projects.downloads import chart_response, download, table_response
from projects.errors import Refusal
from projects.models import Project
from relatum.evaluation.compare import NO_OUTCOME, comparison_table
from relatum.evaluation.study import study as library
from relatum.files.results import ResultTable
from relatum.publishing.study import figures, study_page


@dataclass(frozen=True)
class Results:
    benchmarks: list[Benchmark]
    runs: dict[RegisteredMeasure, list[Run | None]]
    """Each measure's run on each of the benchmarks."""

    @property
    def table(self) -> ResultTable:
        outcomes = {
            measure.name: [(run.spearman, run.pairs_scored) if run else NO_OUTCOME for run in runs]
            for measure, runs in self.runs.items()
        }
        simulated = any(benchmark.simulated for benchmark in self.benchmarks)
        return comparison_table(
            outcomes, list(map(short_name, self.benchmarks)), simulated=simulated
        )


def project_results(project: Project) -> Results:
    benchmarks = list(current_benchmarks(project))
    runs = Run.objects.filter(benchmark__in=benchmarks).select_related("job")
    found = {
        (r.measure_id, r.benchmark_id): r for r in runs.defer("scores", "result", "provenance")
    }
    measures = RegisteredMeasure.objects.filter(project=project).select_related("source")
    return Results(
        benchmarks,
        {
            measure: [found.get((measure.pk, benchmark.pk)) for benchmark in benchmarks]
            for measure in measures.order_by("source__created_at", "created_at")
        },
    )


def study_result(study: Study) -> library.Study:
    if study.result is None:
        raise Refusal("not_done", "This analysis has not been run yet.")
    return library.Study.from_json(study.result)


def study_response(request: HttpRequest, study: Study, part: str, file_format: str) -> HttpResponse:
    """A table or figure by its key, or the whole `study` as `html`."""
    result, name = study_result(study), f"{study.source} {part}"
    if (part, file_format) == ("study", "html"):
        return download(
            study_page(result), name=name, file_format=file_format, simulated=result.simulated
        )
    if figure := figures(result).get(part):
        return chart_response(request, figure[1], name=name, file_format=file_format)
    for table in result.tables:
        if table.key == part:
            return table_response(table, name=name, file_format=file_format)
    raise Http404
