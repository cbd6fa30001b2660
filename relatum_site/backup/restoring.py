"""Filling a site from a backup. If it fails, the database is as it was."""

import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import (
    DEFAULT_DB_ALIAS,
    DataError,
    IntegrityError,
    connection,
    connections,
    transaction,
)
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from projects.bulk import insert_rows, refresh_statistics
from relatum.errors import InputError, RelatumError
from relatum_site.backup import layout
from relatum_site.backup.target import tables_to_replace
from relatum_site.startup import prepare_site, require_known, sole_migrator

_KEY = re.compile(r"[\w-]+(/[\w-][\w.-]*)+")
_MALFORMED = (KeyError, TypeError, ValueError, ValidationError, FieldDoesNotExist)


def restore_backup(path: Path, *, replace: bool = False) -> layout.Manifest:
    with _opened(path) as (archive, manifest), sole_migrator():
        loader = MigrationLoader(connection)
        require_known(loader, manifest.migrations, str(path))
        to_drop = tables_to_replace(loader, replace=replace)
        present = [key for key in loader.applied_migrations if key in loader.graph]
        replaced = (
            layout.stored_keys(layout.models_after(loader, present).values()) if present else set()
        )
        with _files_in_place(archive, manifest):
            try:
                _replace_tables(archive, manifest, loader, to_drop)
            except (DataError, IntegrityError, *_MALFORMED) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(
                    str(path), f"its rows do not fit the database: {cause}", code="rows_do_not_fit"
                ) from error
        for key in replaced.difference(manifest.files, manifest.missing):
            default_storage.delete(key)
        if layout.SECRET_KEY in archive.namelist() and not os.environ.get("RELATUM_SECRET_KEY"):
            _adopt_key(archive.read(layout.SECRET_KEY).decode())
    prepare_site()
    return manifest


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, layout.Manifest]]:
    """The archive, read through once to check it."""
    try:
        archive = zipfile.ZipFile(path)
        damaged = archive.testzip()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(
            str(path), "this is not a backup, or it is damaged or incomplete.", code="not_a_backup"
        ) from error
    except OSError as error:
        raise InputError(
            str(path), f"{(error.strerror or 'it is damaged').lower()}.", code="cannot_open"
        ) from error
    with archive:
        if damaged:
            raise InputError(
                str(path), f"the backup is damaged, in {damaged}.", code="damaged_backup"
            )
        try:
            manifest = _read_manifest(archive, path)
        except _MALFORMED as error:
            raise InputError(
                str(path), "this is not a whole backup of Relatum.", code="incomplete_backup"
            ) from error
        yield archive, manifest


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> layout.Manifest:
    given = json.loads(archive.read(layout.MANIFEST))
    if given["format_version"] > layout.FORMAT_VERSION:
        raise RelatumError(
            f"{path} is from a later version of Relatum. Upgrade to use it.", code="newer_format"
        )
    given["migrations"] = [(app, name) for app, name in given["migrations"]]
    manifest = layout.Manifest(*(given[field.name] for field in fields(layout.Manifest)))
    if not manifest.migrations or not all(map(_KEY.fullmatch, manifest.files)):
        raise ValueError
    for name in (*map(layout.table_entry, manifest.rows), *map(layout.file_entry, manifest.files)):
        archive.getinfo(name)
    return manifest


@contextmanager
def _files_in_place(archive: zipfile.ZipFile, manifest: layout.Manifest) -> Iterator[None]:
    """A key always names the same content, so this harms no site that is there."""
    added = []
    try:
        for key in manifest.files:
            entry = archive.getinfo(layout.file_entry(key))
            if not default_storage.exists(key):
                added.append(key)
            elif _checksum(key) == entry.CRC:
                continue
            else:
                default_storage.delete(key)
            with File(archive.open(entry)) as content:
                content.size = entry.file_size
                default_storage.save(key, content)
        yield
    except BaseException as error:
        with suppress(OSError, RelatumError):
            for key in added:
                default_storage.delete(key)
        if isinstance(error, OSError):
            raise RelatumError(
                f"The site's files cannot be stored: {error}", code="cannot_write"
            ) from error
        raise


def _adopt_key(key: str) -> None:
    """The key that was there is kept, as another database may belong to this data folder."""
    if key != settings.SECRET_KEY:
        path = settings.DATA_DIR / "secret-key"
        path.replace(path.with_name(f"former-key-{layout.fingerprint(settings.SECRET_KEY)}"))
        path.touch(mode=0o600)
        path.write_text(key)
        settings.SECRET_KEY = key


def _checksum(key: str) -> int:
    total = 0
    with default_storage.open(key) as file:
        for block in iter(partial(file.read, 2**20), b""):
            total = zlib.crc32(block, total)
    return total


def _replace_tables(
    archive: zipfile.ZipFile, manifest: layout.Manifest, loader: MigrationLoader, to_drop: set[str]
) -> None:
    """Build the tables as the backup had them. Migrating them to today's comes afterwards."""
    models = layout.models_after(loader, manifest.migrations)
    connection.disable_constraint_checking()  # SQLite cannot do this within a transaction.
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cascade = " CASCADE" if connection.vendor == "postgresql" else ""
            for table in to_drop:
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
            executor = MigrationExecutor(connection)
            # In the order of their dependencies: a target that is applied would mean going back.
            whole = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
            plan = [
                step for step in whole if (step[0].app_label, step[0].name) in manifest.migrations
            ]
            executor.migrate(manifest.migrations, plan=plan)
            connection.check_constraints()  # This also defers those that a migration did not.
            for table, model in models.items():
                with archive.open(layout.table_entry(table)) as lines:
                    if _load_table(model, lines) != manifest.rows[table]:
                        raise ValueError(f"{table} has lost or gained rows.")
            connection.check_constraints()
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
            refresh_statistics(*models.values())
    finally:
        connection.enable_constraint_checking()


def _load_table(model: type[Model], lines: IO[bytes]) -> int:
    columns, database = json.loads(lines.readline()), connections[DEFAULT_DB_ALIAS]
    typed: list[Any] = [model._meta.get_field(name) for name in columns]

    def row(line: bytes) -> list[object]:
        cells = zip(typed, json.loads(line), strict=True)
        return [field.get_db_prep_save(field.to_python(cell), database) for field, cell in cells]

    return insert_rows(model, columns, map(row, lines))
