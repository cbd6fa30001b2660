"""A rater arrives, and is given a batch under a lease."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils.crypto import salted_hmac

from annotate.actions import slots
from annotate.models import Batch, Campaign, Item, Rater, RaterToken, Unit
from annotate.queries.admission import exit_for, turn_away, why_no_batch
from annotate.queries.batches import compose_batch, compose_replacements
from annotate.queries.proofs import offering_challenge, unused_nonce
from projects.errors import Refusal
from projects.identifiers import hash_secret, new_secret, random_id
from projects.locks import lock

# Many who open a study never start it, so their pairs go back soon.
FIRST_LEASE = timedelta(minutes=5)


@dataclass(frozen=True)
class Arrival:
    participant: str
    submission: str = ""
    consent: int | None = None
    """The version of the form that they agreed to."""
    secret: str = ""
    """Random, and known to their browser only. With it, a lost reply costs no first token."""
    again: bool = False
    """Their browser has been turned away before, so they are not counted a second time."""
    proof: str = ""
    """The solution to a challenge, which only a new place on an open link may need."""
    is_own_simulation: bool = False
    """Relatum itself plays this rater, and so needs no proof."""


@dataclass(frozen=True)
class Joined:
    token: str
    is_first: bool
    batch: Batch


def join(
    *, campaign: Campaign, arrival: Arrival, now: datetime, rng: np.random.Generator
) -> Joined:
    """Lease a batch to a new rater, or return an earlier one."""
    participant = campaign.recruiting.identify(campaign, arrival.participant)
    with offering_challenge(campaign), transaction.atomic():
        campaign = lock(campaign)
        slots.expire_batches(campaign, now=now)
        earlier = Batch.objects.filter(rater__campaign=campaign, rater__participant=participant)
        batch = earlier.first()
        is_first = batch is None
        if batch is not None:
            batch = _resume(campaign, lock(batch), now, rng)
        elif campaign.state == Campaign.State.OPEN and (items := compose_batch(campaign, rng)):
            batch = _lease(_enrol(campaign, participant, arrival, now), items, now)
        if batch is not None:
            return _with_token(batch, arrival.secret or new_secret(), is_first=is_first)
        if is_first and not arrival.again and campaign.state != Campaign.State.DRAFT:
            Campaign.objects.filter(pk=campaign.pk).update(turned_away=F("turned_away") + 1)
        cause = turn_away(campaign, why_no_batch(campaign) or "held", participant)
    raise cause  # Outside the transaction, so that the expiries and the count stand.


def decline(*, campaign: Campaign, participant: str, again: bool = False) -> dict[str, str]:
    """Return the exit for someone who does not consent, and count them unless they come `again`."""
    if campaign.state == Campaign.State.DRAFT:
        raise Refusal("draft", campaign.wording["draft"])
    if campaign.consent and not again:
        Campaign.objects.filter(pk=campaign.pk).update(declined_consent=F("declined_consent") + 1)
    return exit_for(campaign, "no_consent", participant)


@transaction.atomic
def renew_lease(*, token: RaterToken, now: datetime, rng: np.random.Generator) -> None:
    """Keep the batch of someone who is reading, practising, or back after a break."""
    campaign = lock(token.batch.campaign)
    batch = lock(token.batch)
    if batch.state == Batch.State.LIVE:
        batch.expires_at = max(batch.expires_at, _first_end(campaign, now))
        batch.save(update_fields=["expires_at"])
    elif _resume(campaign, batch, now, rng) is None:
        raise turn_away(campaign, why_no_batch(campaign) or "held", batch.rater.participant)


@transaction.atomic
def replace_skips(*, token: RaterToken, now: datetime, rng: np.random.Generator) -> None:
    """Give a rater other pairs for those they skipped, so that their place yields a whole batch.

    Asking again adds pairs only for further skips.
    """
    campaign = lock(token.batch.campaign)
    batch = lock(token.batch)
    is_at_work = batch.state == Batch.State.LIVE and not batch.rater.excluded
    if campaign.replace_skips and campaign.state == Campaign.State.OPEN and is_at_work:
        _hand_out(batch, compose_replacements(campaign, batch, rng))
        batch.expires_at = max(batch.expires_at, _first_end(campaign, now))
        batch.changes += 1
        batch.save(update_fields=["expires_at", "changes"])


def new_rater(campaign: Campaign, **fields: object) -> Rater:
    return Rater(
        project_id=campaign.project_id,
        campaign=campaign,
        pseudonym=f"{'sim' if campaign.simulated else 'r'}-{random_id(8)}",
        **fields,
    )


def _with_token(batch: Batch, secret: str, *, is_first: bool) -> Joined:
    token = salted_hmac("rater", f"{batch.rater_id}:{secret}", algorithm="sha256").hexdigest()
    stored, _ = RaterToken.objects.get_or_create(
        batch=batch, secret_hash=hash_secret(token), defaults={"is_first": is_first}
    )
    if stored.revoked:
        return _with_token(batch, new_secret(), is_first=False)
    return Joined(token, stored.is_first, batch)


def _enrol(campaign: Campaign, participant: str, arrival: Arrival, now: datetime) -> Rater:
    rater = new_rater(
        campaign, participant=participant, submission=arrival.submission, created_at=now
    )
    if campaign.needs_proof and not arrival.is_own_simulation:
        rater.proof_nonce = unused_nonce(campaign, arrival.proof)
    if campaign.reward is not None:
        rater.reward, rater.currency = campaign.reward, campaign.currency
    if campaign.consent:
        rater.consent = campaign.consents.filter(version=arrival.consent or 0).first()
        rater.consented_at = now
        if rater.consent is None:
            cause = "This study needs consent. Send the version of the form that was agreed to."
            raise Refusal("consent_required", cause)
    rater.save(force_insert=True)
    return rater


def _lease(rater: Rater, items: list[Item], now: datetime) -> Batch:
    campaign = rater.campaign
    batch = Batch.objects.create(
        rater=rater,
        campaign=campaign,
        awaits_check=bool(campaign.comprehension),
        expires_at=_first_end(campaign, now),
    )
    _hand_out(batch, items)
    slots.unsettle(campaign)
    return batch


def _hand_out(batch: Batch, items: list[Item]) -> None:
    for item in items:
        item.batch = batch
    Item.objects.bulk_create(items)  # In the order shown, so that an id tells nothing else.
    held = [item.unit_id for item in items if item.holds_slot and item.unit_id]
    Unit.objects.filter(pk__in=held).update(taken=F("taken") + 1)


def _resume(
    campaign: Campaign, batch: Batch, now: datetime, rng: np.random.Generator
) -> Batch | None:
    """Lease an expired batch again, as far as its units are still short.

    Someone who has begun may always finish. Someone who has not gets a fresh batch if part of
    theirs has gone to others, and is turned away if there is none.
    """
    if batch.state != Batch.State.EXPIRED:
        return batch
    is_open, left = campaign.state == Campaign.State.OPEN, batch.items.filter(rating=None)
    is_short = Exists(Unit.objects.short().filter(pk=OuterRef("unit")))
    if batch.items.exclude(rating=None).exists():
        leased = slots.take_slots(left.filter(unit__retired="")) if is_open else []
    elif not is_open or batch.rater.excluded:
        return None
    elif not left.filter(~is_short, role=Item.Role.LEASED).exists():
        leased = slots.take_slots(left.filter(role=Item.Role.LEASED))
    elif items := compose_batch(campaign, rng):
        leased = []
        left.delete()
        _hand_out(batch, items)
    else:
        return None
    Item.objects.filter(pk__in=leased).update(lapsed=False)
    batch.state, batch.expires_at = Batch.State.LIVE, _first_end(campaign, now)
    batch.save(update_fields=["state", "expires_at"])
    slots.unsettle(campaign)
    return batch


def _first_end(campaign: Campaign, now: datetime) -> datetime:
    return now + min(FIRST_LEASE, timedelta(minutes=campaign.lease_minutes))
