"""Three ways to put records into groups of at least k."""

import heapq
from collections.abc import Callable
from typing import Protocol

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError

MAX_DISTINCT = 100_000
Tick = Callable[[], object]


class Space(Protocol):
    """Distinct records, and how far apart they are."""

    weights: Floats
    """How often each occurs."""

    def from_record(self, record: int, among: Ints) -> np.ndarray: ...

    def from_centre(self, among: Ints) -> np.ndarray:
        """The distance of each from the centroid of them all."""


def check_k(k: int, records: int) -> None:
    if k < 2:
        raise RelatumError("k must be at least 2.", code="k_too_small")
    if records < k:
        count = "is 1 record" if records == 1 else f"are {records:,} records"
        raise RelatumError(
            f"There {count}, and groups of {k:,} need at least as many.", code="too_few_records"
        )


def members(groups: Ints) -> list[Ints]:
    """The places that have each group's number."""
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


def mdav(space: Space, k: int, tick: Tick) -> Ints:
    """Each distinct record's group, by maximum distance to average vector.

    A group forms round the record farthest from the centre, and the next round the one farthest
    from that. The last few join the groups of their nearest records.
    """
    weights, left = space.weights, _all(space)
    groups, count, from_last = np.full(len(left), -1), 0, None
    while weights[left].sum() >= k:
        tick()
        start = int((space.from_centre(left) if from_last is None else from_last).argmax())
        distances = space.from_record(int(left[start]), left)
        distances[start] = -1
        nearest = np.argpartition(distances, k - 1)[:k] if len(left) > k else np.arange(len(left))
        nearest = nearest[np.argsort(distances[nearest], kind="stable")]
        taken = nearest[: np.searchsorted(np.cumsum(weights[left[nearest]]), k) + 1]
        groups[left[taken]], count = count, count + 1
        from_last = np.delete(distances, taken) if from_last is None else None
        left = np.delete(left, taken)
    placed = np.flatnonzero(groups >= 0)
    for record in left.tolist():
        groups[record] = groups[placed[space.from_record(record, placed).argmin()]]
    return groups


def recode(space: Space, k: int, tick: Tick) -> Ints:
    """The record that each becomes. The rarest takes its neighbour's values, until none is rare.

    Of equally near ones it takes the rarest, which helps two at once.
    """
    weights, left = space.weights.copy(), _all(space)
    becomes = left.copy()
    rare = [(weight, record) for record, weight in enumerate(weights.tolist()) if weight < k]
    heapq.heapify(rare)
    while rare:
        weight, record = heapq.heappop(rare)
        if weight != weights[record]:
            continue
        tick()
        left = left[left != record]
        distances = space.from_record(record, left)
        nearest = left[distances <= distances.min() + 1e-6]
        becomes[record] = target = int(nearest[weights[nearest].argmin()])
        weights[target] += weight
        if weights[target] < k:
            heapq.heappush(rare, (float(weights[target]), target))
    while (becomes != becomes[becomes]).any():
        becomes = becomes[becomes]
    return becomes


def resample(space: Space, of_row: Ints, k: int, rng: np.random.Generator) -> Ints:
    """Each row's group: k random samples are sorted, and the rows of equal rank go together."""
    everything = np.arange(len(space.weights))
    from_edge = space.from_record(int(space.from_centre(everything).argmax()), everything)
    place = np.argsort(np.argsort(from_edge, kind="stable"))[of_row]
    count, drawn = len(of_row) // k, rng.permutation(len(of_row))
    samples, spare = drawn[: count * k].reshape(k, count), drawn[count * k :]
    samples = np.take_along_axis(samples, np.argsort(place[samples], axis=1), axis=1)
    groups = np.empty(len(of_row), dtype=np.int64)
    groups[samples] = np.arange(count)
    groups[spare] = np.minimum(np.searchsorted(place[samples[0]], place[spare]), count - 1)
    return groups


def _all(space: Space) -> Ints:
    if (count := len(space.weights)) > MAX_DISTINCT:
        cause = f"There are {count:,} distinct records, and this method takes {MAX_DISTINCT:,}."
        raise RelatumError(f"{cause} For a table, use resampling.", code="too_many_records")
    return np.arange(count)
