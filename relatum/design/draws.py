"""Taking pairs from pools, while each word may be in only so many."""

from collections.abc import Iterator

import numpy as np

from relatum.arrays import Ints

_AT_ONCE = 256


class Draws:
    """A pool holds places in `candidates`, which has a row of two words' numbers for each pair.

    Room only shrinks, so a pair that was passed over once need not be looked at for every draw.
    """

    def __init__(self, candidates: Ints, room: Ints) -> None:
        """`room` is how many further pairs each word may be in."""
        self._candidates, self._room = candidates, room.copy()
        self._free = np.ones(len(candidates), dtype=bool)

    def in_order(self, pool: Ints) -> Iterator[int]:
        """Each time, take the first pair that is still allowed."""
        return self._take(pool, least=1)

    def least_used_first(self, pool: Ints) -> Iterator[int]:
        """Each time, take the first of the allowed pairs whose words have the most room."""
        while (room := self._room_of(pool)).any():
            pool, most = pool[room > 0], room.max()
            yield from self._take(pool[room[room > 0] == most], least=most)

    def _take(self, pool: Ints, *, least: int) -> Iterator[int]:
        room = self._room
        for start in range(0, len(pool), _AT_ONCE):
            part = pool[start : start + _AT_ONCE]
            part = part[self._room_of(part) >= least]
            for at, (a, b) in zip(part.tolist(), self._candidates[part].tolist(), strict=True):
                if self._free[at] and room[a] and room[b] and room[a] + room[b] >= least:
                    self._free[at] = False
                    room[a] -= 1
                    room[b] -= 1
                    yield at

    def _room_of(self, pool: Ints) -> Ints:
        """That of each pair's two words together, or 0 if the pair is not allowed."""
        first, second = self._room[self._candidates[pool].T]
        return (first + second) * (self._free[pool] & (first > 0) & (second > 0))
