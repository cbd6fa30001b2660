"""Turning a campaign's pairs and target into units of work. The caller holds its lock."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from django.db.models import Max

from annotate.actions import slots
from annotate.actions.skips import retire_skipped
from annotate.models import Campaign, CampaignPair, Unit, UnitPair
from annotate.queries.units import pairs_by_unit
from projects.bulk import delete_rows, insert_rows, refresh_statistics
from projects.staging import FEW_ROWS
from relatum.design.batches import deal_blocks
from relatum.judgments.kinds import PlannedUnit


def plan_units(campaign: Campaign, *, rng: np.random.Generator) -> None:
    """Bring the units in line with the pairs and the target. Answers are never discarded."""
    if campaign.state == Campaign.State.DRAFT:
        delete_rows(UnitPair.objects.filter(unit__campaign=campaign))
        delete_rows(campaign.units.all())
    ids = list(campaign.pairs.values_list("pk", flat=True))
    numbers = pairs_by_unit(campaign, numbered_as=ids)
    present = {
        numbers[pk]: (pk, PlannedUnit(numbers[pk], *counts))
        for pk, *counts in campaign.units.values_list("pk", "target", "taken", "round")
    }
    earlier = [unit for _, unit in present.values()]
    new, by_target = [], defaultdict(list)
    for unit in campaign.judgment.plan(len(ids), campaign.ratings_per_pair, earlier, rng):
        if unit.pairs not in present:
            new.append(unit)
        elif unit.target != present[unit.pairs][1].target:
            by_target[unit.target].append(present[unit.pairs][0])
    for target, changed in by_target.items():
        for some in slots.chunks(changed):
            Unit.objects.filter(pk__in=some).update(target=target)
    create_units(campaign, new, ids, blocks=_blocks(campaign, len(new), rng))
    mark_retired(campaign)
    if campaign.state != Campaign.State.DRAFT:
        slots.redistribute(slots.contested(campaign))
    slots.unsettle(campaign)


def create_units(
    campaign: Campaign,
    planned: Sequence[PlannedUnit],
    pair_ids: Sequence[int],
    *,
    blocks: Sequence[int] = (),
) -> list[int]:
    """Store `planned`, whose pairs are places in `pair_ids`, and return the units' ids."""
    last = campaign.units.aggregate(last=Max("pk", default=0))["last"]
    rows = (
        (one.target, one.taken, one.round, block) for one, block in zip_longest(planned, blocks)
    )
    insert_rows(Unit, ("target", "taken", "round", "block"), rows, campaign=campaign.pk)
    ids = list(campaign.units.filter(pk__gt=last).values_list("pk", flat=True))
    members = (
        (stored, place, pair_ids[pair])
        for stored, unit in zip(ids, planned, strict=True)
        for place, pair in enumerate(unit.pairs)
    )
    insert_rows(UnitPair, ("unit", "place", "pair"), members)
    if len(ids) > FEW_ROWS:
        refresh_statistics(CampaignPair, Unit, UnitPair)
    return ids


def mark_retired(campaign: Campaign) -> None:
    """Retire the units of the pairs that the researcher retired, and those that raters skip."""
    theirs = Unit.Retired.BY_RESEARCHER
    campaign.units.filter(retired=theirs).update(retired="")
    campaign.units.filter(pairs__retired=True).update(retired=theirs)
    retire_skipped(campaign, campaign.units.all())


def _blocks(campaign: Campaign, count: int, rng: np.random.Generator) -> list[int]:
    """Raters on a scale are compared by correlation, so they must share several units or none."""
    if not campaign.judgment.has_scale:
        return []
    first = campaign.units.aggregate(last=Max("block", default=0))["last"] + 1
    return (first + deal_blocks(count, rng)).tolist()
