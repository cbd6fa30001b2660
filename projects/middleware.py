from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from django.conf import settings
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from projects.access import role_in
from projects.errors import Refusal
from projects.pages import Request, is_api, is_htmx, page, previous_page, show_error
from projects.results import Pending
from projects.sizes import SMALL_BODY, body_size
from projects.storage.folder import require_room
from projects.visits import Visit, serving
from relatum.errors import RelatumError


class PageMiddleware:
    """Shows refusals as messages and slow work as progress, and keeps pages out of fragments."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # The address of a download ends in its format, and that of a page in a slash.
        shows_page = request.method == "GET" and request.path.endswith("/") and not is_api(request)
        with serving(Visit(shows_page=shows_page)):
            response = self.get_response(request)
        # The script that shows an upload's progress must see a redirect, not follow it.
        if "X-Upload" in request.headers and "Location" in response:
            response.status_code = HTTPStatus.NO_CONTENT
        if is_htmx(request) and response.get("Location", "").startswith(reverse("sign-in")):
            return HttpResponseClientRefresh()
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Pending):
            return HttpResponseClientRefresh() if is_htmx(request) else _pending(request, error)
        if isinstance(error, DataError) and "NUL" in str(error):  # PostgreSQL cannot even seek it.
            error = Refusal("invalid", "Text cannot hold the character NUL.", status=400)
            if is_api(request):
                return JsonResponse(error.as_json(), status=error.status)
        if not isinstance(error, RelatumError):
            return None
        back = previous_page(request)
        if request.method != "POST" or not back:
            status = error.status if isinstance(error, Refusal) else HTTPStatus.CONFLICT
            return render(request, "refused.html", {"cause": error}, status=status)
        show_error(request, error)
        return HttpResponseClientRefresh() if is_htmx(request) else redirect(back)


def _pending(request: HttpRequest, pending: Pending) -> HttpResponse:
    # Messages are kept for the page that follows, since this one replaces itself.
    context = {"title": pending.title, "job": pending.job, "messages": ()}
    project = pending.job.project
    if role_in(project, request.user) is None:
        response = render(request, "pending_in_public.html", context)
        response["Refresh"] = 3
    else:
        response = page(cast(Request, request), "pending.html", project, **context)
    response.status_code = HTTPStatus.ACCEPTED
    return response


class SizeMiddleware:
    """Refuses a request that is too large before any of it is read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if (size := body_size(request.META)) > SMALL_BODY:
            try:
                _require_allowed(request, size)
            except Refusal as refusal:
                if is_api(request):
                    return JsonResponse(refusal.as_json(), status=refusal.status)
                return render(request, "refused.html", {"cause": refusal}, status=refusal.status)
        return self.get_response(request)


def _require_allowed(request: HttpRequest, size: int) -> None:
    # The API reads a request only after it has checked the token.
    if not (is_api(request) or request.user.is_authenticated):
        cause = f"This is over the limit of {SMALL_BODY // 1000} kB. Sign in to send more."
        raise Refusal("too_large", cause, status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return
    is_upload = request.content_type == "multipart/form-data"
    most = settings.UPLOAD_LIMIT if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if size > most:
        raise Refusal("too_large", too_large(most), status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    require_room(settings.FILE_UPLOAD_TEMP_DIR, size)


def too_large(most: int) -> str:
    advice = "Compress the file, or have the server's operator import it with “relatum source add”."
    return f"This is over the limit of {most / 1e6:,.0f} MB. {advice}"


def upload_limit(request: HttpRequest) -> dict[str, object]:
    """For pages, so that the browser refuses a file before sending it."""
    return {
        "upload_limit": settings.UPLOAD_LIMIT,
        "upload_refusal": too_large(settings.UPLOAD_LIMIT),
    }
