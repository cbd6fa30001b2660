"""Making a source ready: its artefact goes into storage, and its usual measures are registered."""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from io import BufferedRandom
from typing import IO
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from measures.actions.measures import register_default_measures
from measures.kinds.base import Report
from measures.models import Source
from projects.storage import project_folder


def store_artefact(
    source: Source,
    write: Callable[[IO[bytes]], Report],
    *,
    commit: AbstractContextManager,
    skipped: IO[bytes] | None = None,
) -> None:
    """`commit` is the transaction in which the source is saved. If it fails, no file is left."""
    file: BufferedRandom
    with tempfile.TemporaryFile() as file:
        source.report = write(file)
        file.seek(0)
        source.checksum = hashlib.file_digest(file, "sha256").hexdigest()
        source.artefact = _save(source, File(file))
    try:
        if skipped:
            source.skipped = _save(source, File(skipped))
        with commit:
            if not source._state.adding:
                source.refresh_from_db(fields=["name"])  # It may have been renamed meanwhile.
            source.save()
            register_default_measures(source=source)
    except BaseException:
        if not Source.objects.filter(artefact=source.artefact).exists():
            delete_artefacts(source)
        raise


def delete_artefacts(source: Source) -> None:
    for key in filter(None, (source.artefact, source.skipped)):
        default_storage.delete(key)


def _save(source: Source, file: File) -> str:
    if not source.definition.is_built_in:
        folder = project_folder(source.project_id)
        return default_storage.save(f"{folder}/sources/{uuid4().hex}", file)
    same = Source.objects.filter(kind=source.kind, checksum=source.checksum).first()
    key = f"shared/{source.kind}-{source.checksum[:16]}.npz"
    return same.artefact if same else default_storage.save(key, file)
