"""Postal codes and the like, which are generalised by their shared start: 02134 to 021**."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.privacy.operators import MISSING, SUPPRESSED
from relatum.privacy.values import given

_LONGEST = 12


@dataclass(frozen=True)
class CodeColumn:
    """Two codes are as far apart as the share of their length that follows their shared start."""

    values: np.ndarray
    codes: dict[str, int]
    """The place of the missing value, of each code, and of each start with `*` after it."""
    labels: list[str]
    starts: np.ndarray
    """For each length and label, a number that labels share if they start alike."""

    @classmethod
    def of(cls, cells: Sequence[str]) -> "CodeColumn":
        clean = _cleaned(given(cells))
        length = max(map(len, clean.values()), default=1)
        shorter = (
            code[:size].ljust(length, SUPPRESSED)
            for code in clean.values()
            for size in range(min(len(code), length - 1) + 1)
        )
        labels = list(dict.fromkeys([MISSING, *clean.values(), *shorter]))
        starts = [
            np.unique(
                [
                    label.ljust(length)[:size] if SUPPRESSED not in label[:size] else label
                    for label in labels
                ],
                return_inverse=True,
            )[1]
            for size in range(1, length + 1)
        ]
        codes = {label: at for at, label in enumerate(labels)}
        values = np.array([codes[clean.get(cell, MISSING)] for cell in cells], dtype=np.int64)
        return cls(values, codes, labels, np.array(starts, dtype=np.int32))

    def between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.asarray(sum(start[a] != start[b] for start in self.starts)) / len(self.starts)

    from_one = between

    def centroid(self, values: Ints, weights: Floats) -> Any:
        """Missing unless most have a code, so that a code is never just one person's."""
        if 2 * weights[values > 0].sum() <= weights.sum():
            return 0
        present = np.unique(values[values > 0])
        if len(present) == 1:
            return present[0]
        start = commonprefix([self.labels[at] for at in present.tolist()])
        return self.codes[start.ljust(len(self.starts), SUPPRESSED)]

    def safe(self, values: np.ndarray) -> np.ndarray:
        return values

    def label(self, value: Any) -> str:
        return self.labels[value]

    def by_labels(self) -> "CodeColumn":
        return self


def _cleaned(cells: list[str]) -> dict[str, str]:
    """In capitals, and with the zeros that a spreadsheet drops from the start."""
    codes = {
        cell: " ".join(cell.removesuffix(".0").upper().replace(SUPPRESSED, " ").split())[:_LONGEST]
        for cell in cells
    }
    lengths = Counter(len(code) for code in codes.values() if code.isdigit())
    full = 5 if 5 in lengths or not lengths else max(lengths)
    return {
        cell: code.zfill(full) if code.isdigit() and len(code) >= full - 2 else code
        for cell, code in codes.items()
    }
