import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import PurePath
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from measures import import_settings, kinds, queries
from measures.actions.artefacts import store_artefact
from measures.kinds.base import Report
from measures.models import Source
from projects import jobs
from projects.actions.uploads import delete_upload, store_upload
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job, Project, Upload
from relatum.errors import RelatumError
from relatum.files.table import SAMPLE_ROWS
from relatum.files.write import skipped_rows_writer
from relatum.sources.folksonomy.dumps import read_resources, read_tag_names
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.layout import plan_rows
from relatum.sources.folksonomy.read import read_folksonomy

IMPORT_FOLKSONOMY = "import-folksonomy"


def upload_folksonomy(
    *,
    project: Project,
    file: UploadedFile,
    names: UploadedFile | None = None,
    resources: Sequence[UploadedFile] = (),
) -> Source:
    """Store the files as a draft to be previewed. What is plainly not data is not kept."""
    stored = [store_upload(project=project, file=one) for one in (file, names, *resources) if one]
    names_upload, tables = (stored[1], stored[2:]) if names else (None, stored[1:])
    try:
        queries.preview(stored[0])
        if names_upload:
            read_tag_names(names_upload.input_file)
        read_resources([upload.input_file for upload in tables], most=SAMPLE_ROWS)
    except RelatumError:
        for upload in stored:
            delete_upload(upload=upload)
        raise
    return draft_folksonomy(upload=stored[0], names_upload=names_upload, resource_uploads=tables)


@transaction.atomic
def draft_folksonomy(
    *,
    upload: Upload,
    names_upload: Upload | None = None,
    resource_uploads: Sequence[Upload] = (),
    name: str = "",
    settings: Mapping[str, Any] | None = None,
) -> Source:
    if any(
        one and one.project_id != upload.project_id for one in (names_upload, *resource_uploads)
    ):
        raise RelatumError("The files belong to different projects.", code="other_project")
    source = Source.objects.create(
        project=upload.project,
        kind=kinds.FOLKSONOMY.key,
        name=(name or PurePath(upload.name).stem or upload.name)[:60],
        upload=upload,
        names_upload=names_upload,
        settings={**import_settings.DEFAULTS, **(settings or {})},
    )
    source.resource_uploads.set(resource_uploads)
    return source


def create_folksonomy(**fields: Any) -> Source:
    """Draft and import in one step. Settings that are refused leave no draft behind."""
    draft = draft_folksonomy(**fields)
    try:
        return start_import(source=draft, settings={})
    except RelatumError:
        draft.delete()
        raise


def copy_folksonomy(*, source: Source) -> Source:
    """A draft on the same files, since results may rest on the original's filters."""
    return draft_folksonomy(
        upload=_upload(source),
        names_upload=source.names_upload,
        resource_uploads=list(source.resource_uploads.all()),
        name=f"{source.name[:48]}, refiltered",
        settings=source.settings,
    )


def start_import(*, source: Source, settings: Mapping[str, Any], name: str = "") -> Source:
    """Check the settings against the file, and hand a draft or a failed import to a worker."""
    settings = {**source.settings, **settings}
    layout = queries.preview(_upload(source), settings).layout
    plan_rows(layout, import_settings.columns(settings), has_names=True)
    import_settings.filters(settings)
    with transaction.atomic():
        source = lock_unimported(source)
        source.name, source.settings = name or source.name, settings
        source.job = jobs.enqueue(project=source.project, kind=IMPORT_FOLKSONOMY, is_long=True)
        source.save()
    return source


@transaction.atomic
def merge_tags(*, source: Source, merges: Sequence[Sequence[str]]) -> Source:
    """Import a copy of `source` in which the first tag of each of the `merges` is the second."""
    if not merges:
        raise RelatumError("Choose at least one tag to merge.", code="nothing_chosen")
    settings = {"merges": [*source.settings.get("merges", ()), *map(list, merges)]}
    name = f"{source.name.removesuffix(', merged')[:52]}, merged"
    return start_import(source=copy_folksonomy(source=source), settings=settings, name=name)


def import_folksonomy(attempt: jobs.Attempt) -> None:
    source = Source.objects.get(job=attempt.job_id)
    _read_and_store(source, attempt.commit(), **_uploaded_files(source), progress=attempt.report)


def with_held_out_posts(source: Source, progress: Callable[[float, str], None]) -> Folksonomy:
    """The folksonomy of `source`. One that was stored without such posts is read again."""
    stored = queries.load_folksonomy(source)
    if stored.held_out or not source.upload:
        return stored
    return _read(source, **_uploaded_files(source), progress=progress)


def import_from_path(
    *, project: Project, name: str, settings: Mapping[str, Any], **files: Any
) -> Source:
    """For the operator alone. The dump is read here and now, and is not copied."""
    source = Source(project=project, kind=kinds.FOLKSONOMY.key, name=name[:60], settings=settings)
    _read_and_store(source, transaction.atomic(), **files)
    return source


def _read_and_store(source: Source, commit: AbstractContextManager, **files: Any) -> None:
    with tempfile.TemporaryFile() as skipped:
        folksonomy = _read(source, on_skip=skipped_rows_writer(skipped), **files)

        def write(out: IO[bytes]) -> Report:
            folksonomy.save(out)
            return asdict(folksonomy.report)

        listed = skipped if folksonomy.report.skipped_rows else None
        store_artefact(source, write, commit=commit, skipped=listed)


def _read(source: Source, **files: Any) -> Folksonomy:
    return read_folksonomy(
        filters=import_settings.filters(source.settings),
        columns=import_settings.columns(source.settings),
        table_format=import_settings.table_format(source.settings),
        **files,
    )


def _uploaded_files(source: Source) -> dict[str, Any]:
    return {
        "file": _upload(source).input_file,
        "tags": source.names_upload.input_file if source.names_upload else None,
        "resources": [upload.input_file for upload in source.resource_uploads.all()],
    }


def _upload(source: Source) -> Upload:
    if source.upload is None or source.kind != kinds.FOLKSONOMY.key:
        raise Refusal("not_a_folksonomy", f"{source.name} is not an uploaded folksonomy.")
    return source.upload


def lock_unimported(source: Source) -> Source:
    source = lock(source)
    if source.job and lock(source.job).state != Job.State.FAILED:
        raise Refusal("imported", f"{source.name} is imported, or being imported.")
    if source.job:
        failed, source.job = source.job, None
        source.save()
        failed.delete()
    return source
