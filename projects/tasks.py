from datetime import datetime

from celery import shared_task
from django.dispatch import receiver

from projects import jobs, signals


@shared_task(name=jobs.TASK_NAME)
def run_job(job_id: str) -> None:
    jobs.run_job(job_id)


@receiver(signals.sweep)
def recover_jobs(now: datetime, **_: object) -> None:
    jobs.recover_jobs(now=now)
