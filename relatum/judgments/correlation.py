"""Correlations of many groups of values at once."""

import numpy as np

from relatum.arrays import Floats, Ints


def average_ranks(values: Floats, groups: Ints | None = None) -> Floats:
    """Rank from 1, within each group if there are groups. Ties share their mean rank."""
    if len(values) == 0:
        return np.empty(0)
    distinct, level, ties = np.unique(values, return_inverse=True, return_counts=True)
    if groups is None:
        return (np.cumsum(ties) - (ties - 1) / 2)[level]
    groups = groups.astype(np.int64)
    runs, run, ties = np.unique(
        groups * len(distinct) + level, return_inverse=True, return_counts=True
    )
    before = np.cumsum(ties) - ties
    run_group = runs // len(distinct)
    before_group = before[np.searchsorted(run_group, run_group)]
    return (before - before_group + (ties + 1) / 2)[run]


def grouped_pearson(groups: Ints, x: Floats, y: Floats) -> Floats:
    """Pearson's r for each group, in ascending order of group; NaN if a side does not vary."""
    _, first, group, size = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )

    def centred(values: Floats) -> Floats:
        values = values - values[first][group]  # Leaves a constant group exactly zero.
        return values - (np.bincount(group, values) / size)[group]

    x, y = centred(x), centred(y)
    spread = np.sqrt(np.bincount(group, x * x) * np.bincount(group, y * y))
    return np.clip(np.bincount(group, x * y) / np.where(spread > 0, spread, np.nan), -1, 1)


def grouped_spearman(groups: Ints, x: Floats, y: Floats) -> Floats:
    """Spearman's rho for each group, with average ranks for ties."""
    return grouped_pearson(groups, average_ranks(x, groups), average_ranks(y, groups))


def pearson(x: Floats, y: Floats) -> float:
    return float(grouped_pearson(np.zeros(len(x), dtype=np.int64), x, y)[0])


def spearman(x: Floats, y: Floats) -> float:
    return pearson(average_ranks(x), average_ranks(y))
