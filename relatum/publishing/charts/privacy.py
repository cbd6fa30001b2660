"""Utility against risk."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from relatum.publishing.charts.chart import ACCENT, CONTRAST, MUTED, Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LINES = {
    "information_loss": ("Meaning lost", ACCENT, "-"),
    "baseline_loss": ("Lost by equal or unequal", ACCENT, ":"),
    "linkage_risk": ("Linked by meaning", CONTRAST, "-"),
    "exact_linkage_risk": ("Linked by labels", MUTED, "--"),
}


def trade_off_chart(points: Sequence[Mapping[str, Any]], *, chosen: int | None = None) -> Chart:
    """Loss and linkage against k. Each point has its `k` and some of the figures."""
    names = [name for name in _LINES if points[0].get(name) is not None]
    ks = [point["k"] for point in points]

    def draw(axes: "Axes") -> None:
        for name in names:
            label, colour, file_format = _LINES[name]
            values = [point[name] for point in points]
            axes.plot(ks, values, file_format, color=colour, marker="o", markersize=4, label=label)
        if chosen:
            axes.axvline(chosen, color=MUTED, linewidth=6, alpha=0.15)
        axes.set(xlabel="k, the smallest group", ylabel="Share", xscale="log", ylim=0)
        axes.set_xticks(ks, [f"{k:,}" for k in ks])
        axes.minorticks_off()
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize=7)

    return Chart(["k", *names], [[p["k"], *(p[name] for name in names)] for p in points], draw)
