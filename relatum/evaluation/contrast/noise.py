"""Whether two sets of scores differ by more than their raters' noise.

Each set's raters are cut in two, many times. If both sets measure the same order, a half of one
follows a half of the other as well as the geometric mean of how each set's own halves agree. The
ratio of the two is the correlation corrected for noise. Ranks make it indifferent to scales and
kinds of judgment. Its interval is a jackknife over raters, since one rater's habits touch many
pairs at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit
from scipy.stats import rankdata

from relatum.arrays import Floats, Ints
from relatum.errors import Message
from relatum.estimate import Estimate
from relatum.evaluation.contrast.points import Points
from relatum.evaluation.evaluate import MIN_PAIRS_FOR_INTERVAL
from relatum.judgments.ratings.icc import step_up
from relatum.judgments.ratings.intervals import MIN_RATERS

_MOST_SPLITS, _FEWEST_SPLITS = 40, 4
_POINTS_IN_ALL = 600_000
_MOST_BLOCKS = 15
_LEAST_AGREEMENT = 0.02
_TOO_NOISY = Message("too_noisy", "The raters of one set agree too little among themselves.")


@dataclass(frozen=True)
class Noise:
    reliabilities: tuple[Estimate, Estimate]
    ceiling: Estimate
    corrected: Estimate
    """It has either an interval, or a reason."""
    pairs: int
    """Those with two raters in each set. The rest say nothing about noise."""

    @classmethod
    def unknown(cls, reason: str) -> "Noise":
        nothing = Estimate.undefined(reason)
        return cls((nothing, nothing), nothing, nothing, 0)


def measure_noise(first: Points, second: Points, rng: np.random.Generator) -> Noise:
    """Both must number their pairs alike."""
    keep = (first.raters_by_pair > 1) & (second.raters_by_pair > 1)
    if (size := int(keep.sum())) < MIN_PAIRS_FOR_INTERVAL:
        needs = f"It takes {MIN_PAIRS_FOR_INTERVAL} shared pairs with two raters in each set."
        return Noise.unknown(Message("too_few_to_test", needs))
    places = np.where(keep, np.cumsum(keep) - 1, -1)
    both = [points.renumbered(places, size) for points in (first, second)]
    most = max(len(points.pair) for points in both)
    splits = int(np.clip(_POINTS_IN_ALL // most, _FEWEST_SPLITS, _MOST_SPLITS))
    a, b = (_Splits.draw(points, splits, rng) for points in both)
    whole_a, whole_b = a.halves(), b.halves()
    own = a.reliability(whole_a), b.reliability(whole_b)
    reliabilities = Estimate(own[0]), Estimate(own[1])
    if np.isnan(value := _corrected(whole_a, whole_b)):
        nothing = Estimate.undefined(_TOO_NOISY)
        return Noise(reliabilities, nothing, nothing, size)
    ceiling = Estimate(float(np.sqrt(own[0] * own[1])))
    if min(points.raters for points in both) < MIN_RATERS:
        reason = Message("too_few_raters", f"It takes {MIN_RATERS} raters in each set.")
        return Noise(reliabilities, ceiling, Estimate.undefined(reason), size)
    margin = _margin(
        np.array([_corrected(halves, whole_b) for halves in a.without_each_block(rng)]),
        np.array([_corrected(whole_a, halves) for halves in b.without_each_block(rng)]),
    )
    if np.isnan(margin):
        return Noise(reliabilities, ceiling, Estimate.undefined(_TOO_NOISY), size)
    value, low, high = np.clip([value, value - margin, value + margin], -1, 1).tolist()
    return Noise(reliabilities, ceiling, Estimate(value, interval=(low, high)), size)


@dataclass(frozen=True)
class _Halves:
    """The ranks of the pairs' scores in two halves, as vectors of length 1."""

    agreement: float
    """The mean Spearman between the halves."""
    mean: Floats
    """Over all halves. Its product with another set's is the mean Spearman across the sets."""


@dataclass(frozen=True)
class _Splits:
    points: Points
    lines: list[Ints]
    """For each split, the points by pair, and within a pair in a random order of the raters."""

    @classmethod
    def draw(cls, points: Points, splits: int, rng: np.random.Generator) -> "_Splits":
        raters = len(points.names)
        keys = (points.pair * raters + rng.permutation(raters)[points.rater] for _ in range(splits))
        return cls(points, [np.argsort(key) for key in keys])

    def halves(self, without: Ints | None = None) -> _Halves:
        """Each pair's first and last raters in line. With an odd number, the middle one rests."""
        points, lines = self.points, iter(self.lines)
        counts = points.raters_by_pair
        if without is not None:
            keep = ~np.isin(points.rater, without)
            counts = np.bincount(points.pair[keep], minlength=points.pairs)
            lines = (line[keep[line]] for line in lines)
        ends, half, usable = np.cumsum(counts), counts // 2, counts > 1
        starts = np.stack([ends - counts, ends - half])[:, usable]
        stops = starts + half[usable]
        means = np.array(
            [
                _sums(points.total[line], starts, stops) / _sums(points.count[line], starts, stops)
                for line in lines
            ]
        )
        # Rounded, since sums that were taken in another order must still tie.
        scores = (means / (np.abs(points.total).max() or 1)).round(8)
        ranks = np.zeros((len(means), 2, points.pairs))
        ranks[..., usable] = rankdata(scores, axis=-1) - (usable.sum() + 1) / 2
        lengths = np.linalg.norm(ranks, axis=-1, keepdims=True)
        ranks /= np.where(lengths > 0, lengths, 1)
        agreement = float((ranks[:, 0] * ranks[:, 1]).sum(axis=1).mean())
        # The two sets' products are summed over all pairs, so those left out must not dilute them.
        return _Halves(agreement, ranks.mean(axis=(0, 1)) / np.sqrt(usable.mean() or 1))

    def reliability(self, halves: _Halves) -> float:
        """Stepped up from a half of each pair's raters to all of them."""
        counts = self.points.raters_by_pair
        times = float(np.mean(1 / (counts // 2)) / np.mean(1 / counts))
        agreement = min(halves.agreement, 1)
        return step_up(agreement, times) if agreement > 0 else agreement

    def without_each_block(self, rng: np.random.Generator) -> Iterator[_Halves]:
        raters = rng.permutation(np.unique(self.points.rater))
        return map(self.halves, np.array_split(raters, min(len(raters), _MOST_BLOCKS)))


def _sums(values: Floats, starts: Ints, stops: Ints) -> Floats:
    running = np.zeros(len(values) + 1)
    np.cumsum(values, out=running[1:])
    return running[stops] - running[starts]


def _corrected(a: _Halves, b: _Halves) -> float:
    if min(a.agreement, b.agreement) < _LEAST_AGREEMENT:
        return np.nan
    return float(a.mean @ b.mean / np.sqrt(a.agreement * b.agreement))


def _margin(*left_out: Floats) -> float:
    """Half the width of a 95% interval from each set's jackknife, with Welch's freedom."""
    freedoms = np.array([len(values) - 1 for values in left_out])
    variances = np.array([values.var() for values in left_out]) * freedoms
    if variances.sum() < 1e-18:
        return 0
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    return float(stdtrit(freedom, 0.975) * np.sqrt(variances.sum()))
