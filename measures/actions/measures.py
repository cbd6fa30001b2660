from collections.abc import Mapping
from itertools import chain, count
from typing import Any

from django.db import transaction

from measures import signals
from measures.models import RegisteredMeasure, Source
from measures.queries import build_measure
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError, quoted
from relatum.registry import MEASURE_KINDS, measure_kind


def register_measure(
    *, source: Source, kind: str, options: Mapping[str, Any] | None = None, name: str = ""
) -> RegisteredMeasure:
    """Register a measure; every benchmark in the project is then scored with it."""
    definition = measure_kind(kind)
    if definition.needs != source.provides:
        raise RelatumError(f"{kind} needs a {definition.needs}, and {source.name} is not one.")
    measure = RegisteredMeasure(
        project=source.project,
        source=source,
        kind=kind,
        options=definition.complete(options or {}),
        name=name,
    )
    build_measure(measure)  # Refuses what only the source can judge, such as a missing corpus.
    return _save(measure)


def register_default_measures(*, source: Source) -> None:
    for kind in MEASURE_KINDS.values():
        if kind.usual and kind.needs == source.provides:
            options = kind.complete({})
            _save(
                RegisteredMeasure(
                    project=source.project, source=source, kind=kind.name, options=options
                )
            )


def remove_measure(*, measure: RegisteredMeasure) -> None:
    """Remove a measure and its results. Registering it again gives the same ones."""
    measure.delete()


@transaction.atomic
def _save(measure: RegisteredMeasure) -> RegisteredMeasure:
    others = list(RegisteredMeasure.objects.filter(project=lock(measure.project)))
    for other in others:
        if (other.source_id, other.kind, other.options) == (
            measure.source_id,
            measure.kind,
            measure.options,
        ):
            raise Refusal("registered", f"This measure is registered as {quoted(other.name)}.")
    taken = {other.name for other in others}
    if measure.name in taken:
        raise Refusal("name_taken", f"Another measure is called {quoted(measure.name)}.")
    if not measure.name:
        base = measure.kind + (f" ({measure.changed_options})" if measure.changed_options else "")
        on_source = f"{base} on {measure.source.name}"[:110]
        names = chain([base, on_source], (f"{on_source} {number}" for number in count(2)))
        measure.name = next(name for name in names if name not in taken)
    measure.save()
    signals.measure_registered.send(RegisteredMeasure, measure=measure)
    return measure
