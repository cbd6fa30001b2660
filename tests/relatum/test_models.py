"""Pretrained models: tiny ones against arithmetic, and real ones against sentence-transformers."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import save_file
from scipy.special import expit

import relatum
from relatum import OutsideMeasure
from relatum.measures.outside.models import load_model
from relatum.sources.models import hub
from relatum.sources.models.onnx import OnnxNetwork
from relatum_site.cli import main
from tests.data import embedding_model, real
from tests.messages import raising
from tests.models import TABLE, TOKENS, steps, tiny_model, token_vectors, write_files

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
CAT = token_vectors("cat")
POOLED = {
    "cls": CAT[0],
    "max": CAT.max(axis=0),
    "mean": CAT.sum(axis=0) / 5,
    "mean_sqrt_len_tokens": CAT.sum(axis=0) / 5**0.5,
    "weightedmean": np.array([1, 2, 3, 4, 5]) @ CAT / 15,
    "lasttoken": CAT[4],
}


def embedded(folder, word="cat", prefix=None):
    return load_model(folder, prefix, None)[0].embed([word])[0]


def pooled_by(config, *more):
    return {"modules.json": steps("Pooling", *more), "1_Pooling/config.json": config}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, POOLED["mean"]),
        ({"config.json": {"architectures": ["GPT2ForCausalLM"]}}, POOLED["lasttoken"]),
        *((pooled_by({"pooling_mode": mode}), vector) for mode, vector in POOLED.items()),
        (pooled_by({"pooling_mode": ["max", "cls"]}), [*POOLED["max"], *POOLED["cls"]]),
        (
            pooled_by({"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": True}),
            [*POOLED["cls"], *POOLED["mean"]],
        ),
        (pooled_by({"pooling_mode": "cls"}, "Normalize"), CAT[0] / np.linalg.norm(CAT[0])),
        ({"config_sentence_transformers.json": {"truncate_dim": 2}}, POOLED["mean"][:2]),
        ({"sentence_bert_config.json": {"max_seq_length": 3}}, token_vectors("c").mean(axis=0)),
        (
            {
                "tokenizer_config.json": {"model_max_length": 1e30},
                "config.json": {"max_position_embeddings": 4},
            },
            token_vectors("ca").mean(axis=0),
        ),
    ],
)
def test_the_folder_says_how_to_pool_normalise_and_cut(tmp_path, files, expected):
    assert_allclose(embedded(tiny_model(tmp_path, files)), expected, atol=1e-6)


def test_prompts_and_case(tmp_path):
    settings = {"prompts": {"query": "q: "}}
    folder = tiny_model(tmp_path, {"config_sentence_transformers.json": settings})
    assert_allclose(embedded(folder, "Cat"), token_vectors("Cat").mean(axis=0), atol=1e-6)
    settings["default_prompt_name"] = "query"
    files = {"config_sentence_transformers.json": settings}
    write_files(tmp_path, files | {"sentence_bert_config.json": {"do_lower_case": True}})
    assert_allclose(embedded(folder, "Cat"), token_vectors("q: cat").mean(axis=0), atol=1e-6)
    assert_allclose(embedded(folder, prefix="x"), token_vectors("xcat").mean(axis=0), atol=1e-6)
    write_files(tmp_path, pooled_by({"pooling_mode": "mean", "include_prompt": False}))
    assert_allclose(embedded(folder), CAT[1:].mean(axis=0), atol=1e-6)


def test_a_dense_step_is_applied(tmp_path):
    folder = tiny_model(tmp_path, pooled_by({}, "Dense") | {"2_Dense/config.json": {}})
    with raising("unsupported_model", "Dense"):
        embedded(folder)
    weights = {"linear.weight": TABLE[10:13], "linear.bias": TABLE[20, :3]}
    save_file(weights, tmp_path / "2_Dense" / "model.safetensors")
    expected = np.tanh(TABLE[10:13] @ POOLED["mean"] + TABLE[20, :3])
    assert_allclose(embedded(folder), expected, atol=1e-6)


def test_a_cross_encoder_scores_both_orders(tmp_path):
    folder = tiny_model(tmp_path, cross_encoder=True)
    a, b = (TABLE[TOKENS.index(letter), 0] for letter in "ab")
    logits = np.array([a + 2 * b, b + 2 * a]) + TABLE[0, 0] + 3 * TABLE[1, 0]
    scores = OutsideMeasure("model", folder).score([("a", "b"), ("b", "a"), ("a", "")])
    assert_allclose(scores, [expit(logits).mean()] * 2 + [np.nan], atol=1e-6)
    identity = {"activation_fn": "torch.nn.modules.linear.Identity"}
    write_files(tmp_path, {"config_sentence_transformers.json": identity})
    assert_allclose(load_model(folder, None, None)[0].score([("a", "b")]), logits.mean(), atol=1e-5)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"modules.json": [{"type": "mine.Module", "path": ""}]},
            ["model_has_code", "mine.Module"],
        ),
        ({"modules.json": steps("LSTM")}, ["unsupported_model", "LSTM"]),
        (pooled_by({"pooling_mode": "median"}), ["unsupported_model", "median"]),
        (
            {
                "config.json": {
                    "architectures": ["BartForSequenceClassification"],
                    "id2label": dict.fromkeys("012"),
                }
            },
            ["model_is_classifier", 3],
        ),
        (
            {"config_sentence_transformers.json": {"model_type": "CrossEncoder"}},
            ["unsupported_model", "cross-encoder"],
        ),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(tmp_path, files, cause):
    with raising(*cause):
        embedded(tiny_model(tmp_path, files))


def test_without_an_onnx_file_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    with raising("missing_extra", "[models]"):
        embedded(write_files(tmp_path, {"config.json": {}}))
    with raising("unknown_model"):
        embedded("/no/such/folder")


def test_each_word_is_embedded_once_and_a_changed_model_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setenv("RELATUM_DATA_DIR", str(tmp_path / "data"))
    folder, seen, embed = tiny_model(tmp_path / "model"), [], OnnxNetwork.embed
    monkeypatch.setattr(OnnxNetwork, "embed", lambda *given: seen.append(given[1]) or embed(*given))
    alone = load_model(folder, None, None)[0].score([("cat", "dog")])
    among = load_model(folder, None, None)[0].score([("elephant", "dog"), (" cat", "dog")])
    assert (seen, among[1]) == (["cat", "dog", "elephant"], alone[0])

    pinned = OutsideMeasure("model", folder).pinned()
    assert_array_equal(pinned.score([("cat", "dog")]), alone)
    write_files(tmp_path / "model", pooled_by({"pooling_mode": "max"}))
    with raising("measure_changed"):
        pinned.score([("cat", "dog")])


@pytest.mark.full
@pytest.mark.parametrize(
    ("file", "expected"), [("MEN_dataset_natural_form_full", 0.764), ("SimLex-999.txt", 0.446)]
)
def test_the_published_figures(file, expected, capsys):
    embedding_model()
    main(["score", str(real(f"benchmarks/{file}")), "--model", ONNX_MODEL, "--json"])
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert result["spearman"] == pytest.approx(expected, abs=0.005)


@pytest.mark.full
def test_onnx_equals_sentence_transformers_with_and_without_further_steps(tmp_path):
    name = embedding_model()
    from sentence_transformers import SentenceTransformer

    words = [
        *relatum.read_benchmark(real("benchmarks/EN-MC-30.txt")).words,
        "New York",
        "naïve " * 150,
    ]
    words = [word.strip() for word in words]
    ours, theirs = load_model(ONNX_MODEL, None, None)[0].embed(words), SentenceTransformer(name)
    assert_allclose(
        ours / np.linalg.norm(ours, axis=1, keepdims=True), theirs.encode(words), atol=1e-4
    )

    assert hub.find_model(name.partition("/")[2]) == hub.find_model(name)
    theirs.save(str(tmp_path))
    shutil.copy(hub.find_model(ONNX_MODEL).onnx_file, tmp_path / "model.onnx")
    modes = ["weightedmean", "max", "lasttoken"]
    files = pooled_by(
        {"embedding_dimension": 384, "pooling_mode": modes, "include_prompt": False},
        "Dense",
        "Normalize",
    )
    files["2_Dense/config.json"] = {"in_features": 1152, "out_features": 8, "use_residual": True}
    prompts = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
    files["config_sentence_transformers.json"] = prompts | {"model_type": "SentenceTransformer"}
    folder, rng = write_files(tmp_path, files), np.random.default_rng(0)
    shapes = {"linear.weight": (8, 1152), "linear.bias": 8, "residual.weight": (8, 1152)}
    weights = {
        name: rng.normal(0, 0.05, shape).astype(np.float32) for name, shape in shapes.items()
    }
    save_file(weights, tmp_path / "2_Dense" / "model.safetensors")
    measure, version = load_model(folder, None, None)
    assert version.startswith("onnx:")
    expected = SentenceTransformer(folder).encode(words, batch_size=1)
    assert_allclose(measure.embed(words), expected, atol=1e-4)


@pytest.mark.full
def test_a_real_cross_encoder_gives_its_own_librarys_scores(tmp_path):
    embedding_model()
    import torch
    from sentence_transformers import CrossEncoder

    name, pairs = "cross-encoder/ms-marco-MiniLM-L6-v2", [("car", "automobile"), ("noon", "string")]
    theirs = CrossEncoder(name)
    expected = (theirs.predict(pairs) + theirs.predict([pair[::-1] for pair in pairs])) / 2
    folder = hub.find_model(name, onnx=False).path
    assert_allclose(load_model(name, None, "")[0].score(pairs), expected, atol=1e-4)

    for file in Path(folder).glob("*.json"):
        shutil.copy(file, tmp_path)
    names = ["input_ids", "attention_mask", "token_type_ids"]
    given = theirs.tokenizer("a", "b", return_tensors="pt")
    torch.onnx.export(
        theirs.model,
        tuple(given[name] for name in names),
        tmp_path / "model.onnx",
        input_names=names,
        dynamic_axes={name: [1] for name in names},
        dynamo=False,
    )
    measure, version = load_model(str(tmp_path), None, None)
    assert version.startswith("onnx:")
    assert_allclose(measure.score(pairs), expected, atol=1e-4)
