"""The speed of the taxonomy engine. Arguments: MEN's pairs, and a MeSH tree file."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import cast

import numpy as np
from nltk.corpus import wordnet as reader

import relatum
from relatum.measures.protocol import Pairs
from relatum.measures.taxonomy.measures import TaxonomyMeasure

CONCEPT_PAIRS = 2_000_000
OPEN = """
import time
from relatum.sources.taxonomy.wordnet import load_wordnet
start = time.perf_counter()
load_wordnet().senses("dog")
print(time.perf_counter() - start)
"""


def seconds(work: Callable[[], object], runs: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def by_nltk(pairs: Pairs) -> list[float]:
    senses = ([reader.synsets(word, "n") for word in pair] for pair in pairs)
    return [max((x.path_similarity(y) for x in a for y in b), default=np.nan) for a, b in senses]


def main(men: str, mesh: str) -> None:
    pairs, wordnet = relatum.read_benchmark(men).pairs, relatum.load_wordnet()
    equal = np.array_equal(
        by_nltk(pairs), relatum.make_measure("path", wordnet).score(pairs), equal_nan=True
    )
    theirs = seconds(lambda: by_nltk(pairs), runs=3)
    ours = seconds(lambda: relatum.make_measure("path", wordnet).score(pairs))
    print(f"path on {len(pairs):,} pairs, both warm: {ours:.3f} s, NLTK {theirs:.2f} s")
    print(f"  {theirs / ours:.0f} times as fast (target 100); equal values: {equal}")

    opened = [float(subprocess.check_output([sys.executable, "-c", OPEN])) for _ in range(5)]
    print(f"Cached WordNet, to its first word: {statistics.median(opened):.2f} s (target 0.5)")

    taxonomy = relatum.read_taxonomy(mesh)
    a, b = np.random.default_rng(0).integers(len(taxonomy), size=(2, CONCEPT_PAIRS))
    lin = cast(TaxonomyMeasure, relatum.make_measure("lin", taxonomy))
    rate = CONCEPT_PAIRS / seconds(lambda: lin.score_concepts(a, b)) / 1e6
    print(f"Lin on MeSH: {rate:.1f} million random concept pairs a second (target 1)")


if __name__ == "__main__":
    main(*sys.argv[1:])
