"""The dashboard's table of every pair, as arrays, which load many times faster than objects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.judgments.summary import PairSummary

_FIGURES = ("mean", "sd", "adjusted", "adjusted_se", "margin")


@dataclass(frozen=True)
class PairRow:
    summary: PairSummary
    histogram: list[int]
    skipped: int


@dataclass(frozen=True)
class PairTable:
    words: list[str]
    """Two for each pair."""
    columns: dict[str, Floats]
    """`n`, `skipped` and the other figures, with NaN for none."""
    histograms: Ints

    @classmethod
    def of(
        cls, pairs: Sequence[PairSummary], histograms: list[list[int]], skips: list[int]
    ) -> "PairTable":
        values = {name: [getattr(pair, name) for pair in pairs] for name in ("n", *_FIGURES)}
        return cls(
            [word for pair in pairs for word in (pair.word1, pair.word2)],
            {
                name: np.array(one, np.float64)
                for name, one in (values | {"skipped": skips}).items()
            },
            np.array(histograms, dtype=np.int32),
        )

    def order(self, column: str) -> list[int]:
        """The pairs' places, highest first, and those without a value last."""
        values = self.columns.get(column, self.columns["mean"])
        places: list[int] = np.argsort(-values, kind="stable").tolist()
        return places

    def rows(self, places: Iterable[int] | None = None) -> list[PairRow]:
        return list(map(self._row, range(len(self.histograms)) if places is None else places))

    def _row(self, at: int) -> PairRow:
        found = {name: float(column[at]) for name, column in self.columns.items()}
        figures: Any = {name: None if isnan(found[name]) else found[name] for name in _FIGURES}
        summary = PairSummary(
            self.words[2 * at], self.words[2 * at + 1], int(found["n"]), **figures
        )
        return PairRow(summary, self.histograms[at].tolist(), int(found["skipped"]))
