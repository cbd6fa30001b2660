"""Waiting for a job, for the routes and commands that answer with its result."""

import time
from http import HTTPStatus

from django.db import connection
from django.utils import timezone

from projects import jobs
from projects.errors import Refusal
from projects.models import Job
from projects.sweep import is_sweeping
from projects.visits import current_visit

_POLL_SECONDS = 0.1


def wait_for(job: Job) -> Job | None:
    """Return the job once it has ended, or None if it was deleted.

    A command does the work itself. So does a request, if no worker would.
    """
    while (found := Job.objects.filter(pk=job.pk).first()) and found.is_active:
        is_alone = connection.in_atomic_block or not is_sweeping()
        if found.state == Job.State.QUEUED and (
            is_alone or current_visit() is None or found.lacks_worker
        ):
            jobs.run_job(found.id)
            continue
        if is_alone:
            jobs.recover_jobs(now=timezone.now())
        time.sleep(_POLL_SECONDS)
    return found


def require_done(job: Job) -> None:
    """Wait for `job`, and raise its error if it fails."""
    if (ended := wait_for(job)) and ended.state == Job.State.FAILED:
        raise failure_of(ended)


def failure_of(job: Job) -> Refusal:
    is_gone = job.error_code == "deleted"
    status = HTTPStatus.GONE if is_gone else HTTPStatus.SERVICE_UNAVAILABLE
    return Refusal(job.error_code, job.error, status=status)


def finish_jobs(*, subject: str) -> None:
    """Wait for whatever the site has started about the row with the id `subject`."""
    for job in Job.objects.filter(subject=subject, state__in=Job.ACTIVE).exclude(subject=""):
        require_done(job)
