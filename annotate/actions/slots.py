"""The books of a campaign: which items are part of their pairs' targets.

A pair's `taken` is the number of its items that hold a slot, and never exceeds the target. Every
function here needs the campaign's lock.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db.models import F

from annotate.models import Batch, Campaign, CampaignPair, Item, Rating
from projects.locks import lock


def take_slots(campaign: Campaign, items: Sequence[Item]) -> list[Item]:
    """Give a slot to each item whose pair is short, in order, and return those that got one."""
    pairs = CampaignPair.objects.filter(pk__in={item.pair_id for item in items})
    taken = dict(pairs.values_list("pk", "taken"))
    served = []
    for item in items:
        if taken[item.pair_id] < campaign.ratings_per_pair:
            taken[item.pair_id] += 1
            served.append(item)
    _mark(served, holds_slot=True)
    return served


def release_slots(campaign: Campaign, items: Sequence[Item]) -> None:
    """Give slots back. A surplus rating of the same pair takes one first, as it is paid for."""
    _mark(items, holds_slot=False)
    waiting = Rating.objects.surplus().filter(item__pair__in={item.pair_id for item in items})
    take_slots(campaign, [r.item for r in waiting.select_related("item").order_by("created_at")])


def expire_batches(campaign: Campaign, *, now: datetime, everyone: bool = False) -> None:
    live = Batch.objects.filter(campaign=campaign, state=Batch.State.LIVE)
    for batch in live if everyone else live.filter(expires_at__lte=now):
        batch = lock(batch)  # A rating may have renewed the lease meanwhile.
        if batch.state == Batch.State.LIVE and (everyone or batch.expires_at <= now):
            batch.state = Batch.State.EXPIRED
            batch.save(update_fields=["state"])
            unanswered = list(batch.items.filter(rating=None, holds_slot=True))
            Item.objects.filter(pk__in=[item.pk for item in unanswered]).update(lapsed=True)
            release_slots(campaign, unanswered)


def unsettle(campaign: Campaign) -> None:
    """Note that the ratings may change, so that they are frozen again when work ends."""
    if campaign.settled:
        campaign.settled = False
        campaign.save(update_fields=["settled"])


def _mark(items: Sequence[Item], *, holds_slot: bool) -> None:
    if not items:
        return
    Item.objects.filter(pk__in=[item.pk for item in items]).update(holds_slot=holds_slot)
    by_pair = Counter(item.pair_id for item in items)
    for count in set(by_pair.values()):
        pairs = CampaignPair.objects.filter(pk__in=[p for p, n in by_pair.items() if n == count])
        pairs.update(taken=F("taken") + (count if holds_slot else -count))
    for item in items:
        item.holds_slot = holds_slot
