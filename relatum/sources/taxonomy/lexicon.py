"""From a word to the concepts that it can mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from relatum.arrays import Ints
from relatum.words import label_key

MAX_SENSES = 200
_SHORTEST_GUESS = 4
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("", "s"), ("", "es"), ("y", "ies"))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Label `i` means `concepts[starts[i]:starts[i + 1]]`, its commonest sense first."""

    labels: Sequence[str]
    starts: Ints
    concepts: Ints
    irregular: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Base forms of words that the endings do not explain, as `mouse` for `mice`."""
    endings: Sequence[Sequence[str]] = ()
    """Endings of inflected words, each with what takes its place in the base form."""
    guess_number: bool = False
    """Whether a word that is no label may stand for its English singular or plural."""

    @classmethod
    def build(cls, senses: Mapping[str, Sequence[int]], **inflection: Any) -> "Lexicon":
        """The keys of `senses` have passed through `label_key`."""
        starts = np.cumsum([0, *map(len, senses.values())], dtype=np.int64)
        concepts = np.array([c for meant in senses.values() for c in meant], dtype=np.int64)
        return cls(list(senses), starts, concepts, **inflection)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.labels, range(len(self.labels)), strict=True))

    def senses(self, word: str) -> list[int]:
        """The concepts of the word as written, then those of its base forms."""
        key = label_key(word)
        found = self._meanings([key, *(self.irregular.get(key) or _respelt(key, self.endings))])
        if not found and self.guess_number and len(key) >= _SHORTEST_GUESS:
            found = self._meanings(_respelt(key, _PLURALS))
        return found[:MAX_SENSES]

    def _meanings(self, forms: Sequence[str]) -> list[int]:
        rows = [self._rows[form] for form in forms if form in self._rows]
        found = (self.concepts[self.starts[row] : self.starts[row + 1]].tolist() for row in rows)
        return list(dict.fromkeys(concept for meant in found for concept in meant))


def _respelt(key: str, endings: Sequence[Sequence[str]]) -> list[str]:
    return [key.removesuffix(ending) + other for ending, other in endings if key.endswith(ending)]
