"""Published benchmarks, recognised by their content, with what their publishers say of them."""

import hashlib
import json
from dataclasses import dataclass

from relatum.judgments.benchmarks.benchmark import Benchmark


@dataclass(frozen=True)
class Standard:
    name: str
    scale: tuple[float, float]
    ratings_per_pair: str
    credit: str


_WORDSIM = "Finkelstein et al. 2002"
_SPLIT = f"{_WORDSIM}, split by Agirre et al. 2009"
_MEN = "Bruni, Tran and Baroni 2014"
_STANDARDS = {
    "83b7bc78668f3d33": Standard("RG65", (0, 4), "15 or 36", "Rubenstein and Goodenough 1965"),
    "29c1c2d1451c162b": Standard("MC30", (0, 4), "38", "Miller and Charles 1991"),
    "379c2f23dbf00d79": Standard("WS-353", (0, 10), "13 or 16", _WORDSIM),
    "e4da891b9dcd84d4": Standard("WS-353 relatedness", (0, 10), "13 or 16", _SPLIT),
    "2571fd6f11b18f58": Standard("WS-353 similarity", (0, 10), "13 or 16", _SPLIT),
    "29e9bf8fcf819f58": Standard("MTurk-287", (1, 5), "about 23", "Radinsky et al. 2011"),
    "5f8e55aabfb8a7fa": Standard("MTurk-771", (1, 5), "20", "Halawi et al. 2012"),
    "44b8e9fd38c7b45f": Standard("MEN", (0, 50), "50", _MEN),
    "ed8d106f966c3c98": Standard("MEN lemmas", (0, 50), "50", _MEN),
    "a8f0fa7c320eb30c": Standard(
        "SimLex-999", (0, 10), "about 50", "Hill, Reichart and Korhonen 2015"
    ),
}


def recognise(benchmark: Benchmark) -> Standard | None:
    """Whatever the order and case of the words, and with scores to two decimals."""
    rows = sorted(
        (*sorted(word.lower() for word in pair), f"{score:.2f}")
        for pair, score in zip(benchmark.pairs, benchmark.scores, strict=True)
    )
    return _STANDARDS.get(hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16])
