"""Who is waiting for the code that is running, which decides how it treats slow work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime


@dataclass
class Visit:
    """One web request."""

    shows_page: bool
    """A page can show progress or an earlier result. A download or a form needs the real one."""
    outdated_since: datetime | None = None
    """The time of the oldest result on the page for which a newer one is due."""


_visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def current_visit() -> Visit | None:
    """None in a job or a command."""
    return _visit.get()


def is_outdated() -> bool:
    """Whether the page so far holds a result for which a newer one is due."""
    visit = current_visit()
    return visit is not None and visit.outdated_since is not None


@contextmanager
def serving(visit: Visit | None) -> Iterator[None]:
    before = _visit.set(visit)
    try:
        yield
    finally:
        _visit.reset(before)
