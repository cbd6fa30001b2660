"""Many simulated ratings at once, written straight into the tables."""

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotate.actions.joining import new_rater
from annotate.models import Batch, Rater, RaterToken
from projects.identifiers import new_secret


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
