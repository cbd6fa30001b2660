import numpy as np
import pytest
from scipy import stats

from relatum import Comparisons, Ratings, plan_comparisons, read_ratings, screen_ratings
from relatum.judgments.comparisons.screening import screen_comparisons
from relatum.judgments.ratings.simulate import add_careless_raters
from relatum.judgments.screening import speeding
from tests.data import real
from tests.messages import says
from tests.relatum.test_comparisons import pairs


def table(**raters):
    rows = [(name, at, v) for name, values in raters.items() for at, v in enumerate(values)]
    return Ratings.from_rows(pairs(max(map(len, raters.values()))), rows)


def codes(screened):
    return {name: [flag.code for flag in found.flags] for name, found in screened.items()}


@pytest.mark.full
def test_careless_raters_among_lm659s_are_flagged_and_real_ones_mostly_are_not():
    ratings, careless, genuine = read_ratings(real("ratings/lm659-relatedness.csv")), [], []
    for seed in range(20):
        mixed = add_careless_raters(
            ratings, random=10, constant=10, rng=np.random.default_rng(seed)
        )
        for name, found in screen_ratings(mixed).items():
            (genuine if name in ratings.raters else careless).append(bool(found.flags))
    assert np.mean(careless) >= 0.9
    assert np.mean(genuine) <= 0.1


def test_each_flag_has_its_reason_and_few_answers_get_none():
    rising = list(range(12))
    found = screen_ratings(
        table(a=rising, b=rising, c=rising, flat=[7] * 12, odd=[5, 0, 9] * 4, brief=[7] * 9)
    )
    assert codes(found) == {
        "brief": [],
        **{name: ["same-answers"] for name in "abc"},
        "flat": ["straight-lining"],
        "odd": ["random"],
    }
    assert says(found["flat"].flags[0], "straight-lining", 7, 12, 12)
    assert found["a"].spread == pytest.approx(np.std(rising, ddof=1))


def test_distrusted_raters_are_judged_but_judge_nobody():
    rng = np.random.default_rng(0)
    a, b, c = rng.integers(11, size=(3, 20))
    found = screen_ratings(table(a=a, b=b, c=c), distrusted={"c"})
    assert found["a"].agreement == pytest.approx(stats.spearmanr(a, b).statistic)
    assert found["c"].agreement == pytest.approx(stats.spearmanr(c, a + b).statistic)


def test_mostly_zeros_are_honest_where_most_pairs_are_unrelated():
    honest = [0] * 38 + [9, 10]
    assert codes(screen_ratings(table(a=honest, b=honest))) == {"a": [], "b": []}
    assert screen_ratings(Ratings.from_rows([], [])) == {}


def test_comparisons_are_screened_too():
    rng, rows, sides = np.random.default_rng(0), [], []
    for name in [*"abcdefgh", "left", "coin"]:
        for match in plan_comparisons(60, 4, rng):
            shown = rng.permutation(match)
            side = {"left": 0, "coin": rng.integers(2)}.get(name, shown.argmax())
            rows.append((name, shown[side], shown[1 - side]))
            sides.append(side + 1)
    found = codes(screen_comparisons(Comparisons.from_rows(pairs(60), rows), sides=np.array(sides)))
    assert found == {name: [] for name in "abcdefgh"} | {
        "left": ["straight-lining"],
        "coin": ["random"],
    }


@pytest.mark.parametrize(
    ("seconds", "answers", "typical", "flagged"),
    [(0.6, 50, 0.6, True), (1.5, 50, 8, True), (1.5, 50, 3, False), (0.1, 9, 3, False)],
)
def test_speeding(seconds, answers, typical, flagged):
    assert bool(speeding(seconds, answers=answers, typical=typical)) == flagged
