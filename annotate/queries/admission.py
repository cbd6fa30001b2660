"""Whether a new rater can be given work, and what to tell them if not."""

from annotate.models import Batch, Campaign, Item
from projects.errors import Refusal

_TOLD = {
    "draft": "This study has not started yet.",
    "paused": "This study is paused. Please come back later.",
    "closed": "This study has closed. Thank you for your interest.",
    "full": "This study has all the ratings it needs. Thank you for your interest.",
    "held": "Other raters hold the last pairs. Some may come free, so try again in a few minutes.",
}


def refusal(code: str) -> Refusal:
    return Refusal(code, _TOLD[code])


def why_no_batch(campaign: Campaign) -> Refusal | None:
    if campaign.state != Campaign.State.OPEN:
        return refusal(campaign.state)
    if campaign.pairs.filter(taken__lt=campaign.ratings_per_pair).exists():
        return None
    live = Batch.objects.filter(campaign=campaign, state=Batch.State.LIVE)
    leased = Item.objects.filter(batch__in=live, holds_slot=True, rating=None)
    return refusal("held" if leased.exists() else "full")
