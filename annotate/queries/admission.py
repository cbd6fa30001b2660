"""Who may join, what to tell those who may not, and where each outcome leads."""

from urllib.parse import quote

from django.db.models import QuerySet

from annotate.material.wording import fill
from annotate.models import Batch, Campaign, Consent, Item, Rater
from projects.errors import Refusal


def campaign_for_raters(code: str) -> Campaign | None:
    return live_campaigns().filter(code=code, imported=False).first()


def live_campaigns() -> QuerySet[Campaign]:
    """Without those that are still being written, or are being deleted."""
    return Campaign.objects.filter(project__delete_after=None)


def current_consent(campaign: Campaign) -> Consent | None:
    return campaign.consents.last() if campaign.consent else None


def why_no_batch(campaign: Campaign) -> str | None:
    if campaign.status != Campaign.State.OPEN:
        return campaign.status
    if campaign.units.short().exists():
        return None
    live = Batch.objects.filter(campaign=campaign, state=Batch.State.LIVE)
    leased = Item.objects.filter(batch__in=live, holds_slot=True, rating=None)
    return "held" if leased.exists() else "full"


def turn_away(campaign: Campaign, code: str, participant: str) -> Refusal:
    way_out = {"exit": exit_for(campaign, "full", participant)} if "full" in campaign.exits else {}
    return Refusal(code, campaign.wording[code], more=way_out)


def exit_for(
    campaign: Campaign, outcome: str, participant: str, issued: str = ""
) -> dict[str, str]:
    chosen = campaign.exits.get("no_consent" if outcome == Rater.Outcome.WITHDRAWN else outcome, {})
    code = issued or chosen.get("code", "")
    url = fill(chosen.get("url", ""), {"id": quote(participant, ""), "code": quote(code, "")})
    return {"outcome": outcome, "code": code, "url": url}


def rater_exit(campaign: Campaign, rater: Rater) -> dict[str, object]:
    way_out = exit_for(campaign, rater.outcome, rater.participant, rater.completion_code)
    return {**way_out, "withdrawn": rater.withdrawn_at is not None}
