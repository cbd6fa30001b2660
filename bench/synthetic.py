"""Write a synthetic folksonomy with heavy-tailed use, for measuring speed and memory.

    python -m bench.synthetic OUT.tsv [ASSIGNMENTS]

Four million assignments, the default, are about BibSonomy's size. The tags mean nothing.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

USUAL, _AT_ONCE = 4_000_000, 400_000


def lines(assignments: int = USUAL) -> Iterator[str]:
    """Posts have 3.3 tags on average. A user's or tag's use falls with its rank, as Zipf found."""
    rng, growth = np.random.default_rng(0), assignments / USUAL
    users, tags = 10_000 * growth, 500_000 * growth**0.7
    yield "user\ttag\tresource\n"
    for done in range(0, assignments, _AT_ONCE):
        size = min(_AT_ONCE, assignments - done)
        post = np.repeat(np.arange(size), rng.geometric(0.3, size))[:size]
        user, tag = (np.floor(most ** rng.random(size)).astype(int) for most in (users, tags))
        resource = (assignments * rng.beta(0.5, 1, size)).astype(int)
        for who, word, what in zip(user[post], tag, resource[post], strict=True):
            yield f"u{who}\ttag{word}\t{what:016x}\n"


if __name__ == "__main__":
    with Path(sys.argv[1]).open("w") as file:
        file.writelines(lines(*map(int, sys.argv[2:])))
