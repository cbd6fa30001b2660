"""Text files, folders and archives as a corpus of documents."""

import json
import re
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath
from typing import Literal

import numpy as np

from relatum.errors import InputError, unknown
from relatum.files.input_file import FileLike, InputFile, Progress, open_member
from relatum.files.text import detect_encoding, text_lines
from relatum.sources.corpus.corpus import Corpus, tokenise

Documents = Literal["line", "paragraph", "file"]
DOCUMENTS = ("line", "paragraph", "file")
MAX_TOKENS = 200_000_000
_NO_DOCUMENT = re.compile(r"(?i:(readme|licen[cs]e)(\.\w+)?|thumbs\.db)|CONTENTS")
_TAGGED = re.compile(r"\S+/[^\s/]{1,20}")
_TAG = re.compile(r"/[^\s/]+(?=\s|$)")
_PIECE = re.compile(r".{1,100000}\S*", re.S)
_TEXT_FIELDS = ("text", "content", "body", "abstract", "sentence")
_SAMPLE_LINES = 20
_LONGEST_LINE = 200_000_000  # Some corpora are a single line.


def read_corpus(
    source: FileLike, *, documents: Documents | None = None, progress: Progress | None = None
) -> Corpus:
    """Read a text file, or a folder or archive of them. Lines may be JSON with a `text`, or tagged.

    Args:
        source: A path, as text or a `Path`.
        documents: `line`, `paragraph` or `file`. By default each of several files is a document,
            and so is each line of a single one.
        progress: Called with the share that is done.

    Returns:
        The corpus.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> relatum.read_corpus("corpus.txt").documents
        4
    """
    if documents and documents not in DOCUMENTS:
        raise unknown("kind of document", documents, DOCUMENTS)
    name = source.name if isinstance(source, InputFile) else str(source)
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    tokens, bounds, notes = array("i"), array("q", [0]), set[str]()
    with _members(source) as files:
        unit = documents or ("file" if len(files) > 1 else "line")
        for done, file in enumerate(files):
            lines = _plain_lines(file, notes, progress if len(files) == 1 else None)
            for document in _split(lines, unit):
                for piece in (found for line in document for found in _PIECE.findall(line)):
                    tokens.extend(map(numbers.__getitem__, tokenise(piece)))
                    if len(tokens) > MAX_TOKENS:
                        raise InputError(
                            name,
                            f"the corpus has more than {MAX_TOKENS:,} words.",
                            code="too_many_words",
                        )
                if len(tokens) > bounds[-1]:
                    bounds.append(len(tokens))
            if progress and done % 100 == 0:
                progress(done / len(files))
    if not tokens:
        raise InputError(name, "the corpus holds no words.", code="no_words")
    if len(bounds) == 2:
        notes.add("the whole text is one document, so no two words are ever apart.")
    found, words = np.frombuffer(tokens, dtype=np.int32), list(numbers)
    counts = np.bincount(found).tolist()
    order = sorted(range(len(words)), key=lambda at: (-counts[at], words[at]))
    ranks = np.argsort(order).astype(np.int32)
    named_notes = [f"{name}: {note}" for note in sorted(notes)]
    return Corpus([words[at] for at in order], ranks[found], np.array(bounds), named_notes)


def corpus_texts(source: FileLike, documents: Documents | None = None) -> Iterator[Iterable[str]]:
    """The lines of each document of a corpus, as `read_corpus` finds them."""
    with _members(source) as files:
        for file in files:
            lines = _plain_lines(file, set(), None)
            yield from _split(lines, documents or ("file" if len(files) > 1 else "line"))


@contextmanager
def _members(source: FileLike) -> Iterator[list[InputFile]]:
    """The texts of a folder, zip or tar, less any readme and hidden files; or the file itself."""
    if not isinstance(source, InputFile) and Path(source).is_dir():
        paths = (path for path in sorted(Path(source).rglob("*")) if path.is_file())
        inside = _texts([path.relative_to(source).as_posix() for path in paths])
        yield [InputFile.of(Path(source, name)) for name in inside]
        return
    file = InputFile.of(source)
    if members := file.tar_members:
        yield [members[name] for name in _texts(sorted(members))]
        return
    with ExitStack() as stack:
        try:
            archive = zipfile.ZipFile(stack.enter_context(file.opener()))
        except (OSError, zipfile.BadZipFile):
            archive = None  # Reading it as text names any fault.
        if archive is None or {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            yield [file]
            return
        yield [
            InputFile(f"{file.name}, {member}", partial(open_member, file, archive, member))
            for member in _texts(sorted(archive.namelist()))
        ]


def _texts(names: list[str]) -> list[str]:
    # NLTK's corpora list their categories beside their table of contents.
    listings = {
        str(PurePosixPath(n).with_name("cats.txt")) for n in names if n.endswith("CONTENTS")
    }
    return [name for name in names if name not in listings and _is_text(name)]


def _is_text(name: str) -> bool:
    parts = PurePosixPath(name).parts
    hidden = any(part.startswith((".", "__MACOSX")) for part in parts)
    return bool(parts) and not (hidden or name.endswith("/") or _NO_DOCUMENT.fullmatch(parts[-1]))


def _plain_lines(file: InputFile, notes: set[str], progress: Progress | None) -> Iterator[str]:
    if not (encoding := detect_encoding(file)).startswith("utf"):
        notes.add(f"some text is not UTF-8, and was read as {encoding}. If in doubt, convert it.")
    numbered = text_lines(file, progress, encoding=encoding, longest=_LONGEST_LINE)
    start = list(islice(numbered, _SAMPLE_LINES))
    sample = " ".join(line[:1000] for _, line in start).split()
    lines = chain(start, numbered)
    if re.match(r'\[\s*\{\s*"', " ".join(sample[:3])):
        raise InputError(
            file.name, "this is a JSON list. Write one object on each line.", code="json_list"
        )
    if re.match(r'\{\s*"', " ".join(sample[:2])):
        return (_json_text(file, number, line) for number, line in lines)
    if sample and sum(bool(_TAGGED.fullmatch(word)) for word in sample) > 0.9 * len(sample):
        notes.add("the tags after the words, as in “dog/nn”, were left out.")
        return (_TAG.sub("", line) for _, line in lines)
    return (line for _, line in lines)


def _json_text(file: InputFile, number: int, line: str) -> str:
    try:
        record = json.loads(line) if line.strip() else {"text": ""}
        return next(record[name] for name in _TEXT_FIELDS if isinstance(record.get(name), str))
    except (ValueError, AttributeError, StopIteration, RecursionError):
        cause = "each line of JSON must be an object with a “text”."
        raise InputError(file.name, cause, line=number, code="not_an_object") from None


def _split(lines: Iterator[str], unit: str) -> Iterable[Iterable[str]]:
    if unit == "line":
        return ([line] for line in lines)
    if unit == "paragraph":
        return (run for _, run in groupby(lines, key=lambda line: not line.strip()))
    return [lines]
