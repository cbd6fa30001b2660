"""Signs of automation, on simulated raters."""

import json

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum.judgments.automation import sheets
from relatum.judgments.automation.conduct import automated_browser, regular_timing
from relatum.judgments.kinds import KINDS
from relatum.judgments.like_a_model import like_a_model
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.simulate import SimulatedRater, add_copiers
from relatum_site.cli import main
from tests.data import real
from tests.messages import says
from tests.relatum.test_comparisons import pairs
from tests.relatum.test_screening import table

SHEET = [9, 2, 7, 5, 0, 8, 3, 6, 10, 1, 4, 7, 2, 8, 5, 3, 9, 6, 1, 4]


def alike(judgments, kind=RATING):
    return sheets.alike_sheets(kind.sheets(judgments))


def people(truth, count, seed=0):
    truth = np.array(truth, dtype=float)
    return {f"p{n}": SimulatedRater.draw([seed, n]).rate_all(truth) for n in range(count)}


@pytest.mark.parametrize("others", [0, 3, 40])
def test_twelve_scripts_with_one_sensible_sheet_are_flagged_and_nobody_else(others):
    scripts = {f"s{n}": SHEET for n in range(12)}
    found = relatum.screen_ratings(table(**scripts, **people(SHEET, others)))
    assert {who for who, one in found.items() if one.flags} == set(scripts)
    assert says(found["s0"].flags[0], "same-answers", "s1", 20, 10, 200)


def test_the_expected_matches_are_as_worked_by_hand():
    # With no witness, each of 18 inner answers has the usual 0.3. For the two ends, the one other
    # rater makes it (1 + 4 x 0.6) / 5 = 0.68, or 0.81 with its odds doubled: 7.02 in all.
    assert says(alike(table(a=SHEET, b=SHEET))["a"], "same-answers", 20, 7)


@pytest.mark.parametrize("seed", range(5))
def test_obvious_pairs_and_habits_are_not_copying(seed):
    rng = np.random.default_rng(seed)
    obvious = rng.choice([0, 10], 60).tolist()
    crowd = {who: [*obvious, *own] for who, own in people(SHEET[:8], 20, seed).items()}
    crowd |= {f"dice{n}": rng.integers(0, 11, 68) for n in range(3)}
    assert alike(table(**crowd)) == {}
    crowd = people(rng.uniform(0, 10, 150), 20, seed)
    extreme = {who: 10 * (crowd[who] > 5) for who in ("p0", "p1", "p2")}
    assert alike(table(**crowd | extreme | {"flat": [5] * 150, "level": [5] * 150})) == {}


def test_few_answers_or_raters_give_no_flag():
    assert alike(table(**{f"s{n}": SHEET[:9] for n in range(12)})) == {}
    assert alike(table(alone=SHEET)) == {}
    assert all(alike(kind.collect(pairs(4), []), kind) == {} for kind in KINDS.values())


def test_a_ring_is_found_though_no_two_share_ten_pairs_however_the_work_is_cut(monkeypatch):
    rng = np.random.default_rng(0)
    truth, rows = rng.uniform(1, 9, 700), []
    for who in range(40):
        own = rng.choice(700, 50, replace=False)
        values = np.rint(truth[own]) if who < 15 else SimulatedRater.draw(who).rate_all(truth[own])
        rows += [(str(who), *one) for one in zip(own, values, strict=True)]
    ratings = relatum.Ratings.from_rows(pairs(700), rows)
    found = alike(ratings)
    assert set(map(int, found)) == set(range(15))
    monkeypatch.setattr(sheets, "_AT_ONCE", 100)
    assert alike(ratings) == found


def test_a_large_crowd_is_compared_in_groups(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_MEETINGS", 20_000)
    scripts = {f"s{n}": SHEET for n in range(20)}
    found = alike(table(**scripts, **people(SHEET, 30)))
    assert set(found) == set(scripts) and not says(found["s0"], "same-answers", 18)


def choices(key, opinions, count):
    kind, rng = KINDS[key], np.random.default_rng(0)
    units = [tuple(rng.choice(60, kind.size, replace=False).tolist()) for _ in range(count)]
    rows = [
        (who, unit, kind.simulated_answer([own[at] for at in unit], range(0)))
        for who, own in opinions.items()
        for unit in units
    ]
    return kind, kind.collect(pairs(60), rows)


@pytest.mark.parametrize(("key", "count"), [("best-worst", 40), ("comparison", 150)])
def test_choices_can_be_copies_or_follow_a_judge(key, count):
    rng = np.random.default_rng(1)
    truth = rng.normal(size=60)
    judge, *own = truth + rng.normal(0, 0.6, (21, 60))
    opinions = {f"p{n}": one for n, one in enumerate(own)} | {"s0": judge, "s1": judge}
    kind, judgments = choices(key, opinions, count)
    assert set(alike(judgments, kind)) == {"s0", "s1"}
    found = like_a_model(kind, judgments, {"chatty": judge})
    assert set(found) == {"s0", "s1"} and says(found["s0"], "model-like", "chatty", "100%")
    assert like_a_model(kind, judgments, {"perfect": truth}) == {}


@pytest.mark.parametrize("others", [0, 15])
def test_a_rater_who_repeats_a_judge_is_flagged_and_a_good_judge_flags_no_person(others):
    rng = np.random.default_rng(0)
    truth = rng.uniform(0, 10, 50)
    judge = np.clip(truth + rng.normal(0, 1, 50), 0, 10)
    ratings = table(script=np.rint(judge), **people(truth, others))
    judge[:5] = np.nan
    found = like_a_model(RATING, ratings, {"chatty": judge})
    rho = stats.spearmanr(judge[5:], np.rint(judge[5:])).statistic
    assert set(found) == {"script"} and says(found["script"], "model-like", f"{rho:.2f}", 45)
    useless = {"perfect": truth, "flat": np.ones(50), "silent": np.full(50, np.nan)}
    assert like_a_model(RATING, table(**people(truth, 15)), useless) == {}


def test_timing_is_regular_by_either_clock_but_not_after_a_lost_connection():
    human = np.random.default_rng(0).lognormal(1, 0.3, 40)
    ticks = np.arange(40.0)
    assert regular_timing(human, np.cumsum(human)) is None
    assert says(regular_timing([2.0] * 40, np.cumsum(human)), "regular-timing", 40, "2.00 s")
    assert says(regular_timing([], 3 * ticks), "regular-timing", 39, "3.00 s")
    assert regular_timing(human, 3 * ticks)  # It made up its times.
    assert regular_timing(human, 0.5 * ticks) is None
    assert regular_timing([], 0.01 * ticks) is None
    assert regular_timing([2.0] * 14, 2 * ticks[:14]) is None


@pytest.mark.parametrize(
    ("report", "is_usual", "flagged"),
    [
        ({"automated": False, "real_input": True}, True, False),
        ({"automated": False, "real_input": None}, True, False),
        ({"automated": False, "real_input": False}, False, True),
        ({"automated": True, "real_input": True}, False, True),
        ({}, True, True),
        ({}, False, False),
    ],
)
def test_a_browsers_report(report, is_usual, flagged):
    assert bool(automated_browser(report, is_usual=is_usual)) == flagged


def test_the_command_names_alike_raters(tmp_path, capsys):
    crowd = people(SHEET, 5) | {"ann": SHEET, "bob": SHEET}
    lines = [f"{who},a{n},b{n},{v:g}" for who, own in crowd.items() for n, v in enumerate(own)]
    (file := tmp_path / "r.csv").write_text("\n".join(["rater,word1,word2,rating", *lines]))
    main(["agreement", str(file), "--json"])
    out, err = capsys.readouterr()
    assert [one["rater"] for one in json.loads(out)["same_answers"]] == ["ann", "bob"]
    assert "ann" in err


@pytest.mark.full
@pytest.mark.parametrize("name", ["lm659-relatedness", "ws353-set1", "ws353-set2"])
def test_copiers_among_real_raters(name):
    ratings, caught, wronged = relatum.read_ratings(real(f"ratings/{name}.csv")), [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        own = [ratings.pair[ratings.rater == at] for at in rng.choice(len(ratings.raters), 12)]
        mixed = add_copiers(ratings, np.rint(ratings.means), own, changed=0.1, rng=rng)
        found = alike(mixed)
        wronged += [who in found for who in ratings.raters]
        caught += [who in found for who in mixed.raters[-12:]]
    assert np.mean(caught) >= 0.9 and np.mean(wronged) <= 0.02
