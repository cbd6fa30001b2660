"""Which four pairs are shown together."""

from collections import Counter
from collections.abc import Mapping
from itertools import permutations

import numpy as np

from relatum.arrays import Ints
from relatum.judgments.best_worst.answers import SIZE

Four = tuple[int, ...]
"""Four pairs' indices, in no telling order."""

_PARTNERS_TRIED = 20


def plan_tuples(
    size: int, target: int, rng: np.random.Generator, earlier: Mapping[Four, int] | None = None
) -> list[Four]:
    """The tuples of four to add to `earlier`, so that each of `size` pairs is in `target` of them.

    A new design gives every pair exactly that many, but for up to three that fill the last tuple.
    Tuples come in rounds, so any start of the list is balanced too. Pairs that have not met are
    preferred. Pairs that are added later meet earlier ones in up to half of their tuples, which
    puts both on one scale.

    Args:
        size: How many pairs there are.
        target: How many tuples each should be in. At 8, there are twice as many tuples as pairs.
        rng: The source of randomness.
        earlier: How often each tuple is in the design already.

    Returns:
        The tuples to add, each as the numbers of its four pairs. None for under four pairs.

    Examples:
        >>> import numpy as np
        >>> len(relatum.plan_tuples(100, 8, np.random.default_rng(0)))
        200
    """
    if size < SIZE:
        return []
    design = _Design(size, rng)
    for four, times in (earlier or {}).items():
        design.count(four, times)
    old, new = np.flatnonzero(design.counts > 0), np.flatnonzero(design.counts == 0)
    if len(old) and (of_new := min(len(new), SIZE // 2)):
        for _ in range(target // 2):
            later, former = design.queue(new), design.queue(old)
            while len(later) >= of_new and len(former) >= SIZE - of_new:
                design.add(*[later] * of_new, *[former] * (SIZE - of_new))
    while waiting := design.queue(short := np.flatnonzero(design.counts < target)):
        if len(waiting) < SIZE:
            others = design.queue(np.delete(np.arange(size), short))
            design.add(*[waiting] * len(short), *[others] * (SIZE - len(short)))
        while len(waiting) >= SIZE:
            design.add(*[waiting] * SIZE)
    return design.added


class _Design:
    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self.rng, self.counts = rng, np.zeros(size, dtype=np.int64)
        self.met = [Counter[int]() for _ in range(size)]
        self.added: list[Four] = []

    def count(self, four: Four, times: int) -> None:
        self.counts[list(four)] += times
        for a, b in permutations(four, 2):
            self.met[a][b] += times

    def queue(self, among: Ints) -> list[int]:
        """In random order, but with those that are in the fewest tuples at the end."""
        return among[np.lexsort((self.rng.random(len(among)), -self.counts[among]))].tolist()

    def add(self, *queues: list[int]) -> None:
        """Make a tuple with one pair from each of the `queues`."""
        four: list[int] = []
        for queue in queues:
            four.append(queue.pop(self._partner(four, queue)))
        self.added.append(tuple(self.rng.permutation(four).tolist()))
        self.count(self.added[-1], 1)

    def _partner(self, four: list[int], queue: list[int]) -> int:
        """Of those whose turn it is, the place of the one that has met the `four` least."""
        meetings, turn = {}, self.counts[queue[-1]]
        for at in range(-1, -min(len(queue), _PARTNERS_TRIED) - 1, -1):
            if self.counts[queue[at]] > turn:
                break
            meetings[at] = sum(self.met[one][queue[at]] ** 2 for one in four)
            if not meetings[at]:
                break
        return min(meetings, key=meetings.__getitem__)
