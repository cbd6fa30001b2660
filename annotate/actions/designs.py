"""Saving a project's plan. What has been made from an earlier one stays as it is."""

from decimal import Decimal

from django.db import transaction

from annotate.models import Design
from annotate.models.words import MAX_BATCH, MAX_PAIRS
from annotate.queries.design import project_design, usual_design
from projects.locks import lock
from projects.models import Project
from relatum.errors import RelatumError

MAX_RATINGS_PER_PAIR = 10_000


def choose_purpose(*, project: Project, purpose: str) -> None:
    """Give a new project the usual design for its purpose."""
    usual_design(project, purpose).save()


@transaction.atomic
def save_design(*, project: Project, **changes: str | int | Decimal | None) -> Design:
    """Change any of the design's fields. A new purpose resets its pairs and ratings per pair."""
    design = project_design(lock(project))
    if (purpose := str(changes.get("purpose", design.purpose))) != design.purpose:
        usual = usual_design(project, purpose)
        design.pairs, design.ratings_per_pair = usual.pairs, usual.ratings_per_pair
    vars(design).update(changes)
    if design.pairs > MAX_PAIRS or design.pairs_per_rater > MAX_BATCH:
        raise RelatumError(
            f"A campaign holds at most {MAX_PAIRS:,} pairs, and a batch {MAX_BATCH:,}.",
            code="too_many_pairs",
        )
    if design.ratings_per_pair > MAX_RATINGS_PER_PAIR:
        raise RelatumError(
            f"A pair can have at most {MAX_RATINGS_PER_PAIR:,} ratings.", code="too_many_ratings"
        )
    design.save()
    return design
