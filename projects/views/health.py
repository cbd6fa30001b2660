"""Questions for machines: can this process take ratings, does the site work, and is it ours?"""

from collections.abc import Callable
from http import HTTPStatus

from celery import current_app
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from projects.identifiers import site_proof
from projects.models import Job
from projects.storage import check_storage
from projects.sweep import is_sweeping


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """For a load balancer. Raters need nothing but the database."""
    return _answer(_works(_database))


@login_not_required
@never_cache
def readiness(request: HttpRequest) -> JsonResponse:
    """For a monitor, and for the minute before a launch."""
    checks: dict[str, Callable[[], bool | None]] = {
        "database": _database,
        "files": check_storage,
        "broker": _broker,
        "workers": _workers,
        "sweep": is_sweeping,
    }
    parts = {name: _works(check) for name, check in checks.items()}
    return _answer(all(parts.values()), parts=parts)


@login_not_required
@never_cache
def proof(request: HttpRequest, question: str) -> HttpResponse:
    """For the site itself, which asks it through its public address."""
    return HttpResponse(site_proof(question), content_type="text/plain")


def _answer(is_ready: bool, **more: object) -> JsonResponse:
    status = HTTPStatus.OK if is_ready else HTTPStatus.SERVICE_UNAVAILABLE
    return JsonResponse({"ready": is_ready, **more}, status=status)


def _works(check: Callable[[], bool | None]) -> bool:
    try:
        return check() is not False
    except Exception:  # Each part has errors of its own, and a stranger learns none of them.
        return False


def _database() -> None:
    Job.objects.exists()


def _broker() -> None:
    with current_app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)


def _workers() -> bool:
    waiting = Job.objects.filter(state=Job.State.QUEUED).order_by("queued_at")
    oldest = (waiting.filter(is_long=is_long).first() for is_long in (False, True))
    return not any(job and job.lacks_worker for job in oldest)
