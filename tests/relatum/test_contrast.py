"""Two sets of judgments compared. All crowds here but the public ones are simulated."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import relatum
from relatum import Benchmark, Term, WordPair, compare_judgments, read_best_worst
from relatum.evaluation.contrast.groups import form_groups, sides_of_groups
from relatum.evaluation.contrast.points import Points
from relatum.evaluation.contrast.sides import side_of
from relatum.judgments.kinds import KINDS
from tests.data import ROOT, file_of, real
from tests.messages import raising, says

PAIRS = [WordPair(f"a{n}", f"b{n}") for n in range(60)]
TRUTH = np.linspace(0, 10, 60)


def crowd(seed, truth=TRUTH, *, raters=8, each=None, noise=1.5, pairs=PAIRS):
    rng, each = np.random.default_rng(seed), each or raters
    pair = np.arange(len(pairs)).repeat(each)
    rater = rng.random((len(pairs), raters)).argsort(axis=1)[:, :each].ravel()
    value = truth[pair] + rng.normal(0, 0.7, raters)[rater] + rng.normal(0, noise, len(pair))
    return relatum.Ratings(pairs, [f"r{n}" for n in range(raters)], pair, rater, value.round())


def choices(kind, seed, truth=TRUTH, count=900):
    rng, rows = np.random.default_rng(seed), []
    for at in range(count):
        shown = tuple(rng.choice(len(truth), kind.size, replace=False).tolist())
        opinions = (truth[list(shown)] + rng.normal(0, 1.5, kind.size)).clip(0, 10) / 10
        rows.append((f"r{at % 15}", shown, kind.simulated_answer(opinions, range(11))))
    return kind.collect(PAIRS, rows)


def rows_of(ratings):
    columns = zip(ratings.rater, ratings.pair, ratings.value.tolist(), strict=True)
    return [(ratings.raters[who], *ratings.pairs[at], value) for who, at, value in columns]


def moved(count=6):
    """The truth, but for the most distant pairs, which are now the closest."""
    return np.concatenate([np.full(count, 10), TRUTH[count:]])


def test_the_correlations_and_ranks_are_scipys():
    a, b = crowd(1), crowd(2, moved())
    result = compare_judgments(a, b)
    assert result.spearman.value == pytest.approx(stats.spearmanr(a.means, b.means)[0])
    assert result.pearson.value == pytest.approx(stats.pearsonr(a.means, b.means)[0])
    interval = stats.bootstrap(
        (a.means, b.means),
        lambda x, y: stats.spearmanr(x, y)[0],
        paired=True,
        method="percentile",
        n_resamples=1000,
        rng=0,
    ).confidence_interval
    assert result.spearman.interval == pytest.approx(tuple(interval), abs=0.04)
    gaps = abs(stats.rankdata(a.means) - stats.rankdata(b.means))
    assert [pair.gap for pair in result.pairs] == sorted(gaps, reverse=True)
    assert {pair.first for pair in result.most_different(6)} == set(PAIRS[:6])
    closest = min(result.pairs, key=lambda pair: pair.first_rank)
    assert closest.first_score == a.means.max()


def test_with_two_raters_each_the_ceiling_is_spearman_brown_by_hand():
    a, b = crowd(1, raters=2), crowd(2, raters=2)
    own = [stats.spearmanr(*(x.value[x.rater == who] for who in (0, 1)))[0] for x in (a, b)]
    reliabilities = [2 * r / (1 + r) for r in own]
    result = compare_judgments(a, b)
    found = [result.first.reliability.value, result.second.reliability.value]
    assert found == pytest.approx(reliabilities)
    assert result.ceiling.value == pytest.approx(np.sqrt(np.prod(reliabilities)))
    assert result.differs is None and result.corrected.reason.code == "too_few_raters"


@pytest.mark.parametrize("design", [{}, {"raters": 20, "each": 5}, {"raters": 5, "noise": 2.5}])
def test_one_truth_is_seldom_called_different_and_two_truths_are(design):
    same = [compare_judgments(crowd(n, **design), crowd(50 + n)) for n in range(12)]
    assert sum(one.differs for one in same) <= 1
    rho, ceiling = np.mean([(one.spearman.value, one.ceiling.value) for one in same], axis=0)
    assert rho == pytest.approx(ceiling, abs=0.015)
    other = [compare_judgments(crowd(n, **design), crowd(50 + n, moved())) for n in range(4)]
    assert all(one.differs and one.sentence.code == "different" for one in other)
    true = stats.spearmanr(TRUTH, moved())[0]
    assert np.mean([one.corrected.value for one in other]) == pytest.approx(true, abs=0.06)


def test_it_says_alike_only_if_the_noise_could_not_hide_a_difference():
    assert compare_judgments(crowd(1, raters=20), crowd(2, raters=20)).outcome == "alike"
    noisy = compare_judgments(crowd(1, raters=4, noise=5), crowd(2, raters=4, noise=5))
    assert (noisy.outcome, noisy.differs) == ("unclear", False)


def test_scale_direction_case_and_order_of_the_pairs_do_not_matter():
    a, b = crowd(1), crowd(2)
    turned = [WordPair(pair.word2.upper(), pair.word1) for pair in PAIRS][::-1]
    other = replace(b, pairs=turned, pair=59 - b.pair, value=b.value / 10 + 100)
    plain, result = compare_judgments(a, b), compare_judgments(a, other)
    for (_, ours), (_, theirs) in zip(plain.statistics, result.statistics, strict=True):
        assert ours.value == pytest.approx(theirs.value)


@pytest.mark.parametrize("key", KINDS)
def test_every_kind_keeps_its_own_scores_and_can_be_compared_with_ratings(key):
    kind = KINDS[key]
    judgments = crowd(3) if kind.has_scale else choices(kind, 3)
    scores = [pair.mean for pair in kind.summarise(judgments).pairs]
    assert Points.of(kind, judgments).scores == pytest.approx(scores)
    assert compare_judgments(crowd(1), judgments).differs is False
    assert compare_judgments(crowd(1, moved()), judgments).differs


def test_only_pairs_that_both_have_judged_count_and_repeats_are_pooled():
    scored = Benchmark([*PAIRS[:4], WordPair("B0", "a0"), WordPair("x", "y")], np.arange(6.0))
    ratings = crowd(1)
    result = compare_judgments(ratings.where(ratings.pair != 3), scored)
    assert (result.pairs_shared, result.first.pairs, result.second.pairs) == (3, 59, 6)
    assert {p.word1: p.second_score for p in result.pairs} == {"a0": 2, "a1": 1, "a2": 2}
    assert says(result.notes, "pooled", "Second", 1) and result.spearman.interval is None
    assert result.ceiling.reason.code == "scores_only" and result.second.raters is None


def test_two_senses_of_a_word_are_two_pairs():
    river, money = Term("bank", definition="of a river"), Term("Bank", definition="a firm")
    pairs = [WordPair(river, "loan"), WordPair(money, "loan"), *PAIRS[:2]]
    other = [WordPair("loan", Term("bank", definition="a firm")), pairs[0], *PAIRS[:2]]
    result = compare_judgments(Benchmark(pairs, np.arange(4.0)), Benchmark(other, np.arange(4.0)))
    found = {p.word1.definition: (p.first_score, p.second_score) for p in result.most_different()}
    assert found == {"of a river": (0, 1), "a firm": (1, 0)}


def test_a_bare_word_matches_its_only_sense_in_the_other_set():
    cat, river, firm = Term("Cat", "a pet"), Term("bank", "of a river"), Term("bank", "a firm")
    defined = [*(WordPair(cat, x) for x in "abc"), WordPair(river, "a"), WordPair(firm, "a")]
    bare = [*(WordPair(x, "cat") for x in "cba"), WordPair("bank", "a")]
    sides = Benchmark(defined, np.arange(5.0)), Benchmark(bare, np.arange(4.0))
    for result in (compare_judgments(*sides), compare_judgments(*sides[::-1])):
        assert (len(result.pairs), result.spearman.value) == (3, pytest.approx(-1))
    assert compare_judgments(*sides).pairs[0].label.startswith("Cat (a pet) / ")


def test_answers_without_raters_are_not_one_raters():
    rows = (ROOT / "docs/samples/best-worst.csv").read_text().splitlines()
    unnamed = read_best_worst(file_of("".join(row.rpartition(",")[0] + "\n" for row in rows)))
    result = compare_judgments(unnamed, read_best_worst(ROOT / "docs/samples/best-worst.csv"))
    assert (result.first.raters, result.second.raters) == (None, 2)
    assert result.ceiling.reason.code == "unnamed_raters"


def test_two_languages_are_matched_by_order():
    german = crowd(2, moved(), pairs=[WordPair(f"x{n}", f"y{n}") for n in range(60)])
    with raising("too_few_shared", 0, "--match order"):
        compare_judgments(crowd(1), german)
    result = compare_judgments(crowd(1), german, match="order")
    assert result.spearman == compare_judgments(crowd(1), crowd(2, moved())).spearman
    assert all(pair.word1[1:] == pair.second_word1[1:] for pair in result.pairs)
    assert says(result.notes, "matched_by_order")
    with raising("unequal_pair_counts", 60, 59):
        compare_judgments(crowd(1), german.of_pairs(np.arange(60) > 0), match="order")
    with raising("unknown_name", "rows"):
        compare_judgments(crowd(1), german, match="rows")

    def english(a, b):
        return int(a[1:]) if a[0] == "a" else None

    both = compare_judgments(crowd(1), german, match="order", measures={"m": english}).verdicts
    assert (both.first.best, both.second.best, both.change) == ("m", None, "none")
    own = {"measures": {"m": english}, "second_measures": {"m": moved()}}
    assert compare_judgments(crowd(1), german, match="order", **own).verdicts.change == "same"


def test_whether_the_verdict_changes():
    rng = np.random.default_rng(0)
    measures = {"truth": TRUTH, "moved": moved(12), "chance": rng.random(60)}
    same = compare_judgments(crowd(1), crowd(2), measures=measures).verdicts
    assert same.change == "same" and says(same.sentence, "verdict_same", "truth")
    other = crowd(2, moved(12))
    changed = compare_judgments(crowd(1), other, measures=pd.DataFrame(measures)).verdicts
    assert says(changed.sentence, "verdict_changed", "First", "truth", "Second", "moved")
    alone = relatum.choose_measure(measures, Benchmark(PAIRS, other.means))
    assert changed.second.as_json() == alone.as_json()
    a, b = crowd(1), crowd(2)
    close = replace(
        changed,
        second=replace(
            changed.second,
            standings=[replace(one, contender=True) for one in changed.second.standings],
        ),
    )
    assert close.change == "unclear"
    with raising("measures_missing"):
        compare_judgments(a, b, second_measures=measures)


def test_what_is_undefined_has_a_reason():
    a = crowd(1)
    flat = compare_judgments(a, replace(a, value=np.full(len(a), 0.1)))
    assert flat.spearman.reason.code == "no_variation" and flat.outcome == "untested"
    few = compare_judgments(a.where(a.pair < 9), crowd(2))
    assert few.corrected.reason.code == "too_few_to_test"
    two = crowd(2, raters=2)
    noise = compare_judgments(a, replace(two, value=TRUTH[two.pair] * (1 - 1.5 * two.rater)))
    assert noise.ceiling.reason.code == "too_noisy"
    for result in (flat, few, noise):
        assert json.loads(json.dumps(result.as_json(), allow_nan=False))["differs"] is None
        assert result.sentence.split()[0] in result._repr_html_()
    thin = compare_judgments(a.where((a.pair > 19) | (a.rater == 0)), crowd(2))
    assert says(thin.notes, "partly_tested", 40, 60)
    assert says(compare_judgments(a, a).notes, "above_ceiling")


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_go_in_and_come_out(library):
    a, b = crowd(1), crowd(2, moved())
    columns = ("rater", "word1", "word2", "rating")
    frames = [
        library.DataFrame([dict(zip(columns, r, strict=True)) for r in rows_of(x)]) for x in (a, b)
    ]
    result = compare_judgments(*frames, names=("<b>Experts", "Crowd"))
    assert result.spearman.value == pytest.approx(stats.spearmanr(a.means, b.means)[0])
    frame = result.to_frame(library.__name__)
    assert frame.shape == (60, 8) and frame["word1"][0] == result.pairs[0].word1
    assert "<b>" not in result._repr_html_() and "<img" in result._repr_html_()
    assert result.pairs[0].label in " ".join(repr(result).split())
    means = library.DataFrame(
        [{"word1": p[0], "word2": p[1], "mean": m} for p, m in zip(PAIRS, b.means, strict=True)]
    )
    assert compare_judgments(iter(rows_of(a)), means).spearman.value == result.spearman.value


def test_simulated_ratings_are_marked():
    result = compare_judgments(crowd(1), replace(crowd(2), simulated=True))
    assert (result.first.simulated, result.as_json()["simulated"]) == (False, True)
    assert "simulated" in repr(result).lower() and b"simulated" in result.chart().render("csv")


@pytest.mark.parametrize("seed", range(30))
def test_no_group_is_small_and_none_is_left_to_subtract(seed):
    rng = np.random.default_rng(seed)
    given = rng.choice(["", *"abcd"], rng.integers(45), p=rng.dirichlet(np.ones(5))).tolist()
    answers = {f"r{at}": answer for at, answer in enumerate(given)}
    groups = form_groups(answers, free_text=True)
    assert all(group.size >= 5 for group in groups)
    assert sum(group.size for group in groups) == (len(given) if len(given) >= 5 else 0)
    named = [group for group in groups if group.answer]
    assert all(group.size == given.count(group.answer) for group in named)
    assert len(named) >= sum(given.count(answer) >= 5 for answer in "abcd") - 1
    if len(groups) > 1:
        whole = side_of(crowd(seed, raters=len(given), each=len(given) * 2 // 3), name="")
        sides = sides_of_groups(whole, groups)
        shown = np.array([side.points.raters_by_pair * side.listable for side in sides])
        for counts in (shown, whole.points.raters_by_pair - shown.sum(axis=0)):
            assert not ((counts > 0) & (counts < 5)).any()


def test_free_text_is_grouped_whatever_its_spelling_and_options_are_not():
    answers = dict(
        zip("abcdefghij", [" Nurse", "NURSE", *["nurse"] * 3, *["Nurse"] * 5], strict=True)
    )
    assert [(g.answer, g.size) for g in form_groups(answers, free_text=True)] == [("nurse", 10)]
    assert [g.answer for g in form_groups(answers, free_text=False)] == ["Nurse", None]


@pytest.mark.full
@pytest.mark.parametrize("name", ["lm659-relatedness", "ws353-set1", "ws353-set2"])
def test_random_halves_of_a_real_crowd_do_not_differ(name):
    ratings = relatum.read_ratings(real(f"ratings/{name}.csv"))
    for seed in range(3):
        half = (np.random.default_rng(seed).permutation(len(ratings.raters)) % 2 == 0)[
            ratings.rater
        ]
        a, b = ratings.where(half), ratings.where(~half)
        result = compare_judgments(a, b, match="order")
        expected = stats.spearmanr(a.means.round(9), b.means.round(9))[0]
        assert result.spearman.value == pytest.approx(expected)
        assert result.differs is False and abs(expected - result.ceiling.value) < 0.05
