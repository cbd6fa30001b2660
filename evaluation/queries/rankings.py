"""The detail behind a verdict: measures ranked on the pairs that they all cover."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from evaluation.models import Benchmark, Run
from evaluation.queries.benchmarks import (
    SEED,
    has_few_pairs,
    is_small,
    leaderboard,
    pairs_drawn,
    scored_pairs,
)
from evaluation.queries.frozen import frozen_judgments
from evaluation.queries.verdicts import (
    Runs,
    ceiling_of,
    is_quick,
    reliability_of,
    scored_runs,
    state_of_runs,
    stored_scores,
)
from projects.results import Stored
from projects.stored_files import StoredChart
from relatum.errors import RelatumError, quoted
from relatum.evaluation.ranking import Ranking, Standing, rank_measures, rankable
from relatum.judgments.ratings.icc import one_way_icc, two_way_icc
from relatum.judgments.ratings.rank_agreement import spearman_rest
from relatum.judgments.ratings.ratings import Ratings
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.plots import ranking_chart

RECORD_VERSION = 1
PAIRS_RANKED_UNASKED = 10_000
_Ranked = tuple[Ranking, float | None, float | None]


@dataclass(frozen=True)
class Board:
    benchmark: Benchmark
    ranking: Ranking
    ranked: list[tuple[Run, Standing]]
    others: list[Run]
    """Not selected, or not scored."""
    ceiling: float | None
    """About the best that any measure can do: the root of the scores' reliability."""
    typical_rater: float | None

    @property
    def rows(self) -> list[tuple[Run, Standing | None]]:
        return [*self.ranked, *((run, None) for run in self.others)]

    @property
    def record(self) -> dict[str, Any]:
        """What a public page shows of it, as JSON."""
        rows = [
            {
                "measure": run.measure.name,
                "pairs_drawn": pairs_drawn(run),
                "spearman": standing and standing.shared.spearman.value,
                "spearman_ci": standing and standing.shared.spearman.interval,
                "groups": list(standing.groups) if standing else [],
                "own_spearman": run.spearman,
                "pairs_scored": run.pairs_scored,
            }
            for run, standing in self.rows
            if run.result
        ]
        shared = {"pairs_shared": self.ranking.pairs_shared, "ceiling": self.ceiling}
        return {"format_version": RECORD_VERSION, "rows": rows} | shared


def board(
    benchmark: Benchmark, measures: Collection[str] = (), *, as_of: datetime | None = None
) -> Board:
    """Rank the measures with these ids or, without any, all whose coverage allows it.

    Measures that were registered after `as_of` are left out.
    """
    runs = [run for run in leaderboard(benchmark) if not as_of or run.measure.created_at <= as_of]
    for unknown in set(measures) - {run.measure_id for run in runs}:
        raise RelatumError(
            f"This benchmark has no measure {quoted(unknown)}.", code="unknown_measure"
        )
    done = [run for run in runs if run.result and (not measures or run.measure_id in measures)]
    ranking, ceiling, typical = _ranking(benchmark, scored_runs(done), not measures)
    by_name = {run.measure.name: run for run in done}
    ranked = [(by_name[standing.measure], standing) for standing in ranking.standings]
    others = [run for run in runs if run not in dict(ranked)]
    return Board(benchmark, ranking, ranked, others, ceiling, typical)


def prepare_board(benchmark: Benchmark) -> None:
    """Have it ready for its first reader, unless it is so large that it waits to be asked for."""
    if benchmark.summary["pairs"] <= PAIRS_RANKED_UNASKED:
        _ranking.start(benchmark, scored_runs(leaderboard(benchmark)), True)


def _chart(benchmark: Benchmark, *measures: str) -> Chart:
    found = board(benchmark, measures)
    return ranking_chart(
        found.ranking,
        ceiling=found.ceiling,
        typical_rater=found.typical_rater,
        choosers={run.measure.name for run, _ in found.ranked if pairs_drawn(run)},
        simulated=found.benchmark.simulated,
    )


def _rank(benchmark: Benchmark, runs: Runs, only_rankable: bool) -> _Ranked:
    scores = stored_scores(runs)
    if only_rankable:
        scores = {name: scores[name] for name in rankable(scores)}
    ranking = rank_measures(scores, scored_pairs(benchmark), seed=SEED)

    if not benchmark.campaign_id:
        return ranking, None, None
    reliability, typical = reliability_of(benchmark), benchmark.summary.get("spearman_rest")
    if benchmark.judgment.has_scale and not ranking.shared.all():
        ratings = cast(Ratings, frozen_judgments(benchmark))
        ratings = ratings.where(ranking.shared[ratings.pair])
        reliability = two_way_icc(ratings, absolute=False)[1].value or one_way_icc(ratings)[1].value
        typical = spearman_rest(ratings).value
    return ranking, ceiling_of(reliability), typical


def _is_quick(benchmark: Benchmark, runs: Runs, *_: object) -> bool:
    return is_quick(benchmark, runs) and is_small(benchmark)


# Neither a benchmark's scores nor a finished run ever change.
_ranking = Stored[Benchmark, _Ranked]("ranking", "Ranking the measures", _rank, _is_quick)
RANKING_CHART = StoredChart[Benchmark](
    "ranking chart", _chart, is_quick=has_few_pairs, inputs=state_of_runs
)
