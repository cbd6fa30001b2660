"""A rater arrives, and is given a batch under a lease."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.db.models import F

from annotate.actions import slots
from annotate.models import Batch, Campaign, CampaignPair, Item, Rater, RaterToken
from annotate.queries.admission import refusal, why_no_batch
from projects.identifiers import hash_secret, new_secret, random_id
from projects.locks import lock

# Many who open a study never start it, so their pairs go back soon.
FIRST_LEASE = timedelta(minutes=5)


@dataclass(frozen=True)
class Joined:
    token: str
    is_first: bool
    items: list[Item]
    """What is left to rate."""


def join(
    *, campaign: Campaign, participant: str, now: datetime, rng: np.random.Generator
) -> Joined:
    """Lease a batch to a new rater, or return what is left of an earlier one."""
    with transaction.atomic():
        campaign = lock(campaign)
        slots.expire_batches(campaign, now=now)
        earlier = Batch.objects.filter(rater__campaign=campaign, rater__participant=participant)
        batch = earlier.first()
        is_first = batch is None
        if batch is None:
            batch = _lease(campaign, participant, now, rng)
        else:
            batch = _resume(campaign, lock(batch), now)
        if batch is not None:
            token = new_secret()
            RaterToken.objects.create(
                batch=batch, secret_hash=hash_secret(token), is_first=is_first
            )
            left = batch.items.filter(rating=None).select_related("pair")
            return Joined(token, is_first, list(left))
        cause = why_no_batch(campaign) or refusal("held")
    raise cause  # Outside the transaction, so that the expiries above stand.


def _lease(
    campaign: Campaign, participant: str, now: datetime, rng: np.random.Generator
) -> Batch | None:
    if campaign.state != Campaign.State.OPEN:
        return None
    short = campaign.pairs.filter(taken__lt=campaign.ratings_per_pair).values_list("pk", "taken")
    ids, taken = np.array(list(short), dtype=np.int64).reshape(-1, 2).T
    if len(ids) == 0:
        return None
    # Least covered first. Breaking ties at random makes raters overlap widely.
    least_covered = ids[np.lexsort((rng.random(len(ids)), taken))[: campaign.pairs_per_rater]]
    chosen = rng.permutation(least_covered).tolist()

    rater = Rater.objects.create(
        campaign=campaign,
        participant=participant,
        pseudonym=f"{'sim' if campaign.simulated else 'r'}-{random_id(8)}",
        completion_code=random_id(8).upper(),
        created_at=now,
    )
    batch = Batch.objects.create(
        rater=rater, campaign=campaign, expires_at=_first_end(campaign, now)
    )
    Item.objects.bulk_create(
        Item(batch=batch, position=position, pair_id=pair, flipped=bool(rng.integers(2)))
        for position, pair in enumerate(chosen)
    )
    CampaignPair.objects.filter(pk__in=chosen).update(taken=F("taken") + 1)
    slots.unsettle(campaign)
    return batch


def _resume(campaign: Campaign, batch: Batch, now: datetime) -> Batch | None:
    """Lease an expired batch again, as far as its pairs are still short.

    Someone who has begun may always finish. Someone who has not is turned away if all their work
    would be surplus.
    """
    if batch.state != Batch.State.EXPIRED:
        return batch
    left = list(batch.items.filter(rating=None))
    leased = slots.take_slots(campaign, left) if campaign.state == Campaign.State.OPEN else []
    if not leased and len(left) == batch.items.count():
        return None
    Item.objects.filter(pk__in=[item.pk for item in leased]).update(lapsed=False)
    batch.state, batch.expires_at = Batch.State.LIVE, _first_end(campaign, now)
    batch.save(update_fields=["state", "expires_at"])
    slots.unsettle(campaign)
    return batch


def _first_end(campaign: Campaign, now: datetime) -> datetime:
    return now + min(FIRST_LEASE, timedelta(minutes=campaign.lease_minutes))
