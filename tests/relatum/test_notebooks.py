"""Frames and functions go in, and frames, texts and charts come out."""

import subprocess
import sys
from xml.etree import ElementTree

import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
from gensim.models import KeyedVectors, Word2Vec
from nbclient import NotebookClient
from scipy.stats import spearmanr

import relatum
from tests import exports
from tests.data import ROOT, file_of
from tests.exports import GIVEN, LONG, SCORED
from tests.messages import raising
from tests.study import FOLKSONOMY

FORMS = {
    "pandas": lambda rows, names: pd.DataFrame(rows, columns=names),
    "pandas, unnamed": lambda rows, names: pd.DataFrame(rows),
    "pandas, indexed": lambda rows, names: pd.DataFrame(rows, columns=names).set_index(names[:2]),
    "polars": lambda rows, names: pl.DataFrame(rows, names, orient="row"),
    "polars, lazy": lambda rows, names: pl.LazyFrame(rows, names, orient="row"),
    "tuples": lambda rows, names: list(rows),
    "dicts": lambda rows, names: [dict(zip(names, row, strict=True)) for row in rows],
}


def lengths(a, b):
    return None if "fern" in (a, b) else len(a) + len(b)


@pytest.mark.filterwarnings("ignore:The (list|data frame)")
@pytest.mark.parametrize("form", FORMS)
def test_any_table_will_do(form):
    result = relatum.evaluate(lengths, FORMS[form](SCORED, ["word1", "word2", "score"]))
    assert result.spearman.value == pytest.approx(spearmanr([11, 9, 9, 10], [9, 8, 6, 1]).statistic)
    frame = result.to_frame()
    assert frame[["word1", "word2", "human"]].values.tolist() == list(map(list, SCORED))
    assert frame["score"].isna().tolist() == [False, False, False, True, True, False]

    found = relatum.agreement(FORMS[form](LONG, ["rater", "word1", "word2", "rating"]))
    frame = found.to_frame("polars")
    assert frame["mean"].to_list() == pytest.approx([np.mean(x) for x in GIVEN.values()])
    assert found.raters == 5


def test_a_frame_keeps_its_words_and_its_gaps():
    rows = [
        ("007", "null", 1.204, 1, None),
        ("# a", 'b,"c', 987.0, 2, 3),
        ("NA", "1.10", 3.0, None, 4),
    ]
    frame = pd.DataFrame(rows, columns=["word1", "word2", "score", "a", "b"])
    benchmark = relatum.read_benchmark(frame)
    assert (benchmark.pairs, benchmark.scores.tolist()) == (
        [row[:2] for row in rows],
        [1.204, 987, 3],
    )
    assert relatum.read_ratings(frame).value.tolist() == [1, 2, 3, 4]
    with raising("no_number", "data frame", "line 4"):
        relatum.read_benchmark(frame, score_column="a")


def test_what_is_left_out_of_a_frame_is_a_warning():
    rows = [*exports.WIDE, ("Total", None, *map(sum, exports.COLUMNS))]
    with pytest.warns(UserWarning, match="line 9"):
        assert (
            relatum.agreement(pd.DataFrame(rows, columns=["word1", "word2", *"abcde"])).ratings
            == 35
        )


def test_gensim_models_are_measures():
    keyed = KeyedVectors(3)
    keyed.add_vectors(list(exports.VECTORS), list(exports.VECTORS.values()))
    pairs = [*SCORED, ("Violin", "cello", 5), ("violin", "unknown", 3)]
    expected = pytest.approx([*exports.COSINES, 0.8, np.nan], nan_ok=True)
    assert relatum.evaluate(keyed, pairs).scores == expected
    assert relatum.evaluate(keyed.similarity, pairs).pairs_scored == 6
    assert relatum.nearest_neighbours(keyed, "violin", exports.VECTORS, count=1) == [
        ("cello", pytest.approx(0.8))
    ]
    model = Word2Vec([list(exports.VECTORS)], min_count=1, vector_size=4, workers=1)
    first = relatum.evaluate(model, SCORED).scores[0]
    assert first == pytest.approx(model.wv.similarity("violin", "cello"), abs=1e-6)


def test_several_measures_as_functions_or_columns():
    people = [score for *_, score in SCORED]
    by_column = pl.DataFrame({"same": people, "lengths": [lengths(a, b) for a, b, _ in SCORED]})
    for scores in (by_column, by_column.to_dict(), {"same": people, "lengths": lengths}):
        standings = relatum.rank_measures(scores, SCORED).standings
        assert [(one.measure, one.shared.pairs_scored) for one in standings] == [
            ("same", 4),
            ("lengths", 4),
        ]


def test_what_is_neither_table_nor_measure_is_named():
    with raising("not_a_table", "int"):
        relatum.agreement(3)
    with raising("not_a_measure", "str"):
        relatum.evaluate("path", SCORED)
    with raising("bad_scores", "violin", "list"):
        relatum.evaluate(lambda a, b: [], SCORED)


def test_other_tables_as_frames():
    people = pl.DataFrame({"age": [30, 32, 60, 62], "zip": ["01234", "01235", "99501", "99502"]})
    release = relatum.anonymise_table(people, ["age", "zip"], k=2).to_frame("polars")
    assert sorted(set(release.rows())) == [("31", "0123*"), ("61", "9950*")]
    posts = pd.DataFrame({"user": [1, 2], "url": ["r", "r"], "tags": [["a", "b"], ["a"]]})
    assert relatum.read_folksonomy(posts).uses.tolist() == [2, 1]
    links = pd.DataFrame({"parent": ["pet", "pet"], "child": ["cat", "dog"]})
    for taxonomy in (relatum.build_taxonomy(links), relatum.read_taxonomy(links)):
        assert taxonomy.names[int(taxonomy.depths.argmin())] == "pet"


def results():
    rows = [(f"<b>{n}", f"w{n}", n % 7) for n in range(30)]
    scores = {"<b>": [n % 7 + n % 2 for n in range(30)], "other": list(range(30))}
    pairs = [relatum.WordPair(*pair) for pair in exports.PAIRS]
    chosen = [(who, at, at + 1) for who in "abc" for at in range(6)]
    return {
        "evaluation": lambda: relatum.evaluate(lengths, rows),
        "nothing covered": lambda: relatum.evaluate(lambda a, b: None, rows),
        "agreement": lambda: relatum.agreement(LONG),
        "one rater": lambda: relatum.agreement(LONG[:7]),
        "ratings": lambda: relatum.read_ratings([("<b>", *row[1:]) for row in LONG[:7]]),
        "verdict": lambda: relatum.choose_measure(scores, rows),
        "ranking": lambda: relatum.rank_measures(scores, rows),
        "prediction": lambda: relatum.predict_tags(file_of(FOLKSONOMY)),
        "comparisons": lambda: relatum.summarise_comparisons(
            relatum.Comparisons.from_rows(pairs, chosen)
        ),
    }


@pytest.mark.parametrize("name", results())
def test_a_result_shows_itself(name):
    result = results()[name]()
    assert len(repr(result).splitlines()) < 20 and "array(" not in repr(result)
    assert "<b>" not in result._repr_html_() and "data:image/svg+xml" in result._repr_html_()
    assert ElementTree.fromstring(result.chart()._repr_svg_()).tag.endswith("svg")
    assert result.to_frame("pandas").shape == result.to_frame("polars").shape != (0, 0)


def test_neither_frame_library_is_needed():
    code = (
        "import sys; sys.modules.update(pandas=None, polars=None); import relatum\n"
        f"result = relatum.agreement({LONG}); print(result._repr_html_()[:5])\n"
        "try: result.to_frame()\nexcept relatum.RelatumError as error: print(error.code)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.split() == ["<div>", "not_installed"], done.stderr


@pytest.mark.full
def test_the_example_notebook_runs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": ROOT / "docs"}}).execute()
    outputs = [one for cell in notebook.cells for one in cell.get("outputs", ())]
    shown = [one["data"] for one in outputs if "data" in one]
    assert sum("data:image/svg+xml" in one.get("text/html", "") for one in shown) >= 3
    assert not [one for one in outputs if one.get("name") == "stderr"]
