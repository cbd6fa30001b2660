from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from projects.errors import Refusal
from projects.pages import is_htmx, previous_page
from relatum.errors import RelatumError


class PageMiddleware:
    """Shows a refused button press as a message, and keeps whole pages out of htmx fragments."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if is_htmx(request) and response.get("Location", "").startswith(reverse("sign-in")):
            return HttpResponseClientRefresh()
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, RelatumError):
            return None
        back = previous_page(request)
        if request.method != "POST" or not back:
            status = error.status if isinstance(error, Refusal) else HTTPStatus.CONFLICT
            return render(request, "refused.html", {"cause": error}, status=status)
        messages.error(request, str(error))
        return HttpResponseClientRefresh() if is_htmx(request) else redirect(back)
