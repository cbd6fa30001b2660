"""Writing and verifying a large bundle of simulated ratings.

Arguments: its pairs (100,000), ratings per pair (10) and measures (25).
"""

import os
import sys
import tempfile
import time
from multiprocessing import Process
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from relatum.publishing.bundle.bundle import write_bundle
from tests.bundles import made_up


def write(file: Path, pairs: int, each: int, measures: int) -> None:
    names = [f"m{at}" for at in range(measures)]
    dataset = made_up(pairs, names, raters=each, simulated=True)
    start = time.process_time()
    file.write_bytes(write_bundle(dataset))
    seconds, size = time.process_time() - start, file.stat().st_size / 1e6
    print(f"  Writing: {seconds:.1f} s of processor time, a zip of {size:.1f} MB", flush=True)


def main(pairs: int = 100_000, each: int = 10, measures: int = 25) -> None:
    for size in (pairs // 100, pairs):
        print(f"{size:,} pairs, {size * each:,} ratings, {measures} measures", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "bundle.zip")
            writer = Process(target=write, args=(file, size, each, measures))
            writer.start()  # Apart, since a child's peak memory starts at its parent's.
            writer.join()
            command = [sys.executable, "-m", "relatum_site", "verify", str(file)]
            silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
            child = os.posix_spawn(sys.executable, command, os.environ, file_actions=silent)
            _, status, usage = os.wait4(child, 0)
            assert status == 0
            seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3
            print(f"  Verifying: {seconds:.1f} s of processor time, peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
