"""How far a campaign has come."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, Max, OuterRef, Q, QuerySet

from annotate.models import Batch, Campaign, CampaignPair, Rater, Rating
from projects.counting import count_of


@dataclass(frozen=True)
class Progress:
    status: str
    settled: bool
    pairs: int
    target: int
    counted: int
    surplus: int
    late: int
    skipped: int
    raters_finished: int
    raters_at_work: int
    raters_left: int
    last_answer_at: datetime | None

    @property
    def phase(self) -> str:
        """Changes when a page's heading and buttons would."""
        return f"{self.status}-{'settled' if self.settled else 'running'}"

    @property
    def stamp(self) -> str:
        """Changes whenever anything on the dashboard would."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


def campaign_progress(campaign: Campaign) -> Progress:
    rated = Q(value__isnull=False)
    answers = Rating.objects.of(campaign).aggregate(
        counted=Count("pk", filter=rated & Q(item__holds_slot=True)),
        surplus=Count("pk", filter=rated & Q(item__holds_slot=False)),
        late=Count("pk", filter=rated & Q(item__lapsed=True)),
        skipped=Count("pk", filter=~rated),
        last_answer_at=Max("updated_at"),
    )
    raters = campaign.batches.aggregate(
        raters_finished=Count("pk", filter=Q(state=Batch.State.FINISHED)),
        raters_at_work=Count("pk", filter=Q(state=Batch.State.LIVE)),
        raters_left=Count("pk", filter=Q(state=Batch.State.EXPIRED)),
    )
    pairs = campaign.pairs.count()
    target = pairs * campaign.ratings_per_pair
    return Progress(campaign.status, campaign.settled, pairs, target, **answers, **raters)


def with_totals(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Add `target`, `counted`, `rater_count` and `at_work`, in one query for the whole list."""
    this = OuterRef("pk")
    return campaigns.annotate(
        target=count_of(CampaignPair.objects.filter(campaign=this)) * F("ratings_per_pair"),
        counted=count_of(Rating.objects.counted().filter(item__batch__campaign=this)),
        rater_count=count_of(Rater.objects.filter(campaign=this)),
        at_work=count_of(Batch.objects.filter(campaign=this, state=Batch.State.LIVE)),
    )


def campaign_raters(campaign: Campaign) -> QuerySet[Rater]:
    """The raters, each with `given` items and `answered` ones."""
    return (
        campaign.raters.select_related("batch")
        .annotate(given=Count("batch__items"), answered=Count("batch__items__rating"))
        .order_by("created_at")
    )
