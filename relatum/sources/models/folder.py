"""What a model's folder says about how to run it, in the layout of sentence-transformers."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from relatum.errors import RelatumError, quoted

ONNX_FILES = ("model.onnx", "onnx/model.onnx")
_USUAL_LENGTH = 512
# From the keys of older folders, in the order in which their results are joined.
_POOLING_KEYS = {
    "cls_token": "cls",
    "max_tokens": "max",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean_tokens": "weightedmean",
    "lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class Step:
    """One module, such as `Transformer`, `Pooling`, `Dense` or `Normalize`, with its folder."""

    kind: str
    path: Path

    @property
    def config(self) -> dict[str, Any]:
        return _read(self.path / "config.json")


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @cached_property
    def steps(self) -> list[Step]:
        """As `modules.json` lists them. A model that names code of its own is refused."""
        steps = []
        for module in _read(self.path / "modules.json") or ():
            if not module["type"].startswith("sentence_transformers."):
                cause = f"The model needs to run its own code ({quoted(module['type'])})."
                raise RelatumError(cause, code="model_has_code")
            steps.append(Step(module["type"].rpartition(".")[2], self.path / module["path"]))
        return steps

    @cached_property
    def network(self) -> Step:
        """The transformer, beside which the tokeniser lies."""
        return self.steps[0] if self.steps else Step("Transformer", self.path)

    @property
    def onnx_file(self) -> Path | None:
        files = (self.network.path / name for name in ONNX_FILES)
        return next((file for file in files if file.is_file()), None)

    @cached_property
    def settings(self) -> dict[str, Any]:
        return _read(self.path / "config_sentence_transformers.json")

    @cached_property
    def is_cross_encoder(self) -> bool:
        """Whether it scores two texts at once. One that sorts them into classes is refused."""
        config = self.network.config
        is_classifier = self._architecture.endswith("ForSequenceClassification")
        is_named = self.settings.get("model_type") == "CrossEncoder"
        # A folder with a pooling step uses the network for embeddings, whatever it was trained as.
        if not is_named and any(step.kind == "Pooling" for step in self.steps):
            return False
        if is_named and not is_classifier:
            cause = "It is a cross-encoder built on a language model, which Relatum cannot run."
            raise RelatumError(cause, code="unsupported_model")
        if is_classifier and (labels := len(config.get("id2label") or "01")) != 1:
            cause = f"It is a classifier with {labels} labels, so it gives no relatedness score."
            raise RelatumError(cause, code="model_is_classifier")
        return is_classifier

    @property
    def activation(self) -> str:
        """The name of the function that a cross-encoder's logit goes through."""
        config = self.network.config
        return (
            self.settings.get("activation_fn")
            or config.get("sentence_transformers", {}).get("activation_fn")
            or config.get("sbert_ce_default_activation_function")
            or "Sigmoid"
        )

    @property
    def prompt(self) -> str:
        """The text that goes before each word."""
        return (self.settings.get("prompts") or {}).get(
            self.settings.get("default_prompt_name"), ""
        )

    @property
    def lowercase(self) -> bool:
        return bool(self._text_settings.get("do_lower_case"))

    @property
    def max_tokens(self) -> int:
        limits = (
            _read(self.network.path / "tokenizer_config.json").get("model_max_length"),
            self.network.config.get("max_position_embeddings"),
        )
        least = min((limit for limit in limits if limit and 0 < limit < 1e9), default=_USUAL_LENGTH)
        return int(self._text_settings.get("max_seq_length") or least)

    @property
    def summary(self) -> str:
        """The settings that decide a text's vector, besides the weights."""
        steps = [(step.kind, step.config) for step in self.steps]
        return json.dumps([steps, self.settings, self.lowercase, self.max_tokens], sort_keys=True)

    @property
    def usual_pooling(self) -> str:
        """For a folder that lists no steps."""
        return "lasttoken" if self._architecture.endswith("ForCausalLM") else "mean"

    @property
    def _architecture(self) -> str:
        return (self.network.config.get("architectures") or [""])[0]

    @property
    def _text_settings(self) -> dict[str, Any]:
        return _read(self.network.path / "sentence_bert_config.json")


def pooling_modes(config: dict[str, Any]) -> list[str]:
    """The modes that a pooling step's `config` names, in its new form or its old one."""
    if modes := config.get("pooling_mode"):
        return [modes] if isinstance(modes, str) else modes
    named = [mode for key, mode in _POOLING_KEYS.items() if config.get(f"pooling_mode_{key}")]
    return named or ["mean"]


def _read(file: Path) -> Any:
    """Every one of these files is optional."""
    try:
        return json.loads(file.read_bytes()) if file.is_file() else {}
    except ValueError as error:
        cause = f"Its file {file.name} is not valid JSON: {error}."
        raise RelatumError(cause, code="damaged_model") from error
