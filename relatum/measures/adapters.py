"""Measures that people already have in a notebook: a plain function, or a gensim model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError, quoted
from relatum.measures.protocol import Measure, Pairs
from relatum.measures.vectors import VectorCosine
from relatum.measures.weights import EmbeddingMeasure
from relatum.sources.vectors.vectors import Vectors
from relatum.terms import plain

PairFunction = Callable[[str, str], float | None]
MeasureLike = Measure | PairFunction | Vectors | Any
"""`Any` stands for gensim's models, since gensim is no dependency."""


@dataclass(frozen=True)
class FunctionMeasure:
    """A pair is not covered if the function gives None or NaN for it, or raises `KeyError`."""

    function: PairFunction

    def score(self, pairs: Pairs) -> Floats:
        return np.array([self._one(*map(plain, pair)) for pair in pairs], dtype=np.float64)

    def _one(self, word1: str, word2: str) -> float:
        try:
            value = self.function(word1, word2)
        except KeyError:
            return np.nan
        try:
            return np.nan if value is None else float(value)
        except (TypeError, ValueError):
            pair = f"{quoted(word1)} and {quoted(word2)}"
            cause = f"For {pair}, the function gave a {type(value).__name__}, and not a number."
            raise RelatumError(cause, code="bad_scores") from None


@dataclass(frozen=True)
class GensimCosine(EmbeddingMeasure):
    """A word is looked up as written, with `_` for spaces, and in lower case."""

    keyed: Any

    def embed(self, words: list[str]) -> np.ndarray:
        rows = np.zeros((len(words), self.keyed.vector_size), dtype=np.float32)
        for at, word in enumerate(map(plain, words)):
            joined = word.replace(" ", "_")
            forms = (word, joined, word.lower(), joined.lower())
            # fastText makes up a vector for any word, so its own words come first.
            known = (form for form in forms if form in self.keyed.key_to_index)
            if (key := next(known, word)) in self.keyed:
                rows[at] = self.keyed[key]
        return rows


def is_measure(given: object) -> bool:
    return (
        callable(given)
        or isinstance(given, Vectors)
        or (
            callable(getattr(given, "score", None))
            or hasattr(getattr(given, "wv", given), "key_to_index")
        )
    )


def as_measure(given: MeasureLike) -> Measure:
    """A measure as it is, or one made of a function, a gensim model or `Vectors`."""
    # gensim's Word2Vec has a method `score` too, which does something else.
    if hasattr(keyed := getattr(given, "wv", given), "key_to_index"):
        return GensimCosine(keyed)
    if isinstance(given, Vectors):
        return VectorCosine(given)
    if callable(getattr(given, "score", None)):
        return cast(Measure, given)
    if callable(given):
        return FunctionMeasure(given)
    raise RelatumError(
        f"This {type(given).__name__} is no measure. Give a function of two words, a gensim model, "
        "or anything with a method `score`.",
        code="not_a_measure",
    )
