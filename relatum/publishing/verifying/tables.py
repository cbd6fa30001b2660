"""A bundle's tables, read exactly as they were written, with no word tidied or guessed at."""

import hashlib
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from relatum.arrays import Floats
from relatum.errors import quoted
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.kinds import Judgment, Kind
from relatum.publishing.bundle.dataset import answers_file
from relatum.publishing.bundle.leaderboard import baseline_columns
from relatum.publishing.verifying.files import Files
from relatum.terms import MEANINGS, as_hashed, with_meaning
from relatum.words import WordPair

MAX_PAIRS = 250_000
MAX_ANSWERS = 5_000_000
_HASH_VERSION = 1


def read_scores(files: Files) -> Benchmark:
    rows = files.rows("scores.csv")
    header = _header(files, "scores.csv", rows, ["word1", "word2", "score"])
    first, second = (_word_reader(header, at) for at in (0, 1))
    pairs, scores = list[WordPair](), []
    for row in rows:
        if len(pairs) == MAX_PAIRS:
            raise files.too_large("pairs", MAX_PAIRS)
        pairs.append(WordPair(first(row), second(row)))
        scores.append(_number(files, "scores.csv", row[2]))
    if not pairs:
        raise files.malformed("scores.csv", "it has no pairs")
    return Benchmark(pairs, np.array(scores))


def read_baselines(files: Files, pairs: Sequence[WordPair], names: list[str]) -> dict[str, Floats]:
    file, table = "baselines.csv", np.empty((len(names), len(pairs)))
    rows = files.rows(file)
    header = _header(files, file, rows, ["word1", "word2", *baseline_columns(names)])
    first, second = (_word_reader(header, at) for at in (0, 1))
    for at, pair in enumerate(pairs):
        row = next(rows, None)
        if row is None or (first(row), second(row)) != pair:
            raise files.malformed(file, f"its pair {at + 1:,} is not that of scores.csv")
        cells = row[2 : 2 + len(names)]
        table[:, at] = [_number(files, file, cell) if cell else math.nan for cell in cells]
    if next(rows, None):
        raise files.malformed(file, "it has more pairs than scores.csv")
    return dict(zip(names, table, strict=True))


def read_answers(files: Files, kind: Kind, pairs: Sequence[WordPair]) -> list[Judgment]:
    file, place = answers_file(kind), {pair: at for at, pair in enumerate(pairs)}
    rows = files.rows(file)
    header = _header(files, file, rows, ["rater", *kind.columns])
    readers = [
        [_word_reader(header, at + side) for side in (1, 2)] for at in range(0, 2 * kind.size, 2)
    ]
    answers, chosen = list[Judgment](), kind.answers(range(1))[0]
    for row in rows:
        if len(answers) == MAX_ANSWERS:
            raise files.too_large("answers", MAX_ANSWERS)
        judged = tuple(place.get(WordPair(one(row), other(row)), -1) for one, other in readers)
        if -1 in judged or len(set(judged)) < kind.size:
            fault = f"its row {len(answers) + 1:,} is not about the pairs of scores.csv"
            raise files.malformed(file, fault)
        value = _number(files, file, row[1 + 2 * kind.size]) if kind.has_scale else chosen
        answers.append((sys.intern(row[0]), judged, value))
    return answers


def content_hash(
    answers: Sequence[Judgment], pairs: Sequence[WordPair], *, scale: object, simulated: object
) -> str:
    """The one that a benchmark version gets when it is frozen, and that its citation gives."""
    words = [tuple(map(as_hashed, pair)) for pair in pairs]
    rows: list[tuple[Any, ...]] = []
    for rater, (first, *others), value in answers:
        answer = [word for at in others for word in words[at]] if others else (value,)
        rows.append((*words[first], rater, *answer))
    rows.sort()
    digest = hashlib.sha256(json.dumps([_HASH_VERSION, scale, simulated, []])[:-2].encode())
    for start in range(0, len(rows), 10_000):  # The whole text would take much memory.
        digest.update(
            (", " * (start > 0) + json.dumps(rows[start : start + 10_000])[1:-1]).encode()
        )
    digest.update(b"]]")
    return digest.hexdigest()


def _header(files: Files, file: str, rows: Iterator[list[str]], start: list[str]) -> list[str]:
    header = next(rows)
    for at, name in enumerate(start):
        if header[at : at + 1] != [name]:
            raise files.malformed(file, f"its column {at + 1} is not {quoted(name)}")
    return header


def _word_reader(header: list[str], at: int) -> Callable[[list[str]], str]:
    """From a row to its word in the column `at`, with any meaning."""
    names = {kind: f"{header[at]}_{kind}" for kind in MEANINGS}
    places = {kind: header.index(name) for kind, name in names.items() if name in header}
    if not places:
        return lambda row: row[at]
    known: dict[tuple[str, ...], str] = {}

    def read(row: list[str]) -> str:
        key = (row[at], *(row[place] for place in places.values()))
        if key not in known:
            known[key] = with_meaning(key[0], dict(zip(places, key[1:], strict=True)))
        return known[key]

    return read


def _number(files: Files, file: str, cell: str) -> float:
    try:
        if math.isfinite(number := float(cell)):
            return number
    except ValueError:
        pass
    raise files.malformed(file, f"{quoted(cell)} is not a number")
