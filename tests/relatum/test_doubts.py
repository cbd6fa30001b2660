"""Tables that could be taken for another shape, and rows that could be taken for totals."""

import pandas as pd
import pytest

import relatum
from tests.data import file_of, real
from tests.exports import table
from tests.messages import raising, says

PAIRS = [("ice cream", "cone"), ("ice hockey", "puck"), ("t-shirt", "jeans"), ("moss", "wallet")]
ANSWERS = [[7, 6, 5, 1], [6, 6, 4, 2], [7, 5, 5, 1]]


def survey(titles, more=()):
    rows = ([f"5/1/2029 9:1{n}:00", *row, *[3] * len(more)] for n, row in enumerate(ANSWERS))
    return relatum.read_ratings(file_of(table(["Timestamp", *titles, *more], *rows)))


@pytest.mark.parametrize(
    "title",
    [
        *("Rate each pair - {}/{}", "{} - {} - Relatedness", "{} - {}\nHow close are they?"),
        *("How close? (1 = not, 7 = very) - {} - {}", "G01Q0{n}. {} - {}", "Rate {} and {}"),
        *("{} and {} are related", "Rate the pair ({}, {})", "Wie ähnlich sind {} und {}?"),
        *("How close is {} to {}? Be quick.", "How close are <b>{}</b> and <b>{}</b>?"),
    ],
)
def test_the_wording_around_a_pair_is_dropped(title):
    assert survey(title.format(*pair, n=n) for n, pair in enumerate(PAIRS)).pairs == PAIRS


@pytest.mark.parametrize(
    ("title", "more"),
    [
        ("Close? [{} - {}]", ["About you [English skills]", "About you [Task difficulty]"]),
        ("Close? [{} - {}]", ["Close? [Attention check - select 3]"]),
        ("{} - {}", ["Language skills - Reading", "Language skills - Writing"]),
    ],
)
def test_other_questions_are_no_pairs(title, more):
    ratings = survey([title.format(*pair) for pair in PAIRS], more)
    assert ratings.pairs == PAIRS and says(ratings.notes, "not_pairs", more[0])


def test_a_survey_that_cannot_be_read_says_why():
    with raising("no_pair_columns", "“Q1”"):
        survey(["Q1", "Q2", "Q3", "Q4"])
    twice = [f"How {how}? [{a} - {b}]" for how in ("alike", "related") for a, b in PAIRS[2:]]
    with raising("two_questions", 2, 4):
        survey(twice)


@pytest.mark.parametrize(
    "content",
    [
        "stimulus,target,score\nheart attack,infarct,9\nlung cancer,cough,5\n",
        "A1 - heart attack,A2 - infarct,9\nB1 - lung cancer,B2 - cough,5\n",
    ],
)
def test_one_of_two_columns_of_words_is_not_split(content):
    assert relatum.read_benchmark(file_of(content)).pairs[0].word2.endswith("infarct")


@pytest.mark.parametrize("raters", [("Annotator - Ann", "Annotator - Bo"), ("Min", "Max", "Eva")])
def test_raters_are_neither_pairs_nor_statistics(raters):
    rows = ((*pair, *(row[at] for row in ANSWERS[: len(raters)])) for at, pair in enumerate(PAIRS))
    ratings = relatum.read_ratings(file_of(table(("Concept A", "Concept B", *raters), *rows)))
    assert (ratings.pairs, ratings.raters) == (PAIRS, list(raters))


def test_words_such_as_total_and_left_are_rated_too():
    rows = [("left", "right", 7), ("cup", "mug", 8), ("key", "door", 4), ("mean", "average", 9)]
    assert relatum.read_benchmark(file_of(table(*rows))).scores.tolist() == [7, 8, 4, 9]


def test_a_label_for_no_answer_is_no_rating():
    content = "word1,word2,a,b\ncat,dog,7 - Very related,8 - Don't know\ncup,mug,6,5\n"
    assert relatum.read_ratings(file_of(content)).value.tolist() == [7, 6, 5]


@pytest.mark.parametrize(("value", "column"), [(9, [1, 2, 3, 4, 5]), (55, [1, 3, 5, 7, 2])])
def test_a_value_far_off_the_scale_is_asked_about(value, column):
    rows = [(f"a{n}", "b", *[x] * 5) for n, x in enumerate(column)]
    with raising("far_off_the_scale", "line 7", value):
        relatum.read_ratings(
            file_of(table(("word1", "word2", *"pqrst"), *rows, ("c", "d", 1, 1, 2, 1, value)))
        )


def test_a_column_of_ages_is_asked_about():
    rows = ((*pair, *(row[at] for row in ANSWERS), 30 + at) for at, pair in enumerate(PAIRS))
    with raising("far_off_column", "“x”", "--without 6"):
        relatum.read_ratings(file_of(table(("word1", "word2", "p", "q", "r", "x"), *rows)))


@pytest.mark.parametrize("last", ["Max,62", "SD,44", "Media,40"])
def test_nobody_is_taken_for_a_total(last):
    content = f"name,age\nAnn,31\nBo,33\nCy,35\nDi,60\nEd,62\n{last}\n"
    assert len(relatum.read_microdata(file_of(content)).rows) == 6


@pytest.mark.parametrize(
    "content",
    [
        "pilot,Hull,NA\nbaker,Leeds,31\nbaker,York,33\n",
        "Ann Lee,pilot,Hull\nBo Ray,baker,Leeds\nCy Fox,nurse,York\n",
        "ann@example.org,pilot\nbo@example.org,baker\ncy@example.org,nurse\n",
        "baker,Leeds\nbaker,Leeds\nnurse,York\n",
    ],
)
def test_nobody_is_taken_for_the_header(content):
    with raising("no_header", "line 1"):
        relatum.read_microdata(file_of(content))


@pytest.mark.parametrize("header", ["#,job,age", "id,2019,2020"])
def test_unusual_headers_are_headers(header):
    content = f"{header}\n1,2000,2100\n2,2100,2200\n"
    assert relatum.read_microdata(file_of(content)).header == header.split(",")


def test_a_short_row_is_named_and_does_not_hide_the_columns():
    with raising("wrong_cell_count", "line 4"):
        relatum.read_microdata(file_of("job,town,age\na,b,31\na,b,33\nc,d\nc,d,61\n"))


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("market_cap", "21001 22002 29003", "24002"),
        ("zip", "2134.0 2139.0 2140.0", "21**"),
        ("born", "19610314 19610316 19610318", "1961-03-16"),
        ("born", "14.3.1961 16.3.1961 18.3.1961", "1961-03-16"),
        ("pay", "1.000,5€ 2.000,5€ 3.000,5€", "2000.5€"),
    ],
)
def test_what_a_column_is(name, cells, expected):
    release = relatum.anonymise_table(pd.DataFrame({name: cells.split()}), name, k=3)
    assert set(release.rows) == {(expected,)}


def test_a_missing_code_in_a_mean_is_pointed_out():
    release = relatum.anonymise_table(pd.DataFrame({"age": [31, 33, 35, 999]}), ["age"], k=2)
    assert says(release.warnings, "maybe_missing", 999)


@pytest.mark.parametrize(
    "row", [lambda who, pair, x: (*pair, who, x), lambda who, pair, x: (who, pair, x)]
)
def test_tuples_in_other_orders(row):
    rows = [
        row(f"r{n}", *one) for n, xs in enumerate(ANSWERS) for one in zip(PAIRS, xs, strict=True)
    ]
    ratings = relatum.read_ratings(rows)
    assert (ratings.pairs, ratings.raters) == (PAIRS, ["r0", "r1", "r2"])


@pytest.mark.parametrize("name", ["SimLex-999.txt", "raw-c.csv"])
def test_a_benchmarks_other_numbers_are_not_raters(name):
    with raising("scores_not_ratings"):
        relatum.read_ratings(real(f"benchmarks/{name}"))
