"""From a large file to the three context matrices, each run in a process of its own.

Arguments: a TSV of user, tag and resource, such as `bench.synthetic` writes; and, optionally, a
file ten times as large. `with_pandas.py` runs beside it. Times include starting Python.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 5
OURS = "import relatum, sys; relatum.read_folksonomy(sys.argv[1])"


def measure(*arguments: str, **settings: str) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    start, command = time.perf_counter(), [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | settings) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def summary(name: str, runs: list[tuple[float, float]]) -> float:
    times, peaks = zip(*runs, strict=True)
    seconds = statistics.median(times)
    print(f"{name}: {seconds:.1f} s ({min(times):.1f} to {max(times):.1f}), {max(peaks):.2f} GB")
    return seconds


def main(file: str, larger: str | None = None) -> None:
    baseline = str(Path(__file__).with_name("with_pandas.py"))
    turns = [(measure("-c", OURS, file), measure(baseline, file)) for _ in range(RUNS)]
    ours = summary("Relatum", [one for one, _ in turns])
    theirs = summary("pandas", [one for _, one in turns])
    print(f"  {theirs / ours:.1f} times as fast (target 2, in under 1 GB)")
    for memory in ("2GB", "1GB") if larger else ():
        runs = [measure("-c", OURS, larger or "", RELATUM_IMPORT_MEMORY=memory) for _ in range(2)]
        print(f"  {summary(f'Larger, with {memory}', runs) / ours:.1f} times as long (target 12)")


if __name__ == "__main__":
    main(*sys.argv[1:])
