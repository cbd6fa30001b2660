"""Best-worst scaling: the design, the scores, their reliability, and screening."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import spearmanr

from relatum import BestWorst, WordPair, plan_tuples, summarise_best_worst
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.best_worst.maxdiff import PRIOR_SD, maxdiff
from relatum.judgments.best_worst.screening import screen_best_worst
from relatum.judgments.kinds import UNNAMED
from tests.messages import raising, says


def pairs(size):
    return [WordPair(f"a{at}", f"b{at}") for at in range(size)]


def answered(truth, tuples, rng, *, noise=1, batch=20):
    rows = []
    for at, four in enumerate(tuples):
        seen = truth[list(four)] + rng.normal(0, noise, 4)
        rows.append((f"r{at // batch}", four, four[seen.argmax()], four[seen.argmin()]))
    return rows


def uses(units, size):
    counts = Counter(pair for unit in units for pair in unit.pairs * unit.target)
    return [counts[pair] for pair in range(size)]


@pytest.mark.parametrize("size", [4, 5, 6, 7, 9, 30, 101])
@pytest.mark.parametrize("target", [1, 2, 3, 8, 13])
def test_a_design_is_balanced_from_its_start_and_connected(size, target):
    tuples = plan_tuples(size, target, np.random.default_rng(size + target))
    assert len(tuples) == -(-size * target // 4) and {len(set(four)) for four in tuples} == {4}
    counts = np.zeros(size)
    for four in tuples:
        counts[list(four)] += 1
        assert counts.max() - counts.min() <= 1
    assert counts.min() == target
    if target > 1:
        links = np.array([two for four in tuples for two in combinations(four, 2)]).T
        graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(size, size))
        assert connected_components(graph, directed=False)[0] == 1


def test_pairs_seldom_meet_twice_and_three_pairs_are_too_few():
    tuples = plan_tuples(200, 8, np.random.default_rng(0))
    met = Counter(two for four in tuples for two in combinations(sorted(four), 2))
    assert len(met) > 0.995 * 6 * len(tuples)
    assert plan_tuples(3, 8, np.random.default_rng(0)) == []
    with raising("too_many_tuples", 250_000):
        BEST_WORST.plan(10_000, 100, [], np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(20))
def test_replanning_keeps_what_is_taken_and_stays_balanced(seed):
    rng = np.random.default_rng(seed)
    size, each = int(rng.integers(4, 60)), int(rng.integers(4, 12))
    units = BEST_WORST.plan(size, each, [], rng)
    assert BEST_WORST.plan(size, each, units, rng) == units
    units = [u._replace(taken=1) if at < size // 4 else u for at, u in enumerate(units)]
    for size_now, each_now in ((size, each + 3), (size, 2), (2 * size, each)):
        now = BEST_WORST.plan(size_now, each_now, units, rng)
        assert [u.pairs for u in now[: len(units)]] == [u.pairs for u in units]
        assert all(u.target >= u.taken for u in now)
        assert min(uses(now, size_now)) == each_now
        assert sum(uses(now, size_now)) < size_now * each_now + 4


@pytest.mark.parametrize("added", [1, 2, 3, 10, 40])
def test_pairs_that_join_a_full_campaign_meet_earlier_ones(added):
    rng = np.random.default_rng(added)
    full = [unit._replace(taken=unit.target) for unit in BEST_WORST.plan(40, 8, [], rng)]
    units = BEST_WORST.plan(40 + added, 8, full, rng)
    counts, new = uses(units, 40 + added), units[len(full) :]
    assert min(counts[40:]) == 8 and max(counts[40:]) <= 9 and np.ptp(counts[:40]) <= 1
    assert min(uses([unit for unit in new if min(unit.pairs) < 40], 40 + added)[40:]) >= 3
    if added >= 10:
        assert sum(unit.target for unit in new) == sum(BEST_WORST.targets_to_add(added, 8))


def test_every_answer_survives_every_shuffle():
    for number, order in enumerate(permutations(range(4))):
        for best, worst in permutations(range(4), 2):
            shown = 10 * (order.index(best) + 1) + order.index(worst) + 1
            assert BEST_WORST.unshuffled(shown, number) == 10 * (best + 1) + worst + 1


def test_counting_scores_by_hand():
    rows = [("a", (0, 1, 2, 3), 0, 3), ("a", (4, 0, 1, 2), 0, 1), ("b", (0, 1, 3, 4), 1, 3)]
    found = summarise_best_worst(BestWorst.from_rows(pairs(6), rows)).pairs
    assert [pair.n for pair in found] == [3, 3, 2, 2, 2, 0]
    assert [pair.mean for pair in found] == pytest.approx([5 / 6, 0.5, 0.5, 0, 0.5, None])
    assert found[5].adjusted is None
    with raising("bad_choice"):
        BestWorst.from_rows(pairs(6), [("a", (0, 1, 2, 3), 0, 5)])


def test_the_model_equals_a_plain_fit_of_its_definition():
    rng = np.random.default_rng(0)
    rows = answered(rng.normal(size=8), plan_tuples(8, 6, rng), rng)

    def cost(s):
        total = s @ s / (2 * PRIOR_SD**2)
        for _, four, best, worst in rows:
            every = sum(np.exp(s[a] - s[b]) for a, b in permutations(four, 2))
            total -= np.log(np.exp(s[best] - s[worst]) / every)
        return total

    expected = minimize(cost, np.zeros(8)).x
    assert maxdiff(BestWorst.from_rows(pairs(8), rows)) == pytest.approx(expected, abs=1e-4)


def test_two_answers_a_tuple_split_as_scipy_says():
    rng = np.random.default_rng(0)
    truth, tuples = rng.normal(size=40), plan_tuples(40, 8, rng)
    halves = [[(who, *row[1:]) for row in answered(truth, tuples, rng)] for who in "ab"]
    r = spearmanr(*(BestWorst.from_rows(pairs(40), one).scores for one in halves)).statistic
    found = summarise_best_worst(BestWorst.from_rows(pairs(40), halves[0] + halves[1]))
    assert found.halves_spearman.value == pytest.approx(r)
    assert found.split_half.value == pytest.approx(2 * r / (1 + r))
    ends = np.tanh(np.arctanh(r) + np.array([-1.96, 1.96]) * np.sqrt((1 + r * r / 2) / 37))
    assert found.split_half.interval == pytest.approx(2 * ends / (1 + ends), abs=1e-4)


@pytest.mark.parametrize("named", [True, False])
def test_split_half_foretells_a_second_study(named):
    rng = np.random.default_rng(1)
    truth = rng.normal(size=300)
    first, second = (answered(truth, plan_tuples(300, 8, rng), rng) for _ in range(2))
    first = BestWorst.from_rows(pairs(300), [(r[0] if named else UNNAMED, *r[1:]) for r in first])
    again = spearmanr(first.scores, BestWorst.from_rows(pairs(300), second).scores).statistic
    low, high = summarise_best_worst(first).split_half.interval
    assert low < again < high < low + 0.2


def test_too_little_is_undefined_with_a_reason():
    for raters, code in (([], "one_rater"), (["ann"], "one_rater"), ([UNNAMED], "too_few_answers")):
        rows = [(who, (0, 1, 2, 3), 0, 3) for who in raters]
        found = summarise_best_worst(BestWorst.from_rows(pairs(4), rows)).split_half
        assert found.value is None and says(found.reason, code)


def test_careless_raters_are_flagged():
    rng = np.random.default_rng(0)
    rows = answered(rng.normal(size=100), plan_tuples(100, 12, rng), rng, noise=0.7, batch=30)
    rows += [("random", four, four[2], four[0]) for four in plan_tuples(100, 2, rng)]
    rows += [
        ("first", four, four[0], four[rng.integers(1, 4)]) for four in plan_tuples(100, 1, rng)
    ]
    places = np.array([(four.index(a) + 1, four.index(b) + 1) for _, four, a, b in rows])
    places[[row[0] == "random" for row in rows]] = rng.integers(1, 5, (50, 2))
    found = screen_best_worst(BestWorst.from_rows(pairs(100), rows), places=places)
    flags = {who: one.flags[0].code for who, one in found.items() if one.flags}
    assert flags == {"random": "random", "first": "straight-lining"}
    assert found["r0"].agreement > 0.75
