"""Words, and pairs of them."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

MAX_WORD_LENGTH = 200
MAX_ITEM_LENGTH = 1000
"""Of what raters judge, which may be a sentence."""
_FULL_STOPS = ".!?\u3002\uff01\uff1f\u0964\u061f"
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
"""A character of a script that puts no spaces between words."""
_HAN = regex.compile(r"[\p{Han}\p{Hiragana}]")


def normalise(word: str, *, lowercase: bool = True) -> str:
    """Strip a word, lower-case it unless told not to, and compose its accents (NFC)."""
    word = word.strip()
    return unicodedata.normalize("NFC", word.lower() if lowercase else word)


def label_key(word: str) -> str:
    """Reduce `New_York` and `new  york` to one form."""
    return " ".join(normalise(word).replace("_", " ").split())


def word_fault(word: str, *, longest: int = MAX_WORD_LENGTH) -> str | None:
    """Why a text cannot be shown to raters and exported as a word, or None if it can."""
    if not word:
        return "is empty"
    if len(word) > longest:
        return f"is longer than {longest:,} characters"
    if not word.isprintable() and any(
        unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in word
    ):
        return "holds a tab, a line break or another control character"
    return None


def item_fault(item: str) -> str | None:
    """As `word_fault`, for a word, a phrase or a sentence."""
    return word_fault(item, longest=MAX_ITEM_LENGTH)


def are_sentences(items: Sequence[str]) -> bool:
    """Whether most of the `items` are longer than a phrase, also in scripts without spaces."""
    long = sum(
        item.count(" ") >= 4
        or (len(item) > 3 and item[-1] in _FULL_STOPS)
        or len(_HAN.findall(item)) >= 9
        for item in items
    )
    return 2 * long > len(items)


class WordPair(NamedTuple):
    """Two words, in order.

    Examples:
        >>> relatum.WordPair("dog", "cat").key
        ('cat', 'dog')
    """

    word1: str
    word2: str

    @property
    def key(self) -> tuple[str, str]:
        """Equal for a pair and its mirror image."""
        return (self.word1, self.word2) if self.word1 <= self.word2 else (self.word2, self.word1)

    @property
    def is_identical(self) -> bool:
        return self.word1 == self.word2


def counted(number: int, noun: str) -> str:
    """As in `1 pair` and `1,200 pairs`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(parts: Sequence[str], conjunction: str = "and") -> str:
    """Join them as a sentence does: a, b and c."""
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
