"""Mix simulated careless raters into real ones, and count who is flagged. Takes ratings files."""

import sys
from collections import Counter

import numpy as np

from relatum import read_ratings, screen_ratings
from relatum.judgments.ratings.simulate import add_careless_raters

SEEDS = 50


def report(file: str) -> None:
    ratings = read_ratings(file)
    each = max(len(ratings.raters) // 8, 1)  # Together a fifth of the crowd.
    flagged, total = Counter[str](), Counter[str]()
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        mixed = add_careless_raters(ratings, random=each, constant=each, rng=rng)
        for name, found in screen_ratings(mixed).items():
            kind = "real" if name in ratings.raters else name.partition("-")[0]
            total[kind] += 1
            flagged[kind] += bool(found.flags)
    shares = ", ".join(f"{kind} {flagged[kind] / total[kind]:.1%}" for kind in total)
    print(f"{file}: {len(ratings.raters)} real and {2 * each} simulated; flagged: {shares}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        report(name)
