"""A benchmark version's files."""

from collections.abc import Collection, Sequence

from evaluation.models import Benchmark, BenchmarkPair
from evaluation.queries.benchmarks import (
    pairs_drawn,
    pairs_of,
    refuse_if_retired,
    scored_pairs,
)
from evaluation.queries.frozen import frozen_judgments
from evaluation.queries.rankings import board
from evaluation.queries.verdicts import find_verdict
from projects.errors import Refusal
from relatum.estimate import Estimate
from relatum.evaluation.evaluate import CORRELATIONS
from relatum.files.write import Cell, write_table
from relatum.judgments.benchmarks.write import write_for_gensim
from relatum.judgments.files import write_judgments
from relatum.publishing.bundle.dataset import SCORE_COLUMNS


def benchmark_file(benchmark: Benchmark, file_format: str) -> bytes:
    """TSV has the three columns that gensim reads; the others add each pair's statistics."""
    if file_format == "tsv":
        return write_for_gensim(scored_pairs(benchmark))
    rows = score_rows(benchmark)
    return write_table(
        list(SCORE_COLUMNS), rows, file_format=file_format, simulated=benchmark.simulated
    )


def score_rows(benchmark: Benchmark) -> list[Sequence[Cell]]:
    def row(p: BenchmarkPair) -> Sequence[Cell]:
        ends = (None, None) if p.margin is None else (p.mean - p.margin, p.mean + p.margin)
        return (
            *p.words,
            p.mean,
            p.n,
            p.sd,
            *ends,
            p.margin,
            p.adjusted,
            p.adjusted_se,
            p.chosen_by,
        )

    return list(map(row, pairs_of(benchmark)))


def require_raw_ratings(benchmark: Benchmark) -> None:
    if not benchmark.campaign_id:
        raise Refusal("imported", "An imported benchmark has no raw ratings.", status=404)
    refuse_if_retired(benchmark)


def ratings_file(benchmark: Benchmark, file_format: str) -> bytes:
    require_raw_ratings(benchmark)
    kind, judgments = benchmark.judgment, frozen_judgments(benchmark)
    return write_judgments(kind, judgments, file_format=file_format, simulated=benchmark.simulated)


def leaderboard_file(
    benchmark: Benchmark, file_format: str, measures: Collection[str] = ()
) -> bytes:
    """Each measure on the shared pairs, on its own and on all, in the order of the verdict."""
    found, parts = board(benchmark, measures), ("", "_low", "_high")
    verdict = find_verdict(benchmark).verdict
    ranked = {one.measure: one for one in verdict.standings}
    header = (
        *("measure", "groups", "pairs_shared"),
        *(name + part for name in CORRELATIONS for part in parts),
        *("own_spearman", "pairs_scored", "pairs_total", "pairs_drawn"),
        *(f"spearman_all{part}" for part in parts),
        *("contender", "max_loss", "left_out"),
    )
    rows = {}
    for run, standing in found.rows:
        name = run.measure.name
        shared: list[Cell] = [None] * (2 + len(CORRELATIONS) * len(parts))
        if standing:
            shared = [" ".join(standing.groups), found.ranking.pairs_shared]
            for correlation in CORRELATIONS:
                shared += _with_ends(getattr(standing.shared, correlation))
        own = (run.spearman, run.pairs_scored, benchmark.summary["pairs"], pairs_drawn(run))
        on_all: list[Cell] = [*[None] * 5, verdict.left_out.get(name)]
        if one := ranked.get(name):
            on_all = [*_with_ends(one.spearman_all), one.contender, one.max_loss, None]
        rows[name] = (name, *shared, *own, *on_all)
    ordered = [rows[name] for name in {**ranked, **rows} if name in rows]
    return write_table(header, ordered, file_format=file_format, simulated=benchmark.simulated)


def _with_ends(estimate: Estimate) -> list[Cell]:
    return [estimate.value, *(estimate.interval or (None, None))]
