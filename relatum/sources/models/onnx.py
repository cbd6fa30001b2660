"""Running a model with ONNX Runtime, to the same result as sentence-transformers."""

import hashlib
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from scipy.special import erf, expit
from tokenizers import Encoding, Tokenizer

from relatum.errors import RelatumError, quoted
from relatum.sources.models.folder import ModelFolder, Step, pooling_modes

Layer = Callable[[np.ndarray], np.ndarray]
_ACTIVATIONS: dict[str, Layer] = {
    "Identity": lambda x: x,
    "Tanh": np.tanh,
    "Sigmoid": expit,
    "ReLU": lambda x: np.maximum(x, 0),
    "GELU": lambda x: x * (1 + erf(x / np.sqrt(2))) / 2,
}
# Each takes the vectors of a text's tokens, and their places in it from 1.
_POOLING: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "cls": lambda tokens, places: tokens[0],
    "max": lambda tokens, places: tokens.max(axis=0),
    "mean": lambda tokens, places: tokens.mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens, places: tokens.sum(axis=0) / np.sqrt(len(tokens)),
    "weightedmean": lambda tokens, places: np.average(tokens, axis=0, weights=places),
    "lasttoken": lambda tokens, places: tokens[-1],
}
_INTEGERS = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}
VERSION_PREFIX = "onnx:"


class OnnxNetwork:
    """The model in `folder`, which has the ONNX file `file`."""

    def __init__(self, folder: ModelFolder, file: Path) -> None:
        self.folder, self.file, self._lowercase = folder, file, folder.lowercase
        self._tokenizer_file = folder.network.path / "tokenizer.json"
        if not self._tokenizer_file.is_file():
            raise RelatumError("Its folder has no tokenizer.json.", code="damaged_model")
        self._pooling: dict[str, Any] = {"pooling_mode": folder.usual_pooling}
        self._layers: list[Layer] = []
        for step in folder.steps:
            self._add(step)
        for mode in set(pooling_modes(self._pooling)) - _POOLING.keys():
            raise _unsupported(f"the pooling {quoted(mode)}")

    @cached_property
    def version(self) -> str:
        """It covers the settings too, since they change the vectors."""
        folder, digest = self.folder, hashlib.sha256()
        places = {folder.path, folder.network.path, *(step.path for step in folder.steps)}
        files = {file for place in places for file in place.glob("*.json")}
        files |= {step.path / "model.safetensors" for step in folder.steps if step.kind == "Dense"}
        for file in sorted({*files, *self.file.parent.glob(f"{self.file.name}*")}):
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        return VERSION_PREFIX + digest.hexdigest()

    def embed(self, text: str, prefix: str) -> np.ndarray:
        tokens = self._run(self._encode(prefix + text))
        if tokens.ndim != 2:
            raise _unsupported("an ONNX file whose first output is not a vector for each token")
        skipped = 0
        if prefix and self._pooling.get("include_prompt") is False:
            marks = self._encode(prefix).special_tokens_mask
            skipped = min(len(marks) - sum(marks[-1:]), len(tokens) - 1)
        places = np.arange(1, len(tokens) + 1)
        vector = np.concatenate(
            [
                _POOLING[mode](tokens[skipped:], places[skipped:])
                for mode in pooling_modes(self._pooling)
            ]
        )
        for layer in self._layers:
            vector = layer(vector)
        return vector[: self.folder.settings.get("truncate_dim")]

    def compare(self, first: str, second: str) -> float:
        logits = self._run(self._encode(first, second))
        if logits.shape != (1,):
            raise _unsupported("a cross-encoder whose ONNX file does not give one score")
        return float(self._score_activation(logits.astype(np.float64))[0])

    def _add(self, step: Step) -> None:
        if step.kind == "Pooling":
            self._pooling = step.config
        elif step.kind == "Dense":
            weights = step.path / "model.safetensors"
            if not weights.is_file():
                raise _unsupported("a Dense step without safetensors weights")
            activation = _activation(step.config.get("activation_function") or "Tanh")
            self._layers.append(partial(_dense, step.config, load_file(weights), activation))
        elif step.kind == "Normalize":
            self._layers.append(lambda vector: vector / max(np.linalg.norm(vector), 1e-12))
        elif step.kind != "Transformer":
            raise _unsupported(f"the step {quoted(step.kind)}")

    def _encode(self, text: str, second: str | None = None) -> Encoding:
        if self._lowercase:
            text, second = text.lower(), second and second.lower()
        return self._tokenizer.encode(text, second)

    def _run(self, encoding: Encoding) -> np.ndarray:
        known = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
            "position_ids": range(len(encoding)),
        }
        given = {}
        for wanted in self._session.get_inputs():
            if wanted.name not in known or wanted.type not in _INTEGERS:
                raise _unsupported(f"the input {quoted(wanted.name)}")
            given[wanted.name] = np.array([known[wanted.name]], _INTEGERS[wanted.type])
        return self._session.run(None, given)[0][0]

    @cached_property
    def _score_activation(self) -> Layer:
        return _activation(self.folder.activation)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        """The file's own padding and length are those of training, so both are set here."""
        tokenizer = Tokenizer.from_file(str(self._tokenizer_file))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.folder.max_tokens)
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More do not help on a word, and they would slow raters.
        return onnxruntime.InferenceSession(self.file, options, providers=["CPUExecutionProvider"])


def _dense(
    config: dict[str, Any], weights: dict[str, np.ndarray], activation: Layer, vector: np.ndarray
) -> np.ndarray:
    result = activation(weights["linear.weight"] @ vector + weights.get("linear.bias", 0))
    if not config.get("use_residual"):
        return result
    return result + (
        weights["residual.weight"] @ vector if "residual.weight" in weights else vector
    )


def _activation(class_path: str) -> Layer:
    if (name := class_path.rpartition(".")[2]) not in _ACTIVATIONS:
        raise _unsupported(f"the activation {quoted(name)}")
    return _ACTIVATIONS[name]


def _unsupported(what: str) -> RelatumError:
    return RelatumError(f"It has {what}, which Relatum cannot run.", code="unsupported_model")
