"""Files as researchers have them, through the commands. `test_uploads.py` takes the pages' way."""

import csv
from collections import Counter
from pathlib import Path
from statistics import mean

import krippendorff
import pytest
from scipy.stats import pearsonr

from relatum_site.cli import main
from tests import exports
from tests.exports import GIVEN, SCORED, table
from tests.messages import holds, raising

ALPHA = krippendorff.alpha(exports.BY_RATER, level_of_measurement="interval")
VECTORS = ("--measure", "vector-cosine", "--vectors")
PROTECTED = [part for name in exports.NAMES[:6] for part in ("--column", name)]


@pytest.fixture
def pairs(write):
    return write("pairs.csv", table(("word1", "word2", "score"), *SCORED))


def assert_as_given(found):
    assert (found["ratings"], found["raters"]) == (35, 5)
    assert found["alpha_interval"] == pytest.approx(ALPHA)
    means = {(pair["word1"], pair["word2"]): pair["mean"] for pair in found["pairs"]}
    assert means == pytest.approx({pair: mean(values) for pair, values in GIVEN.items()})


@pytest.mark.parametrize("shape", exports.RATINGS)
def test_ratings_in_every_shape(run, write, shape):
    assert_as_given(run("agreement", write("ratings", exports.RATINGS[shape])))


def test_a_command_says_in_one_line_what_it_took(write, capsys):
    main(["agreement", write("forms.csv", exports.RATINGS["Google Forms, a grid"]), "--json"])
    (line,) = (line for line in capsys.readouterr().err.splitlines() if line.startswith("read "))
    assert holds(
        line, "forms.csv", "5 raters in rows", "7 pairs in columns", "Timestamp", "comments"
    )


def test_missing_codes_are_asked_about(run, write):
    file = write("ratings.csv", exports.WITH_CODES)
    with raising("far_off_the_scale", "line 2", "-99", 999, "--missing -99"):
        run("agreement", file)
    with raising("far_off_the_scale", "line 3", 999):
        run("agreement", file, "--missing", "-99")
    assert_as_given(run("agreement", file, "--missing", "-99", "--missing", "999.0"))
    assert_as_given(run("agreement", file, "--without", "late"))
    assert run("agreement", file, "--missing", "none")["ratings"] == 40
    assert run("agreement", file, "--scale", "-100", "1000")["ratings"] == 40


@pytest.mark.parametrize("separator", ",\t")
def test_the_longest_row_may_come_late(run, write, separator):
    found = run("agreement", write("ratings", table(*exports.RAGGED, separator=separator)))
    assert (found["ratings"], found["raters"]) == (4 * len(exports.RAGGED) + 3, 7)


@pytest.mark.parametrize("encoding", exports.ENCODED)
def test_encodings(run, write, encoding):
    words = exports.ENCODED[encoding].split()
    rows = [(who, *words[at : at + 2], at + who) for who in (1, 2) for at in range(0, 12, 2)]
    content = table(("rater", "word1", "word2", "rating"), *rows, separator=";").encode(encoding)
    found = run("agreement", write("ratings.csv", content))
    assert [pair[name] for pair in found["pairs"] for name in ("word1", "word2")] == words
    tags = table(("user", "tag", "url"), *(("u", word, "r") for word in words)).encode(encoding)
    found = run("folksonomy", write("tags.csv", tags), "--keep-case")
    assert {tag["tag"] for tag in found["top_tags"]} == set(words)


def test_two_scores_are_asked_about(run, write):
    rows = ((a, b, x, cosine) for (a, b, x), cosine in zip(SCORED, exports.COSINES, strict=True))
    file = write("pairs.csv", table(("word1", "word2", "Relatedness", "Similarity"), *rows))
    command = ("score", file, *VECTORS, write("vectors", exports.vectors()))
    with raising("unclear_score_column", "Relatedness", "Similarity", "--score-column"):
        run(*command)
    assert run(*command, "--score-column", "similarity")["results"][0]["pearson"] == pytest.approx(
        1
    )


def test_thousands_are_asked_about_unless_the_column_shows_them(run, write):
    def score(cells, *more):
        rows = ((a, b, cell) for (a, b, _), cell in zip(SCORED, cells, strict=True))
        file = write("pairs.tsv", table(*rows, separator="\t"))
        return run("score", file, *VECTORS, write("v", exports.vectors()), *more)["results"][0]

    def expected(*scores):
        return pytest.approx(pearsonr(scores, exports.COSINES).statistic, abs=1e-6)

    cells = ["4,120", "3,005", "730", "512", "64", "9"]
    with raising("ambiguous_number", "line 1", "4,120", "thousands", "--decimal"):
        score(cells)
    assert score(cells, "--decimal", "point")["pearson"] == expected(4120, 3005, 730, 512, 64, 9)
    assert score([*cells[:5], "1,000,000"])["pearson"] == expected(4120, 3005, 730, 512, 64, 1e6)
    decimals = ["9,100", "8,250", "6", "4,125", "2,000", "1,375"]
    assert score(decimals)["pearson"] == expected(9.1, 8.25, 6, 4.125, 2, 1.375)


@pytest.mark.parametrize("form", exports.VECTOR_FILES)
def test_vectors(run, write, pairs, form):
    (found,) = run("score", pairs, *VECTORS, write("vectors", exports.VECTOR_FILES[form]))[
        "results"
    ]
    assert found["scores"] == pytest.approx(exports.COSINES)


def test_no_coverage_names_both_spellings(run, write, pairs):
    with raising("no_coverage", "“violin”", "--vectors", "“ENTITY/violin”"):
        run("score", pairs, *VECTORS, write("vectors", exports.vectors("ENTITY/{}")))


@pytest.mark.parametrize("form", exports.TAXONOMIES)
def test_taxonomies(run, write, pairs, form):
    taxonomy = write("taxonomy", exports.TAXONOMIES[form])
    (found,) = run("score", pairs, "--measure", "path", "--taxonomy", taxonomy)["results"]
    assert found["scores"] == pytest.approx(exports.PATHS)


def released(run, file, *options):
    report = run("anonymise", "table", file, "--k", 3, "--out", "out.csv", *options)
    with Path("out.csv").open(newline="") as out:
        header, *rows = map(tuple, csv.reader(out))
    assert report["records"] == len(rows)
    return header, rows


@pytest.mark.parametrize("form", exports.PEOPLE)
def test_people_are_generalised_as_what_they_are(run, write, form):
    file = write("people.csv", exports.PEOPLE[form])
    header, rows = released(run, file, *PROTECTED, "--keep", "remark")
    assert header == exports.NAMES
    assert Counter(row[:6] for row in rows) == dict.fromkeys(exports.GENERALISED, 3)
    assert sorted(row[6] for row in rows) == exports.REMARKS


def test_nobody_becomes_the_header(run, write):
    file = write("people.csv", exports.NO_HEADER)
    for names in (("miller", "41"), ("pilot", "70"), ("1", "2")):
        with raising("no_header", "--no-header"):
            released(run, file, "--column", names[0], "--column", names[1])
    header, rows = released(run, file, "--no-header", "--column", "1", "--column", "column 2")
    assert (header, Counter(rows)) == (
        ("column 1", "column 2"),
        {("miller", "43"): 3, ("pilot", "72"): 3},
    )


def test_dates_and_codes_that_the_column_cannot_settle(run, write):
    rows = [(f"0{n}/0{n + 1}/2001", f"606{n}{n}") for n in (1, 2, 3)]
    file = write("people.csv", table(("born", "area"), *rows))
    with raising("ambiguous_date", "“born”", "date:dmy"):
        released(run, file, "--column", "born")
    assert set(released(run, file, "--column", "born=date:mdy", "--column", "area=code")[1]) == {
        ("2001-02-02", "606**")
    }
    assert set(released(run, file, "--column", "born=date:dmy")[1]) == {("2001-03-03",)}


def test_a_dump_in_a_tar_and_commas_in_tag_names(run, write):
    found = run("folksonomy", write("dump.tgz", exports.BIBSONOMY))
    assert found["raw"] == {"users": 2, "tags": 2, "resources": 1, "assignments": 4}
    ids, names = write("ids.csv", exports.TAG_IDS), write("names.csv", exports.TAG_NAMES)
    tags = run("folksonomy", ids, "--tags", names)["top_tags"]
    assert [(tag["tag"], tag["assignments"]) for tag in tags] == [
        ("earth, wind,fire", 2),
        ("soul", 1),
    ]
