"""Time and peak memory of the verdict and the ranking for 25 measures, from few pairs to many.

    python -m bench.verdict_speed

The scores are simulated. A third of the measures have many ties, and a third have gaps.
"""

from functools import partial

import numpy as np

from bench.measuring import measured
from relatum import Benchmark, WordPair, choose_measure, rank_measures
from relatum.arrays import Floats
from relatum.evaluation.evaluate import evaluate_scores

MEASURES = 25
SIZES = (100, 3_000, 10_000, 100_000)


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


def whole(scores: dict[str, Floats]) -> dict[str, Floats]:
    """Without gaps, or the ranking would be on a small part of the pairs."""
    return {name: np.nan_to_num(values) for name, values in scores.items()}


if __name__ == "__main__":
    speed()
