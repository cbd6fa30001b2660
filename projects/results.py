"""Results that are computed once for their inputs, stored, and shared by all processes.

A request computes only what is quick. For the rest it starts a job. A page then shows the last
result or the job's progress, and a download or the API waits. Jobs and commands just compute.
"""

import hashlib
import pickle
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http import HTTPStatus
from importlib import import_module
from typing import Any, Generic, TypeVar

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from projects import jobs
from projects.bulk import delete_rows
from projects.errors import Refusal
from projects.identifiers import random_id
from projects.models import DeletedFolder, Job, ProjectPart, StoredResult
from projects.storage import project_folder
from projects.visits import current_visit
from projects.waiting import require_done
from relatum.errors import RelatumError
from relatum.version import __version__

FORMAT_VERSION = 1
"""Raise it when a class in a stored value changes. Results of other formats are never read."""
COMPUTE_RESULT = "compute-result"
_LIFETIME = timedelta(days=30)
_REST = 3
"""A result that keeps going out of date is renewed after this many times what it took."""

Subject = TypeVar("Subject", bound=ProjectPart)
Value = TypeVar("Value")
_KINDS: dict[str, "Stored[Any, Any]"] = {}


class Pending(Exception):
    """A page needs a result that a job has yet to compute."""

    def __init__(self, job: Job, title: str) -> None:
        super().__init__(title)
        self.job, self.title = job, title


@dataclass(frozen=True)
class _Refused:
    """The same inputs would be refused again, so the refusal is the result."""

    code: str
    detail: str
    status: int | None

    @property
    def error(self) -> RelatumError:
        if self.status is None:
            return RelatumError(self.detail, code=self.code)
        return Refusal(self.code, self.detail, status=self.status)


@dataclass(frozen=True)
class Stored(Generic[Subject, Value]):
    """One kind of result. Each function takes the subject, and then any plain options."""

    name: str
    title: str
    """What a page says while it waits."""
    compute: Callable[..., Value]
    is_quick: Callable[..., bool]
    """Whether computing takes so little that a request may do it."""
    inputs: Callable[..., object] = field(default=lambda *_: None)
    """Changes whenever the result would."""
    spans_projects: bool = False
    """Whether it may hold data of a project other than its subject's."""
    has_folder: bool = False
    """Whether it keeps files in its `folder`, which is deleted with it."""

    def __post_init__(self) -> None:
        _KINDS[self.name] = self

    def __call__(self, subject: Subject, *options: object) -> Value:
        """The result. On a page it may be an earlier one, or raise `Pending`."""
        visit, asked_at = current_visit(), timezone.now()
        row, inputs = self._row(subject, options), self._inputs(subject, options)
        if row.inputs == inputs:
            return _opened(row)
        if visit is None or self.is_quick(subject, *options):
            return self._renew(row, subject, options, inputs)
        if visit.shows_page:
            if row.as_of is None:
                raise Pending(_job_for(row), self.title)
            if asked_at > row.as_of + timedelta(seconds=(1 + _REST) * row.seconds):
                _job_for(row)
            visit.outdated_since = min(visit.outdated_since or row.as_of, row.as_of)
            return _opened(row)
        while row.inputs != inputs and (row.as_of is None or row.as_of < asked_at):
            require_done(_job_for(row, at_once=True))
            _require_present(type(subject), subject.pk)
            row = self._row(subject, options)
        return _opened(row)

    def start(self, subject: Subject, *options: object) -> None:
        """Have a job compute it ahead of its first reader, unless it is quick or up to date."""
        if not self.is_quick(subject, *options):
            row = self._row(subject, options)
            if row.inputs != self._inputs(subject, options):
                _job_for(row)

    def last_inputs(self, subject: Subject, *options: object) -> str | None:
        """Changes when the stored result does."""
        rows = StoredResult.objects.filter(pk=self._key(subject, options))
        return rows.values_list("inputs", flat=True).first()

    def folder(self, subject: Subject, *options: object) -> str:
        return _folder(subject.project_id, self._key(subject, options))

    def forget(self, subject: Subject, *options: object) -> None:
        _delete(StoredResult.objects.filter(pk=self._key(subject, options)))

    def _key(self, subject: Subject, options: tuple[object, ...]) -> str:
        return _digest(__version__, FORMAT_VERSION, self.name, subject.pk, options)

    def _inputs(self, subject: Subject, options: tuple[object, ...]) -> str:
        return _digest(self.inputs(subject, *options))

    def _row(self, subject: Subject, options: tuple[object, ...]) -> StoredResult:
        """It exists before any data is read, so that deleting it stops a result on its way."""
        new = {
            "project_id": subject.project_id,
            "name": self.name,
            "arguments": pickle.dumps((subject._meta.label, subject.pk, options)),
            "token": random_id(),
            "expires_at": timezone.now() + _LIFETIME,
        }
        return StoredResult.objects.get_or_create(key=self._key(subject, options), defaults=new)[0]

    def _renew(
        self, row: StoredResult, subject: Subject, options: tuple[object, ...], inputs: str
    ) -> Value:
        as_of, start = timezone.now(), time.monotonic()
        value = self.compute(subject, *options)
        _store(row, value, inputs=inputs, as_of=as_of, seconds=time.monotonic() - start)
        return value


def compute_result(attempt: jobs.Attempt) -> None:
    row = StoredResult.objects.defer("value").filter(pk=attempt.subject).first()
    if row is not None:
        kind, (label, pk, options) = _all_kinds()[row.name], pickle.loads(row.arguments)
        attempt.report(0, "Working")
        as_of, inputs = timezone.now(), "none"
        try:
            subject = _require_present(apps.get_model(label), pk)
            inputs = kind._inputs(subject, options)
            if inputs != row.inputs:
                kind._renew(row, subject, options, inputs)
            else:
                StoredResult.objects.filter(token=row.token, pk=row.pk).update(as_of=as_of)
        except RelatumError as error:
            status = error.status if isinstance(error, Refusal) else None
            if status and status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            _store(row, _Refused(error.code, str(error), status), inputs=inputs, as_of=as_of)
    attempt.end()


def _all_kinds() -> dict[str, Stored[Any, Any]]:
    """Each registers itself when it is imported, and a sweep or a command may have none yet."""
    import_module(settings.ROOT_URLCONF)
    return _KINDS


def _folder(project_id: str, key: str) -> str:
    return f"{project_folder(project_id)}/results/{key}"


def forget_results(*, project_id: str) -> None:
    """Delete all that was computed from a project's data. Call it when some of that is deleted."""
    spanning = [name for name, kind in _all_kinds().items() if kind.spans_projects]
    rows = StoredResult.objects.filter(Q(project=project_id) | Q(name__in=spanning))
    _delete(rows)
    # A reader may come while the transaction is open, and still see the old data.
    transaction.on_commit(lambda: _delete(rows), robust=True)


def delete_expired_results(*, now: datetime) -> None:
    expired = StoredResult.objects.filter(expires_at__lt=now).values_list("pk", flat=True)
    for key in expired[:100]:
        _delete(StoredResult.objects.filter(pk=key))


def _delete(rows: QuerySet[StoredResult]) -> None:
    with transaction.atomic():
        names = [name for name, kind in _all_kinds().items() if kind.has_folder]
        files = rows.filter(name__in=names).values_list("project", "key")
        DeletedFolder.objects.bulk_create(
            [DeletedFolder(name=_folder(*row)) for row in files], ignore_conflicts=True
        )
        ended = (Job.State.DONE, Job.State.FAILED)
        delete_rows(Job.objects.filter(subject__in=rows.values("key"), state__in=ended))
        delete_rows(rows)


def _require_present(model: type[Subject], pk: str) -> Subject:
    found = model._default_manager.filter(pk=pk, project__delete_after=None).first()
    if found is None:
        raise Refusal("deleted", "It has been deleted.", status=HTTPStatus.GONE)
    return found


def _store(row: StoredResult, value: object, **facts: object) -> None:
    packed = zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), 1)
    StoredResult.objects.filter(pk=row.pk, token=row.token).update(
        value=packed, expires_at=timezone.now() + _LIFETIME, **facts
    )


def _opened(row: StoredResult) -> Any:
    # Only this site writes the table, and restoring a backup never does.
    value = pickle.loads(zlib.decompress(row.value or b""))
    if isinstance(value, _Refused):
        raise value.error
    return value


def _job_for(row: StoredResult, *, at_once: bool = False) -> Job:
    return jobs.ensure(
        project_id=row.project_id, kind=COMPUTE_RESULT, subject=row.key, at_once=at_once
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
