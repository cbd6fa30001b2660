"""How much longer a pair takes to judge when there are sentences or definitions to read."""

from collections.abc import Iterable
from statistics import fmean

from relatum.terms import meaning_of
from relatum.words import WordPair

# About 240 English words a minute (Brysbaert, 2019). Counting bytes allows for denser scripts.
_BYTES_A_SECOND = 22
_BYTES_OF_TWO_WORDS = 60


def reading_seconds(pairs: Iterable[WordPair]) -> float:
    """The mean time to read one of the `pairs`, beyond what two words take."""
    extra = [max(sum(map(_bytes_shown, pair)) - _BYTES_OF_TWO_WORDS, 0) for pair in pairs]
    return fmean(extra) / _BYTES_A_SECOND if extra else 0


def _bytes_shown(word: str) -> int:
    meaning = meaning_of(word)
    return len((word + meaning.get("definition", "") + meaning.get("context", "")).encode())
