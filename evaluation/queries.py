"""Benchmarks as the library's objects, and their leaderboards."""

import numpy as np
from django.db.models import F, OuterRef, QuerySet

from evaluation.models import Benchmark, BenchmarkPair, FrozenRating, Run
from projects.counting import count_of
from projects.errors import Refusal
from relatum.charts.chart import Chart
from relatum.charts.plots import scatter_chart
from relatum.pairs import read
from relatum.ratings.ratings import Ratings


def scored_pairs(benchmark: Benchmark) -> read.Benchmark:
    pairs = list(benchmark.pairs.all())
    return read.Benchmark([pair.words for pair in pairs], np.array([pair.mean for pair in pairs]))


def frozen_ratings(benchmark: Benchmark) -> Ratings:
    pairs = list(benchmark.pairs.all())
    place = {pair.pk: at for at, pair in enumerate(pairs)}
    rows = FrozenRating.objects.filter(pair__benchmark=benchmark).order_by("pk")
    return Ratings.from_rows(
        [pair.words for pair in pairs],
        (
            (rater, place[pair], value)
            for rater, pair, value in rows.values_list("rater", "pair", "value")
        ),
    )


def with_details(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Add `pairs_chosen`: how many of the benchmark's pairs the run's own measure drew."""
    drawn = BenchmarkPair.objects.filter(
        benchmark=OuterRef("benchmark"), chosen_by=OuterRef("measure__name")
    )
    related = runs.select_related("job", "benchmark", "measure__source")
    return related.annotate(pairs_chosen=count_of(drawn))


def leaderboard(benchmark: Benchmark) -> QuerySet[Run]:
    best_first = (F("spearman").desc(nulls_last=True), "measure__created_at")
    return (
        with_details(Run.objects.filter(benchmark=benchmark)).defer("scores").order_by(*best_first)
    )


def run_scatter_chart(run: Run) -> Chart:
    if run.scores is None:
        raise Refusal("not_scored", "This measure has not been scored yet.")
    return scatter_chart(
        scored_pairs(run.benchmark),
        np.array(run.scores, dtype=np.float64),
        name=run.measure.name,
        simulated=run.benchmark.simulated,
    )
