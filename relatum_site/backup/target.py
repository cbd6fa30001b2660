"""Whether a restore may use this database, and which of its tables must go."""

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from projects.models import Project, Pulse, User
from projects.sweep import is_sweeping
from relatum.errors import RelatumError


def tables_to_replace(loader: MigrationLoader, *, replace: bool) -> set[str]:
    """They are found by their prefixes, since a later version may have added some."""
    prefixes = tuple(f"{app}_" for app in (*loader.migrated_apps, "django"))
    tables = {name for name in connection.introspection.table_names() if name.startswith(prefixes)}
    if not tables:
        return tables
    if Pulse._meta.db_table not in tables:
        cause = f"This database holds tables that are not a site of Relatum, such as {min(tables)}."
        raise RelatumError(
            f"{cause} Check DATABASE_URL, and restore into an empty database.",
            code="foreign_tables",
        )
    if is_sweeping() or _has_other_users():
        cause = "This site is running. Stop all its parts first."
        raise RelatumError(f"{cause} If it crashed, wait a minute.", code="site_running")
    known = {
        *connection.introspection.django_table_names(),
        MigrationRecorder.Migration._meta.db_table,
    }
    if not replace and (held := _holdings(tables - known)):
        cause = f"This site has {held}, which a restore would delete."
        raise RelatumError(
            f"{cause} Restore into an empty site, or give --replace.", code="site_not_empty"
        )
    return tables


def _holdings(unknown: set[str]) -> str | None:
    if User.objects.exists() or Project.objects.exists():
        return "accounts or projects"
    return f"the table {min(unknown)}" if unknown else None


def _has_other_users() -> bool:
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name = current_setting('application_name')"
            " AND pid <> pg_backend_pid()"
        )
        return cursor.fetchone() is not None
