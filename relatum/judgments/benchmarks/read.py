"""Files of word pairs with people's scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relatum.arrays import Floats
from relatum.files.cells import parse_number
from relatum.files.input_file import FileLike
from relatum.files.pairs import SCORED_PAIRS, read_scored_rows
from relatum.files.table import Row, Table, TableFormat, column_key
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.standard import recognise

_DEVIATION_NAMES = ("sd", "std", "stdev", "stddev", "sdsimlex")
_COUNT_NAMES = ("n", "count", "ratings")


def read_benchmark(
    file: FileLike,
    *,
    score_column: str | None = None,
    word_columns: tuple[str, str] | None = None,
    table_format: TableFormat | None = None,
) -> Benchmark:
    """Read two words and a score a row. Repeated and identical pairs are kept, with a note.

    Args:
        file: A path, as text or a `Path`.
        score_column: By header, or by number from 1. By default it is recognised.
        word_columns: Likewise, for the two words.
        table_format: Corrections to what the reader detects.

    Returns:
        The pairs and scores, in the file's order.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> benchmark.pairs[0], float(benchmark.scores[0])
        (WordPair(word1='cat', word2='dog'), 8.0)
    """
    table = SCORED_PAIRS.open(file, table_format)
    rows = table.all_rows()
    pairs, scores, notes = read_scored_rows(table, rows, word_columns, score_column)
    if repeats := sum(count - 1 for count in Counter(pair.key for pair in pairs).values()):
        notes.append(f"{table.file.name}: rows that repeat an earlier pair are kept ({repeats}).")
    if identical := sum(pair.is_identical for pair in pairs):
        notes.append(f"{table.file.name}: some rows pair a word with itself ({identical}).")
    deviations, counts = (_column(table, rows, names) for names in (_DEVIATION_NAMES, _COUNT_NAMES))
    benchmark = Benchmark(
        pairs,
        scores,
        tuple(notes),
        name=table.file.stem,
        deviations=deviations,
        counts=counts,
        simulated=table.simulated,
    ).weighted()
    known = recognise(benchmark)
    return replace(benchmark, name=known.name, scale=known.scale) if known else benchmark


def _column(table: Table, rows: Sequence[Row], names: Sequence[str]) -> Floats | None:
    """The numbers in the column with one of these names, NaN where a cell has none."""
    keys = [column_key(name) for name in table.header or []]
    at = next((keys.index(name) for name in names if name in keys), None)
    if at is None:
        return None
    cells = (cells[at] if at < len(cells) else "" for _, cells in rows)
    return np.array([parse_number(cell) for cell in cells], dtype=np.float64)
