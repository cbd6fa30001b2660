"""The charts of a study."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from relatum.arrays import Floats
from relatum.estimate import Estimate, number_or_none
from relatum.evaluation.ranking import Ranking
from relatum.files.write import Cell
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.publishing.charts.chart import ACCENT, CONTRAST, MUTED, Chart, shortened
from relatum.publishing.charts.thinning import say_if_thinned, thinned

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INTERVAL_LINE: dict[str, Any] = {"alpha": 0.35, "linewidth": 5, "solid_capstyle": "round"}
_PEOPLE = ("Ceiling", "One typical rater")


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


def ranking_chart(
    ranking: Ranking,
    *,
    ceiling: float | None = None,
    typical_rater: float | None = None,
    choosers: Collection[str] = (),
    simulated: bool = False,
) -> Chart:
    """Each measure's Spearman with its interval and groups, beside what people reach."""
    ranked = [(s, s.shared.spearman) for s in ranking.standings if not s.shared.spearman.reason]

    def draw(axes: "Axes") -> None:
        results = [(result, ACCENT) for _, result in ranked]
        draw_intervals(axes, results, ceiling=ceiling, typical_rater=typical_rater)
        names = (shortened(s.measure, 24) + "*" * (s.measure in choosers) for s, _ in ranked)
        axes.set_yticks(range(len(ranked)), list(names))
        groups = axes.secondary_yaxis("right")
        groups.set_yticks(range(len(ranked)), ["".join(s.groups) for s, _ in ranked])
        groups.tick_params(length=0)
        groups.spines["right"].set_visible(False)
        note = "\n* drew some of the pairs" if choosers else ""
        axes.set(xlabel=f"Spearman on {ranking.pairs_shared:,} pairs{note}")

    rows: list[Sequence[Cell]] = [
        (s.measure, result.value, *(result.interval or (None, None)), " ".join(s.groups))
        for s, result in ranked
    ]
    rows += people_rows(ceiling, typical_rater)
    header = ("measure", "spearman", "low", "high", "groups")
    return Chart(header, rows, draw, simulated, lines=len(ranked))


def intervals_chart(named: Mapping[str, Estimate], *, across: str) -> Chart:
    """Each of the `named` estimates that is defined, with its interval."""
    defined = {name: one for name, one in named.items() if one.value is not None}

    def draw(axes: "Axes") -> None:
        draw_intervals(
            axes, [(one, ACCENT) for one in defined.values()], ceiling=None, typical_rater=None
        )
        axes.set_yticks(range(len(defined)), [shortened(name, 24) for name in defined])
        axes.set_xlabel(across)

    rows = [(name, one.value, *(one.interval or (None, None))) for name, one in defined.items()]
    return Chart(("name", "value", "low", "high"), rows, draw, lines=len(defined))


def draw_intervals(
    axes: "Axes",
    results: Sequence[tuple[Estimate, str]],
    *,
    ceiling: float | None,
    typical_rater: float | None,
) -> None:
    """From the top, a line for each correlation in its colour, beside what people reach."""
    for at, (result, colour) in enumerate(results):
        ends = list(result.interval or ())
        axes.plot(ends, [at] * len(ends), color=colour, **_INTERVAL_LINE)
        axes.plot([result.value or 0], [at], "o", color=colour)
    people = zip(_PEOPLE, (ceiling, typical_rater), ("-", "--"), (CONTRAST, MUTED), strict=True)
    for label, value, file_format, colour in people:
        if value is not None:
            axes.axvline(value, linestyle=file_format, color=colour, label=f"{label}, {value:.2f}")
    axes.set(xlim=(min(axes.get_xlim()[0], 0), 1.02), ylim=(len(results) - 0.4, -0.6))
    if ceiling is not None or typical_rater is not None:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, fontsize=7, columnspacing=1)


def people_rows(ceiling: float | None, typical_rater: float | None) -> list[Sequence[Cell]]:
    known = zip(_PEOPLE, (ceiling, typical_rater), strict=True)
    return [(label, value, None, None, "") for label, value in known if value is not None]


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
        shown = thinned(x, y)
        size = 18 if len(shown) == len(x) else 6
        axes.scatter(x[shown], y[shown], s=size, color=ACCENT, alpha=0.7, linewidths=0)
        say_if_thinned(axes, len(shown), len(x))
        axes.set(xlabel=across, ylabel=shortened(name, 40))
        if len(y) and y.max() > 100:  # Counts span orders of magnitude, and include zero.
            axes.set_yscale("symlog", linthresh=1, linscale=0.4)
            axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
            axes.set_ylim(min(y.min(), 0) - 0.3, y.max() * 1.5)
        if not len(y):
            axes.set(xticks=[], yticks=[])
            axes.text(0.5, 0.5, "No pair is covered", ha="center", transform=axes.transAxes)

    rows = [
        (*pair, float(mean), number_or_none(score))
        for pair, mean, score in zip(benchmark.pairs, benchmark.scores, scores, strict=True)
    ]
    return Chart(("word1", "word2", "mean", "measure"), rows, draw, simulated)
