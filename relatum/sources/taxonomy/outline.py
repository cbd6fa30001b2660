"""A taxonomy while it is being read: concepts and links in any order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from relatum.errors import InputError, RelatumError, quoted
from relatum.files.frames import frame_columns
from relatum.files.input_file import Frame
from relatum.sources.taxonomy.closure import find_ancestors, find_depths, top_concepts
from relatum.sources.taxonomy.lexicon import Lexicon
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.words import label_key

ADDED_ROOT = "*"


@dataclass
class Concept:
    id: str
    name: str = ""
    gloss: str = ""
    synonyms: list[str] = field(default_factory=list)
    near_synonyms: list[str] = field(default_factory=list)
    """Labels that count only if no concept has them as its name or synonym."""


class Outline:
    def __init__(self, file: str, origin: str) -> None:
        self.file, self.origin = file, origin
        self.concepts: dict[str, Concept] = {}
        self.links: dict[tuple[str, str], None] = {}
        self.notes: list[str] = []

    def concept(self, key: str) -> Concept:
        if key not in self.concepts:
            self.concepts[key] = Concept(key)
        return self.concepts[key]

    def named(self, name: str) -> str:
        """Add a concept that is known by its name alone, and return its key."""
        concept = self.concept(key := label_key(name))
        concept.name = concept.name or name
        return key

    def link(self, child: str, parent: str) -> None:
        self.concept(child), self.concept(parent)
        if child != parent:
            self.links[child, parent] = None

    def drop(self, keys: Iterable[str], *, what: str) -> None:
        if dropped := set(keys) & self.concepts.keys():
            self.concepts = {key: c for key, c in self.concepts.items() if key not in dropped}
            self.links = {link: None for link in self.links if dropped.isdisjoint(link)}
            self.note(f"{what} concepts were left out ({len(dropped):,}).")

    def note(self, text: str) -> None:
        self.notes.append(f"{self.file}: {text}")

    def build(self, lexicon: Lexicon | None = None, *, guess_number: bool = False) -> Taxonomy:
        """Number the concepts in the order they came. Several roots get a new one above them."""
        if not self.links:
            raise InputError(
                self.file,
                f"read as {self.origin}, it gives no concept a parent.",
                code="no_parents",
            )
        concepts = list(self.concepts.values())
        number = {key: at for at, key in enumerate(self.concepts)}
        child, parent = np.array([(number[a], number[b]) for a, b in self.links]).T
        lexicon = lexicon or Lexicon.build(_senses(concepts), guess_number=guess_number)
        if len(tops := top_concepts(len(concepts), child, parent)) > 1:
            examples = ", ".join(quoted(concepts[at].name or concepts[at].id) for at in tops[:3])
            self.note(f"{len(tops):,} top concepts, such as {examples}, were put under one root.")
            child = np.concatenate([child, tops])
            parent = np.concatenate([parent, np.full(len(tops), len(concepts))])
            concepts.append(Concept("", ADDED_ROOT))
        try:
            depths = find_depths(len(concepts), child, parent)
            ancestors = find_ancestors(len(concepts), child, parent)
        except RelatumError as error:
            raise InputError(self.file, str(error), code=error.code) from error
        return Taxonomy(
            ancestors=ancestors,
            depths=depths,
            lexicon=lexicon,
            names=[concept.name or concept.id for concept in concepts],
            ids=[concept.id for concept in concepts],
            glosses=[concept.gloss for concept in concepts],
            origin=self.origin,
            notes=self.notes,
        )


def build_taxonomy(edges: Iterable[tuple[str, str]] | Frame) -> Taxonomy:
    """Make a taxonomy from is-a links.

    Args:
        edges: The names of a child and its parent, for each link. Or a frame of those two columns.

    Returns:
        The taxonomy, under one root.

    Raises:
        RelatumError: If it is too large or too deep.

    Examples:
        >>> taxonomy = relatum.build_taxonomy([("cat", "pet"), ("dog", "pet")])
        >>> taxonomy.knows("cat"), taxonomy.knows("car")
        (True, False)
    """
    outline = Outline("The taxonomy", "a list of edges")
    columns = frame_columns(edges)
    if columns and {"child", "parent"} <= columns.keys():
        columns = {name: columns[name] for name in ("child", "parent")}
    links: Any = zip(*columns.values(), strict=True) if columns else edges
    for child, parent in (map(str, link) for link in links if None not in link):
        outline.link(outline.named(child), outline.named(parent))
    return outline.build()


def _senses(concepts: list[Concept]) -> dict[str, list[int]]:
    def gather(labelled: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
        senses: dict[str, dict[int, None]] = {}
        for label, at in labelled:
            if key := label_key(label):
                senses.setdefault(key, {})[at] = None
        return {key: list(meant) for key, meant in senses.items()}

    names = [(concept.name, at) for at, concept in enumerate(concepts)]
    exact = [(label, at) for at, concept in enumerate(concepts) for label in concept.synonyms]
    near = [(label, at) for at, concept in enumerate(concepts) for label in concept.near_synonyms]
    return gather(near) | gather(names + exact)
