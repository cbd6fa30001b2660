from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from projects import jobs
from projects.access import fetch
from projects.models import Job, Role
from projects.pages import Request, page, previous_page


def job_progress(request: Request, id: str) -> HttpResponse:
    """The fragment that a page polls; the whole page reloads when the job ends."""
    job = fetch(Job, request.user, id)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return page(request, "parts/job.html", job.project, job=job)


@require_POST
def retry_job(request: Request, id: str) -> HttpResponse:
    job = fetch(Job, request.user, id, Role.EDITOR)
    jobs.retry_job(job=job)
    return redirect(previous_page(request) or job.project)


@require_POST
def cancel_job(request: Request, id: str) -> HttpResponse:
    job = fetch(Job, request.user, id, Role.EDITOR)
    jobs.cancel_job(job=job)
    return redirect(previous_page(request) or job.project)
