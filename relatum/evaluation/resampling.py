"""Correlations under many bootstrap samples at once.

A sample is a row of weights that says how often each pair was drawn, so nothing is sorted again.
"""

from collections.abc import Iterator

import numpy as np

from relatum.arrays import Floats

RESAMPLES = 2000
FEWEST_RESAMPLES = 500
_CELLS_IN_ALL = 2_000_000
_CELLS_AT_ONCE = 1_000_000
_CELLS_IN_CACHE = 50_000
_SAMPLES_AT_ONCE = 50


def draw_samples(size: int, rng: np.random.Generator, count: int | None = None) -> Floats:
    count = count or int(np.clip(_CELLS_IN_ALL // size, FEWEST_RESAMPLES, RESAMPLES))
    drawn = rng.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
    return (
        np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size).astype(np.float64)
    )


def weighted_pearson(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Pearson's r for each row of `weights`; NaN where a side does not vary."""
    x, y = ((v - v.mean()) / (v.std() or 1) for v in (x, y))
    means = weights @ np.column_stack([x, y, x * x, y * y, x * y]) / weights.sum(axis=1)[:, None]
    mx, my, xx, yy, xy = means.T
    return _ratio(xy - mx * my, xx - mx * mx, yy - my * my)


def weighted_spearman(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Spearman's rho, in which a pair of weight 2 counts, and is ranked, like two pairs."""

    def of(rows: Floats) -> Floats:
        rows = rows / rows.sum(axis=1, keepdims=True)
        a, b = (_centred_ranks(values, rows) for values in (x, y))
        return _ratio(*(np.einsum("ij,ij,ij->i", rows, *two) for two in ((a, b), (a, a), (b, b))))

    return np.concatenate(
        [of(weights[part]) for part in _parts(len(weights), len(x), _CELLS_IN_CACHE)]
    )


def resampled_spearmans(measures: Floats, people: Floats, rng: np.random.Generator) -> Floats:
    """Spearman's rho in each of `RESAMPLES` samples, with a column for each row of `measures`.

    All measures meet the same samples, which are drawn a few at a time to keep memory small.
    """
    size, found = len(people), np.empty((RESAMPLES, len(measures)))
    for part in _parts(RESAMPLES, size, max(_CELLS_IN_CACHE, _SAMPLES_AT_ONCE * size)):
        shares = draw_samples(size, rng, len(found[part])) / size
        b = _centred_ranks(people, shares)
        weighted = shares * b
        spread = np.einsum("ij,ij->i", weighted, b)
        for at, values in enumerate(measures):
            a = _centred_ranks(values, shares)
            own_spread = np.einsum("ij,ij,ij->i", shares, a, a)
            found[part, at] = _ratio(np.einsum("ij,ij->i", weighted, a), own_spread, spread)
    return found


def weighted_kendall(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Kendall's tau-b."""
    rank_x, rank_y = (np.unique(v, return_inverse=True)[1].astype(np.float32) for v in (x, y))
    counts, concordance = weights.astype(np.float32), np.zeros(len(weights))
    for part in _parts(len(x), len(x), _CELLS_AT_ONCE):
        signs = np.sign(rank_x[:, None] - rank_x[part]) * np.sign(rank_y[:, None] - rank_y[part])
        concordance += ((counts @ signs) * weights[:, part]).sum(axis=1)
    total = weights.sum(axis=1) ** 2
    untied = (1 - (_ties(v, weights)[0] ** 2).sum(axis=1) / total for v in (x, y))
    return _ratio(concordance / total, *untied)


def _parts(rows: int, width: int, cells: int) -> Iterator[slice]:
    step = max(cells // width, 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def _ties(values: Floats, weights: Floats) -> tuple[Floats, np.ndarray]:
    """The weight of each distinct value in ascending order, and each pair's place among them."""
    order = np.argsort(values, kind="stable")
    _, starts, level = np.unique(values[order], return_index=True, return_inverse=True)
    return np.add.reduceat(weights.take(order, axis=1), starts, axis=1), level[np.argsort(order)]


def _centred_ranks(values: Floats, shares: Floats) -> Floats:
    ties, level = _ties(values, shares)
    return (np.cumsum(ties, axis=1) - ties / 2 - 0.5).take(level, axis=1)


def _ratio(together: Floats, first: Floats, second: Floats) -> Floats:
    varies = (first > 1e-12) & (second > 1e-12)
    return np.clip(together / np.sqrt(np.where(varies, first * second, np.nan)), -1, 1)
