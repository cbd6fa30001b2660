"""What was made for many pairs and raters gives what the plain way gives."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure

from relatum import Benchmark, compare_judgments, generate_pairs
from relatum.design import pairs as pair_design
from relatum.design.draws import Draws
from relatum.judgments.choices import scores_by_the_rest
from relatum.publishing.charts.agreement import deviation_chart
from relatum.publishing.charts.contrast import contrast_chart
from relatum.publishing.charts.plots import scatter_chart
from relatum.publishing.charts.thinning import MOST_POINTS, thinned
from tests.relatum.test_comparisons import pairs
from tests.relatum.test_pairs import Closeness


@pytest.mark.parametrize("seed", range(5))
def test_draws_take_what_a_search_of_the_whole_pool_would(seed):
    rng = np.random.default_rng(seed)
    candidates, room = np.array(list(combinations(range(40), 2))), rng.integers(0, 15, 40)
    pools = [rng.permutation(len(candidates))[:size].tolist() for size in (400, 700, 30)]
    draws, taken = Draws(candidates, room), set()
    takers = [draws.in_order(np.array(pools[0]))]
    takers += [draws.least_used_first(np.array(pool)) for pool in pools[1:]]
    for turn in rng.integers(3, size=250):
        allowed = [at for at in pools[turn] if at not in taken and room[candidates[at]].all()]
        expected = max(allowed, key=lambda at: turn and room[candidates[at]].sum(), default=None)
        assert next(takers[turn], None) == expected
        if expected is not None:
            taken.add(expected)
            room[candidates[expected]] -= 1


def test_more_pairs_are_drawn_than_the_usual_groups_of_words_hold():
    words = [str(n) for n in range(401)]
    chosen = generate_pairs(words, {"a": Closeness()}, count=41_000, max_uses=220)
    assert len({one.pair.key for one in chosen}) == 41_000
    assert max(Counter(word for one in chosen for word in one.pair).values()) <= 220


def test_scoring_the_candidates_in_parts_gives_the_same_pairs(monkeypatch):
    words, measures = [str(n) for n in range(50)], {"a": Closeness(), "b": Closeness(30)}
    at_once = generate_pairs(words, measures, count=60)
    monkeypatch.setattr(pair_design, "_SCORED_AT_ONCE", 175)
    assert generate_pairs(words, measures, count=60) == at_once


@pytest.mark.parametrize("points", [(1, 0), (1, 0, 0, -1)])
def test_a_choice_is_scored_by_the_other_trusted_raters_alone(points):
    rng = np.random.default_rng(0)
    rater, trusted = rng.integers(5, size=40), np.array([True, False, True, True, False])
    ordered = np.array([rng.permutation(25)[: len(points)] for _ in rater])
    found = scores_by_the_rest(rater, ordered, points, trusted)
    for (row, place), pair in np.ndenumerate(ordered):
        others = ordered[trusted[rater] & (rater != rater[row])]
        earned = [points[at] for at in np.nonzero(others == pair)[1]]
        assert found[row, place] == pytest.approx(
            np.mean(earned) if earned else np.nan, nan_ok=True
        )


def test_thinning_keeps_lone_points_and_a_fair_sample_of_the_rest():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 100_000)
    y = x + rng.normal(0, 0.3, 100_000)
    x[:5], y[:5] = [2, 8, 5, 3, 9], [8, 2, 40, 6, 5]
    y[5] = np.nan
    for values in (y, np.exp(y)):
        shown = thinned(x, values)
        assert len(set(shown)) == MOST_POINTS
        assert set(shown) & set(range(6)) == set(range(5))
        assert np.quantile(x[shown], [0.25, 0.5, 0.75]) == pytest.approx([2.5, 5, 7.5], abs=0.5)
    assert thinned(x[:8], y[:8]).tolist() == [0, 1, 2, 3, 4, 6, 7]


def chart_of(name, size):
    people, other, deviations = np.random.default_rng(0).uniform(0, 10, (3, size))
    benchmark = Benchmark(pairs(size), people, deviations=deviations)
    if name == "contrast":
        return contrast_chart(compare_judgments(benchmark, replace(benchmark, scores=other)))
    if name == "scatter":
        return scatter_chart(benchmark, other, name="m")
    return deviation_chart(benchmark)


@pytest.mark.parametrize("name", ["scatter", "deviation", "contrast"])
def test_a_large_chart_says_that_it_shows_a_sample_and_its_data_stay_whole(name):
    chart = chart_of(name, 12_000)
    svg = chart.render("svg", narrow=True).decode()
    assert "of 12,000 pairs, with the outliers" in svg
    assert MOST_POINTS <= svg.count("<use ") < MOST_POINTS + 500
    assert len(chart.rows) == 12_000
    chart_of(name, 50).draw(axes := Figure().subplots())
    assert not any("sample" in text.get_text() for text in axes.texts)
