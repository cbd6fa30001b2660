"""The limit on wrong passwords, through django-axes."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from axes.backends import AxesStandaloneBackend
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


class ThrottledBackend(ModelBackend, AxesStandaloneBackend):
    """One backend for both, so that `login` need not be told which a user came through."""

    def authenticate(self, request: HttpRequest | None, *args: Any, **credentials: Any) -> Any:
        AxesStandaloneBackend.authenticate(self, request, *args, **credentials)  # Raises if locked.
        return ModelBackend.authenticate(self, request, *args, **credentials)


def account_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    return (credentials or request.POST).get("username", "").lower()


def no_address(request: HttpRequest) -> None:
    """No visitor's IP address is stored."""


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    cause = f"There were too many wrong passwords. Try again in {seconds // 60} minutes."
    page = render(request, "refused.html", {"cause": cause}, status=HTTPStatus.TOO_MANY_REQUESTS)
    page["Retry-After"] = seconds
    return page
