import io
import json
import random
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import relatum
from relatum import Folksonomy, make_measure, predict_tags, suggest_tags
from relatum.evaluation.tag_prediction import _hide_one
from relatum.measures.predictors import regression
from relatum.sources.folksonomy import counting, numbering
from relatum_site.cli import main
from tests.data import file_of, lastfm_files, real
from tests.messages import raising


def random_posts(count, tags=30, seed=0):
    rng, names = random.Random(seed), [f"t{n}" for n in range(tags)]
    return {
        (f"u{n % 17}", f"r{n // 3}"): rng.sample(names, rng.randint(1, 4)) for n in range(count)
    }


def as_text(posts):
    rows = (
        f"{user},{tag},{resource}\n" for (user, resource), tags in posts.items() for tag in tags
    )
    return "user,tag,resource\n" + "".join(rows)


def read(posts, **options):
    return relatum.read_folksonomy(file_of(as_text(posts)), **options)


def recalls(found):
    return {one.measure: one.recall_at_5.value for one in found.results}


def test_training_counts_are_those_of_a_file_without_the_held_out_posts(monkeypatch):
    monkeypatch.setattr(numbering, "ROWS_IN_A_SLICE", 300)
    posts = {post: [*tags, "/".join(post)] for post, tags in random_posts(400).items()}
    whole = read(posts)
    held = {whole.tags[tag] for tag in whole.held_out.posts.indices}
    rest = {post: tags for post, tags in posts.items() if tags[-1] not in held}
    assert 0.74 < len(rest) / 400 < 0.86
    training, expected = whole.for_training(), read(rest)
    assert training.posts == expected.posts
    pairs = list(permutations(whole.tags[:60], 2))
    for name in (
        "cooccurrence",
        "tag-cosine",
        "resource-cosine",
        "user-cosine",
        "npmi",
        "ppmi-cosine",
    ):
        ours, theirs = (make_measure(name, one).score(pairs) for one in (training, expected))
        assert_allclose(ours, theirs, atol=1e-12)


def test_the_figures_are_those_of_counting_by_hand():
    folksonomy = read(random_posts(600, tags=12))
    shown, hidden = _hide_one(folksonomy.held_out.posts, np.random.default_rng(0))
    training = folksonomy.for_training()
    together, uses = training.by_tag.toarray(), training.uses
    rules = {
        "popular": lambda given, tag: uses[tag],
        "conditional": lambda given, tag: sum(together[g, tag] / (uses[g] + 5) for g in given),
        "cooccurrence": lambda given, tag: sum(together[g, tag] for g in given),
    }
    found = predict_tags(folksonomy, {"cooccurrence": partial(make_measure, "cooccurrence")})
    results, hits = {one.measure: one for one in found.results}, {}
    for name, rule in rules.items():
        places = []
        for row, wanted in zip(shown.toarray(), hidden, strict=True):
            given = np.flatnonzero(row)
            scores = [rule(given, tag) for tag in np.flatnonzero(row == 0)]
            order = enumerate(sorted(scores, reverse=True), 1)
            places.append(np.array([at for at, score in order if score == rule(given, wanted)]))
        hits[name] = np.array([np.mean(at <= 5) for at in places])
        assert results[name].recall_at_5.value == pytest.approx(hits[name].mean())
        assert results[name].mrr.value == pytest.approx(np.mean([np.mean(1 / at) for at in places]))
    gain = hits["cooccurrence"] - hits["popular"]
    margin = 1.96 * gain.std(ddof=1) / len(gain) ** 0.5
    expected = gain.mean() - margin, gain.mean() + margin
    assert results["cooccurrence"].gains["popular"].interval == pytest.approx(expected, abs=1e-5)
    assert found.posts_tested == len(gain)


def test_random_tags_give_chance_and_no_winner():
    makers = {name: partial(make_measure, name) for name in ("npmi", "resource-cosine", "jaccard")}
    found = predict_tags(read(random_posts(20_000, tags=200)), makers)
    # Five of about 198 tags. Any use of the held-out posts would show at once in such thin data.
    assert recalls(found) == pytest.approx(dict.fromkeys(recalls(found), 5 / 198), abs=0.009)
    assert len(found.contenders) > 1 and "popular" in found.contenders


def test_regression_is_ridge_of_each_tag_on_the_others():
    posts = random_posts(200, tags=8)
    folksonomy = read(posts)
    x = np.array([[tag in tags for tag in folksonomy.tags] for tags in posts.values()], dtype=float)
    weights = regression(folksonomy)(np.arange(8))
    for tag in range(8):
        others = np.delete(x, tag, axis=1)
        expected = np.linalg.solve(others.T @ others + 20 * np.eye(7), others.T @ x[:, tag])
        assert_allclose(np.delete(weights[:, tag], tag), expected)


def test_suggestions():
    posts = {
        ("u", f"r{n}"): tags.split()
        for n, tags in enumerate(["a b"] * 3 + ["a c", "b c", "d", "e"])
    }
    folksonomy = read(posts)
    found = suggest_tags(folksonomy, ["A", "zzz"], by="conditional")
    assert found == [("b", pytest.approx(3 / 9)), ("c", pytest.approx(1 / 9))]
    together = make_measure("cooccurrence", folksonomy)
    assert suggest_tags(folksonomy, ["a", "b"], by=together) == [("c", 2)]
    assert suggest_tags(folksonomy, ["d"]) == suggest_tags(folksonomy, ["zzz"]) == []
    with raising("unknown_name"):
        suggest_tags(folksonomy, ["a"], by="best")


def test_held_out_posts_are_stored_limited_and_independent_of_row_order(monkeypatch):
    posts, file = random_posts(500), io.BytesIO()
    (folksonomy := read(posts)).save(file)
    file.seek(0)
    expected = predict_tags(folksonomy).as_json()
    assert predict_tags(Folksonomy.load(file)).as_json() == expected
    assert predict_tags(read(dict(reversed(posts.items())))).as_json() == expected
    other = read(posts, seed=1)
    assert predict_tags(other).as_json() != expected
    assert_array_equal(other.by_tag.toarray(), folksonomy.by_tag.toarray())
    with raising("no_held_out_posts"):
        predict_tags(replace(folksonomy, held_out=None))
    monkeypatch.setattr(counting, "MOST_POSTS", 20)
    few = predict_tags(read(posts))
    assert 5 < few.posts_tested < 30 and few.results[0].recall_at_5.interval is None
    with raising("too_few_posts"):
        predict_tags(read({post: tags[:1] for post, tags in posts.items()}))


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "tags.csv").write_text(as_text(random_posts(500)))
    main(
        [
            "tag-prediction",
            str(file),
            "--measure",
            "npmi",
            "--measure",
            "popular",
            "--seed",
            "3",
            "--json",
        ]
    )
    shown = json.loads(capsys.readouterr().out)
    expected = predict_tags(
        read(random_posts(500), seed=3), {"npmi": partial(make_measure, "npmi")}, 3
    )
    assert shown == expected.as_json()
    assert Counter(one["measure"] for one in shown["results"]) == dict.fromkeys(
        recalls(expected), 1
    )
    assert {"measure", "recall_at_5", "recall_at_5_ci", "mrr"} <= shown["results"][0].keys()


@pytest.mark.full
def test_the_reference_figures():
    makers = {n: partial(make_measure, n) for n in ("cooccurrence", "ppmi-cosine", "tag-cosine")}
    names = ("popular", "cooccurrence", "conditional", "ppmi-cosine", "tag-cosine")
    lastfm = relatum.read_folksonomy(lastfm_files()[0], filters=relatum.Filters(top=3000))
    found = predict_tags(lastfm, makers)
    assert [recalls(found)[n] for n in names] == pytest.approx(
        [0.19, 0.44, 0.51, 0.33, 0.14], abs=0.025
    )
    assert found.contenders == ["regression"]
    file = real("folksonomies/stackexchange/opendata-Posts.csv")
    several = [
        recalls(predict_tags(relatum.read_folksonomy(file, seed=s), makers, s)) for s in range(6)
    ]
    means = [np.mean([one[name] for one in several]) for name in names]
    assert means == pytest.approx([0.365, 0.46, 0.495, 0.19, 0.075], abs=0.04)
