"""The kinds of source. Pages, the API and commands take all that they offer from here."""

from collections.abc import Callable

from measures.kinds.base import SourceKind
from measures.kinds.folksonomy import FOLKSONOMY
from measures.kinds.own import BLEND, JUDGE, MODEL, PLUGIN, SCORES, SERVER_MODEL
from measures.kinds.taxonomies import COMBINED, TAXONOMY, WORDNET
from measures.kinds.text import CORPUS, COUNTS, VECTORS

__all__ = [
    "BLEND",
    "COMBINED",
    "CORPUS",
    "FOLKSONOMY",
    "JUDGE",
    "MODEL",
    "SCORES",
    "SERVER_MODEL",
    "WORDNET",
]

SOURCE_KINDS: dict[str, SourceKind] = {}


def register(*kinds: SourceKind) -> None:
    SOURCE_KINDS.update({kind.key: kind for kind in kinds})


def choices() -> dict[str, str]:
    return {key: kind.label for key, kind in SOURCE_KINDS.items()}


def keys_where(test: Callable[[SourceKind], object]) -> list[str]:
    return [key for key, kind in SOURCE_KINDS.items() if test(kind)]


def addable() -> list[SourceKind]:
    """The kinds that the page “Add a source” lists."""
    return [kind for kind in SOURCE_KINDS.values() if kind.help or kind is COMBINED]


def single_taxonomies() -> list[str]:
    return keys_where(lambda kind: kind.is_single_taxonomy)


register(FOLKSONOMY, WORDNET, TAXONOMY, CORPUS, VECTORS, SCORES, COUNTS, COMBINED, PLUGIN, MODEL)
register(SERVER_MODEL, JUDGE, BLEND)
