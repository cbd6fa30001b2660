from celery import shared_task

from projects import jobs, results, staging

jobs.job_handler(results.COMPUTE_RESULT)(results.compute_result)
jobs.job_handler(staging.DELETE_HIDDEN)(staging.delete_hidden)


@shared_task(name=jobs.TASK_NAME)
def run_job(job_id: str) -> None:
    jobs.run_job(job_id)
