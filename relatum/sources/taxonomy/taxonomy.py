"""A taxonomy with multiple inheritance, held as every concept's list of ancestors."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import File, Floats, Ints, load_arrays, save_arrays
from relatum.sources.taxonomy.lexicon import Lexicon
from relatum.words import counted, label_key

FORMAT_VERSION = 1
_LEXICON_FACTS = ("labels", "irregular", "endings", "guess_number")
_SYNSET = re.compile(r"(.+)\.n\.([0-9]{1,2})")
_FACTS = ("names", "ids", "glosses", "origin", "notes")


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """An is-a hierarchy. Concepts are numbered from 0, and all descend from one root.

    Examples:
        >>> taxonomy = relatum.read_taxonomy("taxonomy.csv")
        >>> [taxonomy.names[concept] for concept in taxonomy.senses("Cat")]
        ['cat']
    """

    ancestors: csr_array
    """Row c holds c and each of its ancestors, with 1 + the fewest edges that lead up to it."""
    depths: Ints
    """The edges on the longest way up to the root."""
    lexicon: Lexicon
    names: Sequence[str]
    ids: Sequence[str]
    glosses: Sequence[str]
    """Definitions; empty where a concept has none."""
    origin: str
    """The format that it was read from."""
    notes: Sequence[str] = ()
    counts: Mapping[str, Floats] = field(default_factory=dict)
    """By corpus, how often each concept occurs, its descendants included."""

    def __len__(self) -> int:
        return len(self.depths)

    @property
    def reading(self) -> str:
        """What it holds, and how that was read."""
        return f"{counted(len(self), 'concept')}, {self.max_depth:,} deep ({self.origin})"

    def senses(self, word: str) -> list[int]:
        """A term's stated concept; or those with the word as a label or, failing that, as id."""
        if (stated := self.stated_concept(word)) is not None:
            return [stated]
        if found := self.lexicon.senses(word):
            return found
        concept = self._by_id.get(label_key(word)) if self.origin != "WordNet" else None
        return [] if concept is None else [concept]

    def stated_concept(self, word: str) -> int | None:
        """The concept that a term names by its id or, as in `bank.n.02`, by a word's sense."""
        if not (id := label_key(getattr(word, "concept", ""))):
            return None
        if (concept := self._by_id.get(id)) is not None:
            # A bare number may be the id of something else in another taxonomy.
            return None if id.isdigit() and concept not in self.lexicon.senses(word) else concept
        found = _SYNSET.fullmatch(id)
        senses = self.lexicon.senses(found[1]) if found and self.origin == "WordNet" else []
        return senses[int(found[2]) - 1] if found and 0 < int(found[2]) <= len(senses) else None

    def knows(self, word: str) -> bool:
        return bool(self.senses(word))

    def senses_matrix(self, words: Sequence[str], *, most: int | None = None) -> csr_array:
        """A row for each word, which holds its concepts."""
        meant = [sorted(self.senses(word)[:most]) for word in words]
        concepts = np.array([concept for some in meant for concept in some], dtype=np.int64)
        starts = np.cumsum([0, *map(len, meant)])
        marks = np.ones(len(concepts), dtype=bool)
        return csr_array((marks, concepts, starts), shape=(len(words), len(self)))

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {label_key(id): concept for concept, id in enumerate(self.ids) if id}

    @cached_property
    def root(self) -> int:
        return int(np.argmin(self.depths))

    @cached_property
    def max_depth(self) -> int:
        return int(self.depths.max())

    @cached_property
    def parents(self) -> csr_array:
        return self.ancestors == 2

    @cached_property
    def children(self) -> csr_array:
        return self.parents.T.tocsr()

    @cached_property
    def subsumers(self) -> Ints:
        """How many ancestors each concept has, itself included."""
        return np.diff(self.ancestors.indptr).astype(np.int64)

    @cached_property
    def subsumed(self) -> Floats:
        """How many descendants each concept has, itself included."""
        return self.summed_below(np.ones(len(self)))

    def summed_below(self, values: Floats) -> Floats:
        """For each concept, the sum over itself and its descendants, each of them once."""
        weights = np.repeat(values, self.subsumers)
        return np.bincount(self.ancestors.indices, weights, len(self)).astype(np.float64)

    def save(self, file: File) -> None:
        lexicon = self.lexicon
        facts = {name: getattr(self, name) for name in _FACTS}
        facts |= {name: getattr(lexicon, name) for name in _LEXICON_FACTS}
        arrays = {"ancestors": self.ancestors, "depths": self.depths}
        arrays |= {"starts": lexicon.starts, "concepts": lexicon.concepts}
        arrays |= {f"counts:{corpus}": counts for corpus, counts in self.counts.items()}
        save_arrays(file, kind="taxonomy", version=FORMAT_VERSION, facts=facts, arrays=arrays)

    @classmethod
    def load(cls, file: File) -> "Taxonomy":
        facts, arrays = load_arrays(file, kind="taxonomy", version=FORMAT_VERSION)
        lexicon = Lexicon(
            starts=arrays.pop("starts"),
            concepts=arrays.pop("concepts"),
            **{name: facts.pop(name) for name in _LEXICON_FACTS},
        )
        ancestors, depths = arrays.pop("ancestors"), arrays.pop("depths")
        counts = {name.removeprefix("counts:"): values for name, values in arrays.items()}
        return cls(ancestors, depths, lexicon, counts=counts, **facts)
