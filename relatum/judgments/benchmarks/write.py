"""A benchmark in the form that gensim's `evaluate_word_pairs` reads."""

from relatum.files.detect import GENSIM_HEADER
from relatum.files.table import SIMULATED_REMARK
from relatum.judgments.benchmarks.benchmark import Benchmark


def write_for_gensim(benchmark: Benchmark) -> bytes:
    """Three fields and no quoting. A word like `#jazz` goes second, or its line is a comment."""
    lines = [f"{SIMULATED_REMARK}: this file shows the workings, and is no finding."]
    lines = [*lines * benchmark.simulated, "\t".join(GENSIM_HEADER)]
    for pair, score in zip(benchmark.pairs, benchmark.scores.tolist(), strict=True):
        words = pair[::-1] if pair.word1.startswith("#") else pair
        lines.append("\t".join([*words, repr(score).removesuffix(".0")]))
    return "".join(line + "\n" for line in lines).encode()
