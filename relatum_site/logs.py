"""Logs as text or as JSON lines. Neither holds a token, a recruiter's id or a visitor's address.

Those travel in paths, queries, headers and bodies, and from there into the messages of exceptions.
So a request is logged by its route, and an exception within one by its type and its stack.
"""

import json
import logging
import re
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime

from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse

log = logging.getLogger("relatum.requests")
_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)


class RequestLog:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        start, before = time.monotonic(), _request.set(request)
        try:
            response = self.get_response(request)
            if log.isEnabledFor(logging.INFO):
                took = round(1000 * (time.monotonic() - start))
                facts = {"status": response.status_code, "milliseconds": took}
                log.info("request", extra={"facts": facts})
            return response
        finally:
            _request.reset(before)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record), default=str)


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        line = "{} {} {}: {}".format(*map(entry.pop, ("time", "level", "logger", "message")))
        stack, _ = entry.pop("stack", ""), entry.pop("process")
        facts = "".join(f" {name}={value}" for name, value in entry.items())
        return f"{line}{facts}\n{stack}".rstrip()


def _entry(record: logging.LogRecord) -> dict[str, object]:
    request = getattr(record, "request", None) or _request.get()
    is_server = record.name.startswith("gunicorn")
    message = record.getMessage()
    if record.name == "django.request":
        message = "A request failed."
    elif record.name.startswith("django.security."):
        message = "A request was refused."
    elif is_server and re.match("Error handling|Invalid request", message):
        message = "A request could not be read or answered."
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": message,
        "process": record.process,
        **(_about(request) if isinstance(request, HttpRequest) else {}),
        **getattr(record, "facts", {}),
    }
    if record.exc_info and (error := record.exc_info[1]):
        entry["error"] = type(error).__name__
        if isinstance(error, OperationalError):
            entry["cause"] = str(error).partition("\n")[0]
        else:
            if isinstance(error, OSError):
                entry["cause"] = error.strerror
            elif not (request or is_server or isinstance(error, DatabaseError)):
                entry["cause"] = str(error)
            entry["stack"] = "".join(traceback.format_tb(error.__traceback__))
    return {name: value for name, value in entry.items() if value is not None}


def _about(request: HttpRequest) -> dict[str, object]:
    found = request.resolver_match
    known = request.method in ("GET", "HEAD", "POST", "PATCH", "PUT", "DELETE", "OPTIONS")
    return {
        "method": request.method if known else None,
        "route": found and found.view_name,
        "id": found and (found.kwargs.get("id") or found.kwargs.get("pk")),
    }
