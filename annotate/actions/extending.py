"""Adding drawn pairs to a campaign and opening it again, and undoing that."""

from collections.abc import Collection, Sequence

import numpy as np
from django.db import transaction

from annotate.actions import states
from annotate.actions.campaigns import add_campaign_pairs
from annotate.actions.units import plan_units
from annotate.models import Campaign, CampaignPair, Event, Item
from projects.errors import Refusal
from projects.locks import lock
from projects.models import User
from relatum.design.pairs import ChosenPair

_STEP_TO_OPEN: dict[str, str] = {Campaign.State.CLOSED: "reopen", Campaign.State.PAUSED: "resume"}
_STEP_BACK: dict[str, str] = {Campaign.State.CLOSED: "close", Campaign.State.PAUSED: "pause"}


@transaction.atomic
def extend_campaign(
    *, campaign: Campaign, chosen: Sequence[ChosenPair], by: User | None
) -> tuple[list[int], str]:
    """Return the ids of the new pairs, and the state that the campaign was in."""
    campaign = lock(campaign)
    before, state = set(campaign.pairs.values_list("pk", flat=True)), campaign.state
    add_campaign_pairs(campaign=campaign, pairs=[one.pair for one in chosen], by=by)
    added = [pair for pair in campaign.pairs.all() if pair.pk not in before]
    origins = {one.pair: one for one in chosen}
    for pair in added:
        if origin := origins.get(pair.words):
            pair.chosen_by, pair.band = origin.chosen_by or "", origin.band
    CampaignPair.objects.bulk_update(added, ["chosen_by", "band"], batch_size=500)
    if state in _STEP_TO_OPEN:
        states.change_state(campaign=campaign, step=_STEP_TO_OPEN[state], by=by)
    return [pair.pk for pair in added], state


def are_given_out(pairs: Collection[int]) -> bool:
    return Item.objects.filter(unit__pairs__in=pairs).exists()


@transaction.atomic
def take_back_pairs(
    *, campaign: Campaign, pairs: Collection[int], state: str, by: User | None
) -> None:
    """Undo `extend_campaign`, unless a rater has been given one of the pairs."""
    campaign = lock(campaign)
    if are_given_out(pairs):
        raise Refusal(
            "given_out", "Raters have been given these pairs. Close the campaign instead."
        )
    campaign.units.filter(pairs__in=pairs).delete()
    campaign.pairs.filter(pk__in=pairs).delete()
    plan_units(campaign, rng=np.random.default_rng())
    Event.objects.create(
        campaign=campaign, by=by, action="took back", detail=f"pairs: {len(pairs)}"
    )
    if campaign.state == Campaign.State.OPEN and state in _STEP_BACK:
        states.change_state(campaign=campaign, step=_STEP_BACK[state], by=by)
    else:
        states.settle(campaign)
