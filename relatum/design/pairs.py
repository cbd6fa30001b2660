"""Choosing pairs that run from unrelated to near-synonymous.

Random pairs are nearly all unrelated. So each measure ranks the possible pairs, the ranking is cut
into bands that narrow towards the top, and the measures draw equal shares from those bands.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.design.draws import Draws
from relatum.errors import RelatumError
from relatum.judgments.correlation import average_ranks
from relatum.measures.adapters import MeasureLike, as_measure
from relatum.measures.meanings import pairs_for
from relatum.measures.protocol import Measure, checked_scores
from relatum.words import WordPair

BANDS = ("unrelated", "distant", "related", "close", "closest")
BAND_FLOORS = (0.5, 0.85, 0.96, 0.99)  # Shares of a measure's ranking that lie below each band.
_CLOSEST = len(BANDS) - 1
_GROUP_SIZE = 400
_CANDIDATES_A_PAIR = 4
_SCORED_AT_ONCE = 500_000
_USUAL_POOL = 20_000
_TRIES = 30
MIN_COVERAGE = 0.5
"""The share of the words that a measure must cover to draw pairs without being asked for."""
_PARTNERS = 5


@dataclass(frozen=True)
class ChosenPair:
    pair: WordPair
    chosen_by: str | None
    """The measure that drew the pair; None if none covers it."""
    band: int | None
    """Where that measure puts it, as an index into `BANDS`."""


def generate_pairs(
    words: Sequence[str],
    measures: Mapping[str, MeasureLike],
    *,
    count: int = 100,
    max_uses: int = 3,
    seed: int = 0,
    min_coverage: float = MIN_COVERAGE / 2,
    present: Collection[WordPair] = (),
) -> list[ChosenPair]:
    """Choose distinct pairs, closest first, of which each measure draws an equal share.

    The result depends on the seed and on which words and measures are given, not on their order.

    Args:
        words: The vocabulary.
        measures: By name, those that draw the pairs.
        count: How many pairs to choose.
        max_uses: How many pairs a word may be in.
        seed: The same seed gives the same pairs.
        min_coverage: A measure that covers a smaller share of the words draws no pairs, unless
            that holds for all. It would keep drawing the few words that it knows.
        present: Pairs that a study has already. They are not drawn, and count as uses of a word.

    Returns:
        Each pair, with the measure that drew it and the band that it came from.

    Raises:
        RelatumError: If the words cannot give so many pairs, or no measure tells them apart.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> measures = {"tags": relatum.make_measure("tag-cosine", folksonomy)}
        >>> len(relatum.generate_pairs(folksonomy.tags, measures, count=5))
        5
    """
    words, usable = sorted(set(words)), {name: as_measure(one) for name, one in measures.items()}
    check_pair_count(words, count=count, max_uses=max_uses, present=present)
    rng = np.random.default_rng(seed)
    candidates = _candidates(len(words), count + len(present), rng)
    candidates = candidates[_is_new(candidates, words, present)]
    most = max(_USUAL_POOL, 2 * count)
    pools = {
        name: _band_pools(_candidate_scores(usable[name], words, candidates), rng, most=most)
        for name in sorted(measures)
    }
    pools = {name: bands for name, bands in pools.items() if any(map(len, bands))}
    if not pools:
        raise RelatumError(
            "None of the measures can tell these words' pairs apart.", code="no_measure_draws"
        )
    if min_coverage:
        coverage = {name: word_coverage(usable[name], words) for name in pools}
        pools = {name: pools[name] for name in widely_covering(coverage, least=min_coverage)}

    # Near the limit of reuse, a greedy draw can end with only used-up partners left.
    room = np.array(_room(words, max_uses, present))
    for _ in range(_TRIES):
        if drawn := _draw(candidates, pools, count=count, room=room, rng=rng):
            pairs = _as_pairs(words, candidates[[at for at, _, _ in drawn]])
            return [ChosenPair(pair, *how[1:]) for pair, how in zip(pairs, drawn, strict=True)]
        pools = {name: [rng.permutation(pool) for pool in bands] for name, bands in pools.items()}
    raise RelatumError(
        f"{count} pairs cannot be spread over {len(words)} words with at most {max_uses} uses "
        "each. Allow more uses, add words or ask for fewer pairs.",
        code="pairs_do_not_fit",
    )


def word_coverage(measure: Measure, words: Sequence[str]) -> float:
    """The share of the words that a measure can score, with themselves or with a few others."""
    words = sorted(words)
    pairs = [
        WordPair(word, words[(at + step) % len(words)])
        for at, word in enumerate(words)
        for step in range(_PARTNERS + 1)
    ]
    covered = ~np.isnan(_scores(measure, pairs))
    return len({word for pair in compress(pairs, covered) for word in pair}) / max(len(words), 1)


def _scores(measure: Measure, pairs: Sequence[WordPair]) -> Floats:
    return checked_scores(measure.score(pairs_for(measure, pairs)), len(pairs))


def widely_covering(coverage: Mapping[str, float], *, least: float = MIN_COVERAGE) -> list[str]:
    """The measures that cover at least this share of the words or, if none does, all of them."""
    return [name for name, share in coverage.items() if share >= least] or list(coverage)


def check_pair_count(
    words: Sequence[str], *, count: int, max_uses: int, present: Iterable[WordPair] = ()
) -> None:
    """Refuse a number of pairs that the words cannot give."""
    if count < 1 or max_uses < 1:
        raise RelatumError(
            "The number of pairs and the uses of a word must be at least 1.", code="below_one"
        )
    if count > (possible := sum(_room(words, max_uses, present)) // 2):
        raise RelatumError(
            f"{len(words)} words with at most {max_uses} uses each give {possible} pairs, not "
            f"{count}. Add words, allow more uses or ask for fewer pairs.",
            code="too_few_words",
        )


def pairs_within_reach(
    words: Sequence[str], *, max_uses: int, present: Iterable[WordPair] = ()
) -> int:
    """How many pairs can safely be asked for: a draw may fail to find the very last ones."""
    room = _room(words, max_uses, present)
    if max_uses >= len(words) - 1:  # No limit binds, so any pair that is left can be drawn.
        return sum(room) // 2
    return max(sum(room) // 2 - max(room, default=0), 0)


def _room(words: Sequence[str], max_uses: int, present: Iterable[WordPair]) -> list[int]:
    """How many further pairs each word may be in."""
    uses = Counter(word for pair in present for word in pair)
    return [max(min(max_uses, len(words) - 1) - uses[word], 0) for word in words]


def _candidates(words: int, needed: int, rng: np.random.Generator) -> Ints:
    """All pairs; for a large vocabulary, all pairs within random groups of its words."""
    parts = -(-words // _GROUP_SIZE)
    while parts > 1 and words * (words / parts - 1) / 2 + 1 < _CANDIDATES_A_PAIR * needed:
        parts -= 1
    groups = np.array_split(rng.permutation(words), parts)
    return np.concatenate([g[np.column_stack(np.triu_indices(len(g), 1))] for g in groups])


def _is_new(candidates: Ints, words: Sequence[str], present: Iterable[WordPair]) -> np.ndarray:
    place, size = {word: at for at, word in enumerate(words)}, len(words)
    known = [place[a] * size + place[b] for a, b in present if a in place and b in place]
    first, second = candidates.T
    return ~(np.isin(first * size + second, known) | np.isin(second * size + first, known))


def _as_pairs(words: Sequence[str], rows: Ints) -> list[WordPair]:
    return list(map(WordPair, *np.array(words, dtype=object)[rows.T]))


def _candidate_scores(measure: Measure, words: Sequence[str], candidates: Ints) -> Floats:
    """A part at a time, since a large vocabulary has millions of candidates."""
    parts = np.split(candidates, range(_SCORED_AT_ONCE, len(candidates), _SCORED_AT_ONCE))
    return np.concatenate([_scores(measure, _as_pairs(words, part)) for part in parts])


def _band_pools(scores: Floats, rng: np.random.Generator, *, most: int) -> list[Ints]:
    """The candidates in each band: best first in the closest band, shuffled in the others."""
    covered = rng.permutation(np.flatnonzero(~np.isnan(scores)))
    values = scores[covered]
    if len(values) == 0 or values.min() == values.max():
        return [covered[:0]] * len(BANDS)
    # Tied pairs share a band, and the mass of ties at the bottom (zero counts) is "unrelated".
    bands = np.digitize((average_ranks(values) - 0.5) / len(values), BAND_FLOORS)
    bands[values == values.min()] = 0
    bands[values == values.max()] = _CLOSEST
    pools = [covered[bands == band] for band in range(len(BANDS))]
    pools[_CLOSEST] = pools[_CLOSEST][np.argsort(-scores[pools[_CLOSEST]], kind="stable")]
    return [pool[:most].copy() for pool in pools]


def _draw(
    candidates: Ints,
    pools: Mapping[str, list[Ints]],
    *,
    count: int,
    room: Ints,
    rng: np.random.Generator,
) -> list[tuple[int, str | None, int | None]] | None:
    """`room` is how many further pairs each word may be in."""
    names = [list(pools)[at] for at in rng.permutation(len(pools))]
    draws = Draws(candidates, room)
    anything = draws.least_used_first(rng.permutation(len(candidates)))
    takers = {
        (band, name): draws.in_order(pool) if band == _CLOSEST else draws.least_used_first(pool)
        for name in names
        for band, pool in enumerate(pools[name])
    }
    drawn: list[tuple[int, str | None, int | None]] = []
    shares, (even, spare) = dict.fromkeys(names, 0), divmod(count, len(names))
    for slot in range(count):
        # The closest pairs are the scarcest, so they are drawn before their words are used up.
        wanted = _CLOSEST - slot * len(BANDS) // count
        bands = sorted(range(len(BANDS)), key=lambda band: (abs(band - wanted), -band))
        # Whoever has drawn least goes first, so a measure that lacks a band makes up for it later.
        # One that has its share draws only if no other can.
        limit = even + (sum(share > even for share in shares.values()) < spare)
        waiting = sorted(names, key=shares.__getitem__)
        turns = sorted(product(bands, waiting), key=lambda turn: shares[turn[1]] >= limit)
        for band, name in turns:
            if (at := next(takers[band, name], None)) is not None:
                drawn.append((at, name, band))
                shares[name] += 1
                break
        else:
            if (at := next(anything, None)) is None:
                return None
            drawn.append((at, None, None))
    return drawn
