"""Adding the sources other than folksonomies and WordNet, and deleting any."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from django.db import transaction

from measures import kinds
from measures.actions.artefacts import delete_artefacts, store_artefact
from measures.actions.folksonomies import lock_unimported
from measures.actions.measures import register_default_measures, remove_measure
from measures.kinds.base import Conversion, Report
from measures.kinds.own import store_scores
from measures.models import Source
from measures.queries import require_present
from projects import jobs
from projects.actions.uploads import delete_unused_upload
from projects.dependents import require_unused
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Project, Upload
from relatum.errors import RelatumError, quoted
from relatum.files.input_file import FileLike, Progress
from relatum.measures.given_scores import GivenScores
from relatum.measures.outside.outside import OutsideMeasure

IMPORT_SOURCE = "import-source"
MOST_TOGETHER = 5
NAME_LENGTH = 60


@transaction.atomic
def create_source(
    *, upload: Upload, kind: str, name: str = "", settings: Mapping[str, Any] | None = None
) -> Source:
    """Hand an uploaded file to a worker, which converts it as its `kind` says."""
    _require_convertible(kind, settings or {})
    return Source.objects.create(
        project=upload.project,
        kind=kind,
        name=_name(name, upload.name),
        upload=upload,
        settings=settings or {},
        job=jobs.enqueue(project=upload.project, kind=IMPORT_SOURCE, is_long=True),
    )


def import_source(attempt: jobs.Attempt) -> None:
    source = Source.objects.get(job=attempt.job_id)
    assert source.upload

    def progress(share: float) -> None:
        attempt.report(0.9 * share, "Reading the file")

    progress(0)
    write = _converter(source, source.upload.input_file, progress)
    store_artefact(source, write, commit=attempt.commit())


def add_server_path(
    *, project: Project, kind: str, path: Path, name: str = "", settings: Mapping[str, Any]
) -> Source:
    """For the operator alone. It is read here and now, so workers need not see the path."""
    _require_convertible(kind, settings)
    source = Source(project=project, kind=kind, name=_name(name, path.name), settings=settings)
    store_artefact(source, _converter(source, path, lambda _: None), commit=transaction.atomic())
    return source


def add_outside(*, project: Project, measure: OutsideMeasure, name: str = "") -> Source:
    """For the operator alone: a plug-in or a model, tried once and tied to its version."""
    version = measure.pinned().version or ""
    prefix = {} if measure.prefix is None else {"prefix": measure.prefix}
    return create_ready(
        project=project,
        kind=measure.kind,
        name=(name or PurePath(measure.name).name)[:NAME_LENGTH],
        settings={"name": measure.name, "version": version, **prefix},
        checksum=digest([measure.kind, measure.name, version, measure.prefix]),
        report={"version": version},
    )


def add_scores(*, project: Project, name: str, scores: GivenScores) -> Source:
    source = Source(project=project, kind=kinds.SCORES.key, name=name)
    store_artefact(source, partial(store_scores, scores), commit=transaction.atomic())
    return source


def combine_taxonomies(*, parts: Sequence[Source], name: str = "") -> Source:
    parts = sorted(set(parts), key=lambda part: part.created_at)
    if not 2 <= len(parts) <= MOST_TOGETHER or len({part.project_id for part in parts}) > 1:
        raise RelatumError(
            f"Choose 2 to {MOST_TOGETHER} taxonomies of one project.", code="wrong_taxonomy_count"
        )
    for part in parts:
        if not part.definition.is_single_taxonomy or not part.is_ready:
            raise RelatumError(
                f"{part.name} is not a single, imported taxonomy.", code="not_a_single_taxonomy"
            )
    return create_ready(
        project=parts[0].project,
        parts=parts,
        kind=kinds.COMBINED.key,
        name=(name or " + ".join(part.name for part in parts))[:NAME_LENGTH],
        checksum=digest([part.checksum for part in parts]),
        report={},
    )


@transaction.atomic
def discard_draft(*, source: Source) -> None:
    """Delete a folksonomy, unless it has been imported meanwhile."""
    lock(source.project)
    delete_source(source=lock_unimported(source))


@transaction.atomic
def delete_source(*, source: Source) -> None:
    """Delete a source with its measures, and the files that no other source uses."""
    if source.definition.is_built_in:
        raise Refusal(
            "built_in",
            f"{source.definition.label} stays in every project. Its measures can be removed.",
        )
    lock(source.project)
    if not source.is_ready:
        source = lock_unimported(source)
    require_unused(source)
    files = {source.upload, source.names_upload, *source.resource_uploads.all()}
    for measure in source.measures.all():
        remove_measure(measure=measure)
    source.delete()
    transaction.on_commit(partial(delete_artefacts, source))
    for upload in filter(None, files):
        delete_unused_upload(upload=upload)


@transaction.atomic
def create_ready(*, project: Project, parts: Sequence[Source] = (), **fields: Any) -> Source:
    """A source of `project` that needs no import, with these `parts` and `fields`."""
    if same := Source.objects.filter(project=lock(project), checksum=fields["checksum"]).first():
        raise Refusal("registered", f"The project has this already, as {quoted(same.name)}.")
    require_present(*parts)
    source = Source.objects.create(project=project, **fields)
    source.parts.set(parts)
    register_default_measures(source=source)
    return source


def _require_convertible(key: str, settings: Mapping[str, Any]) -> None:
    kind = kinds.SOURCE_KINDS[key]
    if kind.convert is None:
        cause = f"A source of the kind {key} is not made from a file."
        raise RelatumError(cause, code="not_from_a_file")
    if unknown := sorted(kind.unknown_settings(settings)):
        raise RelatumError(f"The kind {key} has no setting {unknown[0]}.", code="unknown_setting")


def _converter(source: Source, file: FileLike, progress: Progress) -> Callable[[IO[bytes]], Report]:
    convert = source.definition.convert
    assert convert
    return lambda out: convert(Conversion(file, source.settings, progress, out))


def _name(given: str, file: str) -> str:
    return (given or PurePath(file).stem or file or "Source")[:NAME_LENGTH]


def digest(parts: Sequence[str | None]) -> str:
    """A checksum for a source that has no file, from the `parts` that define it."""
    return hashlib.sha256("\n".join(filter(None, parts)).encode()).hexdigest()
