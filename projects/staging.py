"""Writing or deleting many rows in short transactions, so that they appear or go all at once.

While that lasts, the rows belong to a hidden project. Moving them in or out is one quick step, and
the sweep deletes whatever a hidden project is left with.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from django.apps import apps
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from projects import jobs, signals
from projects.bulk import delete_in_slices, delete_rows
from projects.erasing import erase_from_disk
from projects.errors import Refusal
from projects.models import Project, ProjectPart

DELETE_HIDDEN = "delete-hidden"
FEW_ROWS = 10_000
"""So many are written or deleted in one transaction."""
_LONGEST_STAGING = timedelta(hours=1)

LargeTables = dict[int, QuerySet[Any]]
"""A project's rows by their turn to be deleted, lowest first. From `CASCADING` on, they take along
what refers to them. Before it, that must have had an earlier turn."""
CASCADING = 100


@contextmanager
def staged(project: Project, *, rows: int | None) -> Iterator[Project]:
    """The project in which to write so many `rows`. End the block with `bring_in`.

    For a few, it is `project` itself, and the block is one transaction. So it is inside another
    transaction. Give None if the block may end without `bring_in`, and must then leave nothing.
    """
    if (rows is not None and rows <= FEW_ROWS) or connection.in_atomic_block:
        with transaction.atomic():
            yield project
        return
    stage = _hidden_project(timezone.now() + _LONGEST_STAGING)
    try:
        yield stage
    finally:
        with suppress(Error):  # It then runs out by itself.
            Project.with_hidden.filter(pk=stage.pk).update(delete_after=timezone.now())


def bring_in(stage: Project, project: Project) -> None:
    """Move all parts from `stage` to `project`. Call it in the transaction that completes them."""
    if stage == project:
        return
    unexpired = Project.with_hidden.filter(pk=stage.pk, delete_after__gt=timezone.now())
    alive = Project.objects.select_for_update(no_key=True).filter(pk=project.pk)
    if not (alive.first() and unexpired.exists()):
        cause = "The project was deleted meanwhile, or the work took over an hour."
        raise Refusal("deleted", cause, status=HTTPStatus.GONE)
    for model in apps.get_models():
        if issubclass(model, ProjectPart):
            model._default_manager.filter(project=stage).update(project=project)
    delete_rows(unexpired)


def discard(part: ProjectPart, *, rows: int, **unlinked: None) -> None:
    """Delete `part`, which has so many `rows`. If they are many, it is hidden until they are gone.

    `unlinked` are its fields that refer to other parts.
    """
    if rows <= FEW_ROWS:
        part.delete()
    else:
        hidden = _hidden_project(timezone.now())
        type(part)._default_manager.filter(pk=part.pk).update(project=hidden, **unlinked)


def is_small(project: Project) -> bool:
    return sum(rows.order_by()[: FEW_ROWS + 1].count() for _, rows in _tables(project)) <= FEW_ROWS


def sweep_hidden(*, now: datetime) -> None:
    for pk in Project.with_hidden.filter(delete_after__lte=now).values_list("pk", flat=True):
        jobs.ensure(project_id=pk, kind=DELETE_HIDDEN, subject=pk)


def delete_hidden(attempt: jobs.Attempt) -> None:
    project = Project.with_hidden.exclude(delete_after=None).get(pk=attempt.subject)
    empty(project)
    with attempt.commit():
        project.delete()
        erase_from_disk()


def empty(project: Project) -> None:
    """Delete the rows of its large tables."""
    for turn, rows in _tables(project):
        delete_in_slices(rows, delete_rows if turn < CASCADING else QuerySet.delete)


def _tables(project: Project) -> list[tuple[int, QuerySet[Any]]]:
    answers: Any = signals.project_emptying.send(Project, project=project)
    return sorted((one for _, tables in answers for one in tables.items()), key=lambda one: one[0])


def _hidden_project(delete_after: datetime) -> Project:
    return Project.with_hidden.create(name="Hidden", delete_after=delete_after)
