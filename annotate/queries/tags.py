"""The top tags of a folksonomy, as the vocabulary picker lists them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotate.models import Vocabulary
from annotate.queries.pilots import unknown_to_raters
from measures.queries import load_folksonomy, load_project_wordnet
from relatum.design.vocabulary import REASONS, objection, passed_over
from relatum.terms import plain
from relatum.words import normalise

SORTS = ("uses", "users", "resources", "maturity", "tag")
SHOWS = {
    "all": "All tags",
    "clean": "No junk, meta or personal tags",
    "wordnet": "Known to WordNet",
    "chosen": "Chosen",
    "unchosen": "Not chosen",
}
UNKNOWN = "The raters of the pilot did not know them."
_REASONS = {"unknown": UNKNOWN, **REASONS}


@dataclass(frozen=True)
class TagRow:
    tag: str
    rank: int
    uses: int
    users: int
    resources: int
    stability: float
    maturity: float
    neighbours: list[str]
    in_wordnet: bool | None
    objection: str | None
    chosen: bool


@dataclass(frozen=True)
class LeftOut:
    reason: str
    explanation: str
    tags: list[str]


class TagList:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.folksonomy = load_folksonomy(vocabulary.source)
        self.wordnet = load_project_wordnet(vocabulary.project)
        self._vocabulary = vocabulary

    @cached_property
    def _chosen(self) -> set[str]:
        return set(map(plain, self._vocabulary.texts))

    def search(
        self, *, q: str = "", sort: str = "uses", show: str = "all", top: int = 3000
    ) -> list[int]:
        """The rows of the matching tags, in order. Chosen words are listed whatever their rank."""
        tags, needle = self.folksonomy.tags, normalise(q)
        tests: dict[str, Callable[[int], bool]] = {
            "all": lambda row: True,
            "clean": lambda row: objection(self.folksonomy, row) is None,
            "wordnet": lambda row: self.wordnet is not None and self.wordnet.knows(tags[row]),
            "chosen": lambda row: tags[row] in self._chosen,
            "unchosen": lambda row: tags[row] not in self._chosen,
        }
        passes = tests[show]
        among = tags if show == "chosen" else tags[:top]
        rows = [row for row, tag in enumerate(among) if needle in tag.lower() and passes(row)]
        if sort == "tag":
            return sorted(rows, key=lambda row: tags[row].casefold())
        counts = getattr(self.folksonomy, sort)[rows]
        return [rows[at] for at in np.argsort(-counts, kind="stable")]

    def words(self, rows: Iterable[int]) -> list[str]:
        return [self.folksonomy.tags[row] for row in rows]

    def left_out(self) -> list[LeftOut]:
        """By reason, the tags that a suggestion of this vocabulary's size passes over."""
        unknown = [found.word for found in unknown_to_raters(self._vocabulary.pilots.all())]
        found = {"unknown": [word for word in unknown if plain(word) not in self._chosen]}
        for tag, reason in passed_over(self.folksonomy, self._chosen):
            if tag not in unknown:
                found.setdefault(reason, []).append(tag)
        return [LeftOut(key, why, found[key]) for key, why in _REASONS.items() if found.get(key)]

    def describe(self, rows: Sequence[int]) -> list[TagRow]:
        folksonomy = self.folksonomy
        return [
            TagRow(
                tag=(tag := folksonomy.tags[row]),
                rank=row + 1,
                uses=int(folksonomy.uses[row]),
                users=int(folksonomy.users[row]),
                resources=int(folksonomy.resources[row]),
                stability=float(folksonomy.stability[row]),
                maturity=float(folksonomy.maturity[row]),
                neighbours=folksonomy.neighbours(row, count=3),
                in_wordnet=None if self.wordnet is None else self.wordnet.knows(tag),
                objection=objection(folksonomy, row),
                chosen=tag in self._chosen,
            )
            for row in rows
        ]
