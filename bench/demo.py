"""Time the demo from an empty data folder. Arguments go to `relatum demo`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
RUNS = 3
TARGET_SECONDS = 60


def time_demo(arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, MANAGE, "demo", "--exit", "--json", "--port=0", *arguments],
            env=os.environ | {"RELATUM_DATA_DIR": folder},
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    result = json.loads(done.stdout)
    print(f"{seconds:.1f} s: {result['ratings']:,} ratings, {len(result['leaderboard'])} measures")
    return seconds


if __name__ == "__main__":
    median = statistics.median(time_demo(sys.argv[1:]) for _ in range(RUNS))
    print(f"Median {median:.1f} s; the target is under {TARGET_SECONDS} s.")
