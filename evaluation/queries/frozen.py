"""The answers behind a benchmark version, as one compressed array.

Format 1 is zlib around little-endian doubles, a row for each answer: the rater's place among
`raters`, the answer, and the places of its pairs among the benchmark's.
"""

import zlib
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from annotate.models.words import PAIR_COLUMNS, stored_pair
from evaluation.models import Benchmark, FrozenAnswers
from relatum.judgments.kinds import Judgment, Judgments

_ROWS_AT_ONCE = 10_000


def packed(rows: Iterable[Judgment], *, size: int) -> FrozenAnswers:
    """Unsaved, and without its benchmark. Each of the `rows` has `size` pairs."""
    raters: dict[str, int] = {}
    numbers = ((raters.setdefault(who, len(raters)), value, *pairs) for who, pairs, value in rows)
    table = np.fromiter(numbers, np.dtype(("<f8", 2 + size)))
    return FrozenAnswers(content=zlib.compress(table.tobytes()), raters=list(raters))


def frozen_raters(benchmark: Benchmark) -> list[str]:
    """The pseudonyms of those whose answers it holds."""
    stored = FrozenAnswers.objects.filter(benchmark=benchmark)
    return stored.values_list("raters", flat=True).first() or []


def frozen_judgments(benchmark: Benchmark, *, without: Collection[str] = ()) -> Judgments:
    """In the order in which they were frozen, and without those of some raters."""
    stored = FrozenAnswers.objects.filter(benchmark=benchmark).first()
    pairs = [stored_pair(*row) for row in benchmark.pairs.values_list(*PAIR_COLUMNS)]
    kind, left_out = benchmark.judgment, set(without)
    rows = _unpacked(stored, size=kind.size) if stored else ()
    return kind.collect(pairs, (row for row in rows if row[0] not in left_out))


def _unpacked(stored: FrozenAnswers, *, size: int) -> Iterator[Judgment]:
    table = np.frombuffer(zlib.decompress(stored.content), "<f8").reshape(-1, 2 + size)
    for at in range(0, len(table), _ROWS_AT_ONCE):
        some = table[at : at + _ROWS_AT_ONCE]
        for places, value in zip(some.astype(np.int64).tolist(), some[:, 1].tolist(), strict=True):
            yield stored.raters[places[0]], tuple(places[2:]), value
