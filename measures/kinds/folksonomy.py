"""A folksonomy has pages of its own, with a preview and filters."""

from measures.kinds.base import SourceKind, from_artefact
from relatum.sources.folksonomy.folksonomy import Folksonomy

_MOST_TAGS = 10_000


def _top_tags(folksonomy: Folksonomy) -> tuple[list[str], str]:
    tags = folksonomy.tags[:_MOST_TAGS]
    return tags, f"its {len(tags):,} most used tags"


FOLKSONOMY = SourceKind(
    "folksonomy",
    "Folksonomy",
    provides="folksonomy",
    load=from_artefact(Folksonomy.load),
    words=_top_tags,
    route="folksonomy",
    gives_counts=True,
)
