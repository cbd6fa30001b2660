"""How far a campaign has come."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from annotate.models import Batch, Campaign, CampaignPair, Item, Rater, Rating, Unit
from projects.counting import count_of
from relatum.judgments.kinds import UNNAMED

_MOST_TROUBLED, _PAIRS_A_QUERY = 50, 500


@dataclass(frozen=True)
class Progress:
    status: str
    settled: bool
    pairs: int
    target: int
    counted: int
    surplus: int
    excluded: int
    late: int
    skipped: int
    raters_finished: int
    raters_at_work: int
    raters_left: int
    raters_stopped: int
    declined_consent: int
    turned_away: int
    retired: int
    decisions: int
    last_answer_at: datetime | None

    @property
    def phase(self) -> str:
        """Changes when a page's heading and buttons would."""
        return f"{self.status}-{'settled' if self.settled else 'running'}"

    @property
    def missing(self) -> int:
        return self.target - self.counted

    @property
    def is_nearly_full(self) -> bool:
        """Nobody is at work, and the last skips have left at most one answer in a hundred."""
        is_idle = self.status == Campaign.State.OPEN and not self.raters_at_work
        return is_idle and 0 < 100 * self.missing <= self.target

    @property
    def stamp(self) -> str:
        """Changes whenever anything on the dashboard would."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


def campaign_progress(campaign: Campaign) -> Progress:
    """It reads the units' totals and the answers that do not count, and never all answers."""
    rated, excluded = Q(rating__value__isnull=False), Q(batch__rater__excluded=True)
    items = Item.objects.filter(batch__campaign=campaign, rating__isnull=False)
    answers = items.filter(holds_slot=False, role__in=Item.WORK).aggregate(
        surplus=Count("pk", filter=rated & ~excluded),
        excluded=Count("pk", filter=rated & excluded),
        skipped=Count("pk", filter=~rated & ~excluded),
    )
    units = campaign.units.with_aim().aggregate(
        aimed=Sum("aim", default=0),
        held=Sum("taken", default=0) - count_of(_unanswered_leases(campaign)),
        by_rule=Count("pk", filter=Q(retired=Unit.Retired.BY_RULE)),
    )
    unnamed = campaign.raters.filter(pseudonym=UNNAMED)
    states = Counter(dict(campaign.batches.values_list("state").annotate(Count("pk"))))
    states.subtract(campaign.batches.filter(rater__in=unnamed).values_list("state", flat=True))
    return Progress(
        status=campaign.status,
        settled=campaign.settled,
        declined_consent=campaign.declined_consent,
        turned_away=campaign.turned_away,
        pairs=campaign.pairs.count(),
        decisions=campaign.events.count(),
        late=items.filter(rated, lapsed=True).count(),
        last_answer_at=campaign.batches.aggregate(last=Max("answered_at"))["last"],
        raters_finished=states[Batch.State.FINISHED],
        raters_at_work=states[Batch.State.LIVE],
        raters_left=states[Batch.State.EXPIRED],
        raters_stopped=states[Batch.State.STOPPED],
        **answers,
        target=units["aimed"],
        counted=units["held"],
        retired=units["by_rule"],
    )


def with_totals(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Add `target`, `counted`, `rater_count` and `at_work`, in one query for the whole list."""
    this = OuterRef("pk")
    units = Unit.objects.filter(campaign=this).with_aim().order_by().values("campaign")
    return campaigns.annotate(
        target=Coalesce(Subquery(units.annotate(total=Sum("aim")).values("total")), 0),
        counted=Coalesce(Subquery(units.annotate(total=Sum("taken")).values("total")), 0)
        - count_of(_unanswered_leases(this)),
        rater_count=count_of(Rater.objects.filter(campaign=this).exclude(pseudonym=UNNAMED)),
        at_work=count_of(Batch.objects.filter(campaign=this, state=Batch.State.LIVE)),
    )


def skips_by_pair(campaign: Campaign) -> Counter[int]:
    """How often each pair was skipped, by itself or with others."""
    skipped: Any = campaign.units.filter(skips__gt=0).order_by().values_list("pairs")
    return Counter(dict(skipped.annotate(Sum("skips"))))


def retired_pairs(campaign: Campaign) -> set[int]:
    """The ids of the pairs that will get no more answers, because of skips or by decision."""
    retired = set(campaign.pairs.filter(retired=True).values_list("pk", flat=True))
    if campaign.judgment.size == 1:  # Otherwise the pair has further units.
        skipped = campaign.units.filter(retired=Unit.Retired.BY_SKIPS)
        retired.update(skipped.values_list("pairs", flat=True))
    return retired


def troubled_pairs(campaign: Campaign) -> list[tuple[CampaignPair, int, bool]]:
    """The first pairs that most raters skip, each with its skips and whether it is retired."""
    skips, found = skips_by_pair(campaign), retired_pairs(campaign)
    retired, suspects = set(found), sorted(pair for pair, count in skips.items() if count > 1)
    for at in range(0, len(suspects), _PAIRS_A_QUERY):
        some = suspects[at : at + _PAIRS_A_QUERY]
        rated: Any = Rating.objects.of_work().filter(item__unit__pairs__in=some)
        answers = dict(rated.values_list("item__unit__pairs").annotate(Count("value")))
        found.update(pair for pair in some if skips[pair] > answers.get(pair, 0))
        if sum(pair <= some[-1] for pair in found) >= _MOST_TROUBLED:
            break
    pairs = CampaignPair.objects.filter(pk__in=sorted(found)[:_MOST_TROUBLED])
    return [(pair, skips[pair.pk], pair.pk in retired) for pair in pairs]


def _unanswered_leases(campaign: Campaign | OuterRef) -> QuerySet[Item]:
    """Only a live batch has any."""
    live = Item.objects.filter(batch__campaign=campaign, batch__state=Batch.State.LIVE)
    return live.filter(holds_slot=True, rating=None)
