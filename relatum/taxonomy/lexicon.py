"""From a word to the concepts that it can mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from relatum.arrays import Ints
from relatum.words import normalise


def label_key(word: str) -> str:
    return " ".join(normalise(word).replace("_", " ").split())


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

    @classmethod
    def build(
        cls,
        senses: Mapping[str, Sequence[int]],
        *,
        irregular: Mapping[str, Sequence[str]] | None = None,
        endings: Sequence[Sequence[str]] = (),
    ) -> "Lexicon":
        starts = np.cumsum([0, *map(len, senses.values())], dtype=np.int64)
        concepts = np.array([c for meant in senses.values() for c in meant], dtype=np.int64)
        return cls(
            [label_key(label) for label in senses], starts, concepts, irregular or {}, endings
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.labels, range(len(self.labels)), strict=True))

    def senses(self, word: str) -> list[int]:
        """The concepts of the word as written, then those of its base forms."""
        key = label_key(word)
        bases = self.irregular.get(key) or [
            key.removesuffix(ending) + base for ending, base in self.endings if key.endswith(ending)
        ]
        rows = [self._rows[form] for form in (key, *bases) if form in self._rows]
        found = (self.concepts[self.starts[row] : self.starts[row + 1]].tolist() for row in rows)
        return list(dict.fromkeys(concept for meant in found for concept in meant))
