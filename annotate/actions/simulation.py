"""Filling a simulated campaign with simulated raters, to try a study before paying for it."""

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotate.actions import joining, outcomes, rating
from annotate.models import Campaign, CampaignPair, Item, RaterToken
from annotate.queries.admission import current_consent, why_no_batch
from projects.errors import Refusal
from relatum.judgments.ratings.simulate import SimulatedRater, rating_of_band, simulated_belief

AT_A_TIME = 3
"""The raters that one request of a page adds, so that it stays short."""


def simulate_raters(
    *, campaign: Campaign, rng: np.random.Generator, most: int | None = None
) -> int:
    """Let them join and rate until no pair is short, or `most` have. Return how many did.

    They follow the band that each pair was drawn from, so what they give is not a real result.
    """
    if not campaign.simulated:
        cause = "Only a campaign that is marked as simulated can take simulated raters."
        raise Refusal("not_simulated", cause)
    if campaign.state != Campaign.State.OPEN:
        raise Refusal(campaign.state, f"The campaign is not open: its state is {campaign.state}.")
    if campaign.recruiting.has_invitations:
        raise Refusal("not_invited", "Simulated raters have no invitations. Use an open link.")
    done = 0
    while done != most and why_no_batch(campaign) is None:
        _visit(campaign, rng)
        done += 1
    return done


@transaction.atomic
def _visit(campaign: Campaign, rng: np.random.Generator) -> None:
    consent, now = current_consent(campaign), timezone.now()
    participant = campaign.recruiting.simulated_id()
    version = consent.version if consent else None
    arrival = joining.Arrival(participant, consent=version, is_own_simulation=True)
    batch = joining.join(campaign=campaign, arrival=arrival, now=now, rng=rng).batch
    token = RaterToken.objects.select_related("batch__campaign").get(batch=batch)
    answers = [question["answer"] for question in campaign.comprehension]
    outcomes.take_check(token=token, attempt=1, answers=answers, now=now)
    rater = SimulatedRater.draw(int(rng.integers(2**32)))
    for item in batch.items.with_words():
        answer = rating.Answer(item.pk, _answer(campaign, item, rater))
        rating.store_answer(token=token, answer=answer, now=now)
    outcomes.finish_batch(token=token, now=now)


def _answer(campaign: Campaign, item: Item, rater: SimulatedRater) -> float:
    def opinion(pair: CampaignPair) -> float:
        return rater.rate(simulated_belief(pair.words, rating_of_band(pair.band))) / 10

    kind, scale = campaign.judgment, campaign.scale
    if item.unit is None:
        planned = (item.expected or {})["low"]
    else:
        planned = kind.simulated_answer([opinion(one.pair) for one in item.unit.members], scale)
    return kind.as_shown(planned, item.pair_order, scale)
