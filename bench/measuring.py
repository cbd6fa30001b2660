"""The time and the peak memory of one step."""

import os
import signal
import sys
import time
import traceback
from collections.abc import Callable

LONGEST = int(os.environ.get("BENCH_SECONDS", "600"))


def measured(step: Callable[[], object]) -> str:
    """Run it in a fork, so that the peak is that of its inputs and its own work."""
    start = time.perf_counter()
    if not (child := os.fork()):
        signal.alarm(LONGEST)
        try:
            if isinstance(result := step(), bytes):
                print(f"{len(result) / 1000:,.0f} kB are drawn by:", flush=True)
        except BaseException:
            traceback.print_exc(limit=-1)
            os._exit(1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return (
        f"{time.perf_counter() - start:6.2f} s, {usage.ru_utime + usage.ru_stime:6.2f} s of "
        f"processor time, {megabytes:5,.0f} MB{', unfinished' * bool(status)}"
    )
