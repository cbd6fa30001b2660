import hashlib
from datetime import datetime, timedelta
from functools import partial

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import ManyToOneRel
from django.utils import timezone

from projects.models import Project, Upload
from projects.storage import project_folder
from projects.sweep import isolated
from relatum.errors import InputError
from relatum.files.input_file import InputFile

MAX_READ_AT_ONCE = 100_000_000
_PREVIEW_LASTS = timedelta(days=1)


def store_upload(*, project: Project, file: UploadedFile, for_preview: bool = False) -> Upload:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    upload = Upload(
        project=project, name=_shown_name(file), size=file.size or 0, sha256=digest.hexdigest()
    )
    upload.expires_at = timezone.now() + _PREVIEW_LASTS if for_preview else None
    upload.key = default_storage.save(f"{project_folder(project.id)}/uploads/{upload.id}", file)
    upload.save()
    return upload


def delete_upload(*, upload: Upload) -> None:
    upload.delete()
    transaction.on_commit(partial(default_storage.delete, upload.key))


def delete_unused_upload(*, upload: Upload) -> None:
    """Delete it, unless anything in any app still refers to it."""
    relations = [
        f for f in Upload._meta.get_fields(include_hidden=True) if isinstance(f, ManyToOneRel)
    ]
    if not any(
        r.field.model._default_manager.filter(**{r.field.name: upload}).exists() for r in relations
    ):
        delete_upload(upload=upload)


def delete_expired_uploads(*, now: datetime) -> None:
    for upload in Upload.objects.filter(expires_at__lt=now):
        with isolated(f"upload {upload.id}"):
            delete_upload(upload=upload)


def refuse_if_large(name: str, size: int | None) -> None:
    """For the kinds of file that are read while the user waits."""
    if (size or 0) > MAX_READ_AT_ONCE:
        raise InputError(
            name,
            f"a file of this kind has at most {MAX_READ_AT_ONCE // 10**6} MB.",
            code="file_too_large",
        )


def read_once(file: UploadedFile) -> InputFile:
    """A small upload, such as a list, that is read in the request and not kept."""
    refuse_if_large(_shown_name(file), file.size)
    return InputFile.from_bytes(_shown_name(file), file.read())


def _shown_name(file: UploadedFile) -> str:
    return (file.name or "upload")[:255]
