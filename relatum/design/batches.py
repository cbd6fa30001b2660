"""What a rater is given, and in which order."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from relatum.arrays import Ints
from relatum.judgments.ratings.rank_agreement import MIN_SHARED_PAIRS

T = TypeVar("T")
REPEAT_GAP = 10
BLOCK = MIN_SHARED_PAIRS
_SHARED, _USUAL, _OFTEN_SKIPPED, _FULL = range(4)  # The order in which units join a batch.


def deal_blocks(count: int, rng: np.random.Generator) -> Ints:
    """Put new units into random blocks of `BLOCK`, which are numbered from 0."""
    return rng.permutation(count) // BLOCK


def is_sparse(units: int, size: int) -> bool:
    """Whether random batches of this size would share too few units to compare two raters.

    A batch of under three blocks is not dealt in blocks, or the design could fall apart.
    """
    return size >= 3 * BLOCK and size * size < BLOCK * units


def choose_work(
    missing: Ints,
    rounds: Ints,
    size: int,
    rng: np.random.Generator,
    *,
    blocks: Ints | None = None,
    holders: Ints | None = None,
    skips: Ints | None = None,
) -> Ints:
    """The places of the `size` units that miss most answers, earlier rounds first.

    Breaking ties at random makes raters overlap widely, which keeps the design connected.

    Args:
        missing: How many answers each unit lacks.
        rounds: Among equals, the lower go first.
        size: The size of a batch.
        rng: For breaking ties.
        blocks: For a sparse design. Units of one block go out together, so that two raters who
            share any share enough to be compared.
        holders: How many raters have each unit. While some units have none, a block of each batch
            is one that another rater has, so that agreement shows from the start.
        skips: How often each unit was skipped. Those that were skipped twice or more fill at most
            a fifth of a batch while there are others, or they would soon fill all of it.
    """
    ties = rng.random(len(missing))
    if blocks is not None:
        ties = ties[np.unique(blocks, return_inverse=True)[1]]
    order = np.lexsort((ties, rounds, -missing))
    lacks = missing[order] > 0
    turn = np.where(lacks, _USUAL, _FULL)
    if skips is not None:
        turn[np.flatnonzero(lacks & (skips[order] >= 2))[max(size // 5, 1) :]] = _OFTEN_SKIPPED
    if holders is not None:
        unseen, seen_once = (
            np.flatnonzero((turn == _USUAL) & (holders[order] == n)) for n in (0, 1)
        )
        if len(unseen) >= size:
            turn[seen_once[:BLOCK]] = _SHARED
    return order[np.argsort(turn, kind="stable")][:size]


def batches_needed(missing: Sequence[int], size: int) -> int:
    """How many raters it takes to supply what is missing, if none gets a unit twice."""
    return batches_for_totals(sum(missing), max(missing, default=0), size)


def batches_for_totals(answers: int, most_for_a_unit: int, size: int) -> int:
    """As `batches_needed`, from all missing `answers` and the most that any one unit lacks."""
    return max(-(-answers // max(size, 1)), most_for_a_unit)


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
