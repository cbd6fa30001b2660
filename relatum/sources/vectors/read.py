"""Files of word vectors, streamed: word2vec as text or binary, GloVe, fastText's .vec, and CSV."""

import io
import re
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from relatum.errors import InputError, Message, quoted
from relatum.files.cells import parse_number, split_cells
from relatum.files.input_file import InputFile, Progress, TableLike, unpacked
from relatum.files.text import MAX_LINE_LENGTH, detect_encoding
from relatum.sources.vectors.keys import find_keys
from relatum.sources.vectors.vectors import FLOAT, Vectors, write_vectors
from relatum.words import counted, label_key

Entries = Iterator[tuple[str, np.ndarray]]
MAX_DIMENSIONS = 20_000
_BLOCK = 1 << 20
_LONGEST_WORD = 10_000
_SAMPLE_LINES = 50
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*([0-9]{1,12})[ \t]+([0-9]{1,9})[ \t]*\r?\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TWO_NUMBERS = re.compile(rb"-?[0-9][-+0-9.,eE]* -?[0-9][-+0-9.,eE]*")
_STRAY_NUMBER = re.compile(r".*[ \t][+-]?[0-9]+\.[0-9]+(e[+-]?[0-9]+)?")
_NUMBERED = re.compile(r"[0-9]+[\t ,;][^\W\d]")
_NO_DIMENSION = {"count", "freq", "frequency", "id", "index", "rank"}
_MODELS = {
    b"\xba\x16\x4f\x2f": "a fastText model. Bring its .vec file.",
    **{
        bytes(
            [0x80, protocol]
        ): "a pickle, which could run code. Save the vectors in word2vec's format."
        for protocol in range(2, 6)
    },
    b"\x93NUMPY": "an array without words. Save the vectors in word2vec's format.",
}


def read_vectors(file: TableLike, *, only: Iterable[str] | None = None) -> Vectors:
    """Read word2vec, GloVe or fastText vectors into a temporary file.

    Args:
        file: A path, or a data frame with a word and its numbers on each row.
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
            facts = convert_vectors(file, out, only=only)
        except BaseException:
            path.unlink()
            raise
    vectors = Vectors.open(lambda: path.open("rb"))
    vectors = replace(vectors, reading=facts["reading"], first_keys=facts["first_keys"])
    weakref.finalize(vectors, path.unlink, missing_ok=True)
    return vectors


def convert_vectors(
    file: TableLike,
    out: IO[bytes],
    *,
    only: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Write a user's vectors to `out`, in the form that `Vectors.open` reads."""
    file = InputFile.of(file)
    with unpacked(file) as (stream, _):
        start = stream.read(_BLOCK)
    # These formats are UTF-8 by definition, unless an editor saved them as UTF-16.
    encoding = found if (found := detect_encoding(file)).startswith("utf") else "utf-8"
    for magic, what in _MODELS.items():
        if start.startswith(magic) and not _has_numbers(start):
            raise InputError(file.name, f"this is {what}", code="model_file")
    header = _HEADER.match(start)
    binary = header if header and _is_binary(start[header.end() :]) else None

    def entries(reader: _Reader) -> Generator[tuple[str, np.ndarray], None, None]:
        with unpacked(file) as (stream, share_read):
            reader.tick = lambda: progress and progress(share_read())
            if binary:
                stream.read(binary.end())
                yield from reader.binary(stream, int(binary[1]), int(binary[2]))
            else:
                yield from reader.text(stream, encoding)

    with closing(entries(probe := _Reader(file, None))) as first:
        first_keys = [key for key, _ in islice(first, _SAMPLE_LINES)]
    keys = find_keys(file, first_keys)
    reader = _Reader(file, only, keys.word_in if keys else None)
    reader.notes += [keys.note] if keys else []
    facts = write_vectors(out, entries(reader), probe.dimensions, reader.notes, reader.word_in)
    taken = f"{counted(reader.seen, 'vector')} of {reader.dimensions:,} dimensions"
    form = "word2vec's binary form" if binary else "text"
    reading = Message("reading", f"{file.name}: {taken} ({form}).")
    return facts | {"reading": reading, "first_keys": first_keys}


def _has_numbers(body: bytes) -> bool:
    """Whether one of the first lines ends in written numbers. Its word may hold any bytes."""
    lines = body.lstrip().splitlines()[:3]
    return any(_TWO_NUMBERS.fullmatch(b" ".join(line.split()[1:][-2:])) for line in lines)


def _is_binary(body: bytes) -> bool:
    """Floats as bytes hold control characters or, in a tiny file, give no line of numbers."""
    first_line = re.split(rb"[\r\n]", body.lstrip(), maxsplit=1)[0].split()
    if not first_line or _has_numbers(body):
        return False
    return bool(_CONTROL.search(body[:4096])) or not re.fullmatch(rb"[ -~]+", first_line[-1])


class _Reader:
    def __init__(
        self,
        file: InputFile,
        only: Iterable[str] | None,
        word_in: Callable[[str], str | None] | None = None,
    ) -> None:
        self.file, self.word_in = file, word_in
        self.tick: Callable[[], object] = lambda: None
        self.dimensions, self.notes = 0, list[str]()
        self.seen = self._broken = 0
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
                    cause = f"the file is damaged or incomplete at vector {self.seen + 1:,}."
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
        start = line[:_LONGEST_WORD].partition(" ")[0].partition("\t")[0]
        skip = bool(start.strip("_")) and not self._is_wanted(start)
        self._broken += skip and "\ufffd" in start
        self.seen += skip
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
        self.seen += 1
        self._broken += "\ufffd" in word
        if self.seen % 20_000 == 0:
            self.tick()
        return self._is_wanted(word)

    def _is_wanted(self, key: str) -> bool:
        if self._wanted is None or label_key(key) in self._wanted:
            return True
        return self.word_in is not None and label_key(self.word_in(key) or "") in self._wanted

    def _finish(self, count: int | None) -> None:
        name, seen = self.file.name, self.seen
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
