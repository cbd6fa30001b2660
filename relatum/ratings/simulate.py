"""Simulated raters, for demonstrations and tests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class SimulatedRater:
    """Rates from 0 to 10 with a bias of their own, and is least sure in the middle."""

    offset: float
    slope: float
    noise: float
    rng: np.random.Generator

    @classmethod
    def draw(cls, seed: int | Sequence[int]) -> "SimulatedRater":
        rng = np.random.default_rng(seed)
        return cls(rng.normal(0, 0.7), rng.normal(1, 0.12), rng.uniform(0.9, 1.7), rng)

    def rate(self, truth: float) -> int:
        doubt = 1.4 - 0.8 * abs(truth - 5) / 5
        value = 5 + self.offset + self.slope * (truth - 5) + self.rng.normal(0, self.noise * doubt)
        return min(max(round(value), 0), 10)
