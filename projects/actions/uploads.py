import hashlib
from functools import partial

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from projects.models import Project, Upload
from relatum.tables.files import InputFile


def store_upload(*, project: Project, file: UploadedFile) -> Upload:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    upload = Upload(
        project=project, name=_shown_name(file), size=file.size or 0, sha256=digest.hexdigest()
    )
    upload.key = default_storage.save(f"projects/{project.id}/uploads/{upload.id}", file)
    upload.save()
    return upload


def delete_upload(*, upload: Upload) -> None:
    upload.delete()
    transaction.on_commit(partial(default_storage.delete, upload.key))


def read_once(file: UploadedFile) -> InputFile:
    """A small upload, such as a list, that is read in the request and not kept."""
    return InputFile.from_bytes(_shown_name(file), file.read())


def _shown_name(file: UploadedFile) -> str:
    return (file.name or "upload")[:255]
