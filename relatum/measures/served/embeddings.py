"""The cosine of two words' embeddings from a model server."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from relatum.measures.meanings import ReadsText, as_text
from relatum.measures.protocol import Pairs
from relatum.measures.served.metered import MeteredMeasure
from relatum.measures.weights import EmbeddingMeasure, stacked


@dataclass(frozen=True)
class ServerCosine(EmbeddingMeasure, MeteredMeasure, ReadsText):
    """`prefix` goes before each word, for models that expect one."""

    prefix: str = ""
    at_once = 64  # Within every server's limits.

    def embed(self, words: list[str]) -> np.ndarray:
        found = self.answers(self._texts(words))
        return stacked([found.get(self.key(self._text(word))) for word in words])

    def questions(self, pairs: Pairs) -> dict[str, str]:
        return self._texts({word for pair in pairs for word in pair})

    def call(self, questions: list[str]) -> list[bytes]:
        return [vector.astype("<f4").tobytes() for vector in self.server.embed(questions)]

    def _texts(self, words: Iterable[str]) -> dict[str, str]:
        return {self.key(text): text for text in sorted(map(self._text, words)) if text}

    def _text(self, word: str) -> str:
        text = as_text(word)
        return text and self.prefix + text
