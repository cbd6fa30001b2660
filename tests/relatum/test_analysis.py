import csv
import io
import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum import Benchmark, make_measure
from relatum.evaluation.analysis import grounding
from relatum.evaluation.analysis.analysis import MEASURES, Analysis
from relatum.files.results import ResultTable
from relatum.publishing.analysis import analysis_page
from tests.data import file_of, real
from tests.messages import raising, says

STANDARDS = {
    "EN-RG-65.txt": ("RG65", 65),
    "EN-MC-30.txt": ("MC30", 30),
    "ws353-combined.csv": ("WS-353", 353),
    "Mtruk.csv": ("MTurk-287", 287),
    "MEN_dataset_natural_form_full": ("MEN", 3000),
    "MEN_dataset_lemma_form_full": ("MEN lemmas", 3000),
    "SimLex-999.txt": ("SimLex-999", 999),
    "MTURK-771.csv": ("MTurk-771", 771),
    "wordsim_relatedness_goldstandard.txt": ("WS-353 relatedness", 252),
    "wordsim_similarity_goldstandard.txt": ("WS-353 similarity", 203),
}


@pytest.mark.full
@pytest.mark.parametrize("file", STANDARDS)
def test_standard_benchmarks_are_recognised_by_their_content(file):
    content = real(f"benchmarks/{file}").read_bytes()
    benchmark = relatum.read_benchmark(file_of(content))
    assert (benchmark.name, len(benchmark.pairs)) == STANDARDS[file]
    assert (
        benchmark.scale[0] <= benchmark.scores.min() < benchmark.scores.max() <= benchmark.scale[1]
    )
    shortened = content.strip().rpartition(b"\n")[0]
    assert relatum.read_benchmark(file_of(shortened, "mine.csv")).name == "mine"


@pytest.fixture(scope="module")
def study(lastfm, wordnet):
    benchmarks = [
        relatum.read_benchmark(real(f"benchmarks/{file}")) for file in list(STANDARDS)[:5]
    ]
    ratings = relatum.read_ratings(real("ratings/ws353-set1.csv"))
    benchmarks.append(Benchmark.of_ratings(ratings, name="<b>Set 1</b>"))
    return relatum.study_folksonomy(lastfm, wordnet, benchmarks, name="<i>Last.fm</i>")


def test_the_study_of_lastfm(study):
    tables = {table.key[-1]: table for table in study.tables}
    rows = {key: {row[0]: row[1:] for row in table.rows} for key, table in tables.items()}
    assert list(tables) == list("1234568")
    assert rows["1"]["Filtered"] == [1892, 9749, 12523, 186479]
    assert rows["2"]["RG65"][:2] == [65, 48]
    assert rows["2"]["MEN"] == [3000, 751, "0 to 50", "50"]
    assert rows["2"]["<b>Set 1</b>"][2:] == ["0 to 10", "13"]
    assert tables["3"].header[1:] == ["Top 100", "Top 500", "Top 1,000", "Top 5,000", "Top 9,749"]
    assert rows["4"]["resource-cosine"][1] < rows["4"]["Any two tags"][1]
    assert rows["5"]["path"][:5] == pytest.approx([0.781, 0.724, 0.308, 0.345, 0.391], abs=0.002)
    assert tables["5"].pairs[0][:5] == [65, 30, 347, 243, 2606]
    on_men = [rows["6"][kind][4] for kind in ("cooccurrence", "resource-cosine", "user-cosine")]
    assert on_men == pytest.approx([0.2117, 0.1061, 0.2028], abs=1e-4)
    assert rows["6"]["cooccurrence"][1] is None  # MC30 has too few pairs of tags.
    assert rows["8"]["MEN, pairs"][-2:] == [235, 3000]
    assert [figure.name for figure in study.figures] == ["<b>Set 1</b>"]


def test_a_study_is_stored_whole_and_its_page_stands_alone(study):
    stored = json.loads(json.dumps(study.as_json(), allow_nan=False))
    page = analysis_page(Analysis.from_json(stored))
    assert page == analysis_page(study)
    assert page.count(b"<table>") == 7
    assert page.count(b'href="data:') == 15 == page.count(b"href=")
    assert page.count(b'src="data:') == 1 == page.count(b"src=")
    assert b"<i>" not in page
    assert b"<b>Set" not in page
    with raising("newer_format"):
        Analysis.from_json(stored | {"format_version": 3})


NOUNS = [
    "dog",
    "cat",
    "car",
    "bus",
    "tree",
    "oak",
    "rose",
    "piano",
    "violin",
    "sea",
    "lake",
    "bread",
]


@pytest.mark.parametrize("seed", range(4))
def test_grounding_against_a_plain_search(wordnet, monkeypatch, seed):
    monkeypatch.setattr(grounding, "_ROWS_AT_ONCE", 5)
    words, rng = [*NOUNS, "qqq"], np.random.default_rng(seed)
    given = np.argwhere(rng.random((5, 6, len(words))) < 0.15)
    rows = "".join(f"u{user},{words[tag]},r{resource}\n" for user, resource, tag in given)
    folksonomy = relatum.read_folksonomy(file_of(f"user,tag,resource\n{rows}lone,moon,far\n"))
    tags = sorted(set(folksonomy.tags) - {"qqq"})
    distances = make_measure("jiang-conrath", wordnet, ic="brown-resnik-add1")
    for kind in MEASURES:
        measure, closest = make_measure(kind, folksonomy), []
        for tag in tags:
            others = [(tag, other) for other in tags if other != tag]
            scores = np.nan_to_num(measure.score(others)).round(12)
            closest += [others[scores.argmax()]] * int(scores.max() > 0)
        found = grounding.Grounding(folksonomy, wordnet).of(measure)
        assert found.without_neighbour == len(tags) - len(closest) > 0
        assert found.jiang_conrath == pytest.approx(np.mean(1 / distances.score(closest) - 1))
        edges = 1 / make_measure("path", wordnet).score(closest) - 1
        assert found.path == pytest.approx(edges.mean())
        both = [one.score(list(combinations(tags, 2))).round(12) for one in (measure, distances)]
        assert found.tau == pytest.approx(stats.kendalltau(*both, nan_policy="omit").statistic)


def test_a_study_with_nothing_to_go_on_says_so(wordnet):
    folksonomy = relatum.read_folksonomy(file_of("user,tag,resource\nu,qqq,r\n"))
    study = relatum.study_folksonomy(folksonomy, wordnet)
    assert study.tables[-1].rows[0] == ["tag-cosine", None, None, 0, 0, None]
    assert says(study.notes[0], "no_benchmark")


def test_names_stay_text_in_latex_and_spreadsheets():
    rows = [[r"\input{x} 50% a_b", -0.25], ["[=1+1]", None], ["=1+1", 1200]]
    table = ResultTable("t", "R&D", ["Measure", "@all"], rows, pairs=[[12], [3], [None]])
    assert table.render("tex").decode().splitlines()[3:11] == [
        r"\caption{R\&D.}",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Measure & @all \\",
        r"\midrule",
        r"\textbackslash{}input\textbraceleft{}x\textbraceright{} 50\% a\_b & $-$0.250 (12) \\",
        r"{[}=1+1{]} & - (3) \\",
        r"=1+1 & 1,200 \\",
    ]
    header, first, _, last = csv.reader(io.StringIO(table.render("csv").decode()))
    assert (header[1:], first[1:], last[0]) == (
        ["'@all", "pairs of @all"],
        ["-0.25", "12"],
        "'=1+1",
    )
    for file_format in ("csv", "tex"):
        assert b"simulated" in replace(table, simulated=True).render(file_format)
