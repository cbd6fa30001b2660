"""Precision, forecasts, stopping rules and the planner."""

from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from bench.intervals import stopping_hits
from bench.planner import power
from relatum import Assumptions, forecast, plan_study
from relatum.design.stopping import enough_for_precision, enough_for_reliability
from relatum.judgments.ratings.precision import margins, precision_weights
from tests.messages import holds, raising
from tests.relatum.test_agreement import from_table

NAN = np.nan


def test_a_margin_by_hand():
    # Variances 0 and 8 on 2 degrees of freedom each pool to 4. Shrunk: 20 / 7 and 36 / 7.
    counts, deviations = np.array([3, 3, 1, 0]), np.array([0, 8**0.5, NAN, NAN])
    expected = [*(stats.t.ppf(0.975, 7) * np.sqrt([20 / 21, 36 / 21])), stats.t.ppf(0.975, 5) * 2]
    assert margins(counts, deviations) == pytest.approx([*expected, NAN], nan_ok=True)
    assert precision_weights(counts[:2], deviations[:2]) == pytest.approx([21 / 20, 21 / 36])
    assert precision_weights(counts[:1], deviations[:1]) is None


def test_a_forecast_by_hand():
    ratings = from_table([[0, 2, 4, 6], [4, 6, 8, 10]])  # ICC(1,1) is 0.25: 0.89 takes 24.3.
    ahead = forecast(ratings, reliability=0.89, pairs_per_rater=3, reward=Decimal("0.5"))
    assert (ahead.ratings_per_pair, ahead.more_ratings, ahead.more_raters) == (25, 92, 31)
    assert holds(ahead.in_words("GBP"), 31, "0.89", "GBP 15.50")
    assert forecast(ratings, reliability=0.3).more_raters == 0
    assert forecast(from_table([[0, 10], [10, 0]])) is None
    with raising("bad_reliability"):
        forecast(ratings, reliability=95)


def test_no_pair_stops_under_the_minimum_and_lucky_agreement_is_not_certainty():
    ratings = from_table([[0, 5, 9, 1], [0, 1, 9, 1], [0, 9, 9, NAN], [0, 5, 9, NAN]])
    assert list(enough_for_reliability(ratings, reliability=0.8, minimum=3)) == [1, 1, 1, 0]
    assert not enough_for_reliability(ratings, reliability=0.99, minimum=3).any()
    assert list(enough_for_precision(ratings, margin=2, minimum=3)) == [1, 0, 1, 0]
    assert not enough_for_precision(ratings, margin=1, minimum=3).any()


def test_intervals_still_cover_when_pairs_retire_early():
    hits = stopping_hits(
        lambda ratings: enough_for_precision(ratings, margin=0.8),
        studies=40,
        rng=np.random.default_rng(0),
    )
    assert 0.92 < np.mean(hits["a pair's mean"]) < 0.98
    assert np.mean(hits["share of the 26 ratings used"]) < 0.8


def test_the_planners_difference_is_found_four_times_in_five():
    assert power(pairs=100, ratings_per_pair=26, studies=150) == pytest.approx(0.8, abs=0.1)


def test_more_pairs_or_ratings_find_smaller_differences():
    def gap(pairs, ratings):
        return plan_study(pairs=pairs, ratings_per_pair=ratings).detectable_difference

    assert gap(400, 26) < gap(200, 13) < gap(100, 52) < gap(100, 26) < gap(100, 2)
    assert gap(400, 26) == pytest.approx(gap(100, 26) / 2, rel=0.05)
    assert gap(3, 26) is None and gap(6, 26) is None
    assert plan_study(pairs=10, ratings_per_pair=26).raters == 26
    with raising("impossible_correlation"):
        Assumptions(correlation=0.9, likeness=0.2)
