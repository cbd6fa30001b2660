"""Charts of a study's plan, and of its verdict."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from relatum.design.planning import StudyPlan
from relatum.evaluation.verdict import Verdict
from relatum.files.write import Cell
from relatum.publishing.charts.chart import ACCENT, MUTED, Chart, shortened
from relatum.publishing.charts.plots import draw_intervals, people_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def trade_off_chart(plans: Sequence[StudyPlan], chosen: StudyPlan) -> Chart:
    """The smallest difference that each way of spending the same ratings can find."""

    def draw(axes: "Axes") -> None:
        gaps = [plan.detectable_difference for plan in plans]
        names = [
            f"{plan.pairs:,} \N{MULTIPLICATION SIGN} {plan.ratings_per_pair}" for plan in plans
        ]
        bars = axes.barh(names, [gap or 0 for gap in gaps], height=0.55, color=MUTED, alpha=0.4)
        labels = [f"{gap:.3f}" if gap else "none" for gap in gaps]
        at = plans.index(chosen)
        bars[at].set(color=ACCENT, alpha=1)
        labels[at] += ", this plan"
        axes.bar_label(bars, labels, padding=4)
        axes.invert_yaxis()
        axes.grid(axis="y", visible=False)
        axes.set_xlim(0, 1.45 * max(gap or 0.01 for gap in gaps))
        axes.set_xlabel("Smallest difference found\n(smaller is better)")
        axes.set_ylabel("Pairs \N{MULTIPLICATION SIGN} ratings per pair")

    header = ("pairs", "ratings_per_pair", "raters", "reliability", "detectable_difference")
    return Chart(header, [[getattr(plan, name) for name in header] for plan in plans], draw)


def verdict_chart(
    verdict: Verdict,
    *,
    ceiling: float | None = None,
    typical_rater: float | None = None,
    simulated: bool = False,
) -> Chart:
    """Each measure's Spearman on all pairs, with the contenders in colour."""
    standings = verdict.standings

    def draw(axes: "Axes") -> None:
        draw_intervals(
            axes,
            [(one.spearman_all, ACCENT if one.contender else MUTED) for one in standings],
            ceiling=ceiling,
            typical_rater=typical_rater,
        )
        axes.set_yticks(range(len(standings)), [shortened(one.measure, 24) for one in standings])
        for label, one in zip(axes.get_yticklabels(), standings, strict=True):
            if one.contender:
                label.set(color=ACCENT, fontweight="bold")
        axes.set_xlabel(f"Spearman on all {verdict.pairs:,} pairs")

    rows: list[Sequence[Cell]] = []
    for one in standings:
        value, ends = one.spearman_all.value, one.spearman_all.interval or (None, None)
        rows.append((one.measure, value, *ends, "yes" if one.contender else "no"))
    rows += people_rows(ceiling, typical_rater)
    header = ("measure", "spearman", "low", "high", "contender")
    return Chart(header, rows, draw, simulated, lines=len(standings))
