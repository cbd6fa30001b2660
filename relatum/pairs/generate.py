"""Choosing pairs that run from unrelated to near-synonymous.

Random pairs are nearly all unrelated. So each measure ranks the possible pairs, the ranking is cut
into bands that narrow towards the top, and the measures take turns to draw from every band.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError
from relatum.measure import Measure, checked_scores
from relatum.scoring.correlation import average_ranks
from relatum.words import WordPair

BANDS = ("unrelated", "distant", "related", "close", "closest")
_BAND_FLOORS = (0.5, 0.85, 0.96, 0.99)  # Shares of a measure's ranking that lie below each band.
_CLOSEST = len(BANDS) - 1
_GROUP_SIZE = 400
_MAX_PER_BAND = 20_000
_TRIES = 30


@dataclass(frozen=True)
class ChosenPair:
    pair: WordPair
    chosen_by: str | None
    """The measure that drew the pair; None if none covers it."""
    band: int | None
    """Where that measure puts it, as an index into `BANDS`."""


def generate_pairs(
    words: Sequence[str],
    measures: Mapping[str, Measure],
    *,
    count: int = 100,
    max_uses: int = 3,
    seed: int = 0,
) -> list[ChosenPair]:
    """Choose `count` distinct pairs, closest first, using no word more than `max_uses` times.

    The result depends on the seed and on which words and measures are given, not on their order.
    """
    words = sorted(set(words))
    check_pair_count(len(words), count=count, max_uses=max_uses)
    rng = np.random.default_rng(seed)
    candidates = _candidates(len(words), rng)
    pairs = [WordPair(words[a], words[b]) for a, b in candidates.tolist()]
    pools = {
        name: _band_pools(checked_scores(measures[name].score(pairs), len(pairs)), rng)
        for name in sorted(measures)
    }
    pools = {name: bands for name, bands in pools.items() if any(map(len, bands))}
    if not pools:
        raise RelatumError("None of the measures can tell these words' pairs apart.")

    # Near the limit of reuse, a greedy draw can end with only used-up partners left.
    for _ in range(_TRIES):
        if drawn := _draw(candidates, pools, count=count, max_uses=max_uses, rng=rng):
            return [ChosenPair(pairs[at], name, band) for at, name, band in drawn]
        pools = {name: [rng.permutation(pool) for pool in bands] for name, bands in pools.items()}
    raise RelatumError(
        f"{count} pairs cannot be spread over {len(words)} words with at most {max_uses} uses "
        "each. Allow more uses, add words or ask for fewer pairs."
    )


def check_pair_count(words: int, *, count: int, max_uses: int) -> None:
    """Refuse a number of pairs that so many words cannot give."""
    if count < 1 or max_uses < 1:
        raise RelatumError("The number of pairs and the uses of a word must be at least 1.")
    possible = words * min(max_uses, max(words - 1, 0)) // 2
    if count > possible:
        raise RelatumError(
            f"{words} words with at most {max_uses} uses each give {possible} pairs, not {count}. "
            "Add words, allow more uses or ask for fewer pairs."
        )


def _candidates(words: int, rng: np.random.Generator) -> Ints:
    """All pairs; for a large vocabulary, all pairs within random groups of its words."""
    groups = np.array_split(rng.permutation(words), -(-words // _GROUP_SIZE))
    return np.concatenate([g[np.column_stack(np.triu_indices(len(g), 1))] for g in groups])


def _band_pools(scores: Floats, rng: np.random.Generator) -> list[Ints]:
    """The candidates in each band: best first in the closest band, shuffled in the others."""
    covered = rng.permutation(np.flatnonzero(~np.isnan(scores)))
    values = scores[covered]
    if len(values) == 0 or values.min() == values.max():
        return [covered[:0]] * len(BANDS)
    # Tied pairs share a band, and the mass of ties at the bottom (zero counts) is "unrelated".
    bands = np.digitize((average_ranks(values) - 0.5) / len(values), _BAND_FLOORS)
    bands[values == values.min()] = 0
    bands[values == values.max()] = _CLOSEST
    pools = [covered[bands == band] for band in range(len(BANDS))]
    pools[_CLOSEST] = pools[_CLOSEST][np.argsort(-scores[pools[_CLOSEST]], kind="stable")]
    return [pool[:_MAX_PER_BAND] for pool in pools]


def _draw(
    candidates: Ints,
    pools: Mapping[str, list[Ints]],
    *,
    count: int,
    max_uses: int,
    rng: np.random.Generator,
) -> list[tuple[int, str | None, int | None]] | None:
    uses = np.zeros(candidates.max() + 1, dtype=np.int64)
    free = np.ones(len(candidates), dtype=bool)
    names = [list(pools)[at] for at in rng.permutation(len(pools))]
    anything = rng.permutation(len(candidates))

    def take(pool: Ints, *, best_first: bool) -> int | None:
        used = uses[candidates[pool]]
        allowed = np.flatnonzero(free[pool] & (used.max(axis=1) < max_uses))
        if len(allowed) == 0:
            return None
        at = int(pool[allowed[0 if best_first else used[allowed].sum(axis=1).argmin()]])
        free[at] = False
        uses[candidates[at]] += 1
        return at

    drawn: list[tuple[int, str | None, int | None]] = []
    for slot in range(count):
        # The closest pairs are the scarcest, so they are drawn before their words are used up.
        wanted = _CLOSEST - slot * len(BANDS) // count
        turn = slot % len(names)
        for name, band in (
            (name, band)
            for band in sorted(range(len(BANDS)), key=lambda band: (abs(band - wanted), -band))
            for name in names[turn:] + names[:turn]
        ):
            if (at := take(pools[name][band], best_first=band == _CLOSEST)) is not None:
                drawn.append((at, name, band))
                break
        else:
            if (at := take(anything, best_first=False)) is None:
                return None
            drawn.append((at, None, None))
    return drawn
