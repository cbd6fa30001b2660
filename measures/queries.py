"""From stored sources to the library's objects."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from measures import import_settings
from measures.models import RegisteredMeasure, Source
from projects.errors import Refusal
from projects.models import Project, Upload
from relatum.charts.chart import Chart
from relatum.charts.plots import frequency_chart
from relatum.folksonomy.folksonomy import Folksonomy
from relatum.folksonomy.layout import guess_columns, open_assignments
from relatum.measure import Measure
from relatum.registry import make_measure
from relatum.tables.table import Row, Table
from relatum.taxonomy.taxonomy import Taxonomy

_PREVIEW_ROWS = 8


@dataclass(frozen=True)
class Preview:
    table: Table
    rows: list[Row]
    guessed: dict[str, int | None]
    """The column, counted from 0, that seems to hold the user, the tag and the resource."""


def preview(upload: Upload, settings: Mapping[str, Any] | None = None) -> Preview:
    told = import_settings.table_format({**import_settings.DEFAULTS, **(settings or {})})
    table = open_assignments(upload.input_file, told)
    return Preview(table, table.sample(_PREVIEW_ROWS), guess_columns(table))


def folksonomies(project: Project) -> QuerySet[Source]:
    return Source.objects.filter(project=project, kind=Source.Kind.FOLKSONOMY).select_related("job")


def wordnet_source(project: Project) -> Source | None:
    return Source.objects.filter(project=project, kind=Source.Kind.WORDNET).first()


def load_folksonomy(source: Source) -> Folksonomy:
    if source.kind != Source.Kind.FOLKSONOMY:
        raise Refusal("not_a_folksonomy", f"{source.name} is not a folksonomy.")
    return _folksonomy(_artefact(source))


def load_project_wordnet(project: Project) -> Taxonomy | None:
    source = wordnet_source(project)
    return _taxonomy(source.artefact) if source and source.is_ready else None


def build_measure(measure: RegisteredMeasure) -> Measure:
    load = _folksonomy if measure.source.provides == "folksonomy" else _taxonomy
    return make_measure(measure.kind, load(_artefact(measure.source)), **measure.options)


def source_frequency_chart(source: Source) -> Chart:
    return frequency_chart(load_folksonomy(source).report.frequency_curve)


def _artefact(source: Source) -> str:
    if not source.is_ready:
        raise Refusal("not_imported", f"{source.name} has not been imported yet.")
    return source.artefact


# An artefact never changes under its key, so each process keeps the last few.
@lru_cache(maxsize=2)
def _folksonomy(key: str) -> Folksonomy:
    with default_storage.open(key) as file:
        return Folksonomy.load(file)


@lru_cache(maxsize=1)
def _taxonomy(key: str) -> Taxonomy:
    with default_storage.open(key) as file:
        return Taxonomy.load(file)
