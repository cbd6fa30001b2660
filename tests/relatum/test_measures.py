"""How measures are made and scored."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum import Benchmark, RelatumError, WordPair, make_measure
from relatum.evaluation.resampling import weighted_spearman
from tests.messages import raising, says


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tag-cosin", {}, ("unknown_name", "tag-cosine?")),
        ("path", {}, ("wrong_source", "taxonomy")),
        ("cooccurrence", {"binary": True}, ("unknown_name", "cooccurrence", "“binary”")),
        ("tag-cosine", {"min_uses": 0}, ("not_a_whole_number",)),
        ("tag-cosine", {"binary": "no"}, ("not_true_or_false",)),
    ],
)
def test_a_measure_that_cannot_be_made(lastfm, name, options, message):
    with raising(*message):
        make_measure(name, lastfm, **options)


class Fixed:
    def __init__(self, scores):
        self.scores = np.array(scores, dtype=float)

    def score(self, pairs):
        return self.scores


def evaluate(ours, theirs, **options):
    pairs = [WordPair("a", str(n)) for n in range(len(theirs))]
    return relatum.evaluate(Fixed(ours), Benchmark(pairs, np.array(theirs, float)), **options)


@pytest.mark.parametrize("seed", range(5))
def test_correlations_and_interval_equal_scipys(seed):
    rng = np.random.default_rng(seed)
    theirs = rng.integers(0, 11, 120).astype(float)
    ours = np.maximum(theirs + rng.normal(-4, 4, 120), 0).round()
    result = evaluate(np.where(np.arange(120) < 20, np.nan, ours), theirs)
    ours, theirs = ours[20:], theirs[20:]
    assert (result.pairs_scored, result.pairs_total) == (100, 120)
    assert result.spearman.value == pytest.approx(stats.spearmanr(ours, theirs).statistic)
    assert result.pearson.value == pytest.approx(stats.pearsonr(ours, theirs).statistic)
    draws = rng.integers(100, size=(4000, 100))
    ranks = [stats.rankdata(values[draws], axis=1) for values in (ours, theirs)]
    resampled = stats.pearsonr(*ranks, axis=1).statistic
    weights = np.array([np.bincount(draw, minlength=100) for draw in draws], dtype=float)
    assert weighted_spearman(ours, theirs, weights) == pytest.approx(resampled)
    assert result.spearman_ci == pytest.approx(np.quantile(resampled, [0.025, 0.975]), abs=0.025)


def test_the_interval_is_seeded():
    ours, theirs = np.random.default_rng(0).random((2, 30))
    first, again, other = (evaluate(ours, theirs, seed=s).spearman_ci for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("ours", "theirs", "reason"),
    [
        ([1, 2, np.nan], [1, 2, 3], ("too_few_pairs", 2)),
        ([0.1, 0.1, 0.1], [1, 2, 3], ("constant_measure",)),
        ([1, 2, 3], [7, 7, 7], ("constant_benchmark",)),
    ],
)
def test_an_undefined_correlation_is_null_with_a_reason(ours, theirs, reason):
    result = evaluate(ours, theirs)
    assert (result.spearman.value, result.spearman_ci, result.pearson.value) == (None, None, None)
    assert says(result.spearman.reason, *reason)


def test_an_infinite_score_is_refused():
    with pytest.raises(RelatumError, match="finite"):
        evaluate([1, 2, np.inf], [1, 2, 3])


def test_every_public_name_exists_and_importing_loads_nothing_heavy():
    assert all(getattr(relatum, name) for name in relatum.__all__)
    code = "import relatum, sys; print({'numpy', 'nltk', 'django'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
