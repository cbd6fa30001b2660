"""Opening and closing a campaign, and noticing when its rating has ended."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate import signals
from annotate.actions import slots, stopping
from annotate.actions.campaigns import fix_material
from annotate.actions.prolific.schedule import wake
from annotate.models import Batch, Campaign, Event, Unit
from annotate.queries.admission import live_campaigns
from annotate.queries.checklist import require_workable
from annotate.queries.prolific import require_nothing_left
from annotate.queries.stamps import campaign_stamp, is_small
from projects import jobs
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job, Project, User
from projects.sweep import isolated
from relatum.errors import quoted

State = Campaign.State
SETTLE_CAMPAIGN = "settle-campaign"
# Each step, the states that it starts from, the one that it leads to, and its word in the log.
STEPS = {
    "launch": ((State.DRAFT,), State.OPEN, "launched"),
    "pause": ((State.OPEN,), State.PAUSED, "paused"),
    "resume": ((State.PAUSED,), State.OPEN, "resumed"),
    "close": ((State.OPEN, State.PAUSED), State.CLOSED, "closed"),
    "reopen": ((State.CLOSED,), State.OPEN, "reopened"),
}


@transaction.atomic
def change_state(
    *, campaign: Campaign, step: str, wait: bool = True, by: User | None = None
) -> None:
    """Take one of `STEPS`. Raters at work may finish, unless closing does not `wait`."""
    sources, target, done = STEPS[step]
    locked = lock(campaign)
    if locked.imported or locked.state not in (*sources, target):
        state = "imported" if locked.imported else locked.state
        raise Refusal("wrong_state", f"You cannot {step} a campaign that is {state}.")
    if locked.state == State.DRAFT:
        require_workable(locked)
        fix_material(locked)
    if locked.state != target:
        Event.objects.create(campaign=locked, by=by, action=done)
    locked.state = target
    locked.save(update_fields=["state"])
    if step == "close":
        slots.expire_batches(locked, now=timezone.now(), everyone=not wait)
    elif step == "reopen":
        slots.unsettle(locked)
    settle(locked)
    wake(locked)
    campaign.refresh_from_db()


def end_project(*, project: Project) -> None:
    """Refuse its deletion if anybody could be rating. The campaigns stay locked meanwhile."""
    for campaign in map(lock, Campaign.objects.filter(project=project)):
        name = quoted(campaign.name)
        if campaign.status == State.OPEN:
            raise Refusal("campaign_open", f"Raters can still join {name}. Close it first.")
        if campaign.batches.filter(state=Batch.State.LIVE).exists():
            raise Refusal("raters_at_work", f"Raters are still at work in {name}. Let them finish.")
        require_nothing_left(campaign)


def sweep_campaigns(*, now: datetime) -> None:
    """Apply stopping rules, expire leases, and settle the campaigns in which rating has ended."""
    stopping.sweep_rules()
    overdue = Batch.objects.filter(state=Batch.State.LIVE, expires_at__lte=now)
    settling = Job.objects.filter(kind=SETTLE_CAMPAIGN, state__in=Job.ACTIVE)
    ended = _ended().exclude(pk__in=settling.values("subject"))
    due = {*overdue.values_list("campaign", flat=True), *ended.values_list("pk", flat=True)}
    for campaign in Campaign.objects.filter(pk__in=due):
        with isolated(f"campaign {campaign.id}"):
            campaign = lock(campaign)
            slots.expire_batches(campaign, now=now)
            settle(campaign)


def settle(campaign: Campaign) -> None:
    """Have the campaign frozen, if it is full or closed and nobody is at work. Needs its lock.

    A large one is left to a job, which does the slow part without the lock.
    """
    if not is_small(campaign):
        if has_ended(campaign):
            jobs.ensure(project_id=campaign.project_id, kind=SETTLE_CAMPAIGN, subject=campaign.id)
        return
    if campaign.stop_rule:
        stopping.apply_rule(campaign)  # The last ratings may have changed its verdict.
    if _ended().filter(pk=campaign.pk).update(settled=True):
        signals.campaign_settled.send(Campaign, campaign=campaign)


def has_ended(campaign: Campaign) -> bool:
    """Whether it is due to be settled."""
    return _ended().filter(pk=campaign.pk).exists()


def settle_unchanged(campaign: Campaign, *, stamp: str) -> bool:
    """Mark it as settled if that is due and it still has this `stamp`. Needs a transaction."""
    is_same = campaign_stamp(lock(campaign)) == stamp
    return is_same and bool(_ended().filter(pk=campaign.pk).update(settled=True))


def _ended() -> QuerySet[Campaign]:
    at_work = Batch.objects.filter(campaign=OuterRef("pk"), state=Batch.State.LIVE)
    short = Unit.objects.short().filter(campaign=OuterRef("pk"))
    launched = live_campaigns().exclude(state=State.DRAFT)
    return launched.filter(~Exists(at_work), Q(state=State.CLOSED) | ~Exists(short), settled=False)
