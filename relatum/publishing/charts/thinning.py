"""Which points a chart draws, when there are too many to draw them all."""

from typing import TYPE_CHECKING

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.judgments.correlation import average_ranks
from relatum.publishing.charts.chart import MUTED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 3000
_MOST_OUTLIERS = 500
_GRID = 30


def thinned(x: Floats, y: Floats) -> Ints:
    """The places of the points to draw: all or, past `MOST_POINTS`, the outliers and a sample.

    Outliers are the ends of each axis, and the points in the emptiest cells of a grid. There is a
    grid over the values and one over their ranks, since an axis may be logarithmic.
    """
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(known) <= MOST_POINTS:
        return known
    shuffled = np.random.default_rng(0).permutation(known)
    x, y = x[shuffled], y[shuffled]
    is_outlier = np.zeros(len(known), dtype=bool)
    is_outlier[[x.argmin(), x.argmax(), y.argmin(), y.argmax()]] = True
    for across, up in ((x, y), (average_ranks(x), average_ranks(y))):
        cell = _steps(across) * _GRID + _steps(up)
        crowding = np.bincount(cell)[cell]
        is_outlier[np.argsort(crowding, kind="stable")[: _MOST_OUTLIERS // 2]] = True
    return np.sort(shuffled[np.argsort(~is_outlier, kind="stable")[:MOST_POINTS]])


def along(size: int) -> Ints:
    """Evenly spaced places on a smooth line of so many points, with both its ends."""
    return np.linspace(0, size - 1, min(size, MOST_POINTS)).round().astype(np.int64)


def say_if_thinned(axes: "Axes", shown: int, total: int) -> None:
    """In a line below the axis's label."""
    if shown < total:
        axes.annotate(
            f"A sample of {shown:,} of {total:,} pairs, with the outliers",
            (1, 0),
            (0, -3),
            xycoords=("axes fraction", axes.xaxis.label),
            textcoords="offset points",
            ha="right",
            va="top",
            size=7,
            color=MUTED,
        )


def _steps(values: Floats) -> Ints:
    shares = (values - values.min()) / (np.ptp(values) or 1)
    return np.minimum(shares * _GRID, _GRID - 1).astype(np.int64)
