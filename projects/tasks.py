from celery import shared_task

from projects import jobs


@shared_task(name=jobs.TASK_NAME)
def run_job(job_id: str) -> None:
    jobs.run_job(job_id)
