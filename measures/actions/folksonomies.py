from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from measures import import_settings, queries
from measures.actions.artefacts import store_artefact
from measures.conversions import Report
from measures.models import Source
from projects import jobs
from projects.actions.uploads import delete_upload, store_upload
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job, Project, Upload
from relatum.errors import RelatumError
from relatum.folksonomy.dumps import read_tag_names
from relatum.folksonomy.read import read_folksonomy

IMPORT_FOLKSONOMY = "import-folksonomy"


def upload_folksonomy(
    *, project: Project, file: UploadedFile, names: UploadedFile | None = None
) -> Source:
    """Store the files as a draft to be previewed. A file that is no table is not kept."""
    stored = [store_upload(project=project, file=one) for one in (file, names) if one]
    try:
        queries.preview(stored[0])
        if names:
            read_tag_names(stored[1].input_file)
    except RelatumError:
        for upload in stored:
            delete_upload(upload=upload)
        raise
    return draft_folksonomy(upload=stored[0], names_upload=stored[1] if names else None)


def draft_folksonomy(
    *,
    upload: Upload,
    names_upload: Upload | None = None,
    name: str = "",
    settings: Mapping[str, Any] | None = None,
) -> Source:
    if names_upload and names_upload.project_id != upload.project_id:
        raise RelatumError("The two files belong to different projects.")
    return Source.objects.create(
        project=upload.project,
        kind=Source.Kind.FOLKSONOMY,
        name=(name or PurePath(upload.name).stem or upload.name)[:60],
        upload=upload,
        names_upload=names_upload,
        settings={**import_settings.DEFAULTS, **(settings or {})},
    )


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
        name=f"{source.name[:48]}, refiltered",
        settings=source.settings,
    )


def start_import(*, source: Source, settings: Mapping[str, Any], name: str = "") -> Source:
    """Check the settings against the file, and hand a draft or a failed import to a worker."""
    settings = {**source.settings, **settings}
    table = queries.preview(_upload(source), settings).table
    has_names = source.names_upload_id is not None
    resolve_columns(table, import_settings.columns(settings), has_names=has_names)
    import_settings.filters(settings)
    with transaction.atomic():
        source = lock_unimported(source)
        source.name, source.settings = name or source.name, settings
        source.job = jobs.enqueue(project=source.project, kind=IMPORT_FOLKSONOMY)
        source.save()
    return source


def import_folksonomy(attempt: jobs.Attempt) -> None:
    source = Source.objects.get(job=attempt.job_id)
    folksonomy = read_folksonomy(
        _upload(source).input_file,
        tags=source.names_upload.input_file if source.names_upload else None,
        filters=import_settings.filters(source.settings),
        columns=import_settings.columns(source.settings),
        table_format=import_settings.table_format(source.settings),
        progress=attempt.report,
    )
    attempt.report(0.95, "Saving")

    def write(out: IO[bytes]) -> Report:
        folksonomy.save(out)
        return asdict(folksonomy.report)

    store_artefact(source, write, commit=attempt.commit())


def _upload(source: Source) -> Upload:
    if source.upload is None or source.kind != Source.Kind.FOLKSONOMY:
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
