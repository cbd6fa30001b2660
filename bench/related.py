"""The ten closest words of every word (target: 10 s and 1 GB for 10,000 words).

    python bench/related.py FOLKSONOMY

Each measure gets a process of its own. The vectors are random, with 300 dimensions.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import relatum
from relatum.measures.registry import MEASURE_KINDS

CASES = [(name, {}) for name, kind in MEASURE_KINDS.items() if kind.needs == "folksonomy"]
CASES += [("jaccard", {"context": "user"}), ("vector-cosine", {})]


def run(folder: str, name: str, options: dict[str, str]) -> str:
    source: relatum.Folksonomy | relatum.Vectors
    if name == "vector-cosine":
        source = relatum.read_vectors(Path(folder, "vectors.txt"))
        words = source.words
    else:
        source = relatum.Folksonomy.load(Path(folder, "stored"))
        words = source.tags
    start = time.perf_counter()
    relatum.related_words(relatum.make_measure(name, source, **options), words)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    return f"{len(words):,} words in {time.perf_counter() - start:.1f} s and {peak:.0f} MB"


def main(file: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        relatum.read_folksonomy(file).save(Path(folder, "stored"))
        with Path(folder, "vectors.txt").open("w") as out:
            for at, row in enumerate(np.random.default_rng(0).normal(size=(10_000, 300)).round(4)):
                print(f"word{at}", *row.tolist(), file=out)
        with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as process:
            for name, options in CASES:
                print(name, *options.values(), process.submit(run, folder, name, options).result())


if __name__ == "__main__":
    main(*sys.argv[1:])
