"""The planner, the suggestion, equal shares, sparse batches and the pilot."""

from collections import Counter
from decimal import Decimal
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import relatum
from relatum import Estimate, WordPair, best_design, plan_study
from relatum.design.batches import batches_needed, choose_work, deal_blocks, is_sparse
from relatum.design.pairs import pairs_within_reach, word_coverage
from relatum.design.pilot import pilot_pairs, unknown_words
from relatum.design.planning import PURPOSES, alternatives
from relatum.design.stopping import why_unclear
from relatum.design.vocabulary import objection, passed_over
from relatum.sources.folksonomy.sample import planted_relatedness
from tests.data import file_of, real
from tests.messages import raising

WORDS = [f"w{n:03}" for n in range(120)]


class Rule:
    def __init__(self, score):
        self.score = lambda pairs: np.array(
            [score(int(a[1:]), int(b[1:])) for a, b in pairs], float
        )


def size_of(plan):
    return plan.pairs, plan.ratings_per_pair


def test_the_same_ratings_find_half_the_difference_as_many_pairs():
    many, few = best_design(ratings=2600), best_design(ratings=2600, purpose="reference")
    assert (size_of(many), size_of(few)) == ((520, 5), (100, 26))
    assert many.raters == few.raters == 52 and many == best_design()
    assert many.detectable_difference <= min(0.1, few.detectable_difference / 2)
    assert list(map(size_of, alternatives(many))) == [(866, 3), (520, 5), (260, 10), (100, 26)]


@pytest.mark.parametrize("seed", range(20))
def test_a_design_keeps_within_its_limit_and_no_larger_one_does(seed):
    rng = np.random.default_rng(seed)
    terms = {"pairs_per_rater": int(rng.integers(10, 90)), "reward": Decimal("0.85")}
    terms["fee_percent"] = Decimal(int(rng.integers(40)))
    budget, gap = Decimal(int(rng.integers(10, 900))), round(rng.uniform(0.03, 0.3), 2)

    def beside(plan, more):
        return plan_study(pairs=plan.pairs + more, ratings_per_pair=5, **terms)

    paid = best_design(budget=budget, **terms)
    assert paid.cost <= budget < beside(paid, 1).cost
    exact = best_design(difference=gap, **terms)
    assert exact.detectable_difference <= gap < beside(exact, -1).detectable_difference


def test_a_limit_on_pairs_gives_each_more_ratings():
    assert size_of(best_design(ratings=2600, most_pairs=300)) == (300, 8)


def test_a_budget_without_a_reward_assumes_fair_pay():
    # Three pages of 30 s and 50 ratings of 4 s, at 9 an hour, come to 0.725.
    plan = best_design(budget=Decimal(39))
    assert (size_of(plan), plan.cost) == ((520, 5), Decimal("39.00"))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"ratings": 49}, ("too_little", 50)),
        ({"budget": Decimal(4), "reward": Decimal(1)}, ("too_little", 5, "5.00")),
        ({"budget": Decimal(4), "reward": Decimal(0)}, ("no_reward",)),
        ({"difference": 0.02, "most_pairs": 500}, ("difference_too_small", 500)),
        ({"difference": float("nan")}, ("bad_difference",)),
        ({"ratings": 500, "difference": 0.1}, ("several_goals",)),
        ({"purpose": "fun"}, ("unknown_name", "“fun”")),
    ],
)
def test_what_cannot_be_planned_says_why(asked, cause):
    with raising(*cause):
        best_design(**asked)


@pytest.mark.parametrize("purpose", PURPOSES.values())
@pytest.mark.parametrize("pairs", [10, 50, 100, 520, 4000])
def test_the_vocabulary_grows_with_the_design_and_can_give_its_pairs(purpose, pairs):
    words = [str(n) for n in range(purpose.words_for(pairs))]
    assert pairs_within_reach(words, max_uses=purpose.max_uses) >= pairs
    assert purpose.words_for(100) == 122 < purpose.words_for(520)


def test_meta_and_personal_tags_are_left_out_with_their_reasons():
    tags = ["jazz", "blues", "seen live", "favorites", "data-request", "status-completed", "80s"]
    rows = [f"u{u},{tag},r{u % 3}" for u in range(12) for tag in [*tags, "Blue"]]
    rows += [f"u0,klezmer,r{r}" for r in range(3)]
    folksonomy = relatum.read_folksonomy(file_of("user,tag,resource\n" + "\n".join(rows), "t.csv"))
    chosen = relatum.suggest_vocabulary(folksonomy)
    assert sorted(chosen) == ["blue", "jazz"]
    assert dict(passed_over(folksonomy, chosen)) == {
        **dict.fromkeys(("seen live", "favorites"), "personal"),
        **dict.fromkeys(("data-request", "status-completed"), "meta"),
        **{"80s": "junk", "blues": "spelling", "klezmer": "rare"},
    }
    assert objection(folksonomy, folksonomy.find("klezmer")) == "personal"
    assert relatum.suggest_vocabulary(folksonomy, avoid=["blues"]) == ["jazz"]


def test_real_meta_and_personal_tags_are_passed_over(lastfm):
    open_data = relatum.read_folksonomy(real("folksonomies/stackexchange/opendata-Posts.csv"))
    for folksonomy, tags in ((lastfm, {"seen live", "favorites"}), (open_data, {"data-request"})):
        chosen = set(relatum.suggest_vocabulary(folksonomy, size=260))
        assert tags.isdisjoint(chosen) and tags <= dict(passed_over(folksonomy, chosen)).keys()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("count", [7, 100, 333])
def test_measures_draw_equal_shares_though_some_have_empty_bands(seed, count):
    measures = {
        "smooth": Rule(lambda a, b: -abs(a - b) + a * b / 1e5),
        "scattered": Rule(lambda a, b: (a * b + a + b) % 997),
        "yes or no": Rule(lambda a, b: a // 4 == b // 4),
        "three levels": Rule(lambda a, b: (a % 9 == b % 9) + (a % 27 == b % 27)),
    }
    chosen = relatum.generate_pairs(WORDS, measures, count=count, max_uses=9, seed=seed)
    shares = Counter(one.chosen_by for one in chosen)
    assert shares.keys() == measures.keys() and np.ptp(list(shares.values())) <= 1
    bands = Counter(one.band for one in chosen)
    assert count < 100 or all(abs(bands[end] - count / 5) < 1 for end in (0, 4))


def test_a_measure_that_covers_few_words_draws_only_if_told_or_alone():
    narrow = Rule(lambda a, b: a + b if max(a, b) < 24 else np.nan)
    measures = {"narrow": narrow, "wide": Rule(lambda a, b: a * b)}
    assert word_coverage(narrow, WORDS) == 0.2

    def drawers(measures, **options):
        return {c.chosen_by for c in relatum.generate_pairs(WORDS, measures, count=20, **options)}

    assert drawers(measures) == {"wide"}
    assert drawers(measures, min_coverage=0) == {"narrow", "wide"}
    assert drawers({"narrow": narrow}) == {"narrow"}


@pytest.mark.parametrize(("words", "uses"), [(8, 9), (12, 9), (30, 3), (61, 9), (120, 9)])
def test_all_pairs_within_reach_can_be_drawn_beside_those_present(words, uses):
    words, measures = WORDS[:words], {"m": Rule(lambda a, b: (a * b + a + b) % 97)}
    present = [c.pair for c in relatum.generate_pairs(words, measures, count=len(words) // 2)]
    count = pairs_within_reach(words, max_uses=uses, present=present)
    more = relatum.generate_pairs(words, measures, count=count, max_uses=uses, present=present)
    pairs = [*present, *(one.pair for one in more)]
    assert len({pair.key for pair in pairs}) == len(present) + count
    assert max(Counter(word for pair in pairs for word in pair).values()) <= uses


@pytest.mark.parametrize(
    ("pairs", "target", "size"),
    [(520, 5, 50), (517, 5, 50), (260, 2, 50), (95, 3, 30), (900, 5, 44)],
)
def test_a_sparse_design_takes_no_more_raters_and_connects_them_all(pairs, target, size):
    rng, taken, batches = np.random.default_rng(pairs), np.zeros(pairs, dtype=np.int64), []
    blocks = deal_blocks(pairs, rng)
    assert is_sparse(pairs, size)
    while (taken < target).any():
        chosen = choose_work(target - taken, 0 * taken, size, rng, blocks=blocks, holders=taken)
        batches.append(np.isin(np.arange(pairs), chosen) & (taken < target))
        taken += batches[-1]
    assert len(batches) == batches_needed([target] * pairs, size)
    shared = np.array(batches, dtype=int) @ np.transpose(batches)
    assert shared[0, 1] == 10
    assert connected_components(shared > 0)[0] == 1
    assert np.median((shared >= 10).sum(axis=1) - 1) >= min(target, 4)


def test_often_skipped_pairs_fill_a_fifth_of_a_batch_until_nothing_else_is_left():
    skips, rng = np.repeat([2, 0], 50), np.random.default_rng(0)
    for others, expected in ((1, 10), (0, 50)):
        chosen = choose_work(np.repeat([5, others], 50), 0 * skips, 50, rng, skips=skips)
        assert np.count_nonzero(skips[chosen]) == expected


def test_an_honest_rater_who_shares_few_pairs_with_one_other_is_not_flagged_by_chance():
    rng, flagged = np.random.default_rng(0), []
    for _ in range(10):
        truth = rng.normal(size=200)
        rows = [(str(r), p, truth[p] + rng.normal()) for r in range(40) for p in range(200)]
        kept = [row for row in rows if row[1] // 10 == int(row[0]) // 2]
        ratings = relatum.Ratings.from_rows([WordPair(str(p), "") for p in range(200)], kept)
        flagged += [bool(one.flags) for one in relatum.screen_ratings(ratings).values()]
    assert np.mean(flagged) < 0.08


@pytest.mark.parametrize(
    ("value", "interval", "raters", "is_clear"),
    [
        (0.96, (-1, 0.995), 6, False),
        (0.96, (-1, 0.995), 30, False),
        (0.96, (0.9, 0.99), 6, False),
        (0.98, (0.96, 0.99), 6, True),
        (0.96, (0.9, 0.99), 10, True),
        (0.3, (0.05, 0.5), 20, True),
        (0.96, None, 2, False),
        (0.96, None, 20, False),
        (1, None, 20, True),
    ],
)
def test_when_it_is_too_early_to_tell(value, interval, raters, is_clear):
    why = why_unclear(Estimate(value, interval=interval), raters=raters, goal=0.95)
    assert (why is None) == is_clear


def test_a_finished_study_of_few_raters_is_judged_if_its_interval_is_narrow():
    for interval, is_clear in (((0.88, 0.94), True), ((-1, 0.995), False)):
        why = why_unclear(Estimate(0.92, interval=interval), raters=5, goal=0.95, is_final=True)
        assert (why is None) == is_clear


@pytest.mark.parametrize("size", [6, 7, 60, 101])
def test_a_pilot_shows_each_word_three_times_and_finds_the_unknown_one(size):
    pairs = pilot_pairs(WORDS[:size], np.random.default_rng(size))
    uses = Counter(word for pair in pairs for word in pair)
    assert len({pair.key for pair in pairs}) == len(pairs) == (3 * size + 1) // 2
    assert set(uses.values()) <= {3, 4} and len(uses) == size
    found = unknown_words((pair, "w004" in pair) for pair in pairs)
    assert [(one.word, one.skipped) for one in found] == [("w004", uses["w004"])]


def test_a_word_is_not_blamed_for_its_unknown_partners():
    skipped = ["xa", "xb", "xc", "ya", "yd", "ye", "fg"]
    answers = [(WordPair(*two), True) for two in skipped]
    answers += [(WordPair(word, "z"), False) for word in "abbccddeeffgg"]
    assert [one.word for one in unknown_words(answers)] == ["x", "y"]


def test_the_planted_structure_orders_synonyms_topics_and_neighbours():
    words = ["automobile", "train", "hotel", "guitar"]
    found = [planted_relatedness("car", word) for word in words]
    assert all(higher > lower for higher, lower in combinations(found, 2))
    assert planted_relatedness("cars", "hotels") == found[2]
