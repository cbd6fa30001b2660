"""What every kind of judgment sums up to: a score for each pair, and how reliable those are."""

from dataclasses import dataclass
from typing import Protocol

from relatum.estimate import Estimate, estimates_as_json
from relatum.terms import meanings_as_json

SPLIT_HALF = (
    "Split-half reliability",
    "How closely the scores would repeat, judged by how two halves of the raters agree.",
)


@dataclass(frozen=True)
class PairSummary:
    word1: str
    word2: str
    n: int
    mean: float | None
    sd: float | None
    adjusted: float | None
    adjusted_se: float | None = None
    margin: float | None = None
    """Half the width of the mean's 95% interval."""


class Summary(Protocol):
    @property
    def raters(self) -> int: ...

    @property
    def pairs(self) -> list[PairSummary]:
        """In the order of the judgments' pairs. `mean` is the benchmark's score."""

    @property
    def statistics(self) -> dict[str, Estimate]: ...

    def as_json(self) -> dict[str, object]:
        """As `summary_as_json` gives it."""


def pair_as_json(pair: PairSummary) -> dict[str, object]:
    return vars(pair) | meanings_as_json((pair.word1, pair.word2))


def summary_as_json(
    ratings: int, raters: int, statistics: dict[str, Estimate], pairs: list[PairSummary]
) -> dict[str, object]:
    """Plain values, with the reason for each null under `undefined`."""
    return {
        "ratings": ratings,
        "raters": raters,
        **estimates_as_json(statistics),
        "undefined": {name: e.reason for name, e in statistics.items() if e.reason},
        "pairs": list(map(pair_as_json, pairs)),
    }
