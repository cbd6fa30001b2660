"""Getting deleted rows out of SQLite's write-ahead file, which keeps earlier copies of pages."""

from django.db import connection

from projects.models import Erasure

_PATIENCE_MS = 100
"""Writers wait while the checkpoint waits for readers, so it soon gives up until the next sweep."""


def erase_from_disk() -> None:
    """Call this in the transaction that deletes personal data."""
    if connection.vendor == "sqlite":
        Erasure.objects.create()


def finish_erasures() -> None:
    pending = list(Erasure.objects.values_list("pk", flat=True))
    # A backup can bring such rows to PostgreSQL, which has no such file.
    if pending and (connection.vendor != "sqlite" or _empty_write_ahead_file()):
        Erasure.objects.filter(pk__in=pending).delete()


def _empty_write_ahead_file() -> bool:
    if connection.in_atomic_block:
        return False
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    return not is_busy
