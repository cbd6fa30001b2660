"""What the rater's page is told. It holds no right answers to checks, and no exit but its own."""

from typing import Any

import numpy as np

from annotate.models import Campaign, Unit
from annotate.models.units import prefetch_pairs
from annotate.queries.admission import current_consent, turn_away, why_no_batch
from annotate.queries.batches import accepted, as_shown, compose_batch
from annotate.queries.proofs import new_challenge
from annotate.recruiters.base import Service
from projects.errors import Refusal
from relatum.judgments.kinds import orders
from relatum.judgments.material import Entry, as_entry, in_pairs, words_of

_STRIDE = 17  # A prime, so that it reaches every order. Neighbouring orders differ too little.


def for_raters(campaign: Campaign, participant: str) -> dict[str, Any]:
    consent, refused = current_consent(campaign), why_no_batch(campaign)
    return _texts_and_practice(campaign) | {
        "code": campaign.code,
        "parameter": campaign.parameter,
        "needsId": campaign.recruiting.is_service,
        "isIdWrong": _is_id_wrong(campaign, participant.strip()),
        "needsInvitation": campaign.recruiting.has_invitations,
        "consent": consent and consent.version,
        "recordsBrowser": campaign.records_browser,
        "replacesSkips": campaign.replace_skips,
        "challenge": new_challenge(campaign) if campaign.needs_proof and not refused else None,
        "refusal": refused and turn_away(campaign, refused, participant).as_json(),
    }


def for_preview(campaign: Campaign, rng: np.random.Generator) -> dict[str, Any]:
    items = compose_batch(campaign, rng, sample=True)
    units = Unit.objects.prefetch_related(prefetch_pairs()).in_bulk(
        [item.unit_id for item in items if item.unit_id]
    )
    for item in items:
        item.pk, item.unit = item.position, units.get(item.unit_id)
    answers = [question["answer"] for question in campaign.comprehension]
    return _texts_and_practice(campaign) | {
        "consent": bool(campaign.consent),
        "preview": {"items": [as_shown(item, campaign) for item in items], "answers": answers},
    }


def scale_points(campaign: Campaign) -> list[tuple[int, str]]:
    """Each point with its label, if it has one."""
    wording, scale = campaign.wording, campaign.scale
    labels = {str(scale[0]): wording["label_low"], str(scale[-1]): wording["label_high"]}
    return [(point, (labels | campaign.labels).get(str(point), "")) for point in scale]


def _is_id_wrong(campaign: Campaign, participant: str) -> bool:
    """So that nobody reads the consent form first."""
    recruiter = campaign.recruiting
    if not (participant and isinstance(recruiter, Service)) or recruiter.parse_id(participant):
        return False
    try:
        recruiter.identify(campaign, participant)  # It may be an id that release 0.1.0 took.
    except Refusal:
        return True
    return False


def _texts_and_practice(campaign: Campaign) -> dict[str, Any]:
    practice = [_practice(campaign, entry, at) for at, entry in enumerate(campaign.practice)]
    return {"texts": campaign.wording, "practice": practice}


def _practice(campaign: Campaign, entry: Entry, number: int) -> Entry:
    """Each takes another order, or the right answer to a choice would always be the same."""
    kind, pairs = campaign.judgment, in_pairs(words_of(entry))
    order, right = number * _STRIDE % len(orders(kind.size)), accepted(campaign, entry)
    if order:
        right = {end: int(kind.as_shown(one, order, campaign.scale)) for end, one in right.items()}
    words = [word for at in orders(kind.size)[order] for word in pairs[at]]
    return as_entry(words, **right, feedback=entry.get("feedback", ""))
