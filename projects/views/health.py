from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from projects.models import Job


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return JsonResponse({"ready": False}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"ready": True})
