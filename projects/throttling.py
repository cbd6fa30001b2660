"""The limit on wrong passwords, through django-axes.

Each account has two counts: one for browsers that have signed in to it before, and one for all
others. So a stranger can lock out only other strangers.
"""

from collections.abc import Callable, Mapping
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare, salted_hmac

from projects.models import User
from projects.pages import is_api

_KNOWN_FOR = timedelta(days=365)


class ThrottledBackend(ModelBackend, AxesStandaloneBackend):
    """One backend for both, so that `login` need not be told which a user came through."""

    def authenticate(self, request: HttpRequest | None, *args: Any, **credentials: Any) -> Any:
        AxesStandaloneBackend.authenticate(self, request, *args, **credentials)  # Raises if locked.
        return ModelBackend.authenticate(self, request, *args, **credentials)


class KnownBrowserMiddleware:
    """Gives a signed-in browser a cookie that outlasts signing out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code >= 400 or is_api(request) or not request.session.accessed:
            return response
        if isinstance(request.user, User) and not _is_known(request, request.user):
            response.set_cookie(
                *_cookie(request.user),
                max_age=_KNOWN_FOR,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


class UnlockOnChange:
    """Listed as a password validator, which Django tells of every new password, however set."""

    def validate(self, password: str, user: User | None = None) -> None:
        """Any password passes."""

    def get_help_text(self) -> str:
        return "Setting a new password also ends the lock."

    def password_changed(self, password: str, user: User) -> None:
        for name in (user.email, _known_name(user)):
            reset(username=name)


def account_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """The name under which wrong passwords are counted."""
    email = (credentials or request.POST).get("username", "").lower()
    user = User.objects.filter(email=email).first()
    return _known_name(user) if user and _is_known(request, user) else email


def no_address(request: HttpRequest) -> None:
    """No visitor's IP address is stored."""


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    cause = f"There were too many wrong passwords. Try again in {seconds // 60} minutes"
    cause += ", or from a browser in which you have signed in before."
    page = render(request, "refused.html", {"cause": cause}, status=HTTPStatus.TOO_MANY_REQUESTS)
    page["Retry-After"] = seconds
    return page


def _known_name(user: User) -> str:
    return f"KNOWN {user.pk}"  # What visitors type is lower-cased, so nobody can type this.


def _cookie(user: User) -> tuple[str, str]:
    """Its name and value. A new password makes the cookies of all other browsers worthless."""
    return f"known-{user.pk}", salted_hmac(__name__, user.get_session_auth_hash()).hexdigest()


def _is_known(request: HttpRequest, user: User) -> bool:
    name, value = _cookie(user)
    return constant_time_compare(request.COOKIES.get(name, ""), value)
