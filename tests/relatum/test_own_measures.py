import json
from dataclasses import replace
from math import nan

import pytest

import relatum
from relatum import OutsideMeasure, read_scores
from tests.data import embedding_model, file_of, real
from tests.messages import raising, says
from tests.plugins import install_plugins

PAIRS = [("cat", "act"), ("cat", "car")]


def test_scores_cover_their_pairs_in_any_order_and_case():
    given = read_scores(file_of("word1,word2,score\na,b,1\nb,a,2\nCat,dog,5\nx,y,NaN\nx,z,\n"))
    scores = given.score([("a", "b"), ("dog", "cat"), ("x", "y"), ("a", "dog")])
    assert scores == pytest.approx([1.5, 5, nan, nan], nan_ok=True)
    assert "averaged" in given.notes[1]
    assert says(given.notes, "unscored_rows", 2)
    with raising("bad_number", "line 3", "“high”"):
        read_scores(file_of("word1,word2,score\na,b,1\nc,d,high"))


def test_peoples_scores_never_pass_for_the_measures():
    file = file_of("word1,word2,score,mine\na,b,9,1.7e308\nb,a,9,1.7e308\n")
    with raising("unclear_score_column"):
        read_scores(file)
    assert read_scores(file, score_column="mine").score([("a", "b")]) == [1.7e308]


def test_the_manuals_plug_in_works_and_is_tied_to_its_version(plugins):
    measure = OutsideMeasure("plugin", "letters").pinned()
    assert (measure.version, measure.score(PAIRS).tolist()) == ("letters 1.0", [1, 2 / 4])
    install_plugins(plugins, version="2.0")
    with raising("measure_changed"):
        measure.score(PAIRS)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("failing", ("measure_failed", "ZeroDivisionError")),
        ("hanging", ("too_slow", 3)),
        ("crashing", ("measure_crashed", 3)),
        ("short", ("bad_scores",)),
        ("leters", ("unknown_name", "letters?")),
    ],
)
def test_a_bad_plug_in_gives_a_clear_error(plugins, name, cause):
    with raising(*cause):
        OutsideMeasure("plugin", name, seconds=3 if name == "hanging" else None).score(PAIRS)


def test_a_model_by_name_or_folder_gives_its_own_librarys_cosines(tmp_path):
    by_name = OutsideMeasure("model", embedding_model()).pinned()
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(by_name.name)
    pairs = relatum.read_benchmark(real("benchmarks/EN-MC-30.txt")).pairs
    expected = model.similarity_pairwise(*(model.encode(list(x)) for x in zip(*pairs, strict=True)))
    model.save(str(tmp_path))
    by_folder = replace(by_name, name=str(tmp_path))
    assert by_folder.score(pairs) == pytest.approx(expected.numpy(), abs=1e-5)

    (tmp_path / "modules.json").write_text(json.dumps([{"type": "mine.Module", "path": ""}]))
    with raising("model_has_code"):
        by_folder.score(pairs)


class Lengths:
    """Like the manual's example, it returns a plain list."""

    def score(self, pairs):
        return [-abs(len(a) - len(b)) for a, b in pairs]


def test_a_measure_may_return_a_list():
    words = ["a" * length for length in range(1, 9)]
    assert relatum.nearest_neighbours(Lengths(), "b", words, count=2) == [("a", 0), ("aa", -1)]
    assert len(relatum.generate_pairs(words, {"lengths": Lengths()}, count=5)) == 5
