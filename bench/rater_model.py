"""What the rater model gains over the plain mean, on real ratings files.

A third of the raters are held out as the truth. From the others, up to k ratings per pair are
drawn, and both the plain mean and the model see the same ones. Pairs need 3 held-out ratings and 8
others. A file named InstEval.csv is the table of that name in the R package lme4.
"""

import csv
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from relatum import Ratings, read_ratings
from relatum.judgments.correlation import spearman
from relatum.judgments.ratings.rater_model import fit_rater_model

SEEDS = 200
DRAWS = (4, 5, 6, 8, 12)


def trial(ratings: Ratings, *, k: int, careless: float, seed: int) -> tuple[float, float]:
    """Spearman with the held-out raters' means, for the plain mean and for the model."""
    rng, raters = np.random.default_rng(seed), len(ratings.raters)
    order = rng.permutation(raters)
    held, others = order[: raters // 3], order[raters // 3 :]
    is_held = np.isin(ratings.rater, held)
    truth, pool = ratings.where(is_held), ratings.where(~is_held)
    kept = (truth.counts >= 3) & (pool.counts >= 8)

    noise = rng.integers(round(ratings.value.min()), round(ratings.value.max()) + 1, len(pool))
    is_random = np.isin(pool.rater, others[: round(careless * len(others))])
    pool = replace(pool, value=np.where(is_random, noise, pool.value))
    drawn = pool.where(kept[pool.pair] & (pool.places(rng.random(len(pool))) < k))
    plain, adjusted = (
        spearman(scores[kept], truth.means[kept])
        for scores in (drawn.means, fit_rater_model(drawn).scores)
    )
    return plain, adjusted


def read(file: Path) -> Ratings:
    """In InstEval, students rate lecturers, each of whom stands for a pair."""
    if file.name != "InstEval.csv":
        return read_ratings(file)
    with file.open(encoding="utf-8") as lines:
        rows = [(x["s"], f"d{x['d']}", "lecturer", int(x["y"])) for x in csv.DictReader(lines)]
    return read_ratings(rows)


def report(file: str) -> None:
    ratings = read(Path(file))
    print(f"{file}\n{'k':28}" + "".join(f"{k:7}" for k in DRAWS))
    for careless, label in ((0, ""), (0.2, ", a fifth random")):
        table = np.mean(
            [[trial(ratings, k=k, careless=careless, seed=s) for k in DRAWS] for s in range(SEEDS)],
            axis=0,
        )
        plain, model = table.T
        for name, row in (("plain mean", plain), ("rater model", model), ("gain", model - plain)):
            print(f"{name + label:28}" + "".join(f"{value:7.3f}" for value in row))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        report(name)
