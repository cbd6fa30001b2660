"""Getting a site ready for a command: Django set up, and the database migrated."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock, Timeout

from relatum.errors import RelatumError, quoted
from relatum_site.environment import subfolder

if TYPE_CHECKING:
    from projects.models import Project

_DEFAULT_URL = "http://127.0.0.1:8000"


def prepare_site() -> None:
    with sole_migrator():
        executor = MigrationExecutor(connection)
        require_known(executor.loader, executor.loader.applied_migrations, "The database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def require_known(loader: MigrationLoader, applied: Iterable[tuple[str, str]], what: str) -> None:
    if any(
        app in loader.migrated_apps and (app, name) not in loader.graph for app, name in applied
    ):
        raise RelatumError(
            f"{what} is from a later version of Relatum. Upgrade to use it.", code="newer_format"
        )


@contextmanager
def sole_migrator() -> Iterator[None]:
    """Several processes may start at once, and on several machines."""
    django.setup()
    with database_errors():
        if connection.vendor == "sqlite":
            with FileLock(settings.DATA_DIR / "migrate.lock"):
                yield
        else:
            with closing(connection), connection.cursor() as cursor:  # Closing frees the lock.
                cursor.execute("SELECT pg_advisory_lock(hashtext('relatum migrations'))")
                yield


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        cause = str(error).strip().splitlines()[0]
        raise RelatumError(f"The database cannot be used: {cause}", code="no_database") from error


def chosen_project(id: str | None, *, name: str = "") -> "Project":
    """The project with this id or, without one, a new project that only admins see."""
    from projects.actions.projects import create_project
    from projects.models import Project

    if not id:
        return create_project(name=name, owner=None)
    if found := Project.objects.filter(pk=id).first():
        return found
    raise RelatumError(f"There is no project {quoted(id)}.", code="unknown_project")


@contextmanager
def adding_to_project(
    id: str | None, *, name: str, rows: int
) -> Iterator[tuple["Project", Callable[..., object]]]:
    """The `chosen_project`, for a command that adds so many `rows` to it: all of them or none.

    Raters would wait for one transaction of many rows. So the block also gets a function, to which
    it hands what undoes each step, with the arguments for that.
    """
    from django.db import transaction

    from projects.actions.projects import delete_project
    from projects.staging import FEW_ROWS

    if rows <= FEW_ROWS:
        with transaction.atomic():
            yield chosen_project(id, name=name), lambda *_, **__: None
        return
    with ExitStack() as undo:
        project = chosen_project(id, name=name)
        if not id:
            undo.callback(delete_project, project=project)
        yield project, undo.callback
        undo.pop_all()


@contextmanager
def serving_at(url: str) -> Iterator[None]:
    """Tell commands where this data folder is served. The lock shows that it still is."""
    if _running_url() is None:
        (settings.DATA_DIR / "address").write_text(url)
    note = subfolder(settings.DATA_DIR, "serving") / f"{time.time_ns()}.url"
    with FileLock(note.with_suffix(".lock")):
        note.write_text(url)
        try:
            yield
        finally:
            note.unlink(missing_ok=True)


def site_url() -> str:
    """`RELATUM_URL`, or else where this data folder is served, or last was by itself."""
    if url := settings.PUBLIC_URL or _running_url():
        return url
    last = settings.DATA_DIR / "address"
    return last.read_text() if last.exists() else _DEFAULT_URL


def _running_url() -> str | None:
    """Of the server that has run longest. What those that have ended left behind is deleted."""
    running = []
    for path in sorted(settings.DATA_DIR.glob("serving/*.lock")):
        note = path.with_suffix(".url")
        try:
            with FileLock(path, blocking=False):
                note.unlink(missing_ok=True)
                path.unlink(missing_ok=True)
        except Timeout:
            with suppress(FileNotFoundError):
                running.append(note.read_text())
    return next(filter(None, running), None)


def first_admin_notice(url: str) -> str | None:
    from projects.actions.accounts import create_first_admin_link

    path = create_first_admin_link()
    return path and f"Create the first admin (the link works once):\n  {url}{path}"
