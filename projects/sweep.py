"""The sweep, which runs outside the broker and so survives its faults."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import close_old_connections, connection, transaction
from django.utils import timezone

from projects import signals

log = logging.getLogger(__name__)
SWEEP_SECONDS = 1.0


def run_sweep(now: datetime | None = None) -> None:
    """Call every receiver. Django logs one that fails, and the others still run."""
    if not connection.in_atomic_block:
        close_old_connections()
    signals.sweep.send_robust(None, now=now or timezone.now())


@contextmanager
def isolated(subject: str) -> Iterator[None]:
    """A transaction whose failure is logged, and does not keep the sweep from other subjects."""
    try:
        with transaction.atomic():
            yield
    except Exception:
        log.exception("The sweep failed on %s.", subject)
