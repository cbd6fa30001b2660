"""From stored sources to the library's objects."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from io import BytesIO
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db.models import Case, QuerySet, When

from measures import import_settings, kinds
from measures.models import RegisteredMeasure, Source
from projects.errors import Refusal
from projects.models import Project, Upload
from projects.previews import Preview
from relatum.design.duplicates import Duplicate, likely_duplicates
from relatum.design.sources import Candidate
from relatum.errors import InputError
from relatum.measures.protocol import Measure
from relatum.measures.registry import MeasureKind, make_measure
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.plots import frequency_chart
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.layout import Layout, open_assignments
from relatum.sources.folksonomy.read import companions
from relatum.sources.taxonomy.taxonomy import Taxonomy


@dataclass(frozen=True)
class FolksonomyPreview(Preview):
    layout: Layout

    @property
    def title(self) -> str | None:
        return self.layout.title

    def with_tag_column(self, column: str) -> "FolksonomyPreview":
        """With the tags in `column`, which is a header or a number from 1."""
        return replace(self, guessed=self.guessed | {"tag": self.table.locate(column)})

    @property
    def needs_tag_names(self) -> bool:
        """Whether the tags are all numbers, and no file beside this one names them."""
        column = self.guessed["tag"]
        are_numbers = column is not None and self.layout.has_only_numbers(column)
        return are_numbers and companions(self.layout, None, ())[0] is None

    @property
    def tag_separator(self) -> str | None:
        """None if the user must say."""
        with suppress(InputError):
            if (column := self.guessed["tag"]) is not None:
                return self.layout.guess_tag_separator(column)
        return None


def preview(upload: Upload, settings: Mapping[str, Any] | None = None) -> FolksonomyPreview:
    settings = {**import_settings.DEFAULTS, **(settings or {})}
    corrections = import_settings.table_format(settings)
    layout = open_assignments(upload.input_file, corrections, settings["layout"])
    return FolksonomyPreview(layout.table, layout.guess_columns(), layout)


def folksonomies(project: Project) -> QuerySet[Source]:
    return Source.objects.filter(project=project, kind=kinds.FOLKSONOMY.key).select_related("job")


def vocabulary_sources(project: Project) -> QuerySet[Source]:
    """Those that can give a vocabulary: folksonomies first and WordNet last, else the newest."""
    giving = kinds.keys_where(lambda kind: kind.gives_vocabulary)
    rows = Source.objects.filter(project=project, kind__in=giving).select_related("job")
    places = (When(kind=kinds.FOLKSONOMY.key, then=0), When(kind=kinds.WORDNET.key, then=2))
    return rows.order_by(Case(*places, default=1), "-created_at")


def wordnet_source(project: Project) -> Source | None:
    return Source.objects.filter(project=project, kind=kinds.WORDNET.key).first()


def ready_sources(project: Project) -> QuerySet[Source]:
    return Source.objects.filter(project=project).exclude(checksum="").order_by("created_at")


def missing_kinds(source: Source) -> list[MeasureKind]:
    present = {measure.kind for measure in source.measures.all()}
    return [kind for kind in source.suited if kind.name not in present]


def require_ready(source: Source) -> None:
    if not source.is_ready:
        raise Refusal("not_imported", f"{source.name} has not been imported yet.")


def require_present(*sources: Source | None) -> None:
    """Under the project's lock, which deleting a source takes too."""
    for source in filter(None, sources):
        if not Source.objects.filter(pk=source.pk).exists():
            raise Refusal("deleted", f"{source.name} has been deleted.")


def require_folksonomy(source: Source | None) -> Source:
    """Refuse a `source` that is not an imported folksonomy."""
    if source is None or source.kind != kinds.FOLKSONOMY.key:
        raise Refusal("not_a_folksonomy", f"{source or 'A word list'} is not a folksonomy.")
    require_ready(source)
    return source


def load_folksonomy(source: Source | None) -> Folksonomy:
    return load_source(require_folksonomy(source))


def load_project_wordnet(project: Project) -> Taxonomy | None:
    source = wordnet_source(project)
    return load_source(source) if source and source.is_ready else None


def load_source(source: Source) -> Any:
    require_ready(source)
    try:
        return source.definition.load(source)
    except FileNotFoundError:
        require_present(source)
        raise


def build_measure(measure: RegisteredMeasure, **metering: Any) -> Measure:
    """The library's object. One that calls a server takes `calls_allowed` and `progress`."""
    if measure.definition.is_metered:  # An admin may have changed its server or its key.
        return replace(load_source(measure.source), **metering)
    return _build(measure)


def build_from(measure: RegisteredMeasure, load: Callable[[Source], Any]) -> Measure:
    """The `measure` on what `load` gives for its sources."""
    counted = {"ic": load(measure.counts)} if measure.counts else {}
    return make_measure(measure.kind, load(measure.source), **measure.options | counted)


# A measure never changes, so each process keeps the last few.
@lru_cache(maxsize=8)
def _build(measure: RegisteredMeasure) -> Measure:
    return build_from(measure, load_source)


@lru_cache(maxsize=4)
def source_candidates(source: Source, branch: str) -> Sequence[Candidate]:
    """The terms that a `source` other than a folksonomy offers, in a taxonomy under `branch`."""
    assert source.definition.candidates
    return source.definition.candidates(load_source(source), branch)


@lru_cache(maxsize=4)
def duplicate_tags(source: Source) -> list[Duplicate]:
    """The likely duplicates among the tags of the folksonomy `source`."""
    return likely_duplicates(load_folksonomy(source))


def source_frequency_chart(source: Source) -> Chart:
    return frequency_chart(load_folksonomy(source).report.frequency_curve)


def skipped_rows_file(source: Source) -> IO[bytes]:
    return default_storage.open(source.skipped) if source.skipped else BytesIO(b"line,reason\n")
