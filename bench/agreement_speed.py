"""Time and memory of agreement with the rater model, on simulated sparse ratings."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from relatum import Ratings, WordPair, agreement
from relatum.judgments.files import write_judgments
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.simulate import SimulatedRater

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
BATCH = 50


def simulate(size: int, per_pair: int) -> Ratings:
    rng, pairs = np.random.default_rng(0), size // per_pair
    pair = np.concatenate([rng.permutation(pairs) for _ in range(per_pair)])
    rater = np.arange(size) // BATCH
    value = SimulatedRater.crowd(rater, rng).rate_all(rng.uniform(0, 10, pairs)[pair])
    words = [WordPair(f"a{n}", f"b{n}") for n in range(pairs)]
    return Ratings(
        words, [f"r{n}" for n in range(size // BATCH)], pair, rater, value, simulated=True
    )


def run_command(ratings: Ratings) -> tuple[float, float]:
    """Seconds and peak megabytes of `relatum agreement --json`, reading and printing included."""
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(write_judgments(RATING, ratings, file_format="csv"))
        file.flush()
        start, command = (
            time.perf_counter(),
            [sys.executable, MANAGE, "agreement", file.name, "--json"],
        )
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


if __name__ == "__main__":
    for size, per_pair in (
        (250_000, 20),
        (500_000, 20),
        (1_000_000, 20),
        (1_000_000, 5),
        (1_000_000, 1000),
    ):
        ratings = simulate(size, per_pair)
        seconds, megabytes = run_command(ratings)
        start = time.perf_counter()
        agreement(ratings)
        print(
            f"{size:>9,} ratings, {per_pair:4} a pair: "
            f"library {time.perf_counter() - start:.1f} s; "
            f"command {seconds:.1f} s and {megabytes:.0f} MB"
        )
