"""Running a model that has no ONNX file, through the optional extra `models`."""

import hashlib
from functools import cached_property

import numpy as np

from relatum.sources.models.folder import ModelFolder
from relatum.sources.models.hub import require_pytorch


class PyTorchNetwork:
    """The model in `folder`. No code of its own is run, and nothing is unpickled."""

    def __init__(self, folder: ModelFolder) -> None:
        require_pytorch()
        from sentence_transformers import CrossEncoder, SentenceTransformer

        self._model = (CrossEncoder if folder.is_cross_encoder else SentenceTransformer)(
            str(folder.path),
            device="cpu",
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256()
        for _, weights in sorted(self._model.state_dict().items()):
            digest.update(weights.float().numpy().tobytes())
        return digest.hexdigest()

    def embed(self, text: str, prefix: str) -> np.ndarray:
        return self._model.encode(text, prompt=prefix, show_progress_bar=False)

    def compare(self, first: str, second: str) -> float:
        return float(self._model.predict([(first, second)], show_progress_bar=False)[0])
