"""Hugging Face embedding models, through the optional extra `models`."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from relatum.errors import RelatumError
from relatum.measures.protocol import Measure
from relatum.measures.weights import EmbeddingMeasure
from relatum.words import normalise


class ModelCosine(EmbeddingMeasure):
    def __init__(self, model: Any) -> None:
        self.model = model

    def embed(self, words: list[str]) -> np.ndarray:
        texts = [normalise(word, lowercase=False) for word in words]
        vectors = self.model.encode(texts, batch_size=64, show_progress_bar=False)
        return vectors * np.array([bool(text) for text in texts])[:, None]


def load_model(name: str) -> tuple[Measure, str]:
    """The measure, and the SHA-256 of the weights. No code of the model's own is run."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        cause = 'Embedding models need an extra. In the checkout, run: pip install ".[models]"'
        raise RelatumError(cause, code="missing_extra") from error
    # The library trusts whatever code a folder on this machine names.
    listing = Path(name, "modules.json")
    for module in json.loads(listing.read_text(encoding="utf-8")) if listing.exists() else ():
        if not module["type"].startswith("sentence_transformers."):
            raise RelatumError(
                f"The model needs to run its own code ({module['type']}).", code="model_has_code"
            )
    model = SentenceTransformer(
        name, device="cpu", trust_remote_code=False, model_kwargs={"use_safetensors": True}
    )
    digest = hashlib.sha256()
    for _, weights in sorted(model.state_dict().items()):
        digest.update(weights.float().numpy().tobytes())
    return ModelCosine(model), digest.hexdigest()
