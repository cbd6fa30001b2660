from collections.abc import Iterable

from django.db import transaction

from annotate.models import Campaign, Invitee, RaterToken
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError, quoted
from relatum.words import word_fault

MAX_INVITEES = 10_000


@transaction.atomic
def invite(*, campaign: Campaign, names: Iterable[str]) -> None:
    """Make a personal link for each name that has none. The name is that rater's id."""
    if not lock(campaign).recruiting.has_invitations:
        raise Refusal("wrong_recruiter", "This campaign does not use personal invitations.")
    present = set(campaign.invitees.values_list("name", flat=True))
    new = set(names) - present
    for name in new:
        if fault := word_fault(name):
            raise RelatumError(f"The name {quoted(name)} {fault}.", code="bad_name")
    if len(present) + len(new) > MAX_INVITEES:
        raise RelatumError(
            f"A campaign has at most {MAX_INVITEES:,} invitations.", code="too_many_invitations"
        )
    Invitee.objects.bulk_create(Invitee(campaign=campaign, name=name) for name in new)


@transaction.atomic
def revoke(*, campaign: Campaign, ids: Iterable[str]) -> None:
    """Neither the links nor the tokens got with them work any more. What was rated stays."""
    revoked = lock(campaign).invitees.filter(pk__in=list(ids))
    holders = campaign.raters.filter(participant__in=revoked.values("name"))
    RaterToken.objects.filter(batch__rater__in=holders).update(revoked=True)
    revoked.delete()
