import numpy as np
import pingouin
import pytest
from scipy import stats

from relatum import Benchmark, rank_measures, worst_pairs
from relatum.evaluation.evaluate import evaluate_scores
from relatum.evaluation.ranking import _groups, holm, paired_tests, rankable
from relatum.evaluation.resampling import weighted_kendall, weighted_pearson, weighted_spearman
from tests.messages import says
from tests.relatum.test_comparisons import pairs


def study(seed, size=100, **noise):
    rng = np.random.default_rng(seed)
    people = rng.uniform(0, 10, size).round(1)
    scores = {name: (people + rng.normal(0, sd, size)).round() for name, sd in noise.items()}
    return scores, Benchmark(pairs(size), people)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (weighted_spearman, stats.spearmanr),
        (weighted_pearson, stats.pearsonr),
        (weighted_kendall, stats.kendalltau),
    ],
)
@pytest.mark.parametrize("size", [30, 1500])
def test_a_weight_counts_like_so_many_copies_in_scipy(ours, theirs, size):
    scores, benchmark = study(size, size, x=3)
    weights = np.random.default_rng(0).integers(0, 4, (3, size))
    expected = [
        theirs(scores["x"].repeat(w), benchmark.scores.repeat(w)).statistic for w in weights
    ]
    assert ours(scores["x"], benchmark.scores, weights.astype(float)) == pytest.approx(expected)


def test_the_weighted_spearman_forgives_a_miss_on_a_disputed_pair():
    people, scores = np.arange(12.0), np.array([20.0, *range(1, 12)])

    def weighted(weights):
        return evaluate_scores(scores, Benchmark(pairs(12), people, weights=weights))

    even = weighted(np.full(12, 7.0))
    assert even.weighted_spearman.value == pytest.approx(even.spearman.value)
    assert (
        weighted(np.array([0.01] + [1] * 11)).weighted_spearman.value > 0.99 > even.spearman.value
    )
    assert says(weighted(None).weighted_spearman.reason, "no_deviations")


def test_a_measure_that_covers_only_easy_pairs_does_not_win_by_that():
    scores, benchmark = study(0, 200, wide=2.0, narrow=3.0)
    scores["narrow"][abs(benchmark.scores - 5) < 3.5] = np.nan
    shared = ~np.isnan(scores["narrow"])
    ranking = rank_measures(scores, benchmark)
    assert ranking.pairs_shared == shared.sum()
    for standing in ranking.standings:
        expected = stats.spearmanr(scores[standing.measure][shared], benchmark.scores[shared])
        assert standing.shared.spearman.value == pytest.approx(expected.statistic)


def test_clear_differences_are_found_and_twins_are_not_told_apart():
    scores, benchmark = study(1, good=0.5, poor=8)
    scores |= {"twin": 2 * scores["good"], "flat": np.zeros(100)}
    ranking = rank_measures(scores, benchmark, seed=3)
    assert [(s.measure, s.groups) for s in ranking.standings] == [
        *(("good", ["a"]), ("twin", ["a"]), ("poor", ["b"]), ("flat", []))
    ]
    assert [d.p_holm for d in ranking.differences] == pytest.approx([1, 0, 0], abs=1e-6)
    assert ranking.as_json() == rank_measures(scores, benchmark, seed=3).as_json()


def test_under_ten_shared_pairs_nothing_is_tested():
    scores, benchmark = study(0, 9, good=0.1, poor=20)
    assert [s.groups for s in rank_measures(scores, benchmark).standings] == [[], []]
    assert rank_measures({}, benchmark).standings == []


def test_equal_measures_are_rarely_told_apart():
    studies = (study(seed, 60, a=3, b=3, c=3, d=3) for seed in range(100))
    tests = (paired_tests(scores, benchmark.scores) for scores, benchmark in studies)
    false = [any(test.p_holm < 0.05 for test in found) for found in tests]
    assert sum(false) <= 9


def test_holm_equals_pingouins():
    p = list(np.random.default_rng(0).uniform(0, 0.2, 15))
    assert holm(p) == pytest.approx(list(pingouin.multicomp(p, method="holm")[1]))


def test_groups_overlap_and_need_not_be_runs():
    assert _groups(["x", "y", "z"], {("x", "z")}) == {"x": ["a"], "y": ["a", "b"], "z": ["b"]}
    assert _groups(["x", "y", "z"], {("x", "y")}) == {"x": ["a"], "y": ["b"], "z": ["a", "b"]}


def test_a_measure_that_covers_next_to_nothing_is_left_out_by_default():
    scores, _ = study(0, tiny=1, full=1, half=1)
    scores["flat"] = np.zeros(100)
    scores["tiny"][20:] = scores["half"][50:] = np.nan
    assert rankable(scores) == ["full", "half"]


def test_the_worst_pairs_by_hand():
    benchmark = Benchmark(pairs(5), np.array([9.0, 7, 5, 3, 1]))
    worst, *others = worst_pairs(np.array([0.0, 4, np.nan, 3, 2]), benchmark)
    assert (worst.word1, worst.people_rank, worst.measure_rank, len(others)) == ("a0", 1, 4, 3)
