"""Fitting a blend of measures to a benchmark, by ridge regression on ranks."""

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.evaluation.evaluate import spearman_on_all
from relatum.evaluation.given import ScoresLike, as_scores
from relatum.files.input_file import TableLike
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.read import as_benchmark
from relatum.judgments.correlation import average_ranks
from relatum.measures.blend import Blend, RankScale, pair_key
from relatum.measures.protocol import checked_scores

FOLDS = 10
MIN_PAIRS = 10
_PENALTIES = np.geomspace(0.1, 30, 11)


def fit_blend(scores: ScoresLike, benchmark: Benchmark | TableLike, seed: int = 0) -> Blend:
    """Weight several measures so that together they follow people's scores.

    The pairs are split into ten folds, and each fold is scored by weights from the other nine.
    The penalty is chosen within those nine, so no pair's rating affects its own score.

    Args:
        scores: Each measure's scores by name, in the order of the benchmark's pairs, with NaN
            where it does not cover a pair. A measure that cannot be ranked is left out.
            Or the measures themselves, or a data frame with a column for each.
        benchmark: The pairs, with people's scores. A data frame or a list of tuples will do.
        seed: For the split into folds.

    Returns:
        The blend. `combine` scores pairs from the measures' scores, and `measure` gives a measure.

    Raises:
        RelatumError: If there are under ten different pairs, or no measure can be ranked.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> path = relatum.make_measure("path", relatum.read_taxonomy("taxonomy.csv"))
        >>> blend = relatum.fit_blend({"path": path.score(benchmark.pairs)}, benchmark)
        >>> relatum.evaluate(blend.measure({"path": path}), benchmark).pairs_scored
        12
    """
    benchmark = as_benchmark(benchmark)
    scores = as_scores(scores, benchmark)
    keys = [pair_key(pair) for pair in benchmark.pairs]
    distinct = sorted(set(keys))
    if len(distinct) < MIN_PAIRS:
        cause = f"A blend needs {MIN_PAIRS} different pairs, and the benchmark has {len(distinct)}."
        raise RelatumError(cause, code="too_few_pairs")
    given = {name: checked_scores(scores[name], len(keys)) for name in sorted(scores)}
    scales = {
        name: RankScale.of(own)
        for name, own in given.items()
        if not spearman_on_all(own, benchmark).reason
    }
    if not scales:
        cause = "A blend needs a measure that covers some of the pairs, with different scores."
        raise RelatumError(cause, code="nothing_to_blend")
    features = np.column_stack(
        [column for name, scale in scales.items() for column in scale.features(given[name])]
    )
    drawn = np.random.default_rng(seed).permutation(len(distinct)) % FOLDS
    folds = dict(zip(distinct, drawn.tolist(), strict=True))
    fold = np.array([folds[key] for key in keys])
    # No pair is in the last fold, so its weights come from all of them.
    fitted = [_ridge(features[fold != at], benchmark.scores[fold != at]) for at in range(FOLDS + 1)]
    return Blend(scales, np.array(fitted), folds)


def _ridge(features: Floats, people: Floats) -> Floats:
    """The coefficients under the penalty with the least leave-one-out error."""
    size = len(people)
    target = (average_ranks(people) - 0.5) / size - 0.5
    left, singular, right = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    kept = singular**2 / (singular**2 + _PENALTIES[:, None])
    projected = left.T @ target
    residuals = target - (kept * projected) @ left.T
    leverages = 1 / size + kept @ (left**2).T
    penalty = _PENALTIES[np.argmin(((residuals / (1 - leverages)) ** 2).sum(axis=1))]
    return right.T @ (singular / (singular**2 + penalty) * projected)
