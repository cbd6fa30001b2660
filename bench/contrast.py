"""How often two simulated crowds are called different, with and without a real difference.

python bench/contrast.py [RUNS] [FOLDER_OF_RATINGS]
"""

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import ndtr
from tabulate import tabulate

import relatum
from relatum.arrays import Floats
from relatum.judgments.kinds import Judgments
from relatum.judgments.ratings.simulate import SimulatedRater

Rng = np.random.Generator
Crowd = Callable[[Floats, Floats, Rng], Judgments]


def words(size: int) -> list[relatum.WordPair]:
    return [relatum.WordPair(f"a{n}", f"b{n}") for n in range(size)]


def rated(
    truth: Floats,
    trait: Floats,
    rng: Rng,
    *,
    raters: int,
    each: int,
    taste: float = 0,
    bend: float = 1,
    top: int = 10,
) -> relatum.Ratings:
    """With `taste`, raters weigh one trait of the pairs differently. `bend` warps the scale."""
    pair = np.arange(len(truth)).repeat(each)
    rater = rng.random((len(truth), raters)).argsort(axis=1)[:, :each].ravel()
    own = truth[pair] + rng.normal(0, taste, raters)[rater] * trait[pair]
    value = SimulatedRater.crowd(rater, rng).rate_all(10 * (own.clip(0, 10) / 10) ** bend)
    names = list(map(str, range(raters)))
    return relatum.Ratings(words(len(truth)), names, pair, rater, np.rint(value * top / 10))


def chosen(truth: Floats, trait: Floats, rng: Rng, *, each: int) -> relatum.Comparisons:
    a, b = np.concatenate([rng.permutation(len(truth)) for _ in range(each)]).reshape(-1, 2).T
    wins = truth[a] - truth[b] + rng.normal(0, 2, len(a)) > 0
    names, rater = list(map(str, range(20))), rng.integers(20, size=len(a))
    return relatum.Comparisons(
        words(len(truth)), names, np.where(wins, a, b), np.where(wins, b, a), rater
    )


def full(raters: int, **more: float) -> Crowd:
    return partial(rated, raters=raters, each=raters, **more)


SPARSE = partial(rated, raters=25, each=5)
DESIGNS: dict[str, tuple[int, Crowd, Crowd]] = {
    "13 raters each rate all": (100, full(13), full(13)),
    "5 raters each, 30 pairs": (30, full(5), full(5)),
    "5 of 25 raters a pair": (100, SPARSE, SPARSE),
    "3 of 15 raters a pair": (100, *[partial(rated, raters=15, each=3)] * 2),
    "5 raters against 26 of 130": (100, full(5), partial(rated, raters=130, each=26)),
    "8 raters each, with tastes": (100, full(8, taste=1), full(8, taste=1)),
    "0-10 against a warped 0-4": (300, full(20), full(20, bend=2, top=4)),
    "Ratings against comparisons": (100, full(13), partial(chosen, each=24)),
}


def simulated(design: str, correlation: float, seed: int) -> relatum.Contrast:
    """The two crowds' true scores are uniform from 0 to 10, with this Spearman in expectation."""
    (size, first, second), rng = DESIGNS[design], np.random.default_rng(seed)
    x, other, trait = rng.normal(size=(3, size))
    r = min(2 * np.sin(np.pi * correlation / 6), 1)
    y = r * x + np.sqrt(1 - r * r) * other
    return relatum.compare_judgments(
        first(10 * ndtr(x), trait, rng), second(10 * ndtr(y), trait, rng)
    )


def halved(ratings: relatum.Ratings, seed: int) -> relatum.Contrast:
    order = np.random.default_rng(seed).permutation(len(ratings.raters))
    in_first = (order < len(order) // 2)[ratings.rater]
    return relatum.compare_judgments(ratings.where(in_first), ratings.where(~in_first))


def main(runs: int, folder: Path | None) -> None:
    rows = []
    for design in DESIGNS:
        found = [[simulated(design, r, seed) for seed in range(runs)] for r in (1, 0.9, 0.8)]
        shares = [f"{np.mean([bool(one.differs) for one in some]):.1%}" for some in found]
        means = np.nanmean(
            np.array([(one.spearman.value, one.ceiling.value) for one in found[0]], float), axis=0
        )
        rows.append([design, *shares, *(f"{mean:.3f}" for mean in means)])
    header = ["Called different", "same truth", "true 0.9", "true 0.8", "Spearman", "ceiling"]
    print(tabulate(rows, header, disable_numparse=True), flush=True)
    for name in ("lm659-relatedness", "ws353-set1", "ws353-set2") if folder else ():
        ratings = relatum.read_ratings(Path(folder or "") / f"{name}.csv")
        halves = [halved(ratings, seed) for seed in range(runs)]
        rho, ceiling = np.mean([(one.spearman.value, one.ceiling.value) for one in halves], axis=0)
        outcomes = dict(Counter(one.outcome for one in halves))
        print(f"{name}, random halves: {rho:.3f}, ceiling {ceiling:.3f}, {outcomes}", flush=True)


if __name__ == "__main__":
    given = sys.argv[1:]
    main(int(given[0]) if given else 100, Path(given[1]) if given[1:] else None)
