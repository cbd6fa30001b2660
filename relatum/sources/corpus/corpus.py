"""A text corpus as one array of numbered words, in which phrases are found too."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex

from relatum.arrays import File, Floats, Ints, load_arrays, save_arrays
from relatum.sources.taxonomy.counts import WordCounts
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.words import counted

FORMAT_VERSION = 2
"""Version 1 has no terms."""
_TOKEN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}+)*(?:(?:\+\+|#)(?![\p{L}\p{N}]))?")


def tokenise(text: str) -> list[str]:
    """Lower-case runs of letters and digits. A hyphen parts words; `don't`, `c++` and `c#` hold."""
    return words_as_written(text.lower())


def words_as_written(text: str) -> list[str]:
    """As `tokenise`, but with their capitals."""
    text = unicodedata.normalize("NFC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return [token.removesuffix("'s") for token in _TOKEN.findall(text)]


class CorpusTerm(NamedTuple):
    term: str
    occurrences: int
    score: float
    """Higher for a term that is more typical of the corpus."""
    example: str


@dataclass(frozen=True, eq=False)
class Corpus:
    """A text corpus, as one array of numbered words.

    Examples:
        >>> relatum.read_corpus("corpus.txt").words[0]
        'the'
    """

    words: Sequence[str]
    """From most to least frequent, ties alphabetically."""
    tokens: np.ndarray
    """The whole text, as places in `words`."""
    bounds: Ints
    """Document `d` is `tokens[bounds[d]:bounds[d + 1]]`."""
    notes: Sequence[str] = ()
    terms: Sequence[CorpusTerm] = ()
    """Its typical terms, if they were sought while its text was at hand."""

    @property
    def documents(self) -> int:
        return len(self.bounds) - 1

    @property
    def reading(self) -> str:
        """What it holds."""
        return f"{counted(self.documents, 'document')} with {counted(len(self.tokens), 'word')}"

    @cached_property
    def frequencies(self) -> Ints:
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    @cached_property
    def _index(self) -> tuple[np.ndarray, Ints]:
        """All positions, grouped by their word, and where each word's group starts."""
        positions = np.argsort(self.tokens, kind="stable").astype(np.int32)
        return positions, np.concatenate([[0], np.cumsum(self.frequencies)])

    def find(self, phrase: str) -> tuple[Ints, int]:
        """Where a word or phrase starts, in ascending order, and how many words it has."""
        numbers = [self._numbers.get(token, -1) for token in tokenise(phrase)]
        if not numbers or -1 in numbers:
            return np.empty(0, dtype=np.int64), len(numbers)
        (positions, groups), rarest = self._index, max(numbers)
        at = numbers.index(rarest)
        starts = positions[groups[rarest] : groups[rarest + 1]].astype(np.int64) - at
        if len(numbers) > 1:
            document = self.document_of(starts + at)
            ends = starts + len(numbers)
            starts = starts[(starts >= self.bounds[document]) & (ends <= self.bounds[document + 1])]
            for offset, number in enumerate(numbers):
                starts = starts[self.tokens[starts + offset] == number]
        return starts, len(numbers)

    def document_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.bounds, positions, side="right") - 1

    def concept_counts(self, taxonomy: Taxonomy) -> Floats:
        """The occurrences of the words and phrases that each concept subsumes."""
        counts = dict(zip(self.words, self.frequencies.tolist(), strict=True))
        for label in taxonomy.lexicon.labels:
            if not label.isalnum() and len(tokenise(label)) > 1:
                counts[label] = len(self.find(label)[0])
        return WordCounts(counts).concept_counts(taxonomy)

    def save(self, file: File) -> None:
        facts = {"words": self.words, "notes": self.notes, "terms": self.terms}
        arrays = {"tokens": self.tokens, "bounds": self.bounds}
        save_arrays(file, kind="corpus", version=FORMAT_VERSION, facts=facts, arrays=arrays)

    @classmethod
    def load(cls, file: File) -> "Corpus":
        facts, arrays = load_arrays(file, kind="corpus", version=FORMAT_VERSION)
        terms = [CorpusTerm(*one) for one in facts.pop("terms", ())]
        return cls(**facts, **arrays, terms=terms)
