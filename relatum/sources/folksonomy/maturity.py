"""Whether a tag's meaning is settled enough to be worth rating."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, combinations_with_replacement

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints

USER_GROUPS = 6
HALF_BACKED_AT = 10


def context_stability(contexts: Sequence[csr_array]) -> Floats:
    """The mean cosine of a tag's co-occurrence counts between two halves of the users.

    `contexts` holds the counts of each random group of users, and the halves are every way to
    split those groups in two. A half in which the tag has no company gives 0.
    """
    groups = range(len(contexts))
    products = np.empty((len(groups), len(groups), contexts[0].shape[0]))
    pairs = list(combinations_with_replacement(groups, 2))

    def product(a: int, b: int) -> Floats:
        first = contexts[a]  # As floats, since products of counts overflow 32 bits.
        floats = csr_array((first.data * 1.0, first.indices, first.indptr), shape=first.shape)
        return floats.multiply(contexts[b]).sum(axis=1)

    with ThreadPoolExecutor(2) as threads:
        for (a, b), row in zip(pairs, threads.map(product, *zip(*pairs, strict=True)), strict=True):
            products[a, b] = products[b, a] = row
    cosines = []
    for others in combinations(groups[1:], len(groups) // 2):
        second = list(others)
        first = [group for group in groups if group not in others]
        across, one, two = (
            products[np.ix_(a, b)].sum(axis=(0, 1))
            for a, b in ((first, second), (first, first), (second, second))
        )
        cosines.append(across / np.sqrt(np.maximum(one * two, 1)))
    return np.minimum(np.mean(cosines, axis=0), 1)


def maturity(users: Ints, stability: Floats) -> Floats:
    """From 0 to 1: the stability, times users / (users + 10)."""
    return stability * users / (users + HALF_BACKED_AT)
