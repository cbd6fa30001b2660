"""A benchmark version's files."""

from http import HTTPStatus

from evaluation.models import Benchmark
from evaluation.queries import frozen_judgments, leaderboard
from projects.errors import Refusal
from relatum.judgments import write_judgments
from relatum.tables.write import write_table

_SIMULATED = b"# Simulated raters: this file shows the workings, and is no finding.\n"


def benchmark_file(benchmark: Benchmark, style: str) -> bytes:
    """TSV has the three columns that gensim reads; the others add each pair's statistics."""
    pairs = benchmark.pairs.all()
    if style == "tsv":
        scores = [(*pair.words, pair.mean) for pair in pairs]
        table = write_table(("# word1", "word2", "score"), scores, style=style)
        return _SIMULATED * benchmark.simulated + table
    header = ("word1", "word2", "score", "n", "sd", "adjusted", "chosen_by")
    rows = [(*p.words, p.mean, p.n, p.sd, p.adjusted, p.chosen_by) for p in pairs]
    return write_table(header, rows, style=style, simulated=benchmark.simulated)


def ratings_file(benchmark: Benchmark, style: str) -> bytes:
    if benchmark.retired_at:
        cause = "A rater withdrew, so this version's raw ratings are retired. Take a later version."
        raise Refusal("retired", cause, status=HTTPStatus.GONE)
    return write_judgments(frozen_judgments(benchmark), style=style, simulated=benchmark.simulated)


def leaderboard_file(benchmark: Benchmark, style: str) -> bytes:
    header = ("measure", "spearman", "low", "high", "pearson", "pairs_scored", "pairs_total")
    total = benchmark.summary["pairs"]
    rows = [
        (run.measure.name, run.spearman, *run.spearman_ci, run.pearson, run.pairs_scored, total)
        for run in leaderboard(benchmark)
    ]
    return write_table(header, rows, style=style, simulated=benchmark.simulated)


BENCHMARK_FILES = {
    "benchmark": benchmark_file,
    "ratings": ratings_file,
    "leaderboard": leaderboard_file,
}
