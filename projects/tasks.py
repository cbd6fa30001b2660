from datetime import datetime

from celery import shared_task
from django.dispatch import receiver

from projects import erasing, jobs, signals
from projects.actions import projects, uploads


@shared_task(name=jobs.TASK_NAME)
def run_job(job_id: str) -> None:
    jobs.run_job(job_id)


@receiver(signals.sweep)
def recover_jobs(now: datetime, **_: object) -> None:
    jobs.recover_jobs(now=now)


@receiver(signals.sweep)
def delete_expired_uploads(now: datetime, **_: object) -> None:
    uploads.delete_expired_uploads(now=now)


@receiver(signals.sweep)
def delete_left_files(**_: object) -> None:
    projects.delete_left_files()


@receiver(signals.sweep)
def finish_erasures(**_: object) -> None:
    erasing.finish_erasures()
