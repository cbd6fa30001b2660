"""Whether the leaderboard's test finds the planner's smallest difference four times in five."""

import numpy as np

from relatum import Assumptions, plan_study
from relatum.evaluation.ranking import paired_tests

DESIGNS = ((50, 26), (100, 26), (100, 5), (400, 13), (520, 5))


def power(*, pairs: int, ratings_per_pair: int, studies: int) -> float:
    assumed, rng = Assumptions(), np.random.default_rng(0)
    gap = plan_study(pairs=pairs, ratings_per_pair=ratings_per_pair).detectable_difference or 0
    high, low, like = assumed.correlation + gap / 2, assumed.correlation - gap / 2, assumed.likeness
    spearmans = np.array([[1, high, low], [high, 1, like], [low, like, 1]])
    pearsons = 2 * np.sin(np.pi * spearmans / 6)
    noise = np.sqrt((1 / assumed.agreement - 1) / ratings_per_pair)
    found = []
    for seed in range(studies):
        truth, first, second = rng.multivariate_normal(np.zeros(3), pearsons, pairs).T
        people = truth + rng.normal(0, noise, pairs)
        (test,) = paired_tests({"first": first, "second": second}, people, seed=seed)
        found.append(test.better == "first" and test.p < 0.05)
    return float(np.mean(found))


if __name__ == "__main__":
    for size, k in DESIGNS:
        least = plan_study(pairs=size, ratings_per_pair=k).detectable_difference
        share = power(pairs=size, ratings_per_pair=k, studies=400)
        print(f"{size} pairs, {k} ratings: a difference of {least} is found in {share:.0%}")
