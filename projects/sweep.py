"""The sweep, which runs outside the broker and so survives its faults."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import Error, close_old_connections, connection, transaction
from django.utils import timezone

from projects import signals
from projects.models import Pulse

log = logging.getLogger(__name__)
_SWEEP_SECONDS = 1.0
_PULSE = timedelta(seconds=10)


def run_sweep(now: datetime | None = None) -> None:
    """Call every receiver. Django logs one that fails, and the others still run."""
    try:
        if not connection.in_atomic_block:
            close_old_connections()
        _note_pulse()
    except Error as error:
        log.warning("The sweep waits for the database: %s", str(error).partition("\n")[0])
        return
    signals.sweep.send_robust(None, now=now or timezone.now())


def keep_sweeping(stopping: threading.Event) -> None:
    try:
        while not stopping.is_set():
            run_sweep()
            stopping.wait(_SWEEP_SECONDS)
    finally:
        with suppress(Error):
            Pulse.objects.all().delete()  # Any other sweep puts it back within a second.


def is_sweeping() -> bool:
    return Pulse.objects.filter(at__gt=timezone.now() - 4 * _PULSE).exists()


def _note_pulse() -> None:
    now = timezone.now()
    if not Pulse.objects.filter(at__range=(now - _PULSE, now + _PULSE)).exists():
        Pulse.objects.update_or_create(pk=1, defaults={"at": now})


@contextmanager
def logged(subject: str) -> Iterator[None]:
    """A failure in the block is logged, and does not keep the sweep from other subjects."""
    try:
        yield
    except Exception:
        log.exception("The sweep failed on %s.", subject)


@contextmanager
def isolated(subject: str) -> Iterator[None]:
    """A transaction whose failure is `logged`."""
    with logged(subject), transaction.atomic():
        yield
