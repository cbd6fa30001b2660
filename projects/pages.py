"""What the views of all apps share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.forms import BaseForm, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from projects.access import role_in
from projects.models import Project, Role, User
from projects.visits import current_visit
from relatum.errors import Message, RelatumError, code_of

Form = TypeVar("Form", bound=BaseForm)
SECRET = messages.SUCCESS + 1
"""The level of a message that is shown by `parts/shown_once.html`."""


class Request(HttpRequest):
    """A request that the login middleware has let through."""

    user: User


def page(request: Request, template: str, project: Project, **context: Any) -> HttpResponse:
    role = role_in(project, request.user) or Role.VIEWER
    rights = {"can_edit": role.includes(Role.EDITOR), "is_owner": role == Role.OWNER}
    shared = {"project": project, "visit": current_visit(), **rights}
    return render(request, template, shared | context)


def role_for(request: HttpRequest, to_change: Role = Role.EDITOR) -> Role:
    """What a page that everyone in the project may read asks of this request."""
    return Role.VIEWER if request.method in ("GET", "HEAD") else to_change


def bind(form: type[Form], request: HttpRequest, **options: Any) -> Form:
    """The form with what was posted, or empty for a GET."""
    if request.method == "POST":
        return form(request.POST, request.FILES, **options)
    return form(**options)


def without_flags(text: str) -> Message:
    """A message as a page shows it, where fields stand in for the command's options."""
    return Message(code_of(text), re.sub(r" \((--[a-z]|NAME=)[^()]*\)", "", text))


@contextmanager
def refusals_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Show an action's refusal on the form, which keeps what the user typed."""
    try:
        yield
    except RelatumError as error:
        form.add_error(field, as_form_error(error))


def as_form_error(error: RelatumError) -> ValidationError:
    return ValidationError(without_flags(str(error)), code=error.code)


def show_error(request: HttpRequest, error: RelatumError) -> None:
    """Show it on the next page. As with every message, the tag is its code."""
    messages.error(request, str(error), error.code)


def show_once(request: HttpRequest, name: str, secret: str) -> None:
    """Hand a secret to the page after a redirect, so that reloading it makes no second one.

    It travels as a message, and so in a cookie and not through the database.
    """
    messages.add_message(request, SECRET, secret, extra_tags=name)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def previous_page(request: HttpRequest) -> str | None:
    back = request.headers.get("Referer", "")
    ours = {request.get_host(), urlsplit(settings.PUBLIC_URL or "").netloc}
    return back if "://" in back and url_has_allowed_host_and_scheme(back, ours) else None


def absolute_url(request: HttpRequest, path: str) -> str:
    """A link to hand to other people."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def site_address(request: HttpRequest) -> str:
    return absolute_url(request, "/").removesuffix("/")


def first_error(form: BaseForm) -> RelatumError:
    name, (error, *_) = next(iter(form.errors.as_data().items()))
    label = f"{form[name].label}: " if name in form.fields else ""
    return RelatumError(label + error.messages[0], code=error.code or "invalid")


def listed(entries: Sequence[str], between: str = " ", *, most: int = 10) -> str:
    """Join the first few entries of a list that may be too long for a message."""
    more = f" … and {len(entries) - most:,} more." if len(entries) > most else ""
    return between.join(entries[:most]) + more
