"""Charts of how far raters agree."""

from typing import TYPE_CHECKING

import numpy as np

from relatum.arrays import Floats
from relatum.design.stopping import reliability_curve
from relatum.estimate import number_or_none
from relatum.files.write import Cell
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.ratings.ratings import Ratings
from relatum.publishing.charts.chart import ACCENT, CONTRAST, MUTED, Chart, shortened
from relatum.publishing.charts.thinning import MOST_POINTS, along, say_if_thinned, thinned

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELS = ("Mean rating", "Deviation, smoothed")


def deviation_chart(first: Benchmark, overlay: Benchmark | None = None) -> Chart:
    """The Bib100 paper's figure 1: pairs by ascending mean, with the smoothed deviation.

    An overlay is stretched to the first set's scale and length. Its data stay on its own scale.
    """
    sets = [first, overlay] if overlay else [first]
    lines = [_by_mean(one) for one in sets]
    low, high = first.bounds
    is_large = len(first.pairs) > MOST_POINTS

    def draw(axes: "Axes") -> None:
        for one, (order, means, deviations, smoothed) in zip(sets, lines, strict=True):
            stretch = (high - low) / (one.bounds[1] - one.bounds[0])
            x = np.linspace(0, 100, len(order)) if overlay else np.arange(1, len(order) + 1)
            name, width = shortened(one.name, 18), 1.8 if one is first else 1.2
            labels = (f"Mean, {name}", f"Deviation, {name}") if overlay else _LABELS
            colours = (ACCENT, CONTRAST) if one is first else (MUTED, MUTED)
            y = low + (means - one.bounds[0]) * stretch
            at, smooth = along(len(x)), smoothed * stretch
            axes.plot(x[at], y[at], "--", color=colours[0], linewidth=width, label=labels[0])
            axes.plot(x[at], smooth[at], color=colours[1], linewidth=width, label=labels[1])
            if not overlay:
                at = thinned(x.astype(np.float64), deviations)
                alpha = 0.15 if is_large else 0.35
                axes.plot(x[at], deviations[at], ".", color=CONTRAST, markersize=3, alpha=alpha)
                say_if_thinned(axes, len(at), int(np.isfinite(deviations).sum()))
        axes.set_xlabel("Pairs, by ascending mean" + (" (%)" if overlay else ""))
        axes.set(ylabel="Points of the scale", ylim=(min(low, 0), high + 0.02 * (high - low)))
        axes.locator_params(axis="x", integer=True, nbins=4 if is_large else "auto")
        axes.legend(loc="upper left", fontsize=7 if overlay else None)

    rows: list[list[Cell]] = [
        [place, *one.pairs[at], *map(number_or_none, values), *[one.name] * bool(overlay)]
        for one, line in zip(sets, lines, strict=True)
        for place, (at, *values) in enumerate(zip(*line, strict=True), 1)
    ]
    header = ["rank", "word1", "word2", "mean", "sd", "sd_smoothed", *["set"] * bool(overlay)]
    return Chart(header, rows, draw, any(one.simulated for one in sets))


def reliability_chart(
    ratings: Ratings, *, goal: float = 0.95, planned: int = 26, simulated: bool = False
) -> Chart:
    """The reliability of the means against ratings per pair, with where the study stands."""
    curve = reliability_curve(
        ratings, up_to=max(planned, round(ratings.typical_count)) * 3 // 2 + 2
    )
    rows = [(k, point.value, *(point.interval or (None, None))) for k, point in curve]

    def draw(axes: "Axes") -> None:
        k, value, low, high = np.array(rows, dtype=np.float64).reshape(-1, 4).T
        axes.fill_between(k, low, high, color=ACCENT, alpha=0.15, linewidth=0, label="95% interval")
        axes.plot(k, value, color=ACCENT, linewidth=1.8)
        axes.axhline(goal, color=CONTRAST, linestyle="--", linewidth=1, label=f"Goal, {goal:g}")
        if rows:
            now = ratings.typical_count
            axes.plot(now, np.interp(now, k, value), "o", color=ACCENT, label="Now")
        axes.set(xlabel="Ratings per pair", ylabel="Reliability of the means", xlim=0)
        axes.set_ylim(top=1)
        axes.locator_params(axis="x", integer=True)
        axes.legend(loc="center right" if rows and value[-1] > goal + 0.1 else "lower right")

    return Chart(("ratings_per_pair", "reliability", "low", "high"), rows, draw, simulated)


def moving_average(values: Floats, *, reach: int) -> Floats:
    """The mean of each value and `reach` neighbours on either side, passing over NaN."""
    places = np.arange(len(values))
    start, end = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(values))
    totals, counts = (np.cumsum([0, *x]) for x in (np.nan_to_num(values), ~np.isnan(values)))
    known = counts[end] - counts[start]
    return (totals[end] - totals[start]) / np.where(known > 0, known, np.nan)


def _by_mean(benchmark: Benchmark) -> tuple[np.ndarray, Floats, Floats, Floats]:
    order = np.argsort(benchmark.scores, kind="stable")
    known = benchmark.deviations
    deviations = np.full(len(order), np.nan) if known is None else known[order]
    smoothed = moving_average(deviations, reach=max(len(order) // 20, 1))
    return order, benchmark.scores[order], deviations, smoothed
