"""The charts of a study."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from relatum.arrays import Floats
from relatum.charts.chart import ACCENT, CONTRAST, MUTED, Chart
from relatum.estimate import number_or_none
from relatum.pairs.read import Benchmark
from relatum.ratings.ratings import Ratings

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def frequency_chart(curve: Sequence[Sequence[int]]) -> Chart:
    """Uses against rank, both on log scales."""

    def draw(axes: "Axes") -> None:
        ranks, uses = np.array(curve).T
        axes.loglog(ranks, uses, color=ACCENT, linewidth=1.8, marker="." if len(uses) < 30 else "")
        axes.set(xlabel="Tag's rank", ylabel="Uses")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
            axis.set_minor_formatter("")

    return Chart(("rank", "uses"), curve, draw)


def deviation_chart(ratings: Ratings, *, scale: tuple[int, int], simulated: bool = False) -> Chart:
    """The Bib100 study's figure 1: pairs by ascending mean, with the smoothed deviation."""
    order = np.argsort(ratings.means, kind="stable")[: np.count_nonzero(ratings.counts)]
    means, deviations = ratings.means[order], ratings.deviations[order]
    smoothed = moving_average(deviations, reach=max(len(order) // 20, 1))
    places = np.arange(1, len(order) + 1)

    def draw(axes: "Axes") -> None:
        axes.plot(places, means, "--", color=ACCENT, linewidth=1.8, label="Mean rating")
        axes.plot(places, deviations, ".", color=CONTRAST, markersize=3, alpha=0.35)
        axes.plot(places, smoothed, color=CONTRAST, linewidth=1.8, label="Deviation, smoothed")
        axes.set(xlabel="Pairs, by ascending mean", ylabel="Points of the scale")
        axes.set_ylim(min(scale[0], 0), scale[1] + 0.2)
        axes.locator_params(axis="x", integer=True)
        axes.legend(loc="upper left")

    rows = [
        (int(place), *ratings.pairs[at], *map(number_or_none, values))
        for place, at, *values in zip(places, order, means, deviations, smoothed, strict=True)
    ]
    return Chart(("rank", "word1", "word2", "mean", "sd", "sd_smoothed"), rows, draw, simulated)


def scatter_chart(
    benchmark: Benchmark,
    scores: Floats,
    *,
    name: str,
    across: str = "Mean rating",
    simulated: bool = False,
) -> Chart:
    """A measure's score against people's, for each covered pair."""
    covered = ~np.isnan(scores)

    def draw(axes: "Axes") -> None:
        x, y = benchmark.scores[covered], scores[covered]
        axes.scatter(x, y, s=18, color=ACCENT, alpha=0.7, linewidths=0)
        axes.set(xlabel=across, ylabel=name if len(name) < 40 else name[:39] + "…")
        if len(y) and y.max() > 100:  # Counts span orders of magnitude, and include zero.
            axes.set_yscale("symlog", linthresh=1, linscale=0.4)
            axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
            axes.set_ylim(min(y.min(), 0) - 0.3, y.max() * 1.5)
        if not len(y):
            axes.text(0.5, 0.5, "No pair is covered", ha="center", color=MUTED)

    rows = [
        (*pair, float(mean), number_or_none(score))
        for pair, mean, score in zip(benchmark.pairs, benchmark.scores, scores, strict=True)
    ]
    return Chart(("word1", "word2", "mean", "measure"), rows, draw, simulated)


def moving_average(values: Floats, *, reach: int) -> Floats:
    """The mean of each value and `reach` neighbours on either side, passing over NaN."""
    places = np.arange(len(values))
    start, end = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(values))
    totals, counts = (np.cumsum([0, *x]) for x in (np.nan_to_num(values), ~np.isnan(values)))
    known = counts[end] - counts[start]
    return (totals[end] - totals[start]) / np.where(known > 0, known, np.nan)
