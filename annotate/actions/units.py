"""Turning a campaign's pairs and target into units of work. The caller holds its lock."""

from collections import Counter

import numpy as np
from django.db.models import Max, Q

from annotate.actions import slots
from annotate.actions.skips import retire_skipped
from annotate.models import Campaign, Unit
from relatum.design.batches import deal_blocks
from relatum.errors import RelatumError
from relatum.judgments.comparisons.design import plan_comparisons

MAX_COMPARISONS = 200_000


def plan_units(campaign: Campaign, *, rng: np.random.Generator) -> None:
    """Bring the units in line with the pairs and the target. Answers are never discarded."""
    if campaign.state == Campaign.State.DRAFT:
        campaign.units.all().delete()
    if campaign.is_comparative:
        _plan_comparisons(campaign, rng)
    else:
        _plan_ratings(campaign, rng)
    mark_retired(campaign)
    slots.redistribute(campaign.units.all())
    slots.unsettle(campaign)


def mark_retired(campaign: Campaign) -> None:
    """Retire the units of the pairs that the researcher retired, and those that raters skip."""
    theirs = Unit.Retired.BY_RESEARCHER
    campaign.units.filter(retired=theirs).update(retired="")
    campaign.units.filter(Q(pair__retired=True) | Q(second_pair__retired=True)).update(
        retired=theirs
    )
    retire_skipped(campaign, campaign.units.all())


def _plan_ratings(campaign: Campaign, rng: np.random.Generator) -> None:
    new, target = list(campaign.pairs.filter(units=None)), campaign.ratings_per_pair
    first = campaign.units.aggregate(last=Max("block", default=0))["last"] + 1
    Unit.objects.bulk_create(
        Unit(campaign=campaign, pair=pair, target=target, block=first + block)
        for pair, block in zip(new, deal_blocks(len(new), rng).tolist(), strict=True)
    )
    campaign.units.update(target=target)


def _plan_comparisons(campaign: Campaign, rng: np.random.Generator) -> None:
    pairs, target = list(campaign.pairs.values_list("pk", flat=True)), campaign.ratings_per_pair
    if (total := len(pairs) * target // 2) > MAX_COMPARISONS:
        raise RelatumError(f"That makes {total:,} comparisons; the most is {MAX_COMPARISONS:,}.")
    place = {pk: at for at, pk in enumerate(pairs)}
    units = {(place[u.pair_id], place[u.second_pair_id or 0]): u for u in campaign.units.all()}
    before = {match: unit.target for match, unit in units.items()}

    counts = Counter[int]()
    for match, times in before.items():
        counts.update(dict.fromkeys(match, times))
    for (a, b), unit in reversed(units.items()):
        spare = max(min(unit.target - unit.taken, counts[a] - target, counts[b] - target), 0)
        unit.target -= spare
        counts.subtract({a: spare, b: spare})

    kept = {match: unit.target for match, unit in units.items() if unit.target}
    first_round = max((unit.round + 1 for unit in units.values()), default=0)
    for at, (a, b) in enumerate(plan_comparisons(len(pairs), target, rng, kept)):
        if (a, b) not in units:
            units[a, b] = Unit(
                campaign=campaign,
                pair_id=pairs[a],
                second_pair_id=pairs[b],
                round=first_round + at // (len(pairs) // 2),
                target=0,
            )
        units[a, b].target += 1
    changed = [units[match] for match, times in before.items() if units[match].target != times]
    Unit.objects.bulk_update(changed, ["target"], batch_size=500)
    Unit.objects.bulk_create(unit for match, unit in units.items() if match not in before)
