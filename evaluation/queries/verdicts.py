"""A benchmark's verdict: which of the project's measures to use."""

import math
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evaluation.models import Benchmark, Run
from evaluation.queries.benchmarks import (
    SEED,
    calls_needed,
    has_few_pairs,
    leaderboard,
    pairs_drawn,
    refuse_if_retired,
    scored_pairs,
)
from projects.models import Job
from projects.results import Stored
from projects.stored_files import StoredChart
from relatum.errors import Message, RelatumError
from relatum.evaluation.verdict import Candidate, Verdict, choose_measure
from relatum.measures.served.metered import NOT_CONFIRMED
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.decision import verdict_chart

Record = dict[str, Any]
"""A verdict as JSON, with the ids of the runs that it rests on."""
Runs = tuple[tuple[str, str], ...]
"""An id and a measure's name for each."""
RECORD_VERSION = 1
_QUICK_SCORES = 5_000
_GROWTH_OF_A_LOOK = 1.1


@dataclass(frozen=True)
class Finding:
    benchmark: Benchmark
    verdict: Verdict
    runs: dict[str, Run]
    """Of every measure, by its name."""

    @property
    def waiting(self) -> list[Job]:
        """Of the measures that are still being scored."""
        return [run.job for run in self.runs.values() if run.job.is_active]

    @property
    def rows(self) -> list[tuple[Run, Candidate]]:
        return [(self.runs[one.measure], one) for one in self.verdict.standings]

    @property
    def left_out(self) -> list[tuple[Run, str]]:
        return [(self.runs[name], why) for name, why in self.verdict.left_out.items()]

    @property
    def unconfirmed(self) -> list[tuple[Run, int]]:
        """The runs that wait for an editor to allow calls to a model server, with their number."""
        found = []
        for run in self.runs.values():
            with suppress(RelatumError):  # The admin may have withdrawn its model.
                if run.job.state == Job.State.FAILED and run.measure.definition.is_metered:
                    found.append((run, calls_needed(run)))
        return found

    @property
    def blendable(self) -> list[Run]:
        """The ranked measures that can score any pair, and do so for free."""
        return [
            run
            for run, _ in self.rows
            if run.measure.kind not in ("scores", "blend") and not run.measure.definition.is_metered
        ]

    @property
    def ceiling(self) -> float | None:
        """About the best that any measure can do: the root of the scores' reliability."""
        return ceiling_of(reliability_of(self.benchmark))

    @property
    def chart(self) -> Chart:
        return verdict_chart(
            self.verdict,
            ceiling=self.ceiling,
            typical_rater=self.benchmark.summary.get("spearman_rest"),
            simulated=self.benchmark.simulated,
        )

    @property
    def record(self) -> Record | None:
        """For a bundle and a public page; None until there is a verdict on every measure."""
        if not self.verdict.standings:
            return None
        return self.verdict.as_json() | {
            "format_version": RECORD_VERSION,
            "simulated": self.benchmark.simulated,
            "seed": SEED,
            "pairs_at_each_look": looks_at(self.benchmark),
            "pairs_drawn": {name: n for name, run in self.runs.items() if (n := pairs_drawn(run))},
            "runs": sorted(run.id for run in self.runs.values() if run.result),
        }


def find_verdict(benchmark: Benchmark) -> Finding:
    """Always among all the project's measures: leaving rivals out would make a winner of any."""
    runs = {run.measure.name: run for run in leaderboard(benchmark)}
    if waiting := sum(run.job.is_active for run in runs.values()):
        pairs = benchmark.summary["pairs"]
        return Finding(benchmark, Verdict([], {}, pairs, None, waiting=waiting), runs)
    verdict = _verdict(benchmark, scored_runs(runs.values()))
    failed = {name: _why_unscored(run) for name, run in runs.items() if not run.result}
    verdict = replace(
        verdict,
        left_out={**verdict.left_out, **failed},
        running_costs={name: run.measure.definition.running_cost for name, run in runs.items()},
        cautions=(*_of_score_files(verdict, runs), *_of_blends(verdict, runs), *_of_judges(runs)),
    )
    return Finding(benchmark, verdict, runs)


def _why_unscored(run: Run) -> str:
    is_waiting = run.job.error_code == NOT_CONFIRMED
    return "It has not been scored yet." if is_waiting else "It could not be scored."


def _of_blends(verdict: Verdict, runs: dict[str, Run]) -> Iterator[str]:
    for name in verdict.contenders:
        if runs[name].measure.kind == "blend":
            yield Message(
                "out_of_fold",
                f"{name} is fitted to ratings, so each pair was scored by weights that were "
                "fitted without it.",
            )


def _of_judges(runs: dict[str, Run]) -> Iterator[str]:
    for name, run in runs.items():
        if both := (run.result or {}).get("beside_raters"):
            yield Message(
                "beside_raters",
                f"In a rater's place, {name} follows the other raters at a Spearman of "
                f"{both['measure']:.2f}. One typical rater reaches {both['rater']:.2f}.",
            )


def _of_score_files(verdict: Verdict, runs: dict[str, Run]) -> Iterator[str]:
    """A file holds the pairs that there were when it was made, and so lacks any later ones."""
    for one in verdict.standings:
        if runs[one.measure].measure.kind != "scores":
            continue
        if verdict.look > 1 and one.pairs_scored < verdict.pairs:
            yield (
                f"{one.measure} is a file with scores for only {one.pairs_scored:,} of the "
                f"{verdict.pairs:,} pairs. To judge it fairly, upload its scores for all of them."
            )
        elif one.contender and verdict.pairs_needed:
            yield Message(
                "own_scores",
                f"{one.measure} is a file of scores, so you must score any further pairs too.",
            )


def looks_at(benchmark: Benchmark) -> list[int]:
    """The pairs at each time its campaign was judged: once, and again whenever it had grown.

    A version that only follows an exclusion or a withdrawal is the same look at the same study.
    """
    versions = Benchmark.objects.filter(
        campaign=benchmark.campaign_id or "", version__lte=benchmark.version
    )
    looks, most_ratings = list[int](), 0
    for summary in versions.order_by("version").values_list("summary", flat=True):
        pairs, ratings = summary["pairs"], summary["ratings"]
        if pairs > max(looks, default=0) or ratings > most_ratings * _GROWTH_OF_A_LOOK:
            looks, most_ratings = [*looks, pairs], ratings
    return looks or [benchmark.summary["pairs"]]


def reliability_of(benchmark: Benchmark) -> float | None:
    summary = benchmark.summary
    if not benchmark.campaign_id:
        return None
    # Where all rate everything, their offsets cannot change the order, so consistency counts.
    return summary.get("icc_c_k") or summary[benchmark.judgment.reliability]


def ceiling_of(reliability: float | None) -> float | None:
    return math.sqrt(reliability) if reliability and reliability > 0 else None


def stored_scores(runs: Runs) -> dict[str, np.ndarray]:
    """By name, the scores of some runs, which are given as an id and a name each."""
    rows = Run.objects.filter(pk__in=dict(runs)).values_list("pk", "scores").iterator(1)
    stored = {pk: np.array(scores, dtype=np.float64) for pk, scores in rows}
    return {name: stored[pk] for pk, name in runs if pk in stored}


def is_quick(benchmark: Benchmark, runs: Sized, *_: object) -> bool:
    return bool(benchmark.summary["pairs"] * len(runs) <= _QUICK_SCORES)


def scored_runs(runs: Iterable[Run]) -> Runs:
    return tuple((run.id, run.measure.name) for run in runs if run.result)


def prepare_verdict(benchmark: Benchmark) -> None:
    """Have it ready for its first reader."""
    _verdict.start(benchmark, scored_runs(leaderboard(benchmark)))


def _choose(benchmark: Benchmark, runs: Runs) -> Verdict:
    return choose_measure(
        stored_scores(runs), scored_pairs(benchmark), SEED, look=len(looks_at(benchmark))
    )


def state_of_runs(benchmark: Benchmark, *_: object) -> object:
    """Changes whenever a verdict or a ranking would."""
    refuse_if_retired(benchmark)
    return list(benchmark.runs.order_by("pk").values_list("pk", "job__state", "measure__kind"))


# Neither a benchmark's scores nor a finished run ever change.
_verdict = Stored[Benchmark, Verdict]("verdict", "Comparing the measures", _choose, is_quick)
VERDICT_CHART = StoredChart[Benchmark](
    "verdict chart",
    lambda benchmark: find_verdict(benchmark).chart,
    is_quick=has_few_pairs,
    inputs=state_of_runs,
)
