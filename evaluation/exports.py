"""A benchmark version's files."""

from collections.abc import Callable, Collection, Sequence
from http import HTTPStatus

from evaluation.models import Benchmark, BenchmarkPair
from evaluation.queries import frozen_judgments, scored_pairs
from evaluation.rankings import board, pairs_drawn
from projects.errors import Refusal
from relatum.bundle.dataset import SCORE_COLUMNS
from relatum.judgments import write_judgments
from relatum.pairs.write import write_for_gensim
from relatum.scoring.evaluate import CORRELATIONS
from relatum.tables.write import Cell, write_table


def benchmark_file(benchmark: Benchmark, style: str) -> bytes:
    """TSV has the three columns that gensim reads; the others add each pair's statistics."""
    if style == "tsv":
        return write_for_gensim(scored_pairs(benchmark))
    rows = score_rows(benchmark)
    return write_table(list(SCORE_COLUMNS), rows, style=style, simulated=benchmark.simulated)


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

    return list(map(row, benchmark.pairs.all()))


def require_raw_ratings(benchmark: Benchmark) -> None:
    if not benchmark.campaign_id:
        raise Refusal("imported", "An imported benchmark has no raw ratings.", status=404)
    if benchmark.retired_at:
        cause = "A rater withdrew, so this version's raw ratings are retired. Take a later version."
        raise Refusal("retired", cause, status=HTTPStatus.GONE)


def ratings_file(benchmark: Benchmark, style: str) -> bytes:
    require_raw_ratings(benchmark)
    return write_judgments(frozen_judgments(benchmark), style=style, simulated=benchmark.simulated)


def leaderboard_file(benchmark: Benchmark, style: str, measures: Collection[str] = ()) -> bytes:
    """The ranking on shared pairs, with each measure's own coverage and score beside it."""
    found, parts = board(benchmark, measures), ("", "_low", "_high")
    header = (
        *("measure", "groups", "pairs_shared"),
        *(name + part for name in CORRELATIONS for part in parts),
        *("own_spearman", "pairs_scored", "pairs_total", "pairs_drawn"),
    )
    rows = []
    for run, standing in found.rows:
        shared: list[Cell] = [None] * (2 + len(CORRELATIONS) * len(parts))
        if standing:
            shared = [" ".join(standing.groups), found.ranking.pairs_shared]
            for estimate in (getattr(standing.shared, name) for name in CORRELATIONS):
                shared += [estimate.value, *(estimate.interval or (None, None))]
        own = (run.spearman, run.pairs_scored, benchmark.summary["pairs"], pairs_drawn(run))
        rows.append((run.measure.name, *shared, *own))
    return write_table(header, rows, style=style, simulated=benchmark.simulated)


BENCHMARK_FILES: dict[str, Callable[[Benchmark, str], bytes]] = {
    "benchmark": benchmark_file,
    "ratings": ratings_file,
    "leaderboard": leaderboard_file,
}
