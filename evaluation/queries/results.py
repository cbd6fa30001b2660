"""A project's results across its benchmarks, and its analyses, as tables and files."""

from dataclasses import dataclass

from evaluation.models import Analysis, Benchmark, Run
from evaluation.queries.benchmarks import current_benchmarks, short_name
from measures.models import RegisteredMeasure
from projects.errors import Refusal
from projects.models import Project
from relatum.evaluation.analysis import analysis as library
from relatum.evaluation.compare import NO_OUTCOME, Outcome, comparison_table
from relatum.files.results import ResultTable


@dataclass(frozen=True)
class Results:
    benchmarks: list[Benchmark]
    runs: dict[RegisteredMeasure, list[Run | None]]
    """Each measure's run on each of the benchmarks."""

    @property
    def table(self) -> ResultTable:
        outcomes = {measure.name: list(map(_outcome, runs)) for measure, runs in self.runs.items()}
        simulated = any(benchmark.simulated for benchmark in self.benchmarks)
        return comparison_table(
            outcomes, list(map(short_name, self.benchmarks)), simulated=simulated
        )


def _outcome(run: Run | None) -> Outcome:
    if not (run and run.result):
        return NO_OUTCOME
    low, high = run.result["spearman_ci"]
    return Outcome(run.spearman, run.pairs_scored, None if low is None else (low, high))


def project_results(project: Project) -> Results:
    benchmarks = list(current_benchmarks(project))
    runs = Run.objects.filter(benchmark__in=benchmarks).select_related("job")
    found = {(r.measure_id, r.benchmark_id): r for r in runs.defer("scores", "provenance")}
    measures = RegisteredMeasure.objects.filter(project=project).select_related("source")
    return Results(
        benchmarks,
        {
            measure: [found.get((measure.pk, benchmark.pk)) for benchmark in benchmarks]
            for measure in measures.order_by("source__created_at", "created_at")
        },
    )


def analysis_result(analysis: Analysis) -> library.Analysis:
    if analysis.result is None:
        raise Refusal("not_done", "This analysis has not been run yet.")
    return library.Analysis.from_json(analysis.result)
