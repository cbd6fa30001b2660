"""Benchmarks as the library's objects, and their leaderboards."""

from bisect import bisect_left
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any, cast

import numpy as np
from django.db.models import Exists, F, OuterRef, QuerySet

from annotate.models.words import PAIR_COLUMNS, stored_pair
from evaluation.models import Benchmark, BenchmarkPair, Run
from measures.queries import build_measure
from projects.counting import count_of
from projects.errors import Refusal
from projects.models import Project
from projects.results import Stored
from projects.stored_files import StoredChart
from relatum.evaluation.evaluate import Miss, worst_pairs
from relatum.judgments.benchmarks import benchmark as library
from relatum.measures.served.metered import MeteredMeasure
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.plots import scatter_chart

SEED = 0
_FEW_PAIRS, _FEW_ANSWERS = 3_000, 20_000


def refuse_if_retired(benchmark: Benchmark) -> None:
    if benchmark.retired_at:
        cause = "A rater withdrew, so this version is retired. Take a later version."
        raise Refusal("retired", cause, status=HTTPStatus.GONE)


def has_few_pairs(benchmark: Benchmark, *_: object) -> bool:
    """Whether a request may work through all its pairs."""
    return bool(benchmark.summary["pairs"] <= _FEW_PAIRS)


def is_small(benchmark: Benchmark, *_: object) -> bool:
    """Whether a request may work through all its answers."""
    return has_few_pairs(benchmark) and benchmark.summary.get("ratings", 0) <= _FEW_ANSWERS


def pairs_of(benchmark: Benchmark) -> QuerySet[BenchmarkPair]:
    refuse_if_retired(benchmark)
    return benchmark.pairs.all()


def scored_pairs(benchmark: Benchmark) -> library.Benchmark:
    rows = list(pairs_of(benchmark).values_list("mean", "sd", "n", *PAIR_COLUMNS))
    means, deviations, counts = np.array([row[:3] for row in rows], dtype=np.float64).T
    return library.Benchmark(
        [stored_pair(*row[3:]) for row in rows],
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
    return measure.calls_for(scored_pairs(run.benchmark).pairs)


def run_misses(run: Run) -> list[Miss]:
    return [] if run.scores is None else _misses(run)


def pairs_with_scores(run: Run, pairs: Iterable[BenchmarkPair]) -> list[tuple[BenchmarkPair, Any]]:
    """Some of the benchmark's pairs, each with the score that `run` gave it."""
    ids = list(run.benchmark.pairs.values_list("pk", flat=True))
    return [(pair, run.scores[bisect_left(ids, pair.pk)]) for pair in pairs] if run.scores else []


def _worst_pairs(run: Run) -> list[Miss]:
    return worst_pairs(np.array(run.scores, dtype=np.float64), scored_pairs(run.benchmark))


def _scatter_chart(run: Run) -> Chart:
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


def is_quick_run(run: Run, *_: object) -> bool:
    return has_few_pairs(run.benchmark)


_misses = Stored[Run, list[Miss]]("misses", "Finding the errors", _worst_pairs, is_quick_run)
SCATTER = StoredChart[Run](
    "scatter chart", _scatter_chart, is_quick=is_quick_run, inputs=lambda run: run.pairs_scored
)
