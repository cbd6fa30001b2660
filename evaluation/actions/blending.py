"""Blends of a project's measures, each fitted to one benchmark."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from django.db import transaction
from django.db.models import Q, QuerySet

from evaluation.models import Benchmark, Run
from evaluation.queries.benchmarks import SEED, refuse_if_retired, scored_pairs, short_name
from evaluation.queries.verdicts import find_verdict, stored_scores
from measures import kinds
from measures.actions.artefacts import store_artefact
from measures.actions.sources import delete_source
from measures.kinds.base import Report
from measures.models import Source
from projects.errors import Refusal
from projects.locks import lock
from relatum.evaluation.blending import fit_blend

MIN_MEASURES = 2


def create_blend(*, benchmark: Benchmark) -> Source:
    """Fit a blend to `benchmark`, from its runs' stored scores, and register it as a measure.

    It replaces the blend of any version of that benchmark, so that a verdict never picks the
    luckiest of several.
    """
    finding = find_verdict(benchmark)
    if finding.waiting:
        raise Refusal("still_scoring", "Wait until all the measures are scored.")
    if len(runs := finding.blendable) < MIN_MEASURES:
        cause = "A blend needs two ranked measures. Files of scores and model servers do not count."
        raise Refusal("nothing_to_blend", cause)
    scores = stored_scores(tuple((run.id, run.measure.name) for run in runs))
    blend = fit_blend(scores, scored_pairs(benchmark), SEED)
    source = Source(
        project=benchmark.project, kind=kinds.BLEND.key, settings={"benchmark": benchmark.id}
    )

    def write(out: IO[bytes]) -> Report:
        out.write(blend.as_json().encode())
        weights = [
            {"measure": name, "weight": weight, "if_not_covered": blend.gap_weights[name]}
            for name, weight in sorted(blend.weights.items(), key=lambda one: -abs(one[1]))
        ]
        return {"pairs": len(blend.folds), "benchmark": str(benchmark), "weights": weights}

    store_artefact(source, write, commit=_replacing(source, benchmark, runs))
    return source


def blends_of(benchmark: Benchmark) -> QuerySet[Source]:
    """Those that were fitted to `benchmark`, or to another version of it."""
    same = Q(pk=benchmark.pk) | Q(campaign=benchmark.campaign_id or "")
    return _fitted_to(Benchmark.objects.filter(same))


def delete_blends(*, benchmark: Benchmark) -> None:
    """Delete what was fitted to this very version, since its weights come from the ratings."""
    for source in _fitted_to([benchmark]):
        delete_source(source=source)


def _fitted_to(benchmarks: Iterable[Benchmark]) -> QuerySet[Source]:
    ids = [benchmark.id for benchmark in benchmarks]
    return Source.objects.filter(kind=kinds.BLEND.key, settings__benchmark__in=ids)


@contextmanager
def _replacing(source: Source, benchmark: Benchmark, runs: list[Run]) -> Iterator[None]:
    with transaction.atomic():
        project = lock(benchmark.project)
        refuse_if_retired(lock(benchmark))
        if Run.objects.filter(pk__in=[run.pk for run in runs]).count() < len(runs):
            raise Refusal("deleted", "A measure was removed meanwhile. Try again.")
        for earlier in blends_of(benchmark):
            delete_source(source=earlier)
        has_others = Source.objects.filter(project=project, kind=source.kind).exists()
        source.name = "blend" + f" for {short_name(benchmark)[:30]}" * has_others
        source.name += " (simulated ratings)" * benchmark.simulated
        yield
        source.blended.set([run.measure for run in runs])
