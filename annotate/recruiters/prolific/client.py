"""Calls to version 1 of Prolific's API. It has no sandbox, and no idempotency key."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

import httpx2
import tenacity

from relatum.errors import RelatumError
from relatum.sources.models.server import asked_wait

ATTEMPTS = 4
_LONGEST_WAIT = 10
_MOST_PAGES = 1000
_MOST, _MOST_CENTS = 10**9, 10**11
_BACK_OFF = tenacity.wait_random_exponential(multiplier=0.5, max=_LONGEST_WAIT)
_TIMEOUT = httpx2.Timeout(30, connect=10)
Reply = dict[str, Any]


class Refused(RelatumError):
    """Prolific did not do it."""

    def __init__(self, cause: str, *, code: str = "prolific_refused", status: int = 0) -> None:
        super().__init__(cause, code=code)
        self.status = status


class Unanswered(RelatumError):
    """Prolific may or may not have done it. `wait` is the seconds that it asked for."""

    def __init__(self, cause: str, *, wait: float = 0) -> None:
        super().__init__(cause, code="prolific_unanswered")
        self.wait = wait


@dataclass(frozen=True)
class Client:
    address: str
    token: str = field(repr=False)
    before_each: Callable[[], None] = lambda: None
    """Called before each request, so that a job can notice that it was taken over."""
    is_too_late: bool = False
    """For an order whose hour has passed. It may still read what became of it."""

    def get(self, path: str) -> Reply:
        return self.repeated("GET", path)

    def find(self, path: str) -> Reply | None:
        """As `get`, but None for what does not exist."""
        try:
            return self.get(path)
        except Refused as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    def listed(self, path: str, **query: object) -> Iterator[Reply]:
        """The results on all pages of a list, each once. Its links and count may be missing."""
        following, seen = urlencode(query), set[str]()
        for number in range(1, _MOST_PAGES + 1):
            # A page past the end gives 404.
            read = self.find if seen else self.get
            if (page := read(f"{path}?{following}" if following else path)) is None:
                return
            rows = {
                str(row.get("id") or row): row
                for row in part(page, "results", list)
                if isinstance(row, dict)
            }
            new = [row for key, row in rows.items() if key not in seen]
            yield from new
            seen.update(rows)
            links = page.get("_links") or {}
            if link := (links.get("next") or {}).get("href"):
                following = urlsplit(link).query  # The token goes to no address that a reply names.
            elif "next" in links or not new:
                return
            elif "page_size" in query:
                following = urlencode(query | {"page": number + 1})
            else:
                following = urlencode(query | {"limit": len(rows), "offset": len(seen)})
        raise Unanswered(f"Prolific's list did not end after {_MOST_PAGES:,} pages.")

    def repeated(self, method: str, path: str, body: object = None) -> Reply:
        """For reads and submissions' transitions alone, which do no harm if they arrive twice."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, Unanswered) and error.wait <= _LONGEST_WAIT
            ),
            wait=_pause,
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            sleep=time.sleep,
            reraise=True,
        )
        return retrying(self.once, method, path, body)

    def once(self, method: str, path: str, body: object = None) -> Reply:
        """Send a request exactly once. A reply that is no JSON object counts as an empty one."""
        if self.is_too_late and method != "GET":
            raise Refused("It could not be sent within an hour.", code="quote_ended")
        self.before_each()
        headers = {"Authorization": f"Token {self.token}"}
        try:
            response = httpx2.request(
                method, self.address + path, json=body, headers=headers, timeout=_TIMEOUT
            )
        except httpx2.HTTPError as error:
            raise Unanswered(f"Prolific did not answer ({type(error).__name__}).") from None
        reply = None
        with suppress(ValueError):
            reply = response.json()
        reply = reply if isinstance(reply, dict) else {}
        if response.is_success:
            return reply
        status, said = response.status_code, _said(reply.get("error", reply))
        said = storable((said or response.reason_phrase).replace(self.token, "[the token]"), 500)
        if status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or not (
            response.is_client_error
        ):
            cause = f"Prolific is busy or out of order ({status})."
            raise Unanswered(cause, wait=asked_wait(response.headers))
        if status == HTTPStatus.UNAUTHORIZED:
            raise Refused("Prolific does not accept the token.", code="token_refused")
        raise Refused(f"Prolific refused: {said}", status=status)


def part(reply: Reply, name: str, kind: type | tuple[type, ...] = str) -> Any:
    """A field that the `reply` must have."""
    if not isinstance(value := reply.get(name), kind):
        raise Unanswered(f"Prolific's reply lacks “{name}”.")
    if isinstance(value, int | float) and not abs(value) < (_MOST if kind is int else _MOST_CENTS):
        raise Unanswered(f"Prolific's reply has an impossible “{name}”.")
    return storable(value) if isinstance(value, str) else value


def storable(text: str, longest: int = 100) -> str:
    """A `text` of Prolific's as any database takes it."""
    return "".join(filter(str.isprintable, " ".join(text.split())))[:longest]


def money(reply: Reply, name: str) -> Decimal:
    """A field in cents or pence, as dollars or pounds."""
    return from_cents(part(reply, name, (int, float)))


def from_cents(cents: float) -> Decimal:
    return (Decimal(str(cents)) / 100).quantize(Decimal("0.01"), "ROUND_HALF_UP")


def as_cents(amount: Decimal) -> int:
    return round(amount * 100)


def _said(error: Any) -> str:
    """An error's `detail` is a text, a list of texts, or such lists by field."""
    if not isinstance(error, dict):
        return " ".join(map(str, error)) if isinstance(error, list) else str(error or "")
    detail = error.get("detail") or error.get("message") or error.get("title")
    if isinstance(detail, dict):
        return " ".join(f"{name}: {_said(texts)}" for name, texts in detail.items())
    return _said(detail)


def _pause(state: tenacity.RetryCallState) -> float:
    return getattr(state.outcome and state.outcome.exception(), "wait", 0) or _BACK_OFF(state)
