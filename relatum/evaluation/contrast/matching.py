"""Which pair of one set is which pair of the other."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from relatum.arrays import Ints
from relatum.errors import RelatumError, unknown
from relatum.evaluation.contrast.sides import Side
from relatum.evaluation.evaluate import MIN_PAIRS
from relatum.terms import meaning_of, respelt
from relatum.words import WordPair, counted, normalise

MATCHES = {"words": "By their words", "order": "By their order, as for two languages"}


def match_pairs(first: Side, second: Side, match: str) -> tuple[Ints, Ints]:
    """For each set, every pair's place among those that both have a score for, or else -1."""
    if match not in MATCHES:
        raise unknown("way to match pairs", match, MATCHES)
    sizes = len(first.pairs), len(second.pairs)
    if match == "order" and sizes[0] != sizes[1]:
        raise RelatumError(
            f"Matching by order needs equally many pairs, but {first.name} has {sizes[0]:,} and "
            f"{second.name} has {sizes[1]:,}.",
            code="unequal_pair_counts",
        )
    meant = _only_senses(first, second)
    ours, theirs = _keys(first, match, meant), _keys(second, match, meant)
    in_second = set(theirs) - {None}
    shared = {key: at for at, key in enumerate(k for k in dict.fromkeys(ours) if k in in_second)}
    if len(shared) < MIN_PAIRS:
        may_be_translated = sizes[0] == sizes[1] >= MIN_PAIRS and first.pairs != second.pairs
        hint = " If their rows correspond, as in translation, match them by order (--match order)."
        raise RelatumError(
            f"{first.name} and {second.name} share {counted(len(shared), 'judged pair')}, and a "
            f"comparison needs {MIN_PAIRS}.{hint * (may_be_translated and match == 'words')}",
            code="too_few_shared",
        )
    a, b = (np.array([shared.get(key, -1) for key in keys]) for keys in (ours, theirs))
    return a, b


def pair_key(pair: WordPair) -> tuple[str, str]:
    """Equal for mirrored pairs and other letter cases, but not for other senses of a word."""
    return WordPair(*(respelt(word, normalise) for word in pair)).key


def _only_senses(first: Side, second: Side) -> dict[str, str]:
    """For each word that one set has only bare, its sense in the other, if it has just one."""
    ours, theirs = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for side, senses in ((first, ours), (second, theirs)):
        for word in {word for pair in side.pairs for word in pair}:
            senses[normalise(word)].add(respelt(word, normalise))
    return {
        word: sense
        for word in ours.keys() & theirs.keys()
        if len(ours[word]) == len(theirs[word]) == 1 and word in ours[word] | theirs[word]
        for sense in filter(meaning_of, ours[word] | theirs[word])
    }


def _keys(side: Side, match: str, meant: Mapping[str, str]) -> Sequence[Hashable]:
    """None for a pair without a score."""
    spelt = (WordPair(*(meant.get(x, x) for x in pair_key(pair))).key for pair in side.pairs)
    keys = range(len(side.pairs)) if match == "order" else spelt
    return [key if has else None for key, has in zip(keys, ~np.isnan(side.scores), strict=True)]
