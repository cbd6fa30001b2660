"""Benchmarks as the library's objects, and their leaderboards."""

from collections.abc import Collection
from http import HTTPStatus
from typing import cast

import numpy as np
from django.db.models import Exists, F, OuterRef, QuerySet

from evaluation.models import Benchmark, BenchmarkPair, FrozenRating, Run
from measures.queries import build_measure
from projects.counting import count_of
from projects.errors import Refusal
from projects.models import Project
from relatum.evaluation.evaluate import Miss, worst_pairs
from relatum.judgments.benchmarks import benchmark as library
from relatum.judgments.kinds import Judgments
from relatum.measures.served.metered import MeteredMeasure
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.plots import scatter_chart

SEED = 0


def refuse_if_retired(benchmark: Benchmark) -> None:
    if benchmark.retired_at:
        cause = "A rater withdrew, so this version is retired. Take a later version."
        raise Refusal("retired", cause, status=HTTPStatus.GONE)


def pairs_of(benchmark: Benchmark) -> QuerySet[BenchmarkPair]:
    refuse_if_retired(benchmark)
    return benchmark.pairs.all()


def scored_pairs(benchmark: Benchmark) -> library.Benchmark:
    pairs = list(pairs_of(benchmark))
    means, deviations, counts = np.array([(p.mean, p.sd, p.n) for p in pairs], dtype=np.float64).T
    return library.Benchmark(
        [pair.words for pair in pairs],
        means,
        name=short_name(benchmark),
        scale=tuple(benchmark.summary["scale"]),
        deviations=deviations if benchmark.judgment.has_scale else None,
        counts=None if np.isnan(counts).all() else counts,
        simulated=benchmark.simulated,
    ).weighted()


def short_name(benchmark: Benchmark) -> str:
    return benchmark.name + f" v{benchmark.version}" * (benchmark.version > 1)


def current_benchmarks(project: Project) -> QuerySet[Benchmark]:
    """The imported ones and each campaign's newest version unless it is retired, oldest first."""
    later = Benchmark.objects.filter(campaign=OuterRef("campaign"), version__gt=OuterRef("version"))
    current = Benchmark.objects.filter(~Exists(later), project=project, retired_at=None)
    return current.order_by("created_at")


def leading_benchmark(project: Project) -> Benchmark | None:
    """The one whose verdict stands for the project: its own newest, or else the newest import."""
    newest = current_benchmarks(project).order_by("-created_at")
    return newest.exclude(campaign=None).first() or newest.first()


def frozen_judgments(benchmark: Benchmark, *, without: Collection[str] = ()) -> Judgments:
    stored = list(benchmark.pairs.all())
    pairs, place = [pair.words for pair in stored], {pair.pk: at for at, pair in enumerate(stored)}
    rows = (
        FrozenRating.objects.filter(pair__benchmark=benchmark)
        .exclude(rater__in=without)
        .order_by("pk")
    )
    judged = (
        (who, (place[pair], *(place[other] for other in others or ())), value)
        for who, pair, others, value in rows.values_list("rater", "pair", "other_pairs", "value")
    )
    return benchmark.judgment.collect(pairs, judged)


def with_details(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Add `pairs_chosen`: how many of the benchmark's pairs the run's own measure drew."""
    drawn = BenchmarkPair.objects.filter(
        benchmark=OuterRef("benchmark"), chosen_by=OuterRef("measure__name")
    )
    related = runs.select_related("job", "benchmark", "measure__source")
    return related.annotate(pairs_chosen=count_of(drawn))


def pairs_drawn(run: Run) -> int:
    """How many of the pairs the measure helped to choose, for a run `with_details`."""
    return vars(run)["pairs_chosen"]


def leaderboard(benchmark: Benchmark) -> QuerySet[Run]:
    refuse_if_retired(benchmark)
    best_first = (F("spearman").desc(nulls_last=True), "measure__created_at")
    return (
        with_details(Run.objects.filter(benchmark=benchmark)).defer("scores").order_by(*best_first)
    )


def calls_needed(run: Run) -> int:
    """How many calls to a model server it would take to finish `run` now."""
    if not run.measure.definition.is_metered or run.result:
        return 0
    measure = cast(MeteredMeasure, build_measure(run.measure))
    return measure.calls_for([pair.words for pair in pairs_of(run.benchmark)])


def run_misses(run: Run) -> list[Miss]:
    if run.scores is None:
        return []
    return worst_pairs(np.array(run.scores, dtype=np.float64), scored_pairs(run.benchmark))


def run_scatter_chart(run: Run) -> Chart:
    if run.scores is None:
        raise Refusal("not_scored", "This measure has not been scored yet.")
    return scatter_chart(
        scored_pairs(run.benchmark),
        np.array(run.scores, dtype=np.float64),
        name=run.measure.name,
        across=_across(run.benchmark),
        simulated=run.benchmark.simulated,
    )


def _across(benchmark: Benchmark) -> str:
    return benchmark.judgment.terms.score if benchmark.campaign_id else "People's score"
