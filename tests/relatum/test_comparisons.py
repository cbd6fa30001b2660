from collections import Counter

import choix
import numpy as np
import pytest
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from relatum import Comparisons, WordPair, plan_comparisons, summarise_comparisons
from relatum.design.batches import arrange, batches_needed, choose_work
from relatum.judgments.comparisons.bradley_terry import PRIOR_SD, bradley_terry
from relatum.judgments.comparisons.summary import split_half


def pairs(count):
    return [WordPair(f"a{n}", f"b{n}") for n in range(count)]


def appearances(matches, size):
    return np.bincount(np.ravel(matches), minlength=size)


def is_connected(matches, size):
    graph = sparse.coo_array((np.ones(len(matches)), np.transpose(matches)), shape=(size, size))
    return connected_components(graph, directed=False)[0] == 1


def simulate(truth, matches, rng, *, noise):
    rows = []
    for at, (a, b) in enumerate(matches):
        first_wins = truth[a] - truth[b] + noise * rng.logistic() > 0
        rows.append((f"r{at // 50}", *((a, b) if first_wins else (b, a))))
    return Comparisons.from_rows(pairs(len(truth)), rows)


@pytest.mark.parametrize("size", [2, 3, 4, 7, 20, 101])
@pytest.mark.parametrize("target", [1, 2, 5, 26])
def test_a_design_is_balanced_and_connected(size, target):
    matches = plan_comparisons(size, target, np.random.default_rng(size * target))
    counts = appearances(matches, size)
    assert (counts.min(), counts.sum()) == (target, size * target + size * target % 2)
    assert all(a < b for a, b in matches)
    assert target == 1 or is_connected(matches, size)


def test_opponents_rarely_meet_twice_and_any_start_of_a_design_is_balanced():
    matches = plan_comparisons(100, 26, np.random.default_rng(0))
    assert len(set(matches)) > 0.99 * len(matches)
    assert all(np.ptp(appearances(matches[:end], 100)) <= 1 for end in range(1, 1300, 37))


def test_added_pairs_meet_the_old_ones_and_a_raised_target_is_met():
    rng = np.random.default_rng(0)
    old = plan_comparisons(20, 6, rng)
    added = plan_comparisons(26, 6, rng, Counter(old))
    assert appearances(old + added, 26).min() == 6
    assert sum(a < 20 <= b for a, b in added) >= 6 * 3
    assert set(appearances(old + plan_comparisons(20, 9, rng, Counter(old)), 20)) == {9}
    assert plan_comparisons(20, 6, rng, Counter(old)) == []


def test_counting_by_hand():
    rows = [("x", 0, 1), ("x", 0, 2), ("y", 1, 2), ("y", 1, 0)]
    found = summarise_comparisons(Comparisons.from_rows(pairs(4), rows)).pairs
    assert [(p.n, p.mean) for p in found] == [(3, 2 / 3), (3, 2 / 3), (2, 0), (0, None)]
    assert found[0].adjusted == pytest.approx(found[1].adjusted)
    assert np.isfinite(found[2].adjusted) and found[3].adjusted is None


@pytest.mark.parametrize("seed", range(3))
def test_bradley_terry_equals_the_choix_package(seed):
    rng = np.random.default_rng(seed)
    given = simulate(rng.normal(size=30), plan_comparisons(30, 10, rng), rng, noise=0.5)
    data = list(zip(given.winner, given.loser, strict=True))
    expected = choix.opt_pairwise(30, data, alpha=1 / (2 * PRIOR_SD**2), tol=1e-10)
    assert bradley_terry(given) == pytest.approx(expected, abs=1e-4)


def test_a_known_order_is_recovered_and_the_reliability_is_that_of_a_second_crowd():
    rng = np.random.default_rng(0)
    truth = np.linspace(0, 10, 100)
    first, second = (
        simulate(truth, plan_comparisons(100, 26, rng), rng, noise=1.2) for _ in range(2)
    )
    assert stats.spearmanr(first.shares, truth).statistic > 0.93
    assert stats.spearmanr(bradley_terry(first), truth).statistic > 0.95
    again = stats.spearmanr(first.shares, second.shares).statistic
    assert split_half(first).value == pytest.approx(again, abs=0.04)
    assert split_half(first, seed=1) == split_half(first, seed=1)
    noise = simulate(0 * truth, plan_comparisons(100, 26, rng), rng, noise=1)
    assert abs(split_half(noise).value) < 0.3


@pytest.mark.parametrize("rows", [[], [("x", 0, 1)], [("x", 0, 1), ("y", 1, 0)]])
def test_too_little_is_undefined_with_a_reason(rows):
    shown = summarise_comparisons(Comparisons.from_rows(pairs(3), rows)).as_json()
    assert shown["split_half"] is None and shown["undefined"]["split_half"]


@pytest.mark.parametrize("seed", range(20))
def test_repeats_have_ten_entries_between_and_checks_are_never_repeated(seed):
    rng = np.random.default_rng(seed)
    repeats = int(rng.integers(1, 6))
    order = arrange(range(10 + repeats + seed), ["gold", "check"], repeats=repeats, rng=rng)
    again = [(at, entry) for at, (entry, is_repeat) in enumerate(order) if is_repeat]
    assert len({entry for _, entry in again} - {"gold", "check"}) == repeats
    assert all(at - order.index((entry, False)) > 10 for at, entry in again)
    assert len(arrange(range(10), [], repeats=3, rng=rng)) == 10


@pytest.mark.parametrize("seed", range(20))
def test_the_places_to_buy_are_exactly_enough(seed):
    rng = np.random.default_rng(seed)
    missing, size = rng.integers(0, 9, rng.integers(1, 30)), int(rng.integers(1, 15))
    expected, used = batches_needed(missing.tolist(), size), 0
    while missing.any():
        chosen = choose_work(missing, 0 * missing, size, rng)
        missing[chosen] = np.maximum(missing[chosen] - 1, 0)
        used += 1
    assert used == expected
