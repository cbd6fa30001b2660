"""Ranking measures fairly: on the same pairs, and with what cannot be told apart shown as such."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from relatum.arrays import Floats
from relatum.display import Displayed
from relatum.estimate import Estimate
from relatum.evaluation.evaluate import (
    MIN_PAIRS,
    MIN_PAIRS_FOR_INTERVAL,
    Evaluation,
    evaluate_together,
)
from relatum.evaluation.given import ScoresLike, as_scores
from relatum.evaluation.resampling import bootstrap, usual_count
from relatum.evaluation.weighted.spearman import Spearmans
from relatum.files.input_file import TableLike
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.read import as_benchmark
from relatum.judgments.correlation import spearman

LEVEL = 0.05


@dataclass(frozen=True)
class Standing:
    measure: str
    shared: Evaluation
    """On the pairs that all the ranked measures cover."""
    groups: list[str]
    """Measures that have a letter in common cannot be told apart. Empty if none was tested."""


@dataclass(frozen=True)
class Difference:
    better: str
    worse: str
    difference: float
    p: float
    p_holm: float


@dataclass(frozen=True, repr=False)
class Ranking(Displayed):
    shared: NDArray[np.bool_]
    standings: list[Standing]
    """Best first, by Spearman."""
    differences: list[Difference]

    @property
    def pairs_shared(self) -> int:
        return int(self.shared.sum())

    def as_json(self) -> dict[str, object]:
        return {
            "pairs_shared": self.pairs_shared,
            "standings": [
                {"measure": s.measure, **s.shared.as_json(), "groups": s.groups}
                for s in self.standings
            ],
            "differences": [asdict(difference) for difference in self.differences],
        }


def rank_measures(
    scores: ScoresLike, benchmark: Benchmark | TableLike, *, seed: int = 0
) -> Ranking:
    """Rank measures, given as each one's scores, on the pairs that all of them cover.

    Every two are tested on the same bootstrap samples: the difference of their Spearmans, as
    Fisher's z, over its standard error. Holm's correction keeps the chance of any false
    difference at 5%. Tests need ten shared pairs.

    Args:
        scores: Each measure's scores by name, in the benchmark's order, with NaN where it has none.
            Or the measures themselves, or a data frame with a column for each.
        benchmark: The pairs, with people's scores. A data frame or a list of tuples will do.
        seed: For the random samples. The same seed gives the same result.

    Returns:
        The measures from best to worst, and the test of every two.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> scores = {"same": benchmark.scores, "opposite": -benchmark.scores}
        >>> ranking = relatum.rank_measures(scores, benchmark)
        >>> [standing.measure for standing in ranking.standings]
        ['same', 'opposite']
    """
    benchmark = as_benchmark(benchmark)
    scores = as_scores(scores, benchmark)
    shared = _shared(scores, len(benchmark.pairs))
    masked = [np.where(shared, values, np.nan) for values in scores.values()]
    results = dict(zip(scores, evaluate_together(masked, benchmark, seed=seed), strict=True))
    value = {name: r.spearman.value for name, r in results.items() if r.spearman.value is not None}
    ranked = sorted(value, key=lambda name: -value[name])
    on_shared = {name: scores[name][shared] for name in ranked}
    differences = paired_tests(on_shared, benchmark.scores[shared], seed=seed)
    groups = _groups(ranked, {(d.better, d.worse) for d in differences if d.p_holm < LEVEL})
    if shared.sum() < MIN_PAIRS_FOR_INTERVAL:
        groups = {}
    order = [*ranked, *(name for name in results if name not in value)]
    standings = [Standing(name, results[name], groups.get(name, [])) for name in order]
    return Ranking(shared, standings, differences)


def paired_tests(
    scores: Mapping[str, Floats], people: Floats, *, seed: int = 0
) -> list[Difference]:
    """Test every two measures, whose scores are given for the same pairs, without gaps."""
    if len(people) < MIN_PAIRS_FOR_INTERVAL or len(scores) < 2:
        return []
    value = {name: spearman(values, people) for name, values in scores.items()}
    return _differences(value, _resampled(scores, people, seed), len(people))


def rank_by_spearman(
    scores: Mapping[str, Floats], people: Floats, *, seed: int = 0
) -> tuple[int, dict[str, tuple[Estimate, list[str]]]]:
    """The number of shared pairs, and each measure's Spearman and groups on them.

    They are those of `rank_measures`, which spends most of its time on the other correlations.
    """
    shared = _shared(scores, len(people))
    size, people = int(shared.sum()), people[shared]
    found = {name: (Estimate(None), list[str]()) for name in scores}
    if size < MIN_PAIRS:
        return size, found
    value = {name: spearman(values[shared], people) for name, values in scores.items()}
    value = {name: one for name, one in value.items() if not np.isnan(one)}
    if size < MIN_PAIRS_FOR_INTERVAL or not value:
        return size, found | {name: (Estimate(one), []) for name, one in value.items()}
    ranked = sorted(value, key=lambda name: -value[name])
    resampled = _resampled({name: scores[name][shared] for name in ranked}, people, seed)
    differences = _differences(value, resampled, size)
    groups = _groups(ranked, {(d.better, d.worse) for d in differences if d.p_holm < LEVEL})
    for name, samples in resampled.items():
        low, high = np.nanquantile(samples, [0.025, 0.975]).tolist()
        found[name] = (Estimate(value[name], interval=(low, high)), groups[name])
    return size, found


def _resampled(scores: Mapping[str, Floats], people: Floats, seed: int) -> dict[str, Floats]:
    spearmans, rng = Spearmans(np.array([*scores.values()]), people), np.random.default_rng(seed)
    (resampled,) = bootstrap([spearmans], rng, usual_count(len(people)))
    return dict(zip(scores, resampled.T, strict=True))


def _differences(
    value: Mapping[str, float], resampled: Mapping[str, Floats], size: int
) -> list[Difference]:
    z = {name: _z(samples) for name, samples in resampled.items()}
    matches = list(combinations(sorted(value, key=lambda name: -value[name]), 2))
    raw = [_p(float(_z(value[a]) - _z(value[b])), z[a] - z[b], size) for a, b in matches]
    return [
        Difference(a, b, value[a] - value[b], p, corrected)
        for (a, b), p, corrected in zip(matches, raw, holm(raw), strict=True)
    ]


def rankable(scores: Mapping[str, Floats]) -> list[str]:
    """All measures, less those that would spoil the ranking of the others.

    Those are the ones that tell no pairs apart, and those that would leave under ten shared pairs,
    or under a quarter of the widest coverage.
    """
    known = {name: values[~np.isnan(values)] for name, values in scores.items()}
    covered = {name: len(values) for name, values in known.items() if len(np.unique(values)) > 1}
    widest = max(covered.values(), default=0)
    needed = max(min(MIN_PAIRS_FOR_INTERVAL, widest), widest / 4)
    kept: dict[str, Floats] = {}
    for name in sorted(covered, key=lambda name: -covered[name]):
        if _shared({**kept, name: scores[name]}, len(scores[name])).sum() >= needed:
            kept[name] = scores[name]
    return [name for name in scores if name in kept]


def holm(p: list[float]) -> list[float]:
    order = np.argsort(p)
    stepped = np.maximum.accumulate(np.sort(p) * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)].tolist()


def _shared(scores: Mapping[str, Floats], size: int) -> NDArray[np.bool_]:
    return np.asarray(~np.isnan([np.zeros(size), *scores.values()]).any(axis=0))


def _z(correlation: Floats | float) -> Floats:
    return np.arctanh(np.clip(correlation, -0.9999, 0.9999))


def _p(gap: float, resampled: Floats, size: int) -> float:
    if abs(gap) < 1e-12:
        return 1.0
    return float(2 * stdtr(size - 3, -abs(gap) / max(float(np.nanstd(resampled)), 1e-12)))


def _groups(ranked: list[str], apart: set[tuple[str, str]]) -> dict[str, list[str]]:
    """Letter the largest sets in which no two measures differ, from the best downwards."""
    alike = {
        at: {to for to, b in enumerate(ranked) if to != at and not {(a, b), (b, a)} & apart}
        for at, a in enumerate(ranked)
    }

    def cliques(chosen: list[int], free: set[int], done: set[int]) -> Iterator[list[int]]:
        if not free | done:
            yield sorted(chosen)
            return
        pivot = max(free | done, key=lambda at: len(alike[at] & free))
        for at in free - alike[pivot]:
            yield from cliques([*chosen, at], free & alike[at], done & alike[at])
            free, done = free - {at}, done | {at}

    groups: dict[str, list[str]] = {name: [] for name in ranked}
    for number, members in enumerate(sorted(cliques([], set(alike), set()))):
        for at in members:
            groups[ranked[at]].append(ascii_lowercase[number % 26] + "'" * (number // 26))
    return groups
