"""The chart of two sets of judgments."""

from dataclasses import fields
from typing import TYPE_CHECKING

import numpy as np

from relatum.evaluation.contrast.contrast import Contrast, SharedPair
from relatum.publishing.charts.chart import ACCENT, CONTRAST, Chart, shortened
from relatum.publishing.charts.plots import draw_intervals
from relatum.publishing.charts.thinning import say_if_thinned, thinned

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PAIR_COLUMNS = [field.name for field in fields(SharedPair)]
MARKED = 5


def contrast_chart(result: Contrast) -> Chart:
    """Each pair's two scores. Those that differ most are numbered as the rows of its data."""
    if not result.pairs:
        return _correlation_chart(result)
    marked = result.most_different(MARKED)

    def draw(axes: "Axes") -> None:
        x, y = np.array([(pair.first_score, pair.second_score) for pair in result.pairs]).T
        top, size = len(marked), 18 if len(x) < 1000 else 6
        shown = np.union1d(thinned(x, y), np.arange(top))
        axes.scatter(x[shown], y[shown], s=size, color=ACCENT, alpha=0.6, linewidths=0)
        say_if_thinned(axes, len(shown), len(x))
        axes.scatter(x[:top], y[:top], s=30, color=CONTRAST, linewidths=0)
        at_spot: dict[tuple[float, float], list[str]] = {}
        for at in range(top):
            at_spot.setdefault((x[at], y[at]), []).append(str(at + 1))
        for spot, numbers in at_spot.items():
            axes.annotate(
                ", ".join(numbers), spot, (4, 3), textcoords="offset points", color=CONTRAST, size=8
            )
        across, up = (
            f"{shortened(one.name, 22)}: {one.score_is.lower()}"
            for one in (result.first, result.second)
        )
        axes.set(xlabel=across, ylabel=up)
        figures = {"Spearman": result.spearman.value, "ceiling": result.ceiling.value}
        title = ", ".join(f"{name} {v:z.2f}" for name, v in figures.items() if v is not None)
        axes.set_title(title, loc="left", size=9)

    rows = [list(vars(pair).values()) for pair in result.pairs]
    return Chart(PAIR_COLUMNS, rows, draw, result.simulated)


def _correlation_chart(result: Contrast) -> Chart:
    """For groups of raters whose scores may not be shown pair by pair."""
    named = {"Spearman": result.spearman, "Corrected for noise": result.corrected}
    known = {name: one for name, one in named.items() if one.value is not None}

    def draw(axes: "Axes") -> None:
        lines = [(one, ACCENT) for one in known.values()]
        draw_intervals(axes, lines, ceiling=result.ceiling.value, typical_rater=None)
        axes.set_yticks(range(len(known)), list(known))
        axes.set_xlabel(f"Correlation on {result.pairs_shared:,} pairs")

    rows = [
        (name, one.value, *(one.interval or (None, None)))
        for name, one in (named | {"Ceiling": result.ceiling}).items()
    ]
    return Chart(("name", "value", "low", "high"), rows, draw, result.simulated)
