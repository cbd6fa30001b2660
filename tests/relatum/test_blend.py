import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata, spearmanr

import relatum
from relatum import Benchmark, Blend, WordPair, fit_blend
from relatum.evaluation.blending import _PENALTIES
from relatum_site.cli import main
from tests.messages import raising


def study(size=300, seed=0):
    rng = np.random.default_rng(seed)
    first, second, noise = rng.normal(size=(3, size))
    scores = {"first": np.exp(first), "second": -second, "noise": noise}
    scores["noise"][::3] = np.nan
    pairs = [WordPair(f"a{n}", f"b{n}") for n in range(size)]
    return scores, Benchmark(pairs, first + second + rng.normal(0, 0.5, size))


def test_it_joins_what_each_measure_knows():
    scores, benchmark = study()
    blend = fit_blend(scores | {"flat": np.ones(300)}, benchmark)
    assert spearmanr(blend.combine(scores, benchmark.pairs), benchmark.scores)[0] > 0.88
    assert blend.weights == pytest.approx({"first": 0.65, "second": -0.65, "noise": 0}, abs=0.08)


def test_the_weights_are_those_of_ridge_with_the_best_leave_one_out_penalty():
    scores, benchmark = study(30)
    columns = []
    for name in sorted(scores):
        missing = np.isnan(scores[name])
        ranks = (rankdata(scores[name], nan_policy="omit") - 0.5) / (~missing).sum()
        columns += [np.where(missing, 0.5, ranks), missing]
    x, y = np.column_stack([*columns, np.ones(30)]), (rankdata(benchmark.scores) - 0.5) / 30

    def solve(rows, penalty):
        return np.linalg.solve(
            x[rows].T @ x[rows] + np.diag([penalty] * 6 + [0]), x[rows].T @ y[rows]
        )

    def error(penalty):
        return sum((x[at] @ solve(np.arange(30) != at, penalty) - y[at]) ** 2 for at in range(30))

    expected = solve(slice(None), min(_PENALTIES, key=error))[:6]
    assert_allclose(fit_blend(scores, benchmark).coefficients[-1], expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_pairs_rating_never_affects_its_own_score(seed):
    scores, benchmark = study(40, seed)
    pairs = [*benchmark.pairs[:-1], WordPair("B0", "a0")]  # The first pair again.
    before = fit_blend(scores, replace(benchmark, pairs=pairs), seed).combine(scores, pairs)
    people = benchmark.scores.copy()
    people[[0, -1]] = -100 * np.sign(people[0])
    after = fit_blend(scores, Benchmark(pairs, people), seed).combine(scores, pairs)
    assert_array_equal(after[[0, -1]], before[[0, -1]])
    assert (after != before).mean() > 0.7


def test_it_gains_nothing_from_many_measures_of_noise():
    found = []
    for seed in range(20):
        benchmark, rng = study(100, seed)[1], np.random.default_rng(100 + seed)
        scores = {str(n): rng.normal(size=100) for n in range(25)}
        blended = fit_blend(scores, benchmark).combine(scores, benchmark.pairs)
        found.append(spearmanr(blended, benchmark.scores)[0])
    assert abs(np.mean(found)) < 0.08


def test_it_is_stored_as_json_and_scores_any_pair():
    scores, benchmark = study(50)
    blend = fit_blend(scores, benchmark)
    stored = Blend.from_json(blend.as_json())
    assert_array_equal(
        stored.combine(scores, benchmark.pairs), blend.combine(scores, benchmark.pairs)
    )
    new = {"first": [1e9, 0, np.nan], "second": [-1e9, 1e9, np.nan], "noise": [np.nan] * 3}
    high, low, uncovered = stored.combine(new, [("x", "y")] * 3)
    assert high > 0.9 and low < 0.1 and np.isnan(uncovered)
    with raising("newer_format"):
        Blend.from_json(json.dumps(json.loads(blend.as_json()) | {"format_version": 99}))
    with raising("damaged_artefact"):
        Blend.from_json("[]")
    with raising("missing_part"):
        blend.measure({})


def test_too_little_to_fit():
    with raising("too_few_pairs", 10, 9):
        fit_blend(*study(9))
    with raising("nothing_to_blend"):
        fit_blend({"flat": np.ones(300)}, study()[1])


def test_the_command_adds_the_blend_to_results_and_verdict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    scores, benchmark = study()
    for name, values in {"pairs": benchmark.scores, **scores}.items():
        rows = (f"{a},{b},{v}\n" for (a, b), v in zip(benchmark.pairs, values, strict=True))
        (tmp_path / name).write_text("".join(rows))
    main(["score", "pairs", "--scores", "first", "--scores", "second", "--blend", "--json"])
    shown = json.loads(capsys.readouterr().out)
    assert [one["measure"] for one in shown["results"]] == ["first", "second", "blend"]
    assert shown["verdict"]["contenders"] == ["blend"]
    del scores["noise"]
    expected = relatum.fit_blend(scores, benchmark)
    assert shown["results"][2]["scores"] == pytest.approx(expected.combine(scores, benchmark.pairs))
    assert shown["results"][2]["weights"] == pytest.approx(expected.weights)
    with raising("not_on_files"):
        main(["score", "pairs", "--measure", "blend"])
