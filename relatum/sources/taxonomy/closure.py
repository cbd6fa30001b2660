"""From is-a edges to every concept's ancestors and depth. Cycles do no harm."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from relatum.arrays import Ints
from relatum.errors import RelatumError

MAX_DEPTH = 500
MAX_ANCESTORS_IN_ALL = 100_000_000


def top_concepts(size: int, child: Ints, parent: Ints) -> Ints:
    """The concepts with no parent, and those of any cycle that has none outside itself."""
    cycle = _cycles(size, child, parent)
    return np.flatnonzero(~np.isin(cycle, cycle[child[cycle[child] != cycle[parent]]]))


def find_ancestors(size: int, child: Ints, parent: Ints) -> csr_array:
    """Row c holds c and each of its ancestors, with 1 + the fewest edges that lead up to it."""
    parents = _matrix(size, child, parent)
    fan_out = np.diff(parents.indptr)
    frontier = eye_array(size, dtype=bool, format="csr")
    ancestors = frontier.astype(np.int32)
    level = 1
    while frontier.nnz:
        level += 1
        _check_depth(level - 2)
        if ancestors.nnz + fan_out[frontier.indices].sum() > MAX_ANCESTORS_IN_ALL:
            limit = f"{MAX_ANCESTORS_IN_ALL:,}"
            raise RelatumError(
                f"its concepts have more than {limit} ancestors in all.", code="too_many_ancestors"
            )
        frontier = (frontier @ parents) > ancestors.astype(bool)
        ancestors = ancestors + frontier.astype(np.int32) * level
    ancestors.sort_indices()
    return ancestors


def find_depths(size: int, child: Ints, parent: Ints) -> Ints:
    """The edges on the longest way up to the root. The concepts of a cycle count as one."""
    cycle = _cycles(size, child, parent)
    leaving = cycle[child] != cycle[parent]
    below, above = cycle[child[leaving]], cycle[parent[leaving]]
    depths = np.zeros(size, dtype=np.int64)
    while (depths[below] <= depths[above]).any():
        np.maximum.at(depths, below, depths[above] + 1)
        _check_depth(int(depths.max()))
    return depths[cycle]


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise RelatumError(f"it is more than {MAX_DEPTH} levels deep.", code="too_many_levels")


def _matrix(size: int, child: Ints, parent: Ints) -> csr_array:
    places = (child.astype(np.int32), parent.astype(np.int32))
    return csr_array((np.ones(len(child), dtype=bool), places), shape=(size, size))


def _cycles(size: int, child: Ints, parent: Ints) -> Ints:
    from scipy.sparse.csgraph import connected_components  # Not needed to open a stored taxonomy.

    return connected_components(_matrix(size, child, parent), connection="strong")[1]
