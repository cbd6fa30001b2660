"""What a rater is given, and in which order."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from relatum.arrays import Ints

T = TypeVar("T")
REPEAT_GAP = 10


def choose_work(missing: Ints, rounds: Ints, size: int, rng: np.random.Generator) -> Ints:
    """The places of the `size` units that miss most answers, earlier rounds first.

    Breaking ties at random makes raters overlap widely, which keeps the design connected.
    """
    return np.lexsort((rng.random(len(missing)), rounds, -missing))[:size]


def batches_needed(missing: Sequence[int], size: int) -> int:
    """How many raters it takes to supply what is missing, if none gets a unit twice."""
    return max(-(-sum(missing) // max(size, 1)), max(missing, default=0))


def arrange(
    work: Sequence[T], checks: Sequence[T], *, repeats: int, rng: np.random.Generator
) -> list[tuple[T, bool]]:
    """Shuffle work and checks together, and mark with True the repeats that are put among them.

    At least `REPEAT_GAP` other entries lie between a piece of work and its repeat. A batch that is
    too short gets fewer repeats.
    """
    entries = [*work, *checks]
    order = [(at, False) for at in rng.permutation(len(entries)).tolist()]
    early = [at for at, _ in order[: max(len(order) - REPEAT_GAP, 0)] if at < len(work)]
    for at in rng.permutation(early)[:repeats].tolist():
        earliest = order.index((at, False)) + REPEAT_GAP + 1
        order.insert(int(rng.integers(earliest, len(order) + 1)), (at, True))
    return [(entries[at], is_repeat) for at, is_repeat in order]
