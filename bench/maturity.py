"""Whether maturity predicts agreement with people better than frequency does.

Arguments: a folksonomy, its tag names, and a benchmark. A pair is as mature, or as frequent, as
the lesser of its tags. Its error is how far the measure's rank for it lies from people's.
"""

import sys

import numpy as np

import relatum
from relatum.arrays import Floats
from relatum.evaluation.resampling import draw_samples, weighted_spearman
from relatum.judgments.correlation import average_ranks, spearman

MEASURES = ("cooccurrence", "tag-cosine", "resource-cosine", "user-cosine")


def report(name: str, scores: Floats, people: Floats, maturity: Floats, uses: Floats) -> None:
    closeness = -np.abs(average_ranks(scores) - average_ranks(people))
    samples = draw_samples(len(scores), np.random.default_rng(0))
    by_maturity, by_uses = (weighted_spearman(x, closeness, samples) for x in (maturity, uses))
    low, high = np.quantile(by_maturity - by_uses, [0.025, 0.975])
    count = np.count_nonzero(maturity)  # Beyond these, pairs tie at zero.
    ties = np.random.default_rng(0).random(len(scores))
    best = [np.lexsort((ties, -x))[:count] for x in (maturity, uses)]
    mature, frequent = (spearman(scores[top], people[top]) for top in best)
    print(
        f"{name}: Spearman {spearman(scores, people):.2f} on {len(scores)} pairs\n"
        f"  on the top {count}: by maturity {mature:.2f}, by uses {frequent:.2f}\n"
        f"  predicting a small error: maturity {spearman(maturity, closeness):.2f}, "
        f"uses {spearman(uses, closeness):.2f}, difference {low:.2f} to {high:.2f}"
    )


def main(file: str, names: str, pairs: str) -> None:
    folksonomy, benchmark = relatum.read_folksonomy(file, tags=names), relatum.read_benchmark(pairs)
    for name in MEASURES:
        scores = relatum.make_measure(name, folksonomy).score(benchmark.pairs)
        covered = np.flatnonzero(~np.isnan(scores))
        rows = np.array([[folksonomy.find(word) for word in benchmark.pairs[at]] for at in covered])
        maturity, uses = (x[rows].min(axis=1) * 1.0 for x in (folksonomy.maturity, folksonomy.uses))
        report(name, scores[covered], benchmark.scores[covered], maturity, uses)


if __name__ == "__main__":
    main(*sys.argv[1:])
