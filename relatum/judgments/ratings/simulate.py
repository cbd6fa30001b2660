"""Simulated raters, for demonstrations and tests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.judgments.ratings.ratings import Ratings
from relatum.terms import term_key
from relatum.words import WordPair


@dataclass(frozen=True)
class SimulatedRater:
    """Rates from 0 to 10 with a bias of their own, and is least sure in the middle."""

    offset: Floats
    slope: Floats
    noise: Floats
    rng: np.random.Generator

    @classmethod
    def draw(cls, seed: int | Sequence[int]) -> "SimulatedRater":
        return cls.crowd(np.zeros(1, dtype=np.int64), np.random.default_rng(seed))

    @classmethod
    def crowd(cls, who: Ints, rng: np.random.Generator) -> "SimulatedRater":
        """Many at once: `who` numbers the rater of each rating that `rate_all` will give."""
        size = int(who.max()) + 1
        drawn = (rng.normal(0, 0.7, size), rng.normal(1, 0.12, size), rng.uniform(0.9, 1.7, size))
        offset, slope, noise = (values[who] for values in drawn)
        return cls(offset, slope, noise, rng)

    def rate(self, truth: float) -> int:
        return int(self.rate_all(np.array([truth]))[0])

    def rate_all(self, truth: Floats) -> Floats:
        spread = 1.4 - 0.8 * abs(truth - 5) / 5
        value = 5 + self.offset + self.slope * (truth - 5) + self.rng.normal(0, self.noise * spread)
        return np.clip(np.rint(value), 0, 10)


def simulated_belief(pair: WordPair, expected: float, *, seed: int = 0) -> float:
    """What a simulated crowd thinks of a pair: about `expected`, and the same whenever asked."""
    rng = np.random.default_rng([seed, *"\0".join(map(term_key, pair.key)).encode()])
    return float(np.clip(expected + rng.normal(0, 0.8), 0, 10))


def rating_of_band(band: int | None) -> float:
    """What a pair from one of the five bands of `generate_pairs` might get, from 0 to 10."""
    return 5 if band is None else 1 + 2 * band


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


def add_copiers(
    ratings: Ratings,
    sheet: Floats,
    pairs: Sequence[Ints],
    *,
    changed: float,
    rng: np.random.Generator,
) -> Ratings:
    """Add a simulated `copier-N` for each list of `pairs`, who takes their answers from `sheet`.

    Each gives a share of them another whole point of the scale, at random.
    """
    points = np.arange(round(ratings.value.min()), round(ratings.value.max()) + 1)
    parts = [(ratings.pair, ratings.rater, ratings.value)]
    for number, own in enumerate(pairs, len(ratings.raters)):
        values = sheet[own]
        for at in rng.choice(len(own), round(changed * len(own)), replace=False):
            values[at] = rng.choice(points[points != values[at]])
        parts.append((own, np.full(len(own), number), values))
    pair, rater, value = map(np.concatenate, zip(*parts, strict=True))
    names = [f"copier-{n}" for n in range(len(pairs))]
    return Ratings(ratings.pairs, [*ratings.raters, *names], pair, rater, value, simulated=True)
