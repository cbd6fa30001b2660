"""The size of a request's body, and the limit for those who are not signed in."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from projects.errors import Refusal

SMALL_BODY = 200_000
"""Enough for a rater's longest last answers, with every character escaped."""


def body_size(environ: Mapping[str, Any]) -> int:
    given = environ.get("CONTENT_LENGTH") or "0"
    return int(given[:20]) if given.isascii() and given.isdigit() else 0


def require_small(environ: Mapping[str, Any]) -> None:
    """Refuse a request by its WSGI `environ`, before any of its body is read."""
    if body_size(environ) > SMALL_BODY:
        cause = f"This request is over the limit of {SMALL_BODY // 1000} kB."
        raise Refusal("too_large", cause, status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
