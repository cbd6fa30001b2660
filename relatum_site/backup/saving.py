"""Making a backup while the site runs. Nothing waits for it."""

import base64
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model, Value
from django.utils import timezone

from projects.models import SecretField
from projects.storage.folder import require_room
from relatum.errors import RelatumError
from relatum.version import __version__
from relatum_site.backup import layout
from relatum_site.startup import require_known

_TRIES = 4


def save_backup(path: Path) -> layout.Manifest:
    """The archive appears only when it is whole, and only this user can read it."""
    if path.exists():
        raise RelatumError(
            f"{path} exists already. A backup never replaces a file.", code="file_exists"
        )
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            manifest = _write_consistently(draft)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.rename(path)
    except OSError as error:
        place = error.filename if str(settings.MEDIA_ROOT) in str(error.filename) else path
        raise RelatumError(
            f"The backup failed at {place}: {error.strerror}.", code="cannot_write"
        ) from error
    return manifest


def _write_consistently(path: Path) -> layout.Manifest:
    """A file can be deleted after the rows were read. One that stays missing was lost before."""
    missed: list[str] = []
    for _ in range(_TRIES):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = _write(archive)
        if set(manifest.missing) <= set(missed):
            return manifest
        missed = manifest.missing
    raise RelatumError("Files were deleted during the backup. Try again.", code="files_changing")


def _write(archive: zipfile.ZipFile) -> layout.Manifest:
    with _snapshot():
        loader, now = MigrationLoader(connection), timezone.now()
        require_known(loader, loader.applied_migrations, "The database")
        kept = loader.migrated_apps.difference(layout.PASSING_APPS)
        migrations = sorted(key for key in loader.applied_migrations if key[0] in kept)
        if not migrations:
            raise RelatumError(
                "There is no site here. Check RELATUM_DATA_DIR and DATABASE_URL.", code="no_site"
            )
        models, rows = layout.models_after(loader, migrations), {}
        for table, model in models.items():
            _require_room(archive)
            with archive.open(layout.table_entry(table), "w", force_zip64=True) as out:
                rows[table] = _write_table(model, out)
        keys = sorted(layout.stored_keys(models.values()))
    missing = [key for key in keys if not _copy_file(key, archive)]
    if not os.environ.get("RELATUM_SECRET_KEY"):
        archive.writestr(layout.SECRET_KEY, settings.SECRET_KEY)
    manifest = layout.Manifest(
        relatum_version=__version__,
        created_at=now.isoformat(timespec="seconds"),
        migrations=migrations,
        rows=rows,
        files=[key for key in keys if key not in missing],
        missing=missing,
        key_fingerprint=layout.fingerprint(settings.SECRET_KEY),
    )
    archive.writestr(layout.MANIFEST, manifest.as_json())
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the only write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield


def _write_table(model: type[Model], out: IO[bytes]) -> int:
    columns = [field.attname for field in model._meta.concrete_fields]
    taken = [
        Value("") if isinstance(field, SecretField) else field.attname
        for field in model._meta.concrete_fields
    ]
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    out.write(f"{encode(columns)}\n".encode())
    rows = model._base_manager.order_by("pk").values_list(*taken)
    for row in rows.iterator(chunk_size=200):
        out.write(f"{encode(row)}\n".encode())
        count += 1
    return count


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _copy_file(key: str, archive: zipfile.ZipFile) -> bool:
    try:
        file = default_storage.open(key)
    except FileNotFoundError:
        return False
    with file, archive.open(layout.file_entry(key), "w", force_zip64=True) as out:
        while block := file.read(2**23):
            _require_room(archive)
            out.write(block)
    return True


def _require_room(archive: zipfile.ZipFile) -> None:
    """It may share the disk with the ratings."""
    require_room(str(archive.filename))
