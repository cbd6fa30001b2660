"""Background work that ends exactly once, whatever happens to messages and workers."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from projects.errors import Refusal
from projects.models import Job, Project
from projects.models.jobs import CANCELLED, MAX_ATTEMPTS
from projects.outages import NO_DATABASE, as_outage
from projects.visits import serving
from relatum.errors import RelatumError

log = logging.getLogger(__name__)
TASK_NAME = "relatum.run_job"
HEARTBEAT_SECONDS = 5
_REPORT_SECONDS = 0.5
PRESUMED_DEAD = timedelta(seconds=30)
RESEND_AFTER = timedelta(seconds=10)
_RESEND_AT_LATEST = timedelta(minutes=2)
_REST_AFTER_FAILURE = timedelta(minutes=1)


class Superseded(Exception):
    """The job was cancelled, or given to another worker while this one was thought dead."""


@dataclass(frozen=True)
class Attempt:
    job_id: str
    number: int
    _reported: dict[str, float] = field(default_factory=dict)

    @property
    def if_current(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job_id, attempt=self.number, state=Job.State.RUNNING)

    @property
    def subject(self) -> str:
        return Job.objects.get(pk=self.job_id).subject

    def report(self, progress: float, step: str) -> None:
        if time.monotonic() < self._reported.get(step, -_REPORT_SECONDS) + _REPORT_SECONDS:
            return
        self._reported[step] = time.monotonic()
        if not self.if_current.update(progress=progress, step=step, heartbeat_at=timezone.now()):
            raise Superseded

    @contextmanager
    def commit(self) -> Iterator[None]:
        """Store the result inside this block: it ends the job in the same transaction."""
        with transaction.atomic():
            if not self.if_current.update(state=Job.State.DONE, progress=1, step=""):
                raise Superseded
            yield

    def end(self) -> None:
        """For a job that has nothing left to store."""
        with self.commit():
            pass


Handler = Callable[[Attempt], None]
_handlers: dict[str, Handler] = {}


def job_handler(kind: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        return handler

    return register


def queue_name(*, is_long: bool) -> str:
    return settings.CELERY_TASK_DEFAULT_QUEUE + ("-long" if is_long else "")


def enqueue(*, project: Project, kind: str, is_long: bool = False) -> Job:
    """Create a job in the caller's transaction, which must also link it to its subject."""
    job = Job.objects.create(project=project, kind=kind, is_long=is_long)
    transaction.on_commit(partial(_send, job))
    return job


def ensure(*, project_id: str, kind: str, subject: str, at_once: bool = False) -> Job:
    """Have the one job of this `kind` for the `subject` run, unless it is queued or running.

    One that failed gets a rest before it is tried again, unless it is wanted `at_once`.
    """
    job, is_new = Job.objects.get_or_create(
        kind=kind, subject=subject, defaults={"project_id": project_id}
    )
    rests_until = (job.heartbeat_at or job.queued_at) + _REST_AFTER_FAILURE
    is_resting = job.state == Job.State.FAILED and not at_once and timezone.now() < rests_until
    if not (job.is_active or is_resting):
        is_new = bool(_requeue(Job.objects.filter(pk=job.pk, state=job.state), MAX_ATTEMPTS))
        job.refresh_from_db()
    if is_new:
        transaction.on_commit(partial(_send, job))
    return job


def retry_job(*, job: Job) -> None:
    if not _requeue(Job.objects.filter(pk=job.pk, state=Job.State.FAILED), MAX_ATTEMPTS):
        raise Refusal("not_failed", "Only a failed job can be tried again.")
    transaction.on_commit(partial(_send, job))
    job.refresh_from_db()


def cancel_job(*, job: Job) -> None:
    """A worker that has it stops, and cleans up, when it next reports its progress."""
    active = Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE)
    if not active.update(state=Job.State.FAILED, error=CANCELLED, error_code="cancelled"):
        raise Refusal("ended", "It has ended already, and cannot be cancelled.")
    job.refresh_from_db()


def run_job(job_id: str) -> None:
    """Claim a job and do it. A message for a job that is not queued does nothing."""
    with transaction.atomic():
        claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            attempts_left=F("attempts_left") - 1,
            heartbeat_at=timezone.now(),
        )
        if not claimed:
            return
        job = Job.objects.get(pk=job_id)
    attempt, start = Attempt(job.id, job.attempt), time.monotonic()
    facts = {"job": job.id, "kind": job.kind, "attempt": job.attempt}
    outcome = "done"
    try:
        with _heartbeat(attempt), serving(None):
            _handlers[job.kind](attempt)
    except Superseded:
        outcome = "superseded"
    except Exception as error:
        known_error = error if isinstance(error, RelatumError) else as_outage(error)
        if known_error is not error:
            log.exception("A job failed.", extra={"facts": facts})
        if isinstance(known_error, Refusal) and known_error.code == NO_DATABASE:
            return  # It falls silent, so the sweep starts it again.
        cause = f"An unexpected error ({type(error).__name__}) stopped it. See the server's log."
        failure = known_error or RelatumError(cause, code="unexpected")
        attempt.if_current.update(
            state=Job.State.FAILED, error=str(failure), error_code=failure.code
        )
        outcome = "failed"
    seconds = round(time.monotonic() - start, 2)
    log.info("job", extra={"facts": facts | {"outcome": outcome, "seconds": seconds}})


def recover_jobs(*, now: datetime) -> None:
    """Take jobs back from dead workers, and send again those that nobody has picked up."""
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - PRESUMED_DEAD)
    if silent.exists():
        cause = f"The worker stopped in the middle of this job {MAX_ATTEMPTS} times. "
        cause += "It may have run out of memory, or lost the database."
        silent.filter(attempts_left=0).update(
            state=Job.State.FAILED, error=cause, error_code="worker_stopped"
        )
        _requeue(silent, F("attempts_left"))
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("queued_at"):
        # Waits double, so that a long outage leaves few copies of each message.
        pause = (job.sent_at or now) - job.queued_at
        due = job.sent_at is None or now - job.sent_at >= min(
            max(pause, RESEND_AFTER), _RESEND_AT_LATEST
        )
        if due and not _send(job, now):
            break


def _requeue(jobs: QuerySet[Job], attempts_left: int | F) -> int:
    return jobs.update(
        state=Job.State.QUEUED,
        attempts_left=attempts_left,
        queued_at=timezone.now(),
        sent_at=None,
        progress=0,
        step="",
        error="",
        error_code="",
    )


def _send(job: Job, now: datetime | None = None) -> bool:
    try:
        current_app.send_task(TASK_NAME, [job.id], queue=queue_name(is_long=job.is_long))
    except Exception as error:  # Each transport has errors of its own.
        log.warning("The broker did not take job %s, so it will be sent again: %s", job.id, error)
        return False
    with suppress(DatabaseError):  # The job is stored, and a second message does no harm.
        Job.objects.filter(pk=job.pk).update(sent_at=now or timezone.now())
    return True


@contextmanager
def _heartbeat(attempt: Attempt) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):
                attempt.if_current.update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
