import json

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum import Benchmark, WordPair, choose_measure
from relatum.evaluation.best import Contest, compare_with_best, level_at
from relatum.evaluation.evaluate import evaluate_scores
from tests.messages import raising, says

NAN = np.nan


def benchmark_of(people, **more):
    pairs = [WordPair(f"a{n}", f"b{n}") for n in range(len(people))]
    return Benchmark(pairs, np.array(people, dtype=float), **more)


def study(size, correlations, seed=0):
    """Measures `m0`, `m1` and so on, with half their errors in common."""
    rng = np.random.default_rng(seed)
    truth, shared, noise = rng.normal(size=(3, size))
    scores = {
        f"m{at}": r * truth + np.sqrt((1 - r * r) / 2) * (shared + rng.normal(size=size))
        for at, r in enumerate(correlations)
    }
    return scores, benchmark_of(truth + noise / np.sqrt(5), counts=np.full(size, 5.0))


def test_a_gap_gets_the_middle_rank_by_hand():
    # The four covered ranks have their middle at 2.5, so the six are 1, 3.5, 2, 5, 3.5 and 6.
    scores, people = np.array([0.1, NAN, 0.2, 0.7, NAN, 90]), benchmark_of([1, 2, 3, 4, 5, 6])
    result = evaluate_scores(scores, people)
    assert result.spearman.value == pytest.approx(1)
    assert result.spearman_all.value == pytest.approx(14 / np.sqrt(17 * 17.5))


@pytest.mark.parametrize("seed", range(10))
def test_spearman_on_all_pairs_equals_scipys(seed):
    rng = np.random.default_rng(seed)
    people = rng.integers(11, size=40)
    scores = np.where(rng.random(40) < seed / 12, NAN, people // 3 + rng.integers(4, size=40))
    ranks = stats.rankdata(scores, nan_policy="omit")
    expected = stats.spearmanr(np.nan_to_num(ranks, nan=np.nanmean(ranks)), people).statistic
    (found,) = choose_measure({"m": scores}, benchmark_of(people)).standings
    assert found.spearman_all.value == pytest.approx(expected)
    assert found.pairs_scored == np.isfinite(scores).sum()


def test_a_measure_that_is_perfect_on_few_pairs_loses_to_a_fair_one_on_all():
    scores, people = study(520, [0.65])
    scores["narrow"] = np.where(np.arange(520) < 100, people.scores, NAN)
    assert choose_measure(scores, people).contenders == ["m0"]


def test_comparisons_with_the_best_equal_a_plain_bootstrap_with_scipy():
    scores, people = study(150, [0.72, 0.68, 0.62, 0.3], seed=3)
    table, rng = np.array([*scores.values(), people.scores]), np.random.default_rng(9)

    def spearmans(columns):
        return stats.spearmanr(table[:, columns], axis=1).statistic[-1, :-1]

    value = spearmans(np.arange(150))
    moves = np.array([spearmans(rng.integers(150, size=150)) for _ in range(1500)]) - value
    kept, losses = [], np.zeros(4)
    for one in range(4):
        others = [other for other in range(4) if other != one]
        gaps = moves[:, others] - moves[:, [one]]
        margins = np.quantile((gaps / gaps.std(axis=0)).max(axis=1), 0.95) * gaps.std(axis=0)
        if (value[others] - value[one] <= margins).all():
            kept.append(f"m{one}")
            losses[others] = np.maximum(losses[others], value[one] - value[others] + margins)

    verdict = choose_measure(scores, people)
    assert sorted(verdict.contenders) == kept and 1 < len(kept) < 4
    found = {one.measure: one.max_loss for one in verdict.standings}
    assert [found[name] for name in scores] == pytest.approx(losses, abs=0.015)


def test_a_clear_lead_is_decided():
    scores, people = study(520, [0.5, 0.8, 0.5])
    verdict = choose_measure(scores, people)
    first, second = sorted(stats.spearmanr(x, people.scores)[0] for x in scores.values())[:0:-1]
    assert (verdict.best, verdict.contenders, verdict.decided) == ("m1", ["m1"], True)
    assert (verdict.max_loss, verdict.pairs_needed, verdict.outcome) == (0, 0, "decided")
    assert verdict.sentence == f"Use m1; it leads by {first - second:.2f} in Spearman."
    assert 0 < verdict.lead_interval[0] < first - second < verdict.lead_interval[1]


def test_near_twins_are_so_close_that_either_will_do():
    scores, people = study(520, [0.7, 0.3])
    scores["twin"] = scores["m0"] + np.random.default_rng(5).normal(0, 0.08, 520)
    verdict = choose_measure(scores, people)
    assert (verdict.outcome, verdict.decided, verdict.pairs_needed) == ("close", False, 0)
    assert sorted(verdict.contenders) == ["m0", "twin"] and 0 < verdict.max_loss < 0.02
    stated = float(verdict.sentence.partition("at most ")[2].split()[0])
    assert max(one.max_loss for one in verdict.standings[:2]) <= stated <= 0.02


def test_measures_with_the_same_order_lose_nothing():
    scores, people = study(60, [0.7])
    verdict = choose_measure({"b": np.exp(scores["m0"]), "a": scores["m0"]}, people)
    assert (verdict.contenders, verdict.max_loss, verdict.outcome) == (["a", "b"], 0, "close")


def test_an_undecided_study_says_how_many_pairs_it_needs_and_they_settle_it():
    settled = []
    for seed in range(8):
        scores, people = study(6000, [0.72, 0.6], seed)

        def first(size, look, scores=scores, people=people):
            some = {name: values[:size] for name, values in scores.items()}
            return choose_measure(some, people.where(np.arange(6000) < size), look=look)

        if (verdict := first(60, 1)).outcome == "undecided":
            needed = verdict.pairs_needed
            assert f"about {needed:,} more pairs ({5 * needed:,} ratings)" in verdict.sentence
            settled.append(first(60 + needed, 2).contenders == ["m0"])
    assert len(settled) >= 4 and np.mean(settled) >= 2 / 3


def test_later_looks_are_stricter_and_their_levels_add_up_to_little():
    scores, people = study(300, [0.68, 0.6, 0.58, 0.55], seed=1)
    first, fourth = (choose_measure(scores, people, look=look) for look in (1, 4))
    assert set(first.contenders) < set(fourth.contenders) and first.max_loss < fourth.max_loss
    assert level_at(1) == 0.05 and sum(map(level_at, range(2, 1000))) < 0.033


def test_tied_measures_stay_contenders_and_the_bound_on_the_loss_holds():
    """The margins of one study are tried on the results of many."""
    scores, people = study(520, [0.6] * 6)
    margins = Contest.of(np.array([*scores.values()]), people.scores, seed=0).margins(0.05)
    studies = (study(520, [0.6] * 6, seed) for seed in range(1, 600))
    values = [stats.spearmanr([*s.values(), b.scores], axis=1)[0][-1, :-1] for s, b in studies]
    contends, _ = compare_with_best(np.array(values), margins)
    assert 0.92 < contends.mean() < 0.975 and np.mean(contends.sum(axis=1) == 1) < 0.02
    _, losses = compare_with_best(np.array(values) + np.eye(6)[0] * 0.08, margins)
    assert np.mean((losses[:, 1:] >= 0.08).all(axis=1)) > 0.92


def test_the_verdict_ignores_the_order_and_the_scale_of_the_measures():
    scores, people = study(80, [0.7, 0.6, 0.2])
    changed = {name: list(scores[name] ** 3) for name in reversed(scores)}
    assert choose_measure(changed, people, 4) == choose_measure(scores, people, seed=4)


def test_no_measure_is_left_out_without_a_reason():
    scores, people = study(30, [0.7])
    scores |= {"flat": np.ones(30), "empty": np.full(30, NAN), "two": [1, 2] + [NAN] * 28}
    verdict = choose_measure(scores, people)
    assert verdict.contenders == ["m0"] and verdict.decided and "only measure" in verdict.sentence
    assert says(verdict.left_out["flat"], "constant_measure")
    assert "covers 0" in verdict.left_out["empty"] and "covers 2" in verdict.left_out["two"]


@pytest.mark.parametrize("scores", [{}, {"flat": np.ones(12)}])
def test_nothing_to_rank(scores):
    verdict = choose_measure(scores, benchmark_of(range(12)))
    shown = json.loads(json.dumps(verdict.as_json(), allow_nan=False))
    assert (shown["best"], shown["contenders"], shown["decided"]) == (None, [], False)
    assert (shown["max_loss"], shown["pairs_needed"], shown["outcome"]) == (None, None, "none")


def test_under_ten_pairs_nothing_is_decided():
    verdict = choose_measure({"up": range(9), "down": range(9, 0, -1)}, benchmark_of(range(9)))
    assert (verdict.contenders, verdict.decided, verdict.max_loss) == (["up", "down"], False, None)
    assert verdict.pairs_needed == 511


def test_a_winner_that_is_no_better_than_chance_is_called_so():
    verdict = choose_measure(*study(200, [0, -0.6], seed=2))
    assert verdict.decided and verdict.sentence.endswith("clearly better than chance.")
    useless = choose_measure(*study(200, [0, 0], seed=2))
    assert "better than chance" in useless.sentence and not useless.is_safe and not useless.notes
    assert says(choose_measure(*study(200, [-0.5, -0.7])).notes[0], "worse_than_chance")


@pytest.mark.parametrize("options", [{"look": 0}, {"tolerance": 0}, {"tolerance": NAN}])
def test_bad_options_are_refused(options):
    with raising("bad_look_or_tolerance"):
        choose_measure(*study(20, [0.5]), **options)


def test_scores_of_another_length_are_refused():
    with raising("bad_scores"):
        relatum.choose_measure({"m": [1, 2]}, benchmark_of(range(12)))
