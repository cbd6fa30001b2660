"""Where uploads and artefacts are kept: a folder, or an S3 bucket. A stored file never changes."""

from contextlib import suppress
from typing import cast

from django.core.files.storage import default_storage

from projects.storage.folder import FolderStorage


def project_folder(project_id: str) -> str:
    return f"projects/{project_id}"


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        for name in folders:
            delete_folder(f"{folder}/{name}")
        default_storage.delete(folder)


def check_storage() -> None:
    """Raise a `Refusal` if no file could be stored now. Both kinds of storage can tell."""
    cast(FolderStorage, default_storage).check()
