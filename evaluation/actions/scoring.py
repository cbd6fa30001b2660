"""Scoring measures against benchmarks."""

from typing import cast

from django.db import transaction
from django.db.models import F, OuterRef

from annotate.queries.automation import find_automation
from evaluation.actions.metering import measure_for_job, require_enough_calls
from evaluation.models import Benchmark, Publication, Run
from evaluation.queries.benchmarks import SEED, calls_needed, scored_pairs
from evaluation.queries.frozen import frozen_judgments
from evaluation.queries.rankings import prepare_board
from evaluation.queries.verdicts import prepare_verdict
from measures.models import RegisteredMeasure
from projects import jobs
from projects.counting import count_of
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job, Project
from projects.sweep import isolated
from relatum.estimate import number_or_none
from relatum.evaluation.evaluate import evaluate_scores
from relatum.judgments.ratings.rank_agreement import beside_raters
from relatum.judgments.ratings.ratings import Ratings
from relatum.measures.deadline import timed_scores
from relatum.measures.meanings import meanings_used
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


@transaction.atomic
def confirm_calls(*, run: Run, calls: int) -> Run:
    """Let the measure of `run` make so many `calls` to its model server, and score it."""
    run = lock(run)
    if run.job.state != Job.State.FAILED or not run.measure.definition.is_metered:
        raise Refusal("nothing_to_confirm", "This measure is not waiting for a confirmation.")
    require_enough_calls(calls, needed=calls_needed(run))
    waiting = run.job
    run.job = jobs.enqueue(project=run.project, kind=SCORE_MEASURE, is_long=True)
    run.calls_allowed = calls
    run.save(update_fields=["job", "calls_allowed"])
    waiting.delete()
    return run


def score_measure(attempt: jobs.Attempt) -> None:
    run = Run.objects.filter(job=attempt.job_id).first()
    fields = {} if run is None else _result(run, attempt)  # Its measure may have been removed.
    signs = _signs_with_judge(run) if run else None
    with attempt.commit():
        if run and signs:
            _record_signs(run.benchmark, signs)
        Run.objects.filter(job=attempt.job_id).update(**fields)
    if run and not run.benchmark.runs.filter(job__state__in=Job.ACTIVE).exists():
        prepare_verdict(run.benchmark)
        prepare_board(run.benchmark)


def _signs_with_judge(run: Run) -> dict[str, object] | None:
    """A judge answers after the freeze, so the newest version's signs are counted again."""
    campaign = run.benchmark.campaign
    if not (run.measure.model_labelled and campaign and campaign.settled):
        return None
    is_newest = campaign.benchmarks.order_by("version").last() == run.benchmark
    return find_automation(campaign).record if is_newest else None


def _record_signs(benchmark: Benchmark, signs: dict[str, object]) -> None:
    """Unless it is retired or public: what was published stays as it was."""
    current = Benchmark.objects.filter(pk=benchmark.pk, retired_at=None)
    found = current.select_for_update(no_key=True).first()
    is_public = Publication.objects.filter(benchmark=benchmark).exclude(published_at=None).exists()
    if found and found.procedure and not is_public:
        found.procedure["automation"] = signs
        found.save(update_fields=["procedure"])


def _result(run: Run, attempt: jobs.Attempt) -> dict[str, object]:
    attempt.report(0, "Scoring")
    measure, benchmark = run.measure, scored_pairs(run.benchmark)
    built = measure_for_job(measure, attempt, subject=run, calls=run.calls_allowed)
    scores, seconds = timed_scores(built, benchmark.pairs)
    result = evaluate_scores(scores, benchmark, seed=SEED)
    shown = result.as_json()
    if meanings := meanings_used(built, benchmark.pairs):
        shown["meanings"] = meanings
    if measure.model_labelled and run.benchmark.campaign_id and run.benchmark.judgment.has_scale:
        ratings = cast(Ratings, frozen_judgments(run.benchmark))
        shown["beside_raters"] = beside_raters(ratings, result.scores)
    return {
        "seconds": seconds,
        "spearman_all": result.spearman_all.value,
        "spearman": result.spearman.value,
        "result": shown,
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
