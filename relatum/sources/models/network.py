"""What a model can do once it is loaded, whichever library runs it."""

from typing import Protocol

import numpy as np


class Network(Protocol):
    """Texts go through one at a time, since padding and quantising make a batch affect them."""

    @property
    def version(self) -> str:
        """A hash of its weights."""

    def embed(self, text: str, prefix: str) -> np.ndarray:
        """The vector of `text`, with the prompt `prefix` before it."""

    def compare(self, first: str, second: str) -> float:
        """A cross-encoder's score for two texts, in this order."""
