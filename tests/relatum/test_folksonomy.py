import io
import math
import random
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest

import relatum
from relatum import Columns, Filters, Folksonomy, make_measure
from relatum.design.vocabulary import objection, spelling_key
from relatum.files.input_file import InputFile
from relatum.sources.folksonomy import folksonomy as storage
from relatum.sources.folksonomy.sample import BOT, sample_folksonomy
from tests.data import lastfm_files, real
from tests.messages import raising, says

HEADER = "user,tag,resource\n"


def read(content, **options):
    return relatum.read_folksonomy(InputFile.from_bytes("in.csv", content.encode()), **options)


def test_lastfm_sizes(lastfm):
    assert astuple(lastfm.report.raw) == (1892, 9749, 12523, 186479)
    assert lastfm.report.filtered == lastfm.report.raw
    assignments, tags = lastfm_files()
    paper = relatum.read_folksonomy(assignments, tags=tags, filters=Filters.paper())
    assert astuple(paper.report.filtered) == (1799, 3669, 11214, 116311)


@pytest.mark.full
def test_movielens_sizes():
    report = relatum.read_folksonomy(real("folksonomies/movielens-small/tags.csv")).report
    assert astuple(report.raw) == (58, 1475, 1572, 3683)


@pytest.mark.parametrize(
    ("kind", "scores", "on_men"),
    [
        ("cooccurrence", [894, 558, 2], 0.2117),
        ("tag-cosine", [0.480264, 0.284253, 0.303615], None),
        ("resource-cosine", [0.235201, 0.850711, 0.011917], 0.1061),
        ("user-cosine", [0.641886, 0.846215, 0.040284], 0.2028),
    ],
)
def test_lastfm_reference_values(lastfm, kind, scores, on_men):
    measure = make_measure(kind, lastfm)
    pairs = [("rock", "pop"), ("hip-hop", "rap"), ("metal", "piano")]
    assert measure.score(pairs) == pytest.approx(scores, abs=1e-6)
    if on_men:
        men = relatum.read_benchmark(real("benchmarks/MEN_dataset_natural_form_full"))
        result = relatum.evaluate(measure, men)
        assert (result.pairs_scored, round(result.spearman.value, 4)) == (235, on_men)


@pytest.mark.parametrize("seed", range(4))
def test_measures_equal_their_definitions_written_as_loops(seed):
    rng = random.Random(seed)
    rows = [(rng.randrange(6), rng.choice("abcdefg"), rng.randrange(9)) for _ in range(90)]
    folksonomy = read(HEADER + "".join(f"u{u},{t},r{r}\n" for u, t, r in rows))
    given = set(rows)
    contexts = {
        "tag": lambda tag: Counter(t for u, t, r in given if t != tag and (u, tag, r) in given),
        "resource": lambda tag: Counter(r for _, t, r in given if t == tag),
        "user": lambda tag: Counter(u for u, t, _ in given if t == tag),
    }
    pairs = [(a, b) for a in "abcdefg" for b in "abcdefg" if a != b]
    together = [contexts["tag"](a)[b] for a, b in pairs]
    assert list(make_measure("cooccurrence", folksonomy).score(pairs)) == together
    for name, context in contexts.items():
        vectors = [(context(a), context(b)) for a, b in pairs]
        cosines = [
            sum(x[key] * y[key] for key in x) / math.hypot(*x.values()) / math.hypot(*y.values())
            for x, y in vectors
        ]
        assert make_measure(f"{name}-cosine", folksonomy).score(pairs) == pytest.approx(cosines)


def test_a_tag_always_posted_alone_has_no_tag_context():
    folksonomy = read(HEADER + "u,a,1\nu,b,1\nu,alone,2\n")
    assert np.isnan(make_measure("tag-cosine", folksonomy).score([("a", "alone")])[0])
    assert make_measure("cooccurrence", folksonomy).score([("a", "alone")])[0] == 0


def test_options():
    folksonomy = read(HEADER + "u,a,1\nu,a,2\nu,a,3\nv,a,1\nu,b,1\nv,b,1\nv,c,1\n")
    pairs = [("a", "b"), ("a", "c")]
    counted = make_measure("user-cosine", folksonomy).score(pairs)
    assert counted == pytest.approx([4 / math.sqrt(20), 1 / math.sqrt(10)])
    binary = make_measure("user-cosine", folksonomy, binary=True, min_uses=2).score(pairs)
    assert binary == pytest.approx([1, math.nan], nan_ok=True)


def test_tags_are_normalised_before_repeats_are_removed():
    content = HEADER + "u,Café,r\nu, cafe\u0301 ,r\nu,CAFÉ,r\nv,null,r\nv,007,r\n"
    assert read(content).tags == ["007", "café", "null"]
    assert read(content).report.raw.assignments == 3
    assert len(read(content, filters=Filters(lowercase=False)).tags) == 5


def test_the_top_is_taken_after_the_other_filters_and_ties_go_alphabetically():
    content = HEADER + "bot,z,1\nbot,z,2\nbot,z,3\nu,x-y,1\nu,x-y,2\nu,é,1\nu,c,1\nu,b,2\n"
    folksonomy = read(
        content, filters=Filters(excluded_users=("bot", "x"), pattern=r"^\w+$", top=2)
    )
    assert folksonomy.tags == ["b", "c"]
    assert astuple(folksonomy.report.raw) == (2, 5, 3, 8)
    assert astuple(folksonomy.report.filtered) == (1, 2, 2, 2)
    assert says(folksonomy.report.notes, "unknown_users", "“x”.")


def test_faulty_rows_are_counted_with_line_and_reason():
    report = read(HEADER + "u,a,1\n" * 4 + "u,,1\nu,a\nu,a,b,1\n").report
    assert report.skipped_rows == 3
    assert [line for line, _ in report.skipped_examples] == [6, 7, 8]
    assert report.skipped_examples[0][1].code == "no_tag"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (HEADER + "u,a,1\nu,,1\nu,,2\n", {}, ("mostly_faulty", "line 3", "tag", 2, 3)),
        (HEADER + "u,,1\n", {}, ("mostly_faulty", "line 2", "tag", 1, 1)),
        ("a,b,c,d\ne,f,g,h\n", {}, ("unclear_columns", "user", "tag")),
        ("user,tags,url\nu,a b c,1\n", {}, ("unclear_tag_separator", "“a b c”")),
        ("1,7,rock\n1,8,pop\n", {}, ("unclear_columns", "user")),
        (HEADER + "u,a,1\n", {"columns": Columns(tag="user")}, ("same_column",)),
        (HEADER + "u,a,1\n", {"columns": Columns(tag="9")}, ("unknown_column", "“9”")),
        (HEADER + "u,a,1\n", {"filters": Filters(pattern="z")}, ("no_tags_left",)),
    ],
)
def test_refusals(content, options, message):
    with raising(*message):
        read(content, **options)


def test_a_bad_or_endless_pattern_is_refused():
    with raising("bad_pattern"):
        Filters(pattern="(")
    with raising("pattern_too_slow"):
        Filters(pattern=r"^(a|aa)+$").matches(["a" * 80 + "!"])


def test_columns_are_recognised_or_named():
    assert read("movieId,User ID,when,Tag\n1,2,3,fun\n").tags == ["fun"]
    assert read("r|u|t|fun\n", columns=Columns("2", "4", "1")).tags == ["fun"]
    assert says(read("u,fun,r\n").report.notes[0], "columns_by_position")


def test_tag_ids_need_their_names():
    content = "userID\titemID\ttagID\n1\t1\t5\n1\t2\t5\n1\t1\t6\n"
    assert says(read(content).report.notes[0], "numeric_tags")
    named = read(content, tags=InputFile.from_bytes("names", b"tagID\ttagValue\n5\tcaf\xe9\n"))
    assert named.tags == ["café"]
    ((line, why),) = named.report.skipped_examples
    assert line == 4 and says(why, "unknown_tag_id", "“6”")


def test_a_saved_folksonomy_loads_whole_and_a_newer_format_is_refused(monkeypatch):
    folksonomy, file = read(HEADER + "u,a,1\nu,b,1\nv,a,1\nv,,1\n"), io.BytesIO()
    folksonomy.save(file)
    loaded = Folksonomy.load(io.BytesIO(file.getvalue()))
    assert (loaded.tags, loaded.report) == (folksonomy.tags, folksonomy.report)
    assert loaded.by_resource.toarray().tolist() == [[2], [1]]
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with raising("newer_format"):
        Folksonomy.load(io.BytesIO(file.getvalue()))


def test_the_suggestion_for_lastfm_avoids_junk_personal_tags_and_variants(lastfm):
    words = relatum.suggest_vocabulary(lastfm)
    assert len(words) == 122
    assert {"rock", "jazz", "hip-hop", "electronic", "female vocalists"} <= set(words)
    unwanted = {"seen live", "favorites", "albums i own", "80s", "hip hop", "female vocalist"}
    assert unwanted <= set(lastfm.tags[:3000])
    assert not (unwanted | {"electronica"}) & set(words)
    assert all(lastfm.find(word) < 3000 for word in words)
    assert "hip-hop" not in relatum.suggest_vocabulary(lastfm, keep=["hip hop"])


def test_the_sample_has_the_faults_of_real_data_and_enough_good_words():
    sample = read(sample_folksonomy().decode())
    assert [objection(sample, sample.find(tag)) for tag in ("imported", "toread", "cat")] == [
        "junk",
        "personal",
        None,
    ]
    assert BOT.encode() in sample_folksonomy()
    assert len(relatum.suggest_vocabulary(sample)) == 122


def test_spelling_keys():
    assert len({spelling_key(t) for t in ["Rock & Roll", "rock and roll", "rock'n'roll"]}) == 1
    assert spelling_key("movies") == spelling_key("Movie") != spelling_key("music")
    assert spelling_key("cafés") == spelling_key("cafe")


def test_a_column_with_another_name_is_not_taken_silently(tmp_path):
    path = tmp_path / "tags.csv"
    path.write_text("user,item,mood\nu1,r1,calm\nu2,r1,calm\n")
    note = relatum.read_folksonomy(path).report.notes[0]
    assert says(note, "column_guessed", "“tag”", "“mood”")


def test_a_pattern_that_would_fill_the_memory_is_refused():
    with raising("pattern_repeats"):
        relatum.Filters(pattern="((a{1000}){1000}){1000}")
    assert relatum.Filters(pattern=r"^\w{3,40}$").matches(["ab", "abc"]) == [False, True]
