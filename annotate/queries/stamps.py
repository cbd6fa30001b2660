"""Telling cheaply whether a campaign has changed, and whether it is large."""

import hashlib

from django.db.models import Count, Max, Sum

from annotate.models import Campaign

QUICK_ANSWERS = 20_000
"""The statistics of so many take a request about a quarter of a second."""
_ANSWERS_A_PAIR_COSTS = 5
_NO_INPUT = ("turned_away", "declined_consent", "rule_judged", "settled")


def campaign_stamp(campaign: Campaign, *_: object) -> str:
    """Changes with its settings, pairs, raters and answers. Every decision is in its log."""
    fields = (field.attname for field in Campaign._meta.concrete_fields)
    batches = campaign.batches.values_list("state").order_by("state")
    state = (
        [getattr(campaign, name) for name in fields if name not in _NO_INPUT],
        list(batches.annotate(Count("pk"), Sum("changes"))),
        campaign.pairs.aggregate(Count("pk"), Max("pk")),
        campaign.events.count(),
    )
    return hashlib.sha256(repr(state).encode()).hexdigest()[:24]


def is_small(campaign: Campaign, *_: object) -> bool:
    """Whether a request may work through all its answers."""
    pairs = campaign.pairs.order_by()[: QUICK_ANSWERS + 1].count()
    raters = campaign.batches.all()[: QUICK_ANSWERS + 1].count()
    batch = min(campaign.pairs_per_rater, pairs * campaign.ratings_per_pair)
    if campaign.judgment.size == 1 and not campaign.imported:
        batch = min(batch, pairs)
    return _ANSWERS_A_PAIR_COSTS * pairs + raters * batch <= QUICK_ANSWERS
