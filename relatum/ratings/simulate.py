"""Simulated raters, for demonstrations and tests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relatum.ratings.ratings import Ratings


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


def add_careless_raters(
    ratings: Ratings, *, random: int, constant: int, rng: np.random.Generator
) -> Ratings:
    """Add simulated raters, `random-N` and `constant-N`, each on the pairs of a real one."""
    names = [f"random-{n}" for n in range(random)] + [f"constant-{n}" for n in range(constant)]
    low, high = round(ratings.value.min()), round(ratings.value.max())
    parts = [(ratings.pair, ratings.rater, ratings.value)]
    for number in range(len(names)):
        pairs = ratings.pair[ratings.rater == rng.integers(len(ratings.raters))]
        drawn = rng.integers(low, high + 1, len(pairs) if number < random else 1)
        rater = np.full(len(pairs), len(ratings.raters) + number)
        parts.append((pairs, rater, np.resize(drawn, len(pairs)).astype(np.float64)))
    pair, rater, value = map(np.concatenate, zip(*parts, strict=True))
    return Ratings(ratings.pairs, [*ratings.raters, *names], pair, rater, value, simulated=True)
