"""Getting a site ready for a command: Django set up, and the database migrated."""

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from filelock import FileLock

from relatum.errors import RelatumError

_DEFAULT_URL = "http://127.0.0.1:8000"


def prepare_site() -> None:
    django.setup()
    from django.db.migrations.executor import MigrationExecutor

    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except OperationalError as error:
        cause = str(error).strip().splitlines()[0]
        raise RelatumError(f"The database cannot be used: {cause}") from error


def remember_url(url: str) -> None:
    (settings.DATA_DIR / "address").write_text(url)


def site_url() -> str:
    """`RELATUM_URL`, or else where this data folder was last served."""
    last = settings.DATA_DIR / "address"
    return settings.PUBLIC_URL or (last.read_text() if last.exists() else _DEFAULT_URL)


def first_admin_notice(url: str) -> str | None:
    from projects.actions.accounts import create_first_admin_link

    path = create_first_admin_link()
    return path and f"Create the first admin (the link works once):\n  {url}{path}"
