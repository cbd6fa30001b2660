from collections import Counter

import numpy as np
import pytest
from scipy.stats import spearmanr

import relatum
from relatum import generate_pairs, make_measure
from relatum.measures.registry import MEASURE_KINDS
from tests.messages import raising


class Closeness:
    """Words are numbers; pairs with a word above `known` are not covered."""

    def __init__(self, known=10**6):
        self.known = known

    def score(self, pairs):
        a, b = np.array(pairs, dtype=float).reshape(-1, 2).T
        return np.where(np.maximum(a, b) > self.known, np.nan, -abs(a - b))


@pytest.fixture(scope="module")
def measures(lastfm, wordnet):
    sources = {"folksonomy": lastfm, "taxonomy": wordnet}
    usual = [kind for kind in MEASURE_KINDS.values() if kind.usual and kind.needs in sources]
    return {kind.name: make_measure(kind.name, sources[kind.needs]) for kind in usual}


@pytest.mark.parametrize("seed", range(30))
def test_pairs_are_distinct_and_words_are_not_overused(seed):
    rng = np.random.default_rng(seed)
    size, max_uses = int(rng.integers(6, 60)), int(rng.integers(1, 5))
    count = int(rng.integers(1, size * max_uses // 2 + 1)) if seed % 3 else size * max_uses // 2
    words = [str(n) for n in range(size)]
    chosen = generate_pairs(
        words, {"a": Closeness(), "b": Closeness(5)}, count=count, max_uses=max_uses, seed=seed
    )
    assert len({c.pair.key for c in chosen}) == count
    assert not any(c.pair.is_identical for c in chosen)
    assert max(Counter(word for c in chosen for word in c.pair).values()) <= max_uses


def test_on_lastfm_every_measure_draws_its_share_of_every_band(lastfm, measures):
    words = relatum.suggest_vocabulary(lastfm)
    chosen = generate_pairs(words, measures)
    assert set(Counter(c.chosen_by for c in chosen).values()) == {16, 17}
    assert set(Counter((c.chosen_by, c.band) for c in chosen).values()) == {3, 4}
    assert {word for c in chosen for word in c.pair} == set(words)
    # A measure that drew none of them also sees the pairs run from unrelated to close.
    others = {name: m for name, m in measures.items() if name != "resource-cosine"}
    chosen = generate_pairs(words, others)
    scores = measures["resource-cosine"].score([c.pair for c in chosen])
    assert spearmanr(scores, [c.band for c in chosen]).statistic > 0.5


def test_the_seed_alone_decides(lastfm, measures):
    words = relatum.suggest_vocabulary(lastfm)
    first = generate_pairs(words, measures, seed=3)
    assert generate_pairs(words[::-1], dict(reversed(measures.items())), seed=3) == first
    assert generate_pairs(words, measures, seed=4) != first


def test_pairs_that_no_measure_covers_are_a_last_resort():
    chosen = generate_pairs(list("123456"), {"a": Closeness(3)}, count=6, max_uses=2)
    assert [c.chosen_by for c in chosen] == ["a"] * 3 + [None] * 3


def test_a_large_vocabulary():
    chosen = generate_pairs([str(n) for n in range(900)], {"a": Closeness()}, count=50)
    gaps = [abs(int(c.pair.word1) - int(c.pair.word2)) for c in chosen]
    assert max(gaps[:10]) <= 2 and min(gaps[-10:]) > 200


def test_impossible_requests_say_what_to_change():
    with raising("too_few_words", 4, 2, 4, 5):
        generate_pairs(list("1234"), {"a": Closeness()}, count=5, max_uses=2)
    with raising("no_measure_draws"):
        generate_pairs(list("1234"), {"a": Closeness(0)}, count=2)
