"""Closest words, synonym files and duplicate tags."""

import csv
import json
import re

import numpy as np
import pytest

import relatum
from relatum import Benchmark, Filters, WordPair, likely_duplicates, related_words
from relatum.evaluation.threshold import suggest_threshold
from relatum.files.lists import read_merges
from relatum.measures import matrix
from relatum.publishing.related import solr_synonyms
from relatum_site.cli import main
from tests.data import file_of
from tests.messages import raising
from tests.relatum.test_tag_prediction import as_text, random_posts, read


@pytest.mark.parametrize("name", ["cooccurrence", "tag-cosine", "npmi"])
def test_whole_rows_give_what_sorting_pairs_gives(name, monkeypatch):
    monkeypatch.setattr(matrix, "_CELLS_AT_ONCE", 200)
    folksonomy = read(random_posts(80, tags=40))
    measure = relatum.make_measure(name, folksonomy)
    found = related_words(measure, [*folksonomy.tags, "absent"], count=4)
    assert list(found) == [*folksonomy.tags, "absent"] and found["absent"] == []
    for word in folksonomy.tags:
        others = sorted(set(folksonomy.tags) - {word})
        scores = measure.score([(word, other) for other in others]).round(12)
        covered = [(o, s) for o, s in zip(others, scores, strict=True) if not np.isnan(s)]
        lowest = [one for one in covered if one[1] == min(s for _, s in covered)]
        kept = [one for one in covered if len(lowest) == 1 or one not in lowest]
        assert found[word] == sorted(kept, key=lambda one: -one[1])[:4]


def test_too_many_single_pairs_are_refused_before_any_is_scored():
    with raising("too_many_pairs", 9_000_000):
        related_words(lambda a, b: pytest.fail("A pair was scored."), map(str, range(3000)))


def parse_solr(text):
    """As Lucene's SolrSynonymParser does: split outside escapes, then trim and unescape."""
    found = {}
    for line in text.splitlines():
        if not line.startswith("#"):
            sides, current = [[]], ""
            for piece in [*re.findall(r"\\.|=>|.", line), ","]:
                if piece in (",", "=>"):
                    sides[-1].append(re.sub(r"\\(.)", r"\1", current.strip()))
                    sides, current = sides + [[]] * (piece == "=>"), ""
                else:
                    current += piece
            (word,) = sides[0]
            found[word] = sides[1]
    return found


def test_synonyms_keep_every_word_whole():
    odd = ["#1", "a,b", "x => y", "back\\", "c#", "two words"]
    related = {word: [(odd[0], 0.9), (odd[3], 0.5), ("far", 0.49)] for word in odd} | {"alone": []}
    parsed = parse_solr(solr_synonyms(related, 0.5).decode())
    assert parsed == {word: [word, odd[0], odd[3]] for word in odd}


def test_the_threshold_is_the_lowest_at_which_four_in_five_pairs_are_close():
    people = np.array([9.0] * 11 + [2, 8, 1, 1, 3] + [0] * 10)
    benchmark = Benchmark([WordPair(f"a{n}", "b") for n in range(26)], people, scale=(0, 10))
    scores = 100.0 - np.arange(26)
    found = suggest_threshold(scores, benchmark)
    assert (found.score, found.pairs, found.close_pairs, found.rating) == (86, 15, 12, 7)
    assert suggest_threshold(np.where(scores <= 86, 0, scores), benchmark).pairs == 14  # Ties.
    assert suggest_threshold(-scores, benchmark) is None
    assert suggest_threshold(np.where(scores > 91, scores, np.nan), benchmark) is None


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.txt").write_text("cat 1 0\nkitten 4 3\ndog 3 4\ncar -1 0\n")
    given = ["related", "--measure", "vector-cosine", "--vectors", "v.txt", "--count", "2"]
    main([*given, "--json", "Cat", "zzz"])
    near = [{"word": "kitten", "score": 0.8}, {"word": "dog", "score": 0.6}]
    assert json.loads(capsys.readouterr().out)["related"] == {"Cat": near, "zzz": []}
    main([*given, "--out", "all.csv"])
    rows = list(csv.reader((tmp_path / "all.csv").read_text().splitlines()))
    assert (len(rows), rows[1]) == (9, ["cat", "kitten", "1", "0.8"])
    main([*given, "--out", "synonyms.txt", "--threshold", "0.9"])
    expected = {"kitten": ["kitten", "dog"], "dog": ["dog", "kitten"]}
    assert parse_solr((tmp_path / "synonyms.txt").read_text()) == expected
    for more, cause in [
        (["--out", "synonyms.txt"], "flag_needs_another"),
        (["--out", "v.txt", "--threshold", "1"], "would_overwrite"),
        (["--measure", "vector-cosine:compose=true"], "several_measures"),
    ]:
        with raising(cause):
            main([*given, *more])


SPELLINGS = {
    "x y": ["hip-hop"] * 9 + ["hip hop", "Hip_Hop", "electronic"] * 2 + ["electronic"] * 9,
    "x y ": ["eletronic", "movies", "movies", "movie", "blues", "blues", "c#", "c++", "1.0", "10"],
    "z": ["blue", "café", "café", "cafe", "80s", "90s", "がく", "かく"],
}
POSTS = {
    (f"u{at}", company + "."): [tag, *company.split()]
    for company, tags in SPELLINGS.items()
    for at, tag in enumerate(tags)
}


def test_duplicates_need_more_than_a_likeness():
    posts = {(user, f"r{n}"): tags for n, ((user, _), tags) in enumerate(POSTS.items())}
    assert {(d.tag, d.merge_into, d.differs_in) for d in likely_duplicates(read(posts))} == {
        ("hip hop", "hip-hop", "punctuation"),
        ("hip_hop", "hip-hop", "punctuation"),
        ("cafe", "café", "punctuation"),
        ("movie", "movies", "ending"),
        ("eletronic", "electronic", "letter"),
    }


def test_merging_gives_what_a_corrected_file_gives(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    posts = {
        ("u1", "r1"): ["A b", "a-b", "x"],
        ("u2", "r1"): ["a-b", "É"],
        ("u3", "r2"): ["ab", "x"],
    }
    merged = read(posts, filters=Filters(merges=(("a B", "ab"), ("ab", "a-b"), ("é", "e"))))
    corrected = read(
        {("u1", "r1"): ["a-b", "x"], ("u2", "r1"): ["a-b", "e"], ("u3", "r2"): ["a-b", "x"]}
    )
    assert merged.tags == corrected.tags
    assert (merged.by_tag != corrected.by_tag).nnz == (merged.by_user != corrected.by_user).nnz == 0

    (tmp_path / "tags.csv").write_text(as_text(posts))
    main(["folksonomy", "tags.csv", "--duplicates", "found.csv"])
    capsys.readouterr()
    main(["folksonomy", "tags.csv", "--merge", "found.csv", "--json"])
    top = json.loads(capsys.readouterr().out)["top_tags"]
    assert [(one["tag"], one["assignments"]) for one in top] == [("a-b", 3), ("x", 2), ("é", 1)]
    assert read_merges(file_of("a b\tab\nc\t\n")) == [("a b", "ab")]


@pytest.mark.parametrize("merges", ["ab ba", "ab bc ca", "ab ac", "xa ab bc cd da"])
def test_merges_must_lead_somewhere(merges):
    with raising("bad_merge"):
        Filters(merges=tuple(map(tuple, merges.split())))
