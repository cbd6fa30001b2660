"""A project's plan, and what each later step starts from."""

from typing import Any

from annotate.models import Design
from annotate.models.words import MAX_WORDS
from projects.models import Project
from relatum.design.pairs import pairs_within_reach
from relatum.design.planning import PURPOSES

_FEWEST_SKIPS = 5


def usual_design(project: Project, purpose: str) -> Design:
    usual = PURPOSES[purpose]
    return Design(
        project=project, purpose=purpose, pairs=usual.pairs, ratings_per_pair=usual.ratings_per_pair
    )


def project_design(project: Project) -> Design:
    """The saved one or, for a project that was given no purpose, Bib100's."""
    return Design.objects.filter(project=project).first() or usual_design(project, "reference")


def planned_words(design: Design) -> dict[str, int]:
    """The arguments for suggesting a vocabulary."""
    return {"size": design.words, "top": min(max(3000, 2 * design.words), MAX_WORDS)}


def planned_pairs(design: Design, words: list[str]) -> dict[str, int]:
    """The arguments for generating pairs: as many as planned, if the words can give them."""
    uses = design.usual.max_uses
    possible = max(pairs_within_reach(words, max_uses=uses), 1)
    return {"count": min(design.pairs, possible), "max_uses": uses}


def planned_settings(design: Design, ratings_per_pair: int | None = None) -> dict[str, Any]:
    """A new campaign's settings."""
    each = ratings_per_pair or design.ratings_per_pair
    return {
        "ratings_per_pair": each,
        "pairs_per_rater": design.pairs_per_rater,
        "reward": design.reward,
        "target_reliability": design.usual.reliability,
        "min_ratings": design.usual.min_ratings,
        "replace_skips": True,
        "max_skips": max(each, _FEWEST_SKIPS),
    }
