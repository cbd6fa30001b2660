"""One of the two sets that are compared, from whatever form it comes in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints
from relatum.errors import InputError
from relatum.evaluation.contrast.points import Points
from relatum.files.input_file import TableLike
from relatum.files.table import TableFormat
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.read import read_benchmark
from relatum.judgments.files import choices_in, read_choices
from relatum.judgments.kinds import KINDS, Judgments, Kind
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import RATINGS, read_ratings
from relatum.words import WordPair


@dataclass(frozen=True)
class Side:
    name: str
    pairs: list[WordPair]
    scores: Floats
    """NaN for a pair that nobody judged."""
    points: Points | None = None
    """None if only the scores are known."""
    score_is: str = "Score"
    simulated: bool = False
    reading: str = ""
    notes: tuple[str, ...] = ()
    listable: NDArray[np.bool_] | None = None
    """The pairs whose scores may be shown one by one; None for all."""

    @classmethod
    def of_judgments(
        cls, kind: Kind, judgments: Judgments, *, name: str, simulated: bool = False
    ) -> "Side":
        points, pairs = Points.of(kind, judgments), list(judgments.pairs)
        return cls(name, pairs, points.scores, points, kind.terms.score, simulated)

    @classmethod
    def of_scores(cls, benchmark: Benchmark, *, name: str) -> "Side":
        return cls(name, benchmark.pairs, benchmark.scores, simulated=benchmark.simulated)

    def at(self, places: Ints) -> "Side":
        """With each pair moved to its place, or dropped at -1. Pairs in one place are pooled."""
        size, kept = int(places.max()) + 1, places >= 0
        pairs = [self.pairs[at] for at in first_at(places)]
        if self.points:
            points = self.points.renumbered(places, size)
            may = None if self.listable is None else ~np.isin(range(size), places[~self.listable])
            return replace(self, pairs=pairs, scores=points.scores, points=points, listable=may)
        scores = np.bincount(places[kept], self.scores[kept]) / np.bincount(places[kept])
        return replace(self, pairs=pairs, scores=scores)


def first_at(places: Ints) -> Ints:
    """For each place, the first pair that goes there."""
    found, first = np.unique(places, return_index=True)
    return first[found >= 0]


def side_of(given: object, *, name: str) -> Side | None:
    """None unless it is a benchmark, or judgments of a known kind."""
    if isinstance(given, Benchmark):
        return Side.of_scores(given, name=name)
    for kind in KINDS.values():
        if isinstance(given, type(kind.collect([], []))):
            simulated = getattr(given, "simulated", False)
            return Side.of_judgments(kind, given, name=name, simulated=simulated)
    return None


def read_side(file: TableLike, *, name: str, table_format: TableFormat | None = None) -> Side:
    """Read raw ratings or choices or, from a table that has no raters, its scores."""
    file = list(file) if isinstance(file, Iterator) else file  # It is read more than once.
    table = RATINGS.open(file, table_format)
    if kind := choices_in(table):
        notes = list(table.notes)
        choices, reading = read_choices(table, kind, notes)
        side = Side.of_judgments(kind, choices, name=name, simulated=table.simulated)
        return replace(side, reading=reading, notes=tuple(notes))
    read: Ratings | Benchmark
    try:
        read = read_ratings(file, table_format=table_format)
        side = Side.of_judgments(RATING, read, name=name, simulated=read.simulated)
    except InputError as error:
        if error.code not in ("no_rater_columns", "scores_not_ratings"):
            raise
        read = read_benchmark(file, table_format=table_format)
        side = Side.of_scores(read, name=name)
    return replace(side, reading=read.reading, notes=read.notes)
