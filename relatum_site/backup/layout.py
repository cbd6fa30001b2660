"""What a backup holds, and where."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from projects.models import StorageKey

FORMAT_VERSION = 1
MANIFEST, SECRET_KEY = "manifest.json", "secret-key"
PASSING_APPS = ("sessions", "axes")
"""Sign-ins and locks are not worth keeping."""
_PASSING_TABLES = ("projects_pulse", "projects_storedresult")
Migration = tuple[str, str]


@dataclass(frozen=True)
class Manifest:
    relatum_version: str
    created_at: str
    migrations: list[Migration]
    """Those that the database had. They say what its tables looked like."""
    rows: dict[str, int]
    files: list[str]
    missing: list[str]
    """Files that rows name, and that the site's storage had lost."""
    key_fingerprint: str

    def as_json(self) -> str:
        head = {"format": "relatum-backup", "format_version": FORMAT_VERSION}
        return json.dumps(head | asdict(self), indent=1)


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_entry(key: str) -> str:
    return f"files/{key}"


def fingerprint(secret_key: str) -> str:
    return hashlib.sha256(f"relatum backup {secret_key}".encode()).hexdigest()[:16]


def models_after(
    loader: MigrationLoader, migrations: Iterable[Migration]
) -> dict[str, type[Model]]:
    """By table, as they were then, and not as today's code has them."""
    apps = loader.project_state(list(migrations)).apps
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in PASSING_APPS and model._meta.db_table not in _PASSING_TABLES
    }


def stored_keys(models: Iterable[type[Model]]) -> set[str]:
    return {
        key
        for model in models
        for field in model._meta.concrete_fields
        if isinstance(field, StorageKey)
        for key in model._base_manager.values_list(field.name, flat=True)
        if key
    }
