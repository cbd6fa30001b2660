"""Two-way ICCs, split-half, intervals and the rater model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pingouin
import pytest

from bench.intervals import agreement_hits
from bench.rater_model import trial
from relatum import Ratings, WordPair, agreement, fit_rater_model, read_ratings
from relatum.judgments.ratings import rank_agreement
from relatum.judgments.ratings.icc import one_way_icc
from relatum.judgments.ratings.intervals import _uncertainty, jackknife
from relatum.judgments.ratings.published import PUBLISHED
from relatum.judgments.ratings.totals import one_way_of
from tests.data import real
from tests.messages import says
from tests.relatum.test_agreement import from_table, random_table, small


def complete_table(seed):
    rng = np.random.default_rng(seed)
    raters, pairs = rng.integers(2, 9), rng.integers(5, 40)
    offsets = rng.normal(0, 1.5, (raters, 1))
    return (rng.uniform(0, 10, pairs) + offsets + rng.normal(0, 2, (raters, pairs))).round()


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize("seed", range(8))
def test_all_six_iccs_equal_pingouins(seed):
    ratings = from_table(complete_table(seed))
    frame = pd.DataFrame({"pair": ratings.pair, "rater": ratings.rater, "value": ratings.value})
    expected = pingouin.intraclass_corr(frame, targets="pair", raters="rater", ratings="value")
    found = agreement(ratings).statistics
    ours = [found[f"icc_{form}_{of}"].value for of in "1k" for form in "1ac"]
    assert ours == pytest.approx(list(expected["ICC"]))


def test_a_constant_offset_by_hand():
    found = small("0,2,4,6 / 4,6,8,10")
    values = [found.icc_1_1.value, found.icc_a_1.value, found.icc_c_1.value, found.split_half.value]
    assert values == pytest.approx([0.25, 5 / 11, 1, 1])


def test_two_way_iccs_need_a_complete_design():
    assert says(agreement(from_table(random_table(0))).icc_a_1.reason, "incomplete_design")


def test_split_half_of_two_raters_is_their_pearson_stepped_up():
    table = complete_table(3)[:2]
    r = np.corrcoef(table)[0, 1]
    assert agreement(from_table(table)).split_half.value == pytest.approx(2 * r / (1 + r))


@pytest.mark.full
def test_split_half_is_near_the_reliability_of_the_means_in_a_sparse_design():
    found = agreement(read_ratings(real("ratings/lm659-relatedness.csv")))
    assert found.split_half.value == pytest.approx(found.icc_1_k.value, abs=0.02)


@pytest.mark.full
def test_the_published_context_for_ws353_is_what_its_ratings_give():
    for number, known in enumerate(PUBLISHED[:2], 1):
        found = agreement(read_ratings(real(f"ratings/ws353-set{number}.csv")))
        ours = (found.spearman_pairwise.value, found.icc_1_k.value)
        assert (known.spearman_pairwise, known.reliability) == pytest.approx(ours, abs=0.005)


@pytest.mark.parametrize("make", [random_table, complete_table])
@pytest.mark.parametrize("seed", range(4))
def test_rows_order_raters_names_and_the_scale_change_nothing(make, seed):
    ratings, rng = from_table(make(seed)), np.random.default_rng(seed)
    rows, pairs, raters = map(
        rng.permutation, (len(ratings), len(ratings.pairs), len(ratings.raters))
    )
    moved = Ratings(
        [ratings.pairs[at] for at in pairs],
        [f"someone {at}" for at in raters],
        np.argsort(pairs)[ratings.pair[rows]],
        np.argsort(raters)[ratings.rater[rows]],
        3 * ratings.value[rows] + 1000,
    )
    first, second = agreement(ratings, seed=5), agreement(moved, seed=5)
    for name, estimate in first.statistics.items():
        assert second.statistics[name].value == pytest.approx(estimate.value), name
        assert second.statistics[name].interval == pytest.approx(estimate.interval), name
    for at, pair in zip(pairs, second.pairs, strict=True):
        if (old := first.pairs[at]).n:
            expected = (3 * old.adjusted + 1000, 3 * old.adjusted_se, 3 * old.margin)
            assert (pair.adjusted, pair.adjusted_se, pair.margin) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_design_gives_sound_numbers_or_reasons(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(1, 6), rng.choice([1, 2, 3, 12, 25]))
    table = rng.integers(0, rng.choice([1, 2, 11]), shape) + rng.choice([0, 3]) * np.arange(
        shape[1]
    )
    with np.errstate(all="raise", under="ignore"):
        found = agreement(
            from_table(np.where(rng.random(shape) < rng.choice([0, 0.5]), np.nan, table))
        )
    for estimate in found.statistics.values():
        assert (estimate.value is None) == bool(estimate.reason)
        assert estimate.value is None or -np.inf < estimate.value <= 1 + 1e-9
        if estimate.interval:
            assert estimate.interval[0] <= estimate.value + 1e-9 <= estimate.interval[1] + 2e-9
    assert all(table.min() <= pair.adjusted <= table.max() for pair in found.pairs if pair.n)


def test_the_quick_jackknife_equals_leaving_things_out_one_by_one():
    ratings = from_table(random_table(1))

    def without(keys):
        return np.array([one_way_icc(ratings.where(keys != key))[0].value for key in set(keys)])

    slow = (without(keys) for keys in (ratings.pair, ratings.rater, np.arange(len(ratings))))
    expected = _uncertainty(one_way_icc(ratings)[0].value, *slow)
    assert jackknife(ratings, one_way_of)[0].margin == pytest.approx(expected.margin)


def test_intervals_cover_the_truth_when_pairs_and_raters_are_both_new():
    hits = agreement_hits(k=6, batch=100, studies=120, rng=np.random.default_rng(0))
    assert len(hits) == 11
    assert {name: np.mean(found) for name, found in hits.items() if np.mean(found) < 0.88} == {}


@pytest.mark.full
def test_a_sample_of_raters_stands_in_for_all_in_a_large_dense_set(monkeypatch):
    ratings = read_ratings(real("ratings/lm659-relatedness.csv"))
    exact = rank_agreement.spearman_pairwise(ratings).value
    monkeypatch.setattr(rank_agreement, "_MEETINGS_AT_ONCE", 5000)
    assert rank_agreement.spearman_pairwise(ratings).value == pytest.approx(exact)
    monkeypatch.setattr(rank_agreement, "MOST_MEETINGS", 150_000)
    assert 0 < abs(rank_agreement.spearman_pairwise(ratings).value - exact) < 0.06


def test_the_model_recovers_each_raters_offset_slope_and_noise():
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 2, 600)
    offset, slope, noise = rng.normal(0, 1, 30), rng.uniform(0.6, 1.4, 30), rng.uniform(0.5, 2, 30)
    slope[:4] = 0
    table = offset[:, None] + slope[:, None] * truth + noise[:, None] * rng.normal(size=(30, 600))
    ratings = from_table(np.where(rng.random(table.shape) < 0.4, table, np.nan))
    model = fit_rater_model(ratings)
    for found, true in ((model.offsets, offset), (model.slopes, slope), (model.noise, noise)):
        assert np.corrcoef(found, true)[0, 1] > 0.97
    assert model.slopes[:4].max() < 0.2
    plain, adjusted = (1 - np.corrcoef(x, truth)[0, 1] ** 2 for x in (ratings.means, model.scores))
    assert adjusted < 0.5 * plain


def test_pairs_without_ratings_have_no_score_and_move_no_other():
    ratings = from_table(random_table(2))
    wider = fit_rater_model(replace(ratings, pairs=[*ratings.pairs, WordPair("x", "y")])).scores
    assert wider[:-1] == pytest.approx(fit_rater_model(ratings).scores, nan_ok=True)
    assert np.isnan(wider[-1])


def judged(name, k, careless=0.0):
    ratings = read_ratings(real(f"ratings/{name}.csv"))
    return np.mean(
        [trial(ratings, k=k, careless=careless, seed=seed) for seed in range(20)], axis=0
    )


@pytest.mark.full
@pytest.mark.parametrize(("k", "careless"), [(8, 0), (6, 0.2)])
def test_on_lm659_fewer_adjusted_ratings_rank_as_well_as_twelve_averaged(k, careless):
    name = "lm659-relatedness"
    assert judged(name, k, careless)[1] >= judged(name, 12, careless)[0] - 0.005


@pytest.mark.full
@pytest.mark.parametrize("name", ["ws353-set1", "ws353-set2"])
@pytest.mark.parametrize("k", [4, 12])
def test_on_ws353_the_model_is_never_much_worse_than_the_mean(name, k):
    plain, adjusted = judged(name, k)
    assert adjusted >= plain - 0.01


def test_the_level_of_a_block_of_a_sorted_list_is_not_taken_for_its_raters_offsets():
    rng = np.random.default_rng(0)
    truth = np.sort(rng.uniform(0, 10, 300))
    table = truth + rng.normal(0, 0.8, (18, 1)) + rng.normal(0, 1.5, (18, 300))
    own_block = np.arange(300) // 50 == np.arange(18)[:, None] // 3
    ratings = from_table(np.where(own_block, table, np.nan))
    scores = (ratings.means, fit_rater_model(ratings).scores)
    plain, adjusted = (np.corrcoef(x, truth)[0, 1] for x in scores)
    assert adjusted > plain - 0.01


def test_pairs_that_everyone_put_at_the_bottom_stay_tied():
    ratings = from_table(np.maximum(random_table(0) - 5, 0))
    scores = fit_rater_model(ratings).scores[ratings.means == 0]
    assert len(scores) > 3 and np.ptp(scores) == 0


def test_two_raters_say_nothing_of_other_raters_so_there_is_no_interval():
    assert agreement(from_table(complete_table(1)[:2])).icc_1_1.interval is None
