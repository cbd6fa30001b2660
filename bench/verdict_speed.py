"""How long the verdict takes for 25 measures, and how its short cut for many pairs agrees.

    python -m bench.verdict_speed              # times and peak memory, each in a process of its own
    python -m bench.verdict_speed --agreement  # the short cut beside the full bootstrap

The scores are simulated. A third of the measures have many ties, and a third have gaps. In the
worst case, every measure ties all pairs but 500, so that none can take the short cut.
"""

import sys
from functools import partial
from unittest.mock import patch

import numpy as np

from bench.measuring import measured
from relatum import Benchmark, WordPair, choose_measure, rank_measures
from relatum.arrays import Floats
from relatum.evaluation import resampling
from relatum.evaluation.evaluate import CORRELATIONS, evaluate_scores

MEASURES = 25
SIZES = (100, 3_000, 10_000, 100_000)
STUDIES = 5


def study(size: int, seed: int = 0) -> tuple[dict[str, Floats], Benchmark]:
    """The leading measures lie within a few standard errors of each other, at any size."""
    rng = np.random.default_rng(seed)
    truth, scores = rng.normal(size=size), {}
    ratings = np.clip(np.rint(5 + 2 * truth + rng.normal(0, 2, (10, size))), 0, 10)
    for at in range(MEASURES):
        values = truth + rng.normal(0, 1 + at / 2 / np.sqrt(size), size)
        if at % 3 == 1:
            values = (values * at).round()
        elif at % 3 == 2:
            values[rng.random(size) < at / 100] = np.nan
        scores[f"m{at}"] = values
    pairs = [WordPair(f"a{n}", f"b{n}") for n in range(size)]
    people = Benchmark(pairs, ratings.mean(axis=0), deviations=ratings.std(axis=0, ddof=1))
    return scores, people.weighted()


def speed() -> None:
    for size in SIZES:
        scores, people = study(size)
        steps = {
            f"verdict on {MEASURES}": partial(choose_measure, scores, people),
            f"ranking of {MEASURES}": partial(rank_measures, whole(scores), people),
            "one evaluation": partial(evaluate_scores, scores["m0"], people),
        }
        for name, step in steps.items():
            print(f"{size:7,} pairs, {name:15} {measured(step)}", flush=True)
    floors = {name: np.sort(values)[-501] for name, values in whole(scores).items()}
    tied = {name: np.fmax(values, floors[name]) for name, values in scores.items()}
    worst = measured(partial(choose_measure, tied, people))
    print(f"{size:7,} pairs, {'worst verdict':15} {worst}")


def whole(scores: dict[str, Floats]) -> dict[str, Floats]:
    """Without gaps, or the ranking would be on a small part of the pairs."""
    return {name: np.nan_to_num(values) for name, values in scores.items()}


def figures(scores: dict[str, Floats], people: Benchmark) -> dict[str, np.ndarray]:
    verdict, alone = choose_measure(scores, people), evaluate_scores(scores["m1"], people)
    return {
        "contenders": np.array([one.contender for one in verdict.standings], dtype=int),
        "losses": np.array([one.max_loss for one in verdict.standings]),
        "intervals": np.array([one.spearman_all.interval for one in verdict.standings]),
        "one measure's intervals": np.array([getattr(alone, x).interval for x in CORRELATIONS]),
    }


def agreement(size: int, studies: int) -> None:
    short, full = [], []
    for seed in range(studies):
        short.append(figures(*study(size, seed)))
        with patch.object(resampling, "MOST_PAIRS_RERANKED", size):
            full.append(figures(*study(size, seed)))
    a, b = (
        {name: np.array([one[name] for one in way]) for name in way[0]} for way in (short, full)
    )
    print(
        f"{size:,} pairs, {studies} studies: {b['contenders'].sum()} contenders of "
        f"{b['contenders'].size}; {np.sum(a['contenders'] != b['contenders'])} judged otherwise. "
        f"An interval is {np.diff(b['intervals']).mean():.4f} wide. The largest differences:"
    )
    for name in list(a)[1:]:
        print(f"  {name:24} {np.abs(a[name] - b[name]).max():.6f}", flush=True)


if __name__ == "__main__":
    if "--agreement" in sys.argv:
        agreement(resampling.MOST_PAIRS_RERANKED + 1, STUDIES)
        agreement(SIZES[-1], 1)
    else:
        speed()
