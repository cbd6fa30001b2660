"""The fast correlations against their definitions, and against SciPy."""

import numpy as np
import pytest
from scipy import stats

from relatum import Benchmark
from relatum.evaluation import resampling
from relatum.evaluation.evaluate import CORRELATIONS, evaluate_scores, evaluate_together
from relatum.evaluation.resampling import bootstrap, weighted_kendall
from relatum.evaluation.weighted.kendall import Kendalls
from relatum.evaluation.weighted.pearson import Pearsons
from relatum.evaluation.weighted.spearman import Spearmans
from tests.relatum.test_comparisons import pairs

IN_SCIPY = {Spearmans: stats.spearmanr, Pearsons: stats.pearsonr, Kendalls: stats.kendalltau}


def study(size, seed=0):
    """Three measures, with no ties, some and many, and people's scores with some."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=size)
    a, b, c, people = truth + rng.normal(size=(4, size))
    return np.array([a, b.round(1), c.clip(0).round()]), people.round(1)


def kendall_by_definition(x, y, weights):
    a, b, both = np.sign(x[:, None] - x), np.sign(y[:, None] - y), np.outer(weights, weights)
    apart = np.sum(both * a * a) * np.sum(both * b * b)
    return np.sum(both * a * b) / np.sqrt(apart) if apart else np.nan


@pytest.mark.parametrize("seed", range(40))
def test_weighted_kendall_equals_its_definition_over_every_two_pairs(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(2, 90))
    x, y = (rng.integers(rng.choice([1, 2, 3, 9, 1000]), size=size).astype(float) for _ in "xy")
    weights = rng.random((3, size)) * (rng.random((3, size)) < 0.8)
    weights[:, 0] = 1
    expected = [kendall_by_definition(x, y, row) for row in weights]
    assert weighted_kendall(x, y, weights) == pytest.approx(expected, abs=1e-9, nan_ok=True)
    unweighted = kendall_by_definition(x, y, np.ones(size))
    assert Kendalls(x[None], y).values == pytest.approx([unweighted], abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("kind", IN_SCIPY)
@pytest.mark.parametrize(("size", "count"), [(41, 6), (3201, 19)])
def test_the_bootstrap_is_scipy_on_the_pairs_that_its_seed_draws(kind, size, count):
    measures, people = study(size)
    (found,) = bootstrap([kind(measures, people)], np.random.default_rng(7), count)
    samples = np.random.default_rng(7).integers(size, size=(count, size))
    expected = [[IN_SCIPY[kind](x[at], people[at]).statistic for x in measures] for at in samples]
    assert found == pytest.approx(np.array(expected), abs=1e-12)


def test_a_hundred_thousand_pairs_get_scipys_values(monkeypatch):
    monkeypatch.setattr(resampling, "FEWEST_RESAMPLES", 48)
    measures, people = study(100_000)
    benchmark = Benchmark(pairs(100_000), people)
    found = evaluate_scores(measures[0], benchmark)
    for ours, theirs in zip(("spearman", "pearson", "kendall"), IN_SCIPY.values(), strict=True):
        estimate = getattr(found, ours)
        assert estimate.value == pytest.approx(theirs(measures[0], people).statistic, abs=1e-9)
        assert estimate.interval[0] < estimate.value < estimate.interval[1]


def test_measures_get_the_same_intervals_together_in_parts_and_alone(monkeypatch):
    measures, people = study(50)
    scores = [measures[0], np.ones(50), *measures[1:]]
    benchmark = Benchmark(pairs(50), people, weights=np.linspace(1, 3, 50))
    monkeypatch.setattr("relatum.evaluation.evaluate._SCORES_AT_ONCE", 100)
    for own, together in zip(scores, evaluate_together(scores, benchmark, seed=4), strict=True):
        alone = evaluate_scores(own, benchmark, seed=4)
        for name in CORRELATIONS:
            assert getattr(together, name).interval == pytest.approx(getattr(alone, name).interval)
