from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from django.db import transaction

from measures import signals
from measures.models import RegisteredMeasure, Source
from measures.queries import build_measure, missing_kinds, require_present, require_ready
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError, quoted
from relatum.measures.registry import NEEDS, OWN, MeasureKind, measure_kind

_IDENTITY = ("source_id", "kind", "options", "counts_id")
MODEL_LABELLED = " (model-labelled)"
"""Ends a judge's name, so that every page and export that shows its scores says what they are."""


def register_measure(
    *,
    source: Source,
    kind: str,
    options: Mapping[str, Any] | None = None,
    counts: Source | None = None,
    name: str = "",
) -> RegisteredMeasure:
    """Register a measure; every benchmark in the project is then scored with it."""
    definition = measure_kind(kind)
    if definition.needs != source.definition.provides:
        needed = NEEDS[definition.needs][1]
        raise RelatumError(
            f"{kind} needs {needed}, and {source.name} is something else.", code="wrong_source"
        )
    options = definition.complete(options or {})
    if counts and (not counts.definition.gives_counts or counts.project_id != source.project_id):
        raise RelatumError(
            "Counts come from a folksonomy, corpus or count list of this project.",
            code="wrong_counts",
        )
    if counts and options.get("ic", "auto") != "auto":
        raise RelatumError(
            "Choose the information content or a source of counts, not both.",
            code="two_kinds_of_counts",
        )
    measure = RegisteredMeasure(
        project=source.project, source=source, kind=kind, options=options, counts=counts, name=name
    )
    build_measure(measure)  # Refuses what only the source can judge, such as a missing corpus.
    return _save(measure)


def register_default_measures(*, source: Source) -> None:
    """Register its usual measures, unless it was added with the setting `no_measures`."""
    if not source.settings.get("no_measures"):
        _register_plain(source, [kind for kind in source.suited if kind.usual])


@transaction.atomic
def register_other_measures(*, source: Source) -> list[RegisteredMeasure]:
    """Register every kind that suits the source and that it lacks."""
    require_ready(source)
    lock(source.project)
    require_present(source)
    return _register_plain(source, missing_kinds(source))


@transaction.atomic
def remove_measure(*, measure: RegisteredMeasure) -> None:
    """Remove a measure and its results. Registering it again gives the same ones."""
    project = lock(measure.project)
    if blend := Source.objects.filter(blended=measure).first():
        cause = f"{quoted(measure.name)} is part of {quoted(blend.name)}. Delete that blend first."
        raise Refusal("in_use", cause)
    measure.delete()
    signals.measure_removed.send(RegisteredMeasure, project=project)


def _register_plain(source: Source, kinds: list[MeasureKind]) -> list[RegisteredMeasure]:
    common = {"project": source.project, "source": source}
    return [_save(RegisteredMeasure(**common, kind=k.name, options=k.complete({}))) for k in kinds]


@transaction.atomic
def _save(measure: RegisteredMeasure) -> RegisteredMeasure:
    others = list(RegisteredMeasure.objects.filter(project=lock(measure.project)))
    require_present(measure.source, measure.counts)
    for other in others:
        if all(getattr(other, part) == getattr(measure, part) for part in _IDENTITY):
            raise Refusal("registered", f"This measure is registered as {quoted(other.name)}.")
    taken = {other.name for other in others}
    if measure.name and measure.model_labelled and not measure.name.endswith(MODEL_LABELLED):
        measure.name = measure.name[:100] + MODEL_LABELLED
    if measure.name in taken:
        raise Refusal("name_taken", f"Another measure is called {quoted(measure.name)}.")
    if not measure.name:
        measure.name = next(name for name in _names(measure) if name not in taken)
    measure.save()
    signals.measure_registered.send(RegisteredMeasure, measure=measure)
    return measure


def _names(measure: RegisteredMeasure) -> Iterator[str]:
    """From the shortest. Bare, a taxonomy measure's name means WordNet."""
    source, changed = measure.source, measure.changed_options
    base = (measure.kind + (f" ({changed})" if changed else ""))[:110]
    full = source.name if measure.kind in OWN else f"{base} on {source.name}"[:110]
    is_plain = source.definition.provides != "taxonomy" or source.definition.is_built_in
    if measure.kind not in OWN and is_plain:
        yield base
    mark = MODEL_LABELLED * measure.model_labelled
    yield full + mark
    yield from (f"{full} {number}{mark}" for number in count(2))
