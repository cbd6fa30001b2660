from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate import signals
from annotate.actions import slots
from annotate.actions.pair_sets import lock_finished
from annotate.models import Batch, Campaign, CampaignPair, PairSet
from projects.errors import Refusal
from projects.locks import lock
from projects.sweep import isolated
from relatum.errors import RelatumError

State = Campaign.State
# Each step, the states that it starts from, and the one that it leads to.
STEPS = {
    "launch": ((State.DRAFT,), State.OPEN),
    "pause": ((State.OPEN,), State.PAUSED),
    "resume": ((State.PAUSED,), State.OPEN),
    "close": ((State.OPEN, State.PAUSED), State.CLOSED),
}


@transaction.atomic
def create_campaign(*, pair_set: PairSet, **settings: Any) -> Campaign:
    """Make a draft with its own copy of the pairs. `settings` are fields of `Campaign`."""
    pairs = list(lock_finished(pair_set).pairs.all())
    if not pairs:
        raise RelatumError("A campaign needs at least one pair.")
    campaign = Campaign.objects.create(project=pair_set.project, pair_set=pair_set, **settings)
    CampaignPair.objects.bulk_create(
        CampaignPair(campaign=campaign, **pair.copy_fields()) for pair in pairs
    )
    return campaign


@transaction.atomic
def edit_draft(*, campaign: Campaign, **settings: Any) -> None:
    _lock_draft(campaign)
    Campaign.objects.filter(pk=campaign.pk).update(**settings)
    campaign.refresh_from_db()


@transaction.atomic
def delete_draft(*, campaign: Campaign) -> None:
    _lock_draft(campaign).delete()


@transaction.atomic
def change_state(*, campaign: Campaign, step: str, wait: bool = True) -> None:
    """Launch, pause, resume or close. Raters at work may finish, unless closing does not `wait`."""
    sources, target = STEPS[step]
    locked = lock(campaign)
    if locked.state not in (*sources, target):
        raise Refusal("wrong_state", f"You cannot {step} a campaign that is {locked.state}.")
    locked.state = target
    locked.save(update_fields=["state"])
    if step == "close":
        slots.expire_batches(locked, now=timezone.now(), everyone=not wait)
        _settle(locked)
    campaign.refresh_from_db()


def sweep_campaigns(*, now: datetime) -> None:
    """Expire leases, and settle the campaigns in which rating has ended."""
    overdue = Batch.objects.filter(state=Batch.State.LIVE, expires_at__lte=now)
    due = {*overdue.values_list("campaign", flat=True), *_ended().values_list("pk", flat=True)}
    for campaign in Campaign.objects.filter(pk__in=due):
        with isolated(f"campaign {campaign.id}"):
            campaign = lock(campaign)
            slots.expire_batches(campaign, now=now)
            _settle(campaign)


def _ended() -> QuerySet[Campaign]:
    at_work = Batch.objects.filter(campaign=OuterRef("pk"), state=Batch.State.LIVE)
    short = CampaignPair.objects.filter(
        campaign=OuterRef("pk"), taken__lt=F("campaign__ratings_per_pair")
    )
    return Campaign.objects.filter(
        ~Exists(at_work), Q(state=State.CLOSED) | ~Exists(short), settled=False
    )


def _settle(campaign: Campaign) -> None:
    if _ended().filter(pk=campaign.pk).update(settled=True):
        signals.campaign_settled.send(Campaign, campaign=campaign)


def _lock_draft(campaign: Campaign) -> Campaign:
    campaign = lock(campaign)
    if campaign.state != State.DRAFT:
        raise Refusal("launched", "A campaign that has been launched cannot be changed or deleted.")
    return campaign
