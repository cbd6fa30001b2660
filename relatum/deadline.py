"""Giving up on a measure that takes too long."""

import signal
import threading

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.measure import Measure, Pairs
from relatum.own.outside import OutsideMeasure, time_limit


def score_in_time(measure: Measure, pairs: Pairs) -> Floats:
    """Relatum's own measures can be stopped only in the main thread, which is where workers run."""
    seconds = time_limit()
    if isinstance(measure, OutsideMeasure) or threading.current_thread() != threading.main_thread():
        return measure.score(pairs)

    def stop(*_: object) -> None:
        raise RelatumError(f"The measure was stopped, as it took more than {seconds} seconds.")

    before = signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
    try:
        return measure.score(pairs)
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
