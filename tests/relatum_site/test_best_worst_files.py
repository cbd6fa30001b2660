"""Files of best-worst answers, through the command and the library."""

import csv
import json
import re
from unicodedata import normalize
from xml.etree import ElementTree

import pandas as pd
import pytest

import relatum
from relatum.files.write import write_rows
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.files import write_layout
from relatum_site.cli import main
from tests.data import ROOT, file_of, real
from tests.messages import holds, raising, says

PAIRS = [
    ("cup", "mug"),
    ("t-shirt", "it's"),
    ("car", "road"),
    ("cat", "moon"),
    ("ice cream", "tea"),
]
GIVEN = [((0, 1, 2, 3), 0, 3), ((4, 0, 1, 2), 1, 2), ((0, 1, 3, 4), 1, 2)]  # Places, from 0.
SCORES = dict(zip(PAIRS, (5 / 6, 0.5, 0.5, 0, 0.5), strict=True))
ITEMS = ["Item1", "Item2", "Item3", "Item4", "BestItem", "WorstItem"]
SEMREL = ["pair_1", "pair_2", "pair_3", "pair_4", "Most_Related", "Least_Related"]


def table(header, cell, end=lambda at, four: at + 1):
    rows = [header]
    for places, best, worst in GIVEN:
        four = [cell(list(PAIRS[at])) for at in places]
        rows.append([*four, end(best, four), end(worst, four)])
    return rows


def as_csv(rows):
    return write_rows(rows, file_format="csv")


def by_text(at, four):
    return four[at]


def spread(rows, words):
    """With a column for each word."""
    return [words, *([x for cell in row for x in str(cell).split("|")] for row in rows[1:])]


WORDS = [f"word{number}" for number in range(1, 9)]
LAYOUTS = {
    "SemRel": table(SEMREL, repr),
    "JSON lists": table(SEMREL, json.dumps, lambda at, four: f"{at + 1}.0"),
    "two lines a cell": table(SEMREL, "\n".join),
    "items by their text": table(ITEMS, " - ".join, by_text),
    "items by their list": table(ITEMS, repr, by_text),
    "items by their column": table(ITEMS, " / ".join, lambda at, four: f"Item{at + 1}"),
    "letters": table(
        [*(f"Pair {x}" for x in "ABCD"), "Best", "Worst"], ", ".join, lambda at, _: "ABCD"[at]
    ),
    "Mechanical Turk": table(
        [*(f"Input.{x}" for x in ITEMS[:4]), "Answer.best", "Answer.worst"], repr
    ),
    "a word a column": spread(table(ITEMS, "|".join), [*WORDS, "best", "worst"]),
    "all answers": [[*WORDS, "choice"]]
    + [[*row[:8], row[8] + row[9]] for row in spread(table(ITEMS, "|".join), [])[1:]],
}


def scores(found):
    return {(pair["word1"], pair["word2"]): pair["mean"] for pair in found["pairs"]}


@pytest.mark.parametrize("raters", [None, 2])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_with_and_without_raters(run, write, layout, raters):
    names = [["WorkerId"], ["ann"], ["ann"], ["bob"]] if raters else [[]] * 4
    rows = [[*name, *row] for name, row in zip(names, LAYOUTS[layout], strict=True)]
    found = run("agreement", write("answers.csv", as_csv(rows)))
    assert (found["kind"], found["ratings"], found["raters"]) == ("best-worst", 3, raters)
    assert scores(found) == pytest.approx(SCORES)
    assert "split_half" in found and None not in [pair["adjusted"] for pair in found["pairs"]]


def test_the_command_says_what_it_read(write, capsys):
    rows = [[*row, x] for row, x in zip(LAYOUTS["SemRel"], ("who", "a", "b", "c"), strict=True)]
    file = write("answers.csv", as_csv(rows))
    main(["agreement", file, "--pairs", "--chart", "chart.svg"])
    said = capsys.readouterr()
    assert holds(said.err, "read answers.csv", 3, 5, "unnamed", "who", "--take rater")
    assert holds(said.out, "cup", "mug", "0.833")
    main(["agreement", file, "--take", "rater=who"])
    assert holds(capsys.readouterr().err, "3 raters")
    with raising("not_ratings", "--raters"):
        main(["agreement", file, "--raters"])


@pytest.mark.parametrize(
    ("column", "cell", "code"),
    [
        (4, "0", "bad_choice"),
        (4, "5", "bad_choice"),
        (5, "", "bad_choice"),
        (5, "['cat', 'moon']", "bad_choice"),
        (0, "happy", "no_joined_pair"),
        (0, "['a', 'b', 'c']", "no_joined_pair"),
        (0, "['cat', 'dog'] and more", "no_joined_pair"),
        (0, "[1, 2]", "no_joined_pair"),
        (0, "[" * 3000 + "]" * 3000, "no_joined_pair"),
        (0, "['', 'b']", "bad_word"),
        (0, "['mug', 'cup']", "pair_twice"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_cell_is_refused_with_its_line(column, cell, code):
    rows = table(SEMREL, repr)
    rows[2][column] = cell
    with raising(code, "line 3"):
        relatum.read_best_worst(file_of(as_csv(rows)))


def test_other_files_are_refused():
    five = [["Item5", *ITEMS], *(["x - y", *row] for row in table(ITEMS, " - ".join)[1:])]
    for rows, code in ((five, "not_four"), (table(ITEMS, lambda pair: pair[0]), "no_joined_pair")):
        with raising(code):
            relatum.read_best_worst(file_of(as_csv(rows)))
    with raising("not_best_worst"):
        relatum.read_best_worst(ROOT / "docs/samples/ratings.csv")
    with raising("not_ratings"):
        relatum.read_ratings(ROOT / "docs/samples/best-worst.csv")


def test_rows_that_say_nothing_are_left_out_with_a_note():
    rows = [[*row, "Approved"] for row in table(SEMREL, repr)]
    rows[0][-1] = "AssignmentStatus"
    rows += [[*rows[1][:4], *more] for more in (("", "", ""), (2, 2, ""), (1, 2, "Rejected"))]
    answers = relatum.read_best_worst(file_of(as_csv(rows)))
    notes = [note for note in answers.notes if hasattr(note, "code")]
    assert len(answers) == 3
    for code, line in (("unanswered", 5), ("best_is_worst", 6), ("rejected", 7)):
        assert says(notes, code, f"line {line}")


def test_names_that_barely_differ_are_pointed_out():
    text = (ROOT / "docs/samples/best-worst.csv").read_text()
    text = text.replace("ann", "Ann", 1).replace("car - road", "Car - road.", 1)
    notes = relatum.read_best_worst(file_of(text)).notes
    assert says(notes, "nearly_the_same", "Ann", "ann") and says(notes, "nearly_the_same", "Car")


def test_two_senses_are_not_merged_in_a_layout_for_other_tools():
    senses = [relatum.WordPair(relatum.Term("bank", definition=x), "money") for x in "abcd"]
    answers = relatum.BestWorst.from_rows(senses, [("ann", (0, 1, 2, 3), 0, 3)])
    with raising("senses_lost"):
        write_layout(BEST_WORST, answers, "semrel", file_format="csv")


def test_a_notebook_reads_a_frame_and_shows_the_results():
    header, *rows = table(SEMREL, lambda pair: pair)
    answers = relatum.read_best_worst(pd.DataFrame(rows, columns=header))
    assert answers.to_frame("pandas").shape == (3, 9) and "t-shirt" in answers._repr_html_()
    summary = relatum.summarise_best_worst(ROOT / "docs/samples/best-worst.csv")
    assert list(summary.to_frame("polars").columns) == ["word1", "word2", "n", "mean", "adjusted"]
    assert "Split-half" in repr(summary) and "data:image/svg+xml" in summary._repr_html_()
    assert ElementTree.fromstring(summary.chart()._repr_svg_()).tag.endswith("svg")


@pytest.mark.full
def test_semrels_hindi_answers_give_its_published_scores(run):
    found = run("agreement", real("ratings/semrel-hindi-best-worst.csv.gz"))
    assert (found["ratings"], {pair["n"] for pair in found["pairs"]}) == (2400, {32})

    def key(texts):  # The two files differ in quotes and other punctuation.
        return frozenset(re.sub(r"\W", "", normalize("NFC", text)) for text in texts)

    ours = {key(pair): score for pair, score in scores(found).items()}
    with real("benchmarks/semrel-hindi-dev.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    published = {key(row["Text"].split("\n")): float(row["Score"]) for row in rows}
    matched = published.keys() & ours.keys()
    assert len(matched) == 276
    assert (len(ours), len(published)) == (300, 288)
    assert max(abs(ours[one] - published[one]) for one in matched) < 0.00501  # Two decimals.
