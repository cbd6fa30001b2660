"""Scoring measures against benchmarks."""

from django.db import transaction
from django.db.models import F, OuterRef

from evaluation.models import Benchmark, Run
from evaluation.queries.benchmarks import SEED, scored_pairs
from measures.models import RegisteredMeasure
from measures.queries import build_measure
from projects import jobs
from projects.counting import count_of
from projects.locks import lock
from projects.models import Project
from projects.sweep import isolated
from relatum.estimate import number_or_none
from relatum.evaluation.evaluate import evaluate_scores
from relatum.measures.deadline import timed_scores
from relatum.version import __version__

SCORE_MEASURE = "score-measure"


@transaction.atomic
def create_missing_runs(*, project: Project) -> None:
    """Give each benchmark of the project a run for each of its measures."""
    lock(project)
    present = set(Run.objects.filter(project=project).values_list("benchmark", "measure"))
    measures = RegisteredMeasure.objects.filter(project=project)
    benchmarks = list(Benchmark.objects.filter(project=project, retired_at=None))
    for measure in sorted(measures, key=lambda one: one.definition.costly):  # The slow ones wait.
        for benchmark in benchmarks:
            if (benchmark.pk, measure.pk) not in present:
                job = jobs.enqueue(project=project, kind=SCORE_MEASURE)
                Run.objects.create(project=project, benchmark=benchmark, measure=measure, job=job)


def sweep_runs() -> None:
    measures = RegisteredMeasure.objects.all()
    lacking = Benchmark.objects.alias(
        run_count=count_of(Run.objects.filter(benchmark=OuterRef("pk"))),
        measure_count=count_of(measures.filter(project=OuterRef("project"))),
    ).filter(run_count__lt=F("measure_count"), retired_at=None)
    for project in Project.objects.filter(pk__in=lacking.values("project")):
        with isolated(f"project {project.id}"):
            create_missing_runs(project=project)


def score_measure(attempt: jobs.Attempt) -> None:
    run = Run.objects.filter(job=attempt.job_id).first()
    fields = {} if run is None else _result(run, attempt)  # Its measure may have been removed.
    with attempt.commit():
        Run.objects.filter(job=attempt.job_id).update(**fields)


def _result(run: Run, attempt: jobs.Attempt) -> dict[str, object]:
    attempt.report(0.2, "Scoring")
    measure = run.measure
    built, benchmark = build_measure(measure), scored_pairs(run.benchmark)
    scores, seconds = timed_scores(built, benchmark.pairs)
    result = evaluate_scores(scores, benchmark, seed=SEED)
    return {
        "seconds": seconds,
        "spearman_all": result.spearman_all.value,
        "spearman": result.spearman.value,
        "result": result.as_json(),
        "pairs_scored": result.pairs_scored,
        "scores": [number_or_none(score) for score in result.scores],
        "provenance": {
            "benchmark_hash": run.benchmark.content_hash,
            "measure": measure.kind,
            "options": measure.options,
            "source_checksum": measure.source.checksum,
            "counts_checksum": measure.counts and measure.counts.checksum,
            "seed": SEED,
            "library_version": __version__,
        },
    }
