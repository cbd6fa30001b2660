"""Which pair of one set is which pair of the other."""

from collections.abc import Hashable, Sequence

import numpy as np

from relatum.arrays import Ints
from relatum.errors import RelatumError, unknown
from relatum.evaluation.contrast.sides import Side
from relatum.evaluation.evaluate import MIN_PAIRS
from relatum.terms import respelt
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
    ours, theirs = _keys(first, match), _keys(second, match)
    in_second = set(theirs) - {None}
    shared = {key: at for at, key in enumerate(k for k in dict.fromkeys(ours) if k in in_second)}
    if len(shared) < MIN_PAIRS:
        may_be_translated = sizes[0] == sizes[1] >= MIN_PAIRS and first.pairs != second.pairs
        hint = " If one translates the other row by row, match them by order (--match order)."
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


def _keys(side: Side, match: str) -> Sequence[Hashable]:
    """None for a pair without a score."""
    keys = range(len(side.pairs)) if match == "order" else map(pair_key, side.pairs)
    return [key if has else None for key, has in zip(keys, ~np.isnan(side.scores), strict=True)]
