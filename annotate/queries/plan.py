"""What a campaign asks of each rater, and how many raters it takes."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Count, F, Max, Sum

from annotate.models import Campaign
from relatum.design.batches import batches_for_totals
from relatum.design.planning import SECONDS_A_PAGE, StudyPlan, plan_study
from relatum.design.reading import reading_seconds

_PAIRS_SAMPLED = 200


@dataclass(frozen=True)
class Plan:
    batch: int
    """Units in a full batch."""
    screens: int
    """The same with checks and repeats."""
    places: int
    places_left: int
    is_uneven: bool
    """The last batch is short."""
    minutes: float
    reward: Decimal | None

    @property
    def hourly(self) -> float | None:
        return None if self.reward is None else float(self.reward) * 60 / self.minutes

    @property
    def cost(self) -> Decimal | None:
        return None if self.reward is None else self.reward * self.places


def screens_in_batch(campaign: Campaign) -> int:
    batch = campaign.units.filter(target__gt=0).order_by()[: campaign.pairs_per_rater].count()
    return batch + campaign.attention_checks + campaign.gold_per_batch + campaign.repeats


def campaign_plan(campaign: Campaign) -> Plan:
    units: Any = campaign.units.filter(target__gt=0).with_aim()
    missing = F("aim") - F("taken")
    totals = units.aggregate(
        units=Count("pk"),
        answers=Sum("aim", default=0),
        most=Max("aim", default=0),
        missing=Sum(missing, default=0),
        most_missing=Max(missing, default=0),
    )
    batch = min(campaign.pairs_per_rater, totals["units"])
    screens = screens_in_batch(campaign)
    pages = 1 + sum(map(bool, (campaign.consent, campaign.comprehension, campaign.background)))
    texts = (pair.words for pair in campaign.pairs.all()[:_PAIRS_SAMPLED])
    pace = campaign.judgment.seconds + campaign.judgment.size * reading_seconds(texts)
    places = batches_for_totals(totals["answers"], totals["most"], batch)
    return Plan(
        batch=batch,
        screens=screens,
        places=places,
        places_left=batches_for_totals(totals["missing"], totals["most_missing"], batch),
        is_uneven=places * batch != totals["answers"],
        minutes=(pages * SECONDS_A_PAGE + (screens + 2 * len(campaign.practice)) * pace) / 60,
        reward=campaign.reward,
    )


def campaign_power(campaign: Campaign) -> StudyPlan | None:
    """What a full campaign of ratings could detect, under the planner's usual assumptions."""
    pairs = campaign.pairs.count()
    if not campaign.judgment.has_scale or campaign.pilot_of_id or not pairs:
        return None
    return plan_study(pairs=pairs, ratings_per_pair=campaign.ratings_per_pair)
