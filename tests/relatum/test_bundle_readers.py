"""Other people's programs read a bundle as it stands, and get its words as they were."""

import ast
import json
import os
import subprocess
import sys
import zlib
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum import Term
from relatum.measures.meanings import as_text
from relatum.publishing.bundle.mteb import mteb_language
from tests.bundles import CREDITS, made_up, unpacked
from tests.data import embedding_model

MISSING = ["null", "NA", "N/A", "nan", "NaN", "None", "#N/A", "<NA>", "-nan", "1.#IND", "NULL"]
OTHERS = ['say "no"', "a,b", "#jazz", "猫", "=1+1", "\\n", "2024-01-01", "[1]", "a\u200cb"]
# A column is only taken for numbers or truth values if all its words look like them.
STUDIES = {
    "missing": [*pairwise(MISSING), *pairwise(OTHERS)],
    "numbers": [("007", "TRUE"), ("1e3", "false"), ("1.50", "True"), ("inf", "true")],
    "meanings": [(Term("bank", "NA"), Term("bank", context="A bank.", concept="007")), ("a", "b")],
}
CROISSANT = """
import json, sys, mlcroissant
found = []
for folder in sys.argv[1:]:
    dataset = mlcroissant.Dataset(folder + "/croissant.json")
    assert not dataset.metadata.issues.warnings, dataset.metadata.issues.report()
    found.append([
        [{key.split("/")[1]: x for key, x in row.items()} for row in dataset.records(name)]
        for name in ("scores", "ratings")
    ])
print(json.dumps(found, default=bytes.decode))
"""
HUGGING_FACE = """
import json, sys, datasets
print(json.dumps([
    [datasets.load_dataset(folder, name, split="test").to_list() for name in ("scores", "ratings")]
    for folder in sys.argv[1:]
]))
"""
MTEB = """
import json, runpy, sys, zlib, mteb, numpy as np
from mteb.models.abs_encoder import AbsEncoder

class Model(AbsEncoder):
    mteb_model_meta = mteb.models.ModelMeta.create_empty()

    def encode(self, inputs, **_):
        seeds = [zlib.crc32(text.encode()) for batch in inputs for text in batch["text"]]
        return np.array([np.random.default_rng(seed).normal(size=8) for seed in seeds])

found = []
for folder in sys.argv[1:]:
    task = runpy.run_path(folder + "/mteb_task.py")["Task"]()
    (result,) = mteb.evaluate(Model(), task, cache=None).task_results
    found.append([result.get_score(), task.metadata.description, task.languages])
print(json.dumps(found))
"""
WITH_A_SCRIPT = "\"\"\"'''\\\n$x ${y} {z}\r\nraise SystemExit(3) # coding: ascii 猫"


def printed(python, *arguments, place):
    environment = os.environ | {"HF_DATASETS_CACHE": str(place), "MTEB_CACHE": str(place)}
    done = subprocess.run(
        [python, *arguments], capture_output=True, text=True, cwd=place, env=environment
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


def python_with_mteb():
    return os.environ.get("RELATUM_TEST_MTEB") or pytest.skip(
        "set RELATUM_TEST_MTEB to a Python that has tests/requirements-mteb.txt"
    )


@pytest.mark.full
@pytest.mark.parametrize("reader", ["mlcroissant", "datasets"])
def test_words_that_look_like_something_else_stay_words(reader, tmp_path):
    python, script = (
        (sys.executable, CROISSANT)
        if reader == "mlcroissant"
        else (python_with_mteb(), HUGGING_FACE)
    )
    made = [made_up(pairs, (), simulated=name == "numbers") for name, pairs in STUDIES.items()]
    folders = [unpacked(one, tmp_path / str(at)) for at, one in enumerate(made)]
    found = printed(python, "-c", script, *folders, place=tmp_path)
    for dataset, (scores, ratings) in zip(made, found, strict=True):
        words = [tuple(map(str, pair)) for pair in dataset.benchmark.pairs]
        assert [(row["word1"], row["word2"]) for row in scores] == words
        assert [(row["word1"], row["word2"]) for row in ratings] == words * 3
        assert [row["score"] for row in scores] == pytest.approx(dataset.benchmark.scores)
        assert {(row["n"], row["sd"], row["chosen_by"]) for row in scores} == {(3, None, None)}
    assert found[1][0][0]["simulated"] is True
    meanings = [(row["word1_definition"], row["word2_concept"]) for row in found[2][0]]
    assert meanings == [("NA", "007"), (None, None)]


@pytest.mark.full
def test_mteb_runs_the_task_and_agrees_with_scipy(tmp_path):
    pairs = [pair for study in STUDIES.values() for pair in study]
    credits = replace(CREDITS, title=WITH_A_SCRIPT, description=WITH_A_SCRIPT, licence="other")
    made = [
        made_up(pairs, (), credits=credits, language="zh-TW"),
        made_up(20, (), simulated=True, language=None),
        made_up(20, (), language="afa"),
    ]
    folders = [unpacked(one, tmp_path / str(at)) for at, one in enumerate(made)]
    found = printed(python_with_mteb(), "-c", MTEB, *folders, place=tmp_path)

    def cosine(pair):
        seeds = (zlib.crc32(as_text(word).encode()) for word in pair)
        a, b = (np.random.default_rng(seed).normal(size=8) for seed in seeds)
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    for one, (score, description, _) in zip(made, found, strict=True):
        expected = stats.spearmanr(list(map(cosine, one.benchmark.pairs)), one.benchmark.scores)
        assert (score, description) == (pytest.approx(expected[0], abs=1e-5), one.description)
    assert [languages for *_, languages in found] == [["zho"], ["und"], ["afa"]]


@pytest.mark.full
def test_the_task_as_a_script_gives_a_real_model_the_figure_that_relatum_does(tmp_path):
    python, model = python_with_mteb(), embedding_model()
    words = ["cat", "dog", "null", "car", "bus", "NA", Term("bank", "a firm that lends money")]
    made = made_up([(a, b) for at, a in enumerate(words) for b in words[:at]], ())
    theirs = printed(python, unpacked(made, tmp_path) / "mteb_task.py", model, place=tmp_path)
    ours = relatum.evaluate(relatum.OutsideMeasure("model", model), made.benchmark)
    assert theirs["main_score"] == pytest.approx(ours.spearman.value, abs=1e-4)


def test_users_text_is_only_data_in_the_task(tmp_path):
    def parsed(text, place):
        credits = replace(CREDITS, title=text, description=text, authors=[text])
        made = made_up(3, (), credits=credits)
        body = ast.parse((unpacked(made, tmp_path / place) / "mteb_task.py").read_bytes()).body
        (metadata,) = (x for x in body if ast.unparse(x).startswith("METADATA"))
        assert ast.literal_eval(metadata.value)["description"] == made.description
        return [ast.dump(x) for x in body if x is not metadata]

    assert parsed(WITH_A_SCRIPT, "a") == parsed("Pets", "b")


def test_languages_as_mteb_names_them():
    tags = {"en": "eng-Latn", "pt-BR": "por-Latn", "ar": "ara-Arab", "zh-Hans": "zho-Hans"}
    tags |= dict.fromkeys([None, "xx", "en-12345678-a"], "und-Zyyy")
    assert {tag: mteb_language(tag) for tag in tags} == tags
