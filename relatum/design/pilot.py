"""A pilot that finds the words that raters do not know.

A skip does not say which of the two words was unknown. So each word meets three others, and the
skips are put down to as few words as will explain them.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from relatum.errors import RelatumError
from relatum.words import WordPair

MIN_WORDS = 6


@dataclass(frozen=True)
class UnknownWord:
    word: str
    skipped: int
    shown: int


def pilot_pairs(words: Sequence[str], rng: np.random.Generator) -> list[WordPair]:
    """Set the words in a random ring, and pair each with its neighbours and with one opposite."""
    if len(words) < MIN_WORDS:
        raise RelatumError(f"A pilot needs at least {MIN_WORDS} words.", code="too_few_words")
    ring, half = [words[at] for at in rng.permutation(len(words))], len(words) // 2
    beside = (WordPair(ring[at - 1], word) for at, word in enumerate(ring))
    return [*beside, *map(WordPair, ring[: len(ring) - half], ring[half:])]


def unknown_words(answers: Iterable[tuple[WordPair, bool]]) -> list[UnknownWord]:
    """The words that most raters skip, most often skipped first.

    `answers` has each pair that was shown, and whether it was skipped. A word needs two skips,
    and more skips than ratings, that no likelier word explains.
    """
    shown, skipped = Counter[str](), dict[str, list[WordPair]]()
    for pair, is_skip in answers:
        shown.update(pair)
        for word in pair if is_skip else ():
            skipped.setdefault(word, []).append(pair)
    found: dict[str, UnknownWord] = {}
    for word in sorted(skipped, key=lambda word: (-len(skipped[word]) / shown[word], word)):
        skips, rated = len(skipped[word]), shown[word] - len(skipped[word])
        own = sum(found.keys().isdisjoint(pair) for pair in skipped[word])
        if skips >= 2 and own > rated:
            found[word] = UnknownWord(word, skips, shown[word])
    return list(found.values())
