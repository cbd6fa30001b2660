"""What a release has lost, and how much it still gives away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.privacy.grouping import members

CLUSTERS = 10
CLUSTERED_ROWS = 1000
_SAME = 1e-6


@dataclass(frozen=True)
class Retrieval:
    """How a query's hits in the released documents compare with its hits in the originals."""

    query: str
    precision: float | None
    recall: float | None


def linkage(from_groups: Iterable[np.ndarray], of_row: Ints, groups: Ints, sizes: Ints) -> float:
    """The share of rows that are found again by one who knows their original values.

    That person picks at random among the released rows nearest to the original. `from_groups`
    gives each released group's distances to the distinct originals, which `of_row` points into.
    """
    own, rows = np.empty(len(of_row)), members(np.append(groups, len(sizes)))
    best, tied = np.full(of_row.max() + 1, np.inf), np.zeros(of_row.max() + 1)
    for distances, size, these in zip(from_groups, sizes, rows, strict=False):
        own[these] = distances[of_row[these]]
        near = np.flatnonzero(distances <= best + _SAME)
        tied[near] = size + tied[near] * (distances[near] >= best[near] - _SAME)
        best[near] = np.minimum(best[near], distances[near])
    return float(np.mean((own <= best[of_row] + _SAME) / tied[of_row]))


def some_rows(count: int, most: int) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def clustering_distance(before: Floats, after: Floats) -> float:
    """Between Ward's clusterings of two square distance matrices: 0 if the same, 1 if unrelated."""
    from scipy.cluster.hierarchy import fcluster, ward  # Slow to import.

    upper = np.triu_indices(len(before), 1)
    return partition_distance(
        *(
            fcluster(ward(matrix[upper].round(6)), CLUSTERS, "maxclust")
            for matrix in (before, after)
        )
    )


def partition_distance(a: Ints, b: Ints) -> float:
    """López de Mántaras's: (2 H(a, b) - H(a) - H(b)) / H(a, b), where H is entropy."""

    def entropy(*labels: Ints) -> float:
        shares = np.unique(np.column_stack(labels), axis=0, return_counts=True)[1] / len(a)
        return float(-(shares * np.log(shares)).sum())

    joint = entropy(a, b)
    return max(2 - (entropy(a) + entropy(b)) / joint, 0.0) if joint > 0 else 0.0


def retrieval(
    query: str,
    terms: Callable[[str], Iterable[str]],
    before: Sequence[set[str]],
    after: Sequence[set[str]],
) -> Retrieval:
    """A query hits the documents that hold all of its terms."""
    wanted = set(terms(query))
    true, found = ({at for at, bag in enumerate(bags) if wanted <= bag} for bags in (before, after))
    right = len(true & found)
    return Retrieval(
        query, right / len(found) if found else None, right / len(true) if true else None
    )
