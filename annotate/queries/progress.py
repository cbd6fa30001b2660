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
    rated, work = Q(value__isnull=False), Q(item__role__in=Item.WORK)
    excluded = Q(item__batch__rater__excluded=True)
    answers = Rating.objects.of(campaign).aggregate(
        counted=Count("pk", filter=rated & Q(item__holds_slot=True)),
        surplus=Count("pk", filter=rated & work & ~excluded & Q(item__holds_slot=False)),
        excluded=Count("pk", filter=rated & work & excluded),
        late=Count("pk", filter=rated & Q(item__lapsed=True)),
        skipped=Count("pk", filter=~rated & work & ~excluded),
        last_answer_at=Max("updated_at"),
    )
    raters = campaign.batches.exclude(rater__pseudonym=UNNAMED).aggregate(
        raters_finished=Count("pk", filter=Q(state=Batch.State.FINISHED)),
        raters_at_work=Count("pk", filter=Q(state=Batch.State.LIVE)),
        raters_left=Count("pk", filter=Q(state=Batch.State.EXPIRED)),
        raters_stopped=Count("pk", filter=Q(state=Batch.State.STOPPED)),
    )
    return Progress(
        status=campaign.status,
        settled=campaign.settled,
        declined_consent=campaign.declined_consent,
        turned_away=campaign.turned_away,
        pairs=campaign.pairs.count(),
        target=campaign.units.with_aim().aggregate(total=Sum("aim", default=0))["total"],
        retired=campaign.units.filter(retired=Unit.Retired.BY_RULE).count(),
        decisions=campaign.events.count(),
        **answers,
        **raters,
    )


def with_totals(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Add `target`, `counted`, `rater_count` and `at_work`, in one query for the whole list."""
    this = OuterRef("pk")
    units = Unit.objects.filter(campaign=this).with_aim().order_by().values("campaign")
    return campaigns.annotate(
        target=Coalesce(Subquery(units.annotate(total=Sum("aim")).values("total")), 0),
        counted=count_of(Rating.objects.counted().filter(item__batch__campaign=this)),
        rater_count=count_of(Rater.objects.filter(campaign=this).exclude(pseudonym=UNNAMED)),
        at_work=count_of(Batch.objects.filter(campaign=this, state=Batch.State.LIVE)),
    )


def answers_by_pair(campaign: Campaign) -> tuple[Counter[int], Counter[int]]:
    """How often each pair was skipped, and how often answered, by itself or with others."""
    skips, answers = Counter[int](), Counter[int]()
    counts: Any = Rating.objects.of(campaign).of_work().values_list("item__unit__pairs")
    for pair, given, rated in counts.annotate(Count("pk"), Count("value")):
        skips[pair], answers[pair] = given - rated, rated
    return skips, answers


def retired_pairs(campaign: Campaign) -> set[int]:
    """The ids of the pairs that will get no more answers, because of skips or by decision."""
    retired = set(campaign.pairs.filter(retired=True).values_list("pk", flat=True))
    if campaign.judgment.size == 1:  # Otherwise the pair has further units.
        skipped = campaign.units.filter(retired=Unit.Retired.BY_SKIPS)
        retired.update(skipped.values_list("pairs", flat=True))
    return retired


def troubled_pairs(campaign: Campaign) -> list[tuple[CampaignPair, int, bool]]:
    """Pairs that most raters skip, each with its skips and whether it is retired."""
    (skips, answers), retired = answers_by_pair(campaign), retired_pairs(campaign)
    return [
        (pair, skips[pair.pk], pair.pk in retired)
        for pair in campaign.pairs.all()
        if pair.pk in retired or skips[pair.pk] > max(answers[pair.pk], 1)
    ]
