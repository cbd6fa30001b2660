"""What this app does when a signal is sent."""

from datetime import datetime

from django.dispatch import receiver

from projects import erasing, jobs, results, signals, staging
from projects.actions import projects, uploads


@receiver(signals.sweep)
def recover_jobs(now: datetime, **_: object) -> None:
    jobs.recover_jobs(now=now)


@receiver(signals.sweep)
def delete_expired_uploads(now: datetime, **_: object) -> None:
    uploads.delete_expired_uploads(now=now)


@receiver(signals.sweep)
def delete_expired_results(now: datetime, **_: object) -> None:
    results.delete_expired_results(now=now)


@receiver(signals.sweep)
def delete_hidden_projects(now: datetime, **_: object) -> None:
    staging.sweep_hidden(now=now)


@receiver(signals.sweep)
def delete_left_files(**_: object) -> None:
    projects.delete_left_files()


@receiver(signals.sweep)
def finish_erasures(**_: object) -> None:
    erasing.finish_erasures()
