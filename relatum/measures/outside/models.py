"""A pretrained model as a measure: the cosine of two embeddings, or a cross-encoder's score."""

from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.files.cache import cache_folder
from relatum.measures.protocol import Measure, Pairs
from relatum.measures.weights import EmbeddingMeasure, stacked
from relatum.sources.models.hub import find_model
from relatum.sources.models.network import Network
from relatum.sources.models.onnx import VERSION_PREFIX, OnnxNetwork
from relatum.sources.models.pytorch import PyTorchNetwork
from relatum.sources.models.replies import FileReplies, ask_once, reply_key
from relatum.words import normalise

_KEPT_AT_ONCE = 200


@dataclass(frozen=True)
class ModelCosine(EmbeddingMeasure):
    """Each word is embedded once, and kept in the cache folder."""

    network: Network
    prefix: str
    settings: str
    """What else decides the vectors, besides the network's version."""

    def embed(self, words: list[str]) -> np.ndarray:
        texts = [normalise(word, lowercase=False) for word in words]
        model = reply_key(self.network.version, self.settings, self.prefix)
        kept = FileReplies(cache_folder() / "embeddings" / f"{model}.sqlite3")
        wanted = {reply_key(text): text for text in texts if text}
        found = ask_once(kept, wanted, self._vectors, at_once=_KEPT_AT_ONCE)
        return stacked([found.get(reply_key(text)) for text in texts])

    def _vectors(self, texts: list[str]) -> list[bytes]:
        return [self.network.embed(text, self.prefix).astype("<f4").tobytes() for text in texts]


@dataclass(frozen=True)
class CrossEncoderScore:
    """The mean of the model's scores for the two orders of the words."""

    network: Network
    prefix: str

    def score(self, pairs: Pairs) -> Floats:
        texts = ([normalise(word, lowercase=False) for word in pair] for pair in pairs)
        return np.array([self._both_ways(a, b) if a and b else np.nan for a, b in texts])

    def _both_ways(self, a: str, b: str) -> float:
        compare = self.network.compare
        return (compare(self.prefix + a, b) + compare(self.prefix + b, a)) / 2


def load_model(name: str, prefix: str | None, version: str | None) -> tuple[Measure, str]:
    """The measure for a model's `name` or folder, and the model's version.

    `prefix` replaces the folder's own prompt. A `version` that came from PyTorch keeps the model on
    PyTorch, so that it goes on giving the scores that it was registered with.
    """
    may_use_onnx = version is None or version.startswith(VERSION_PREFIX)
    folder = find_model(name, onnx=may_use_onnx)
    is_cross_encoder, file = folder.is_cross_encoder, may_use_onnx and folder.onnx_file
    network: Network = OnnxNetwork(folder, file) if file else PyTorchNetwork(folder)
    prefix = folder.prompt if prefix is None else prefix
    if is_cross_encoder:
        return CrossEncoderScore(network, prefix), network.version
    return ModelCosine(network, prefix, folder.summary), network.version
