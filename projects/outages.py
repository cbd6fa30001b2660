"""Telling a fault of the machinery, which passes, from a fault in Relatum."""

import errno
from http import HTTPStatus

from django.db import InterfaceError, OperationalError

from projects.errors import Refusal

NO_DATABASE = "no_database"
_POSTGRESQL_DISK_FULL, _SQLITE_FULL, _SQLITE_BAD_QUERY = "53100", "SQLITE_FULL", "SQLITE_ERROR"


def disk_full() -> Refusal:
    cause = "The server's disk is full, so this was not stored. Try again when there is room."
    return Refusal("disk_full", cause, status=HTTPStatus.INSUFFICIENT_STORAGE)


def as_outage(error: BaseException | None) -> Refusal | None:
    """What to tell the user, if a full disk or an absent database caused this error."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full()
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    codes = {getattr(error.__cause__, name, None) for name in ("sqlstate", "sqlite_errorname")}
    if _SQLITE_BAD_QUERY in codes:
        return None
    if {_POSTGRESQL_DISK_FULL, _SQLITE_FULL}.intersection(codes):
        return disk_full()
    cause = "The database does not answer. Try again in a moment."
    return Refusal(NO_DATABASE, cause, status=HTTPStatus.SERVICE_UNAVAILABLE)
