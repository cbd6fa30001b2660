"""The fast correlations against their definitions, and the short cut against the full bootstrap."""

import numpy as np
import pytest
from scipy import stats

from relatum import Benchmark, choose_measure
from relatum.evaluation import resampling
from relatum.evaluation.evaluate import evaluate_scores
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


@pytest.mark.parametrize("kind", ["spearman", "trusted", "kendall"])
def test_a_pairs_influence_is_the_slope_of_the_correlation_in_its_weight(kind):
    measures, people = study(60)
    trust = np.random.default_rng(1).uniform(0.2, 3, 60) if kind == "trusted" else None
    whole = Kendalls(measures, people) if kind == "kendall" else Spearmans(measures, people, trust)
    step = 1e-4 * np.eye(60)
    slopes = (whole.under(1 + step) - whole.under(1 - step)) / 2e-4
    assert whole.influences() == pytest.approx(slopes.T, abs=1e-8)


@pytest.mark.parametrize("kind", [Spearmans, Kendalls])
def test_the_short_cut_follows_the_full_bootstrap_and_is_not_taken_on_few_telling_pairs(kind):
    measures, people = study(resampling.MOST_PAIRS_RERANKED + 1)
    measures[1, 30:] = 0
    whole = kind(measures, people)
    (short,) = bootstrap([whole], np.random.default_rng(0), 32)
    full = whole.under(resampling.draw_samples(len(people), np.random.default_rng(0), 32).T)
    assert short[:, 1] == pytest.approx(full[:, 1], abs=1e-12)
    missed = np.abs(short - full).max(axis=0) / full.std(axis=0)
    assert all(0 < share < 0.06 for share in missed[[0, 2]])


def test_a_hundred_thousand_pairs_get_scipys_values():
    measures, people = study(100_000)
    benchmark = Benchmark(pairs(100_000), people)
    found = evaluate_scores(measures[0], benchmark)
    for ours, theirs in zip(("spearman", "pearson", "kendall"), IN_SCIPY.values(), strict=True):
        estimate = getattr(found, ours)
        assert estimate.value == pytest.approx(theirs(measures[0], people).statistic, abs=1e-9)
        assert estimate.interval[0] < estimate.value < estimate.interval[1]
    expected = stats.pearsonr(measures[0], people).confidence_interval()
    assert found.pearson.interval == pytest.approx(tuple(expected), abs=0.001)


def test_the_verdict_is_the_same_with_the_short_cut_and_without(monkeypatch):
    measures, people = study(4000)
    scores, benchmark = dict(zip("abc", measures, strict=True)), Benchmark(pairs(4000), people)
    full = choose_measure(scores, benchmark)
    monkeypatch.setattr(resampling, "MOST_PAIRS_RERANKED", 0)
    short = choose_measure(scores, benchmark)
    assert short.contenders == full.contenders
    assert short.lead_interval == pytest.approx(full.lead_interval, abs=0.001)
    assert short.lead_interval != full.lead_interval
