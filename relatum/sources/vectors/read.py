"""Files of word vectors, streamed: word2vec as text or binary, GloVe, fastText's .vec, and CSV."""

import io
import re
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from relatum.errors import InputError, quoted
from relatum.files.cells import parse_number, split_cells
from relatum.files.input_file import FileLike, InputFile, Progress, unpacked
from relatum.files.text import MAX_LINE_LENGTH, refuse_other_formats, wide_encoding
from relatum.sources.vectors.vectors import FLOAT, Vectors, write_vectors
from relatum.words import label_key

Entries = Iterator[tuple[str, np.ndarray]]
MAX_DIMENSIONS = 20_000
_BLOCK = 1 << 20
_LONGEST_WORD = 10_000
_SAMPLE_LINES = 50
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*([0-9]{1,12})[ \t]+([0-9]{1,9})[ \t]*\r?\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_NUMBER = re.compile(r".*[ \t][+-]?[0-9]+\.[0-9]+(e[+-]?[0-9]+)?")
_NUMBERED = re.compile(r"[0-9]+[\t ,;][^\W\d]")
_NO_DIMENSION = {"count", "freq", "frequency", "id", "index", "rank"}
_MODELS = {
    b"\xba\x16\x4f\x2f": "a fastText model. Bring its .vec file.",
    b"\x80": "a pickle, which could run code. Save the vectors in word2vec's format.",
    b"\x93NUMPY": "an array without words. Save the vectors in word2vec's format.",
}


def read_vectors(file: FileLike, *, only: Iterable[str] | None = None) -> Vectors:
    """Read word2vec, GloVe or fastText vectors into a temporary file.

    Args:
        file: A path, as text or a `Path`.
        only: The words that are needed. Naming them is much faster.

    Returns:
        The vectors, for the measure `vector-cosine`.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> vectors = relatum.read_vectors("vectors.txt")
        >>> vectors.count, vectors.dimensions
        (3, 2)
    """
    with tempfile.NamedTemporaryFile(prefix="relatum-", delete=False) as out:
        path = Path(out.name)
        try:
            convert_vectors(file, out, only=only)
        except BaseException:
            path.unlink()
            raise
    vectors = Vectors.open(lambda: path.open("rb"))
    weakref.finalize(vectors, path.unlink, missing_ok=True)
    return vectors


def convert_vectors(
    file: FileLike,
    out: IO[bytes],
    *,
    only: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Write a user's vectors to `out`, in the form that `Vectors.open` reads."""
    file = InputFile.of(file)
    with unpacked(file) as (stream, _):
        start = stream.read(_BLOCK)
    refuse_other_formats(file, start)
    for magic, what in _MODELS.items():
        if start.startswith(magic):
            raise InputError(file.name, f"this is {what}", code="model_file")
    with unpacked(file) as (stream, share_read):
        reader = _Reader(file, only, lambda: progress and progress(share_read()))
        header = _HEADER.match(start)
        if header and _is_binary(start[header.end() :]):
            stream.read(header.end())
            entries = reader.binary(stream, int(header[1]), int(header[2]))
        else:
            entries = reader.text(stream, wide_encoding(start) or "utf-8")
        first = list(islice(entries, 1))  # Reading it settles the dimensions.
        return write_vectors(out, chain(first, entries), reader.dimensions, reader.notes)


def _is_binary(body: bytes) -> bool:
    """Floats as bytes hold control characters or, in a tiny file, give no line of numbers."""
    first_line = re.split(rb"[\r\n]", body.lstrip(), maxsplit=1)[0].split()
    return bool(first_line) and (
        bool(_CONTROL.search(body[:4096])) or not re.fullmatch(rb"[ -~]+", first_line[-1])
    )


class _Reader:
    def __init__(
        self, file: InputFile, only: Iterable[str] | None, tick: Callable[[], object]
    ) -> None:
        self.file, self.tick = file, tick
        self.dimensions, self.notes = 0, list[str]()
        self._seen = self._broken = 0
        self._wanted = None
        if only is not None:
            keys = {label_key(word) for word in only}
            self._wanted = keys | {part for key in keys for part in re.split(r"[ -]", key)}

    def binary(self, stream: IO[bytes], count: int, dimensions: int) -> Entries:
        self._settle(dimensions)
        size, buffer, at = dimensions * FLOAT.itemsize, b"", 0
        while True:
            if len(buffer) - at < size + _LONGEST_WORD:
                buffer, at = buffer[at:] + stream.read(_BLOCK), 0
            end = buffer.find(b" ", at, at + _LONGEST_WORD)
            if end < 0 or end + 1 + size > len(buffer):
                if buffer[at:].strip():
                    cause = f"the file is damaged or incomplete at vector {self._seen + 1:,}."
                    raise InputError(self.file.name, cause, code="damaged_file")
                break
            word = buffer[at:end].lstrip(b"\r\n").decode(errors="replace")
            if self._take(word):
                yield word, self._finite(word, np.frombuffer(buffer, FLOAT, dimensions, end + 1))
            at = end + 1 + size
        self._finish(count)

    def text(self, stream: IO[bytes], encoding: str) -> Entries:
        lines = self._lines(stream, encoding)
        sample, count = list(islice(lines, _SAMPLE_LINES)), None
        if len(sample) > 1 and (header := _HEADER.fullmatch(f"{sample[0][1]}\n".encode())):
            count, sample = int(header[1]), sample[1:]
            separator, dimensions = " ", int(header[2])
        else:
            separator, dimensions = _layout([line for _, line in sample])
            if sample and _names_columns(names := split_cells(sample[0][1], separator)):
                sample = sample[1:]
                if other := _NO_DIMENSION.intersection(map(str.lower, names[1:])):
                    cause = f"the column {quoted(other.pop())} is not a dimension. Remove it."
                    raise InputError(self.file.name, cause, code="not_a_dimension")
            if len(sample) > 1 and all(_NUMBERED.match(line) for _, line in sample):
                raise InputError(
                    self.file.name,
                    "the rows are numbered. Remove that column.",
                    code="numbered_rows",
                )
        self._settle(dimensions)
        for number, line in chain(sample, lines):
            if self._wanted and separator == " " and self._can_skip(line):
                continue
            word, *numbers = (
                line.replace("\t", " ").rsplit(" ", dimensions)
                if separator == " "
                else split_cells(line, separator)
            )
            if separator == " " and ("" in numbers or "  " in word):
                word, *numbers = line.rsplit(None, dimensions)
            if len(numbers) != dimensions or _STRAY_NUMBER.fullmatch(word):
                cause = f"the line does not hold a word and {dimensions} numbers."
                raise InputError(self.file.name, cause, line=number, code="wrong_cell_count")
            if self._take(word):
                yield word, self._finite(word, self._parse(numbers, number), number)
        self._finish(count)

    def _lines(self, stream: IO[bytes], encoding: str) -> Iterator[tuple[int, str]]:
        text = io.TextIOWrapper(cast(io.BufferedReader, stream), encoding, errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH or "\0" in line[:100]:
                raise InputError(
                    self.file.name,
                    "this is not a file of word vectors.",
                    line=number,
                    code="not_vectors",
                )
            if line := line.rstrip(" \t\n\x1a").removeprefix("\ufeff"):
                yield number, line
        text.detach()

    def _can_skip(self, line: str) -> bool:
        """Whether a line's first piece shows that its word is not wanted, without splitting it."""
        start = label_key(line[:_LONGEST_WORD].partition(" ")[0].partition("\t")[0])
        skip = bool(start) and start not in (self._wanted or ())
        self._seen += skip
        return skip

    def _parse(self, numbers: list[str], line: int) -> np.ndarray:
        try:
            return np.array(numbers, dtype=np.float64)
        except ValueError:
            parsed = [parse_number(number) for number in numbers]
        if None in parsed:
            cause = f"{quoted(numbers[parsed.index(None)])} is not a number."
            raise InputError(self.file.name, cause, line=line, code="bad_number")
        return np.array(parsed)

    def _finite(self, word: str, vector: np.ndarray, line: int | None = None) -> np.ndarray:
        if not np.abs(vector).max() <= np.finfo(FLOAT).max:
            cause = f"the vector of {quoted(word)} holds a value that is not a finite number."
            raise InputError(self.file.name, cause, line=line, code="not_finite")
        return vector

    def _settle(self, dimensions: int) -> None:
        if not 2 <= dimensions <= MAX_DIMENSIONS:
            cause = f"word vectors are a word and 2 to {MAX_DIMENSIONS:,} numbers on each line."
            raise InputError(self.file.name, cause, code="bad_dimensions")
        self.dimensions = dimensions

    def _take(self, word: str) -> bool:
        self._seen += 1
        self._broken += "\ufffd" in word
        if self._seen % 20_000 == 0:
            self.tick()
        return self._wanted is None or label_key(word) in self._wanted

    def _finish(self, count: int | None) -> None:
        name, seen = self.file.name, self._seen
        if count is not None and count - seen > 1:
            cause = f"the header promises {count:,} vectors, but the file ends after {seen:,}."
            raise InputError(name, cause, code="too_few_vectors")
        if count not in (None, seen):
            self.notes.append(f"{name}: the header counts {count:,} vectors; there are {seen:,}.")
        if self._broken:
            self.notes.append(f"{name}: some words are not valid UTF-8 ({self._broken:,}).")


def _layout(lines: list[str]) -> tuple[str, int]:
    """The separator after which most lines end in most numbers, and how many those are."""

    def dimensions(separator: str) -> int:
        found: Counter[int] = Counter()
        for line in lines:
            cells = line.split() if separator == " " else split_cells(line, separator)
            numeric = [parse_number(cell) is not None for cell in reversed(cells[1:])]
            found[[*numeric, False].index(False)] += 1
        return min(found, key=lambda size: (-found[size], size), default=0)

    return max(((s, dimensions(s)) for s in (";", ",", " ")), key=lambda layout: layout[1])


def _names_columns(cells: list[str]) -> bool:
    """A table's header names its columns, or numbers them as pandas does."""
    counted = ([str(at + start) for at in range(len(cells) - 1)] for start in (0, 1))
    numbered = len(cells) > 3 and cells[1:] in counted
    return numbered or all(parse_number(cell) is None for cell in cells[1:])
