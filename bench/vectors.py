"""Memory while a large file of vectors is read. Argument: its number of words (1,000,000)."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import relatum

DIMENSIONS = 300


def main(words: int = 1_000_000) -> None:
    rng = np.random.default_rng(0)
    lines = [" ".join(f"{x:.5f}" for x in rng.normal(size=DIMENSIONS)) for _ in range(100)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "vectors.txt")
        with file.open("w") as out:
            out.writelines(f"word{at} {lines[at % len(lines)]}\n" for at in range(words))
        print(f"{words:,} words, {file.stat().st_size / 1e9:.1f} GB of text")
        pair = ("word0", f"word{words - 1}")
        for what, only in (("One benchmark's words", pair), ("All, as for an upload", None)):
            start = time.perf_counter()
            vectors = relatum.read_vectors(file, only=only)
            assert np.isfinite(relatum.make_measure("vector-cosine", vectors).score([pair])).all()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
            print(f"  {what}: {time.perf_counter() - start:.0f} s, peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
