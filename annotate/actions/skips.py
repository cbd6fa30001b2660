"""Counting each unit's skips, and retiring those that nobody can rate. The caller holds the lock.

A unit is judged afresh each time, so it returns if those who skipped it are excluded.
"""

from django.db.models import OuterRef, QuerySet

from annotate.models import Campaign, Item, Unit
from projects.counting import count_of


def count_skips(campaign: Campaign, units: QuerySet[Unit]) -> None:
    """Call it after the slots have moved."""
    # A skip holds no slot. Saying so lets the index pass over the unit's many ratings.
    skipped = Item.objects.eligible().filter(
        unit=OuterRef("pk"), holds_slot__in=[False], rating__isnull=False, rating__value=None
    )
    units.update(skips=count_of(skipped))
    retire_skipped(campaign, units)


def retire_skipped(campaign: Campaign, units: QuerySet[Unit]) -> None:
    units.filter(retired=Unit.Retired.BY_SKIPS).update(retired="")
    if campaign.max_skips:
        often_skipped = units.filter(retired="", skips__gte=campaign.max_skips)
        often_skipped.exclude(pairs__kept=True).update(retired=Unit.Retired.BY_SKIPS)
