"""Many simulated ratings at once, written straight into the tables."""

from datetime import timedelta

import numpy as np
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotate.actions.joining import new_rater
from annotate.models import Batch, Item, Rater, RaterToken, Rating, Unit
from projects.bulk import insert_rows, refresh_statistics
from projects.identifiers import new_secret
from relatum.design.batches import BLOCK


@transaction.atomic
def stock_with_ratings(campaign, count):
    """As if finished raters had each rated all the pairs."""
    people, now = count // campaign.units.count(), timezone.now()
    raters = Rater.objects.bulk_create(
        new_rater(campaign, participant=f"stock-{at}", outcome="completed") for at in range(people)
    )
    batches = Batch.objects.bulk_create(
        Batch(
            rater=rater,
            campaign=campaign,
            state="finished",
            **dict.fromkeys(("expires_at", "finished_at", "answered_at"), now),
        )
        for rater in raters
    )
    RaterToken.objects.bulk_create(
        RaterToken(batch=batch, secret_hash=new_secret(), is_first=True) for batch in batches
    )
    first, at = batches[0].pk, connection.ops.adapt_datetimefield_value(now)
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO annotate_item"
            " (batch_id, unit_id, position, role, flipped, pair_order, holds_slot, lapsed)"
            " SELECT b.id, u.id, u.id, 'leased', FALSE, 0, TRUE, FALSE FROM annotate_batch b"
            " JOIN annotate_unit u ON u.campaign_id = b.campaign_id"
            " WHERE b.id >= %s ORDER BY b.id, u.id",
            [first],
        )
        cursor.execute(
            "INSERT INTO annotate_rating (item_id, value, revision, created_at, updated_at)"
            " SELECT id, unit_id %% 8 + batch_id %% 3, 0, %s, %s FROM annotate_item"
            " WHERE batch_id >= %s",
            [at, at, first],
        )
        if connection.vendor == "postgresql":  # As it would have done while they came in.
            cursor.execute("ANALYZE")
    campaign.units.update(taken=F("taken") + people)


@transaction.atomic
def stock_sparsely(campaign, *, each):
    """As if finished raters had each had a batch, until every pair had `each` ratings.

    The ratings follow scores from 0 to 10 that are drawn with the seed 0, in the pairs' order.
    """
    units, now = np.array(campaign.units.values_list("pk", flat=True)), timezone.now()
    rng, size = np.random.default_rng(0), campaign.pairs_per_rater
    truth, people = rng.uniform(0, 10, len(units)), len(units) * each // size
    blocks = [rng.permutation(len(units) // BLOCK) for _ in range(each)]
    shown = (np.concatenate(blocks)[:, None] * BLOCK + np.arange(BLOCK)).reshape(people, size)
    noisy = truth[shown] + rng.normal(0, 1, (people, 1)) + rng.normal(0, 1.5, shown.shape)
    paid = {"pay": "approved", "reward": campaign.reward, "currency": campaign.currency}
    began = {"created_at": now - timedelta(minutes=5), "outcome": "completed", **paid}
    raters = Rater.objects.bulk_create(
        new_rater(campaign, participant=f"stock-{at}", **began) for at in range(people)
    )
    ended = dict.fromkeys(("expires_at", "finished_at", "answered_at"), now)
    batches = Batch.objects.bulk_create(
        Batch(rater=rater, campaign=campaign, state="finished", **ended) for rater in raters
    )
    items = (
        (batch.pk, unit, position)
        for batch, own in zip(batches, units[shown].tolist(), strict=True)
        for position, unit in enumerate(own)
    )
    insert_rows(Item, ("batch", "unit", "position"), items, holds_slot=True)
    ids = sorted(Item.objects.filter(batch__in=campaign.batches.all()).values_list("pk", flat=True))
    values = np.clip(np.rint(noisy), 0, 10).ravel().tolist()
    seconds = rng.lognormal(1.3, 0.5, len(values)).round(3).tolist()
    insert_rows(Rating, ("item", "value", "seconds"), zip(ids, values, seconds, strict=True))
    campaign.units.update(taken=F("taken") + each)
    refresh_statistics(Rater, Batch, Item, Rating, Unit)
