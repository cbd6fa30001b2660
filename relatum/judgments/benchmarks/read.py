"""Files of word pairs with people's scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relatum.arrays import Floats
from relatum.errors import warned
from relatum.files.cells import parse_number
from relatum.files.input_file import TableLike
from relatum.files.missing import far_off, likely_codes, wants_check
from relatum.files.pairs import find_words
from relatum.files.scores import SCORED_PAIRS, find_score, read_scored_rows
from relatum.files.table import Row, TableFormat, find_named
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.standard import recognise

_DEVIATION_NAMES = ("sd", "std", "stdev", "stddev", "sdsimlex", "sdrelatedness")
_COUNT_NAMES = ("n", "count", "ratings")


def read_benchmark(
    file: TableLike,
    *,
    score_column: str | None = None,
    word_columns: tuple[str, str] | None = None,
    table_format: TableFormat | None = None,
) -> Benchmark:
    """Read two words and a score a row. Repeated and identical pairs are kept, with a note.

    Args:
        file: A path, a data frame, or a list of tuples.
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
    first, second = map(table.locate, word_columns) if word_columns else find_words(table)
    column = table.locate(score_column) if score_column else find_score(table, (first, second))
    read = read_scored_rows(table, (first, second), column)
    pairs, scores, notes = read.pairs, read.scores, read.notes
    if wants_check(table) and (codes := likely_codes(scores)):
        line = read.rows[int(np.isin(scores, codes).argmax())][0]
        raise far_off(table, line, codes, scores, what="score")
    if repeats := sum(count - 1 for count in Counter(pair.key for pair in pairs).values()):
        notes.append(f"{table.file.name}: rows that repeat an earlier pair are kept ({repeats}).")
    if identical := sum(pair.is_identical for pair in pairs):
        notes.append(f"{table.file.name}: some rows pair a word with itself ({identical}).")
    spread = [find_named(table.header or [], names) for names in (_DEVIATION_NAMES, _COUNT_NAMES)]
    deviations, counts = (None if at is None else _numbers(read.rows, at) for at in spread)
    used = [*read.used, *(at for at in spread if at is not None)]
    benchmark = Benchmark(
        pairs,
        scores,
        tuple(notes),
        name=table.file.stem,
        deviations=deviations,
        counts=counts,
        simulated=table.simulated,
        reading=table.describe_reading(read.taken, used),
    ).weighted()
    known = recognise(benchmark)
    return replace(benchmark, name=known.name, scale=known.scale) if known else benchmark


def as_benchmark(given: Benchmark | TableLike) -> Benchmark:
    """A benchmark as it is, or one read from a table, with a warning for each note."""
    return given if isinstance(given, Benchmark) else warned(read_benchmark(given))


def _numbers(rows: Sequence[Row], at: int) -> Floats:
    """The numbers in a column, NaN where a cell has none."""
    cells = (cells[at] if at < len(cells) else "" for _, cells in rows)
    return np.array([parse_number(cell) for cell in cells], dtype=np.float64)
