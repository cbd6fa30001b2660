"""Which pairs are compared with which."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

Match = tuple[int, int]
"""Two pairs' indices, the lower first."""

_PARTNERS_TRIED = 50


def plan_comparisons(
    size: int, target: int, rng: np.random.Generator, earlier: Mapping[Match, int] | None = None
) -> list[Match]:
    """The matches to add to `earlier` so that each of `size` pairs takes part `target` times.

    A new design gives every pair exactly that many, but for one extra if the total is odd, and is
    connected from a target of two. Matches come in rounds, so any start of the list is balanced
    too. Opponents that have not met are preferred. Pairs that are added later meet the earlier
    ones in half of their matches, which puts both on one scale.

    Args:
        size: How many pairs there are.
        target: How many comparisons each should be in.
        rng: The source of randomness.
        earlier: How often each match is in the design already.

    Returns:
        The matches to add, each as the numbers of its two pairs.

    Examples:
        >>> import numpy as np
        >>> len(relatum.plan_comparisons(10, 4, np.random.default_rng(0)))
        20
    """
    if size < 2:
        return []
    met = Counter(earlier or {})
    counts = np.zeros(size, dtype=np.int64)
    for match, times in met.items():
        counts[list(match)] += times
    added: list[Match] = []

    def add(a: int, b: int) -> None:
        added.append((min(a, b), max(a, b)))
        met[added[-1]] += 1
        counts[a] += 1
        counts[b] += 1

    def pick(a: int, others: list[int]) -> int:
        """Remove and return the last of `others` among those that `a` has met least."""
        near = range(len(others) - 1, max(len(others) - _PARTNERS_TRIED, 0) - 1, -1)
        best = near[0]
        if met[min(a, others[best]), max(a, others[best])]:
            best = min(near, key=lambda at: met[min(a, others[at]), max(a, others[at])])
        return others.pop(best)

    def fewest_last(among: np.ndarray) -> list[int]:
        return among[np.lexsort((rng.random(len(among)), -counts[among]))].tolist()

    old, new = np.flatnonzero(counts > 0), np.flatnonzero(counts == 0)
    if len(old):
        waiting: list[int] = []
        for a in np.tile(new, -(-target // 2)).tolist():
            waiting = waiting or fewest_last(old)
            add(a, pick(a, waiting))
    elif target >= 2:
        ring = rng.permutation(size).tolist()
        for at in (*range(0, size, 2), *range(1, size, 2)):
            add(ring[at], ring[(at + 1) % size])

    while len(short := np.flatnonzero(counts < target)):
        waiting = fewest_last(short)
        if len(waiting) == 1:
            add(waiting[0], pick(waiting[0], fewest_last(np.delete(np.arange(size), short))))
        waiting = waiting[len(waiting) % 2 :]
        while waiting:
            a = waiting.pop()
            add(a, pick(a, waiting))
    return added
