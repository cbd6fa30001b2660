"""Timing a measure, and giving up on one that takes too long."""

import signal
import threading
import time

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.measures.meanings import pairs_for
from relatum.measures.outside.outside import OutsideMeasure, time_limit
from relatum.measures.protocol import Measure, Pairs
from relatum.measures.served.metered import MeteredMeasure


def timed_scores(measure: Measure, pairs: Pairs, *, limited: bool = True) -> tuple[Floats, float]:
    """The scores, and the seconds that they take once the measure's data are loaded.

    A quick measure is timed three times, since its first time is mostly loading and chance.
    If `limited`, it is stopped at the time limit.
    """
    is_metered = isinstance(measure, MeteredMeasure)  # Its server has time limits of its own.
    limited, is_once = limited and not is_metered, is_metered or isinstance(measure, OutsideMeasure)
    pairs, seconds = pairs_for(measure, pairs), list[float]()
    while True:
        start = time.perf_counter()
        scores = score_in_time(measure, pairs) if limited else measure.score(pairs)
        seconds.append(time.perf_counter() - start)
        if len(seconds) == 3 or seconds[-1] > 1 or is_once:
            return scores, min(seconds)


def score_in_time(measure: Measure, pairs: Pairs) -> Floats:
    """Relatum's own measures can be stopped only in the main thread, which is where workers run."""
    seconds = time_limit()
    if isinstance(measure, OutsideMeasure) or threading.current_thread() != threading.main_thread():
        return measure.score(pairs)

    def stop(*_: object) -> None:
        raise RelatumError(
            f"The measure was stopped, as it took more than {seconds} seconds.", code="too_slow"
        )

    before = signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
    try:
        return measure.score(pairs)
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
