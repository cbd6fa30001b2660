from collections.abc import Iterable

from django.db import transaction

from annotate.models import Campaign, Invitee
from projects.errors import Refusal
from projects.locks import lock
from relatum.errors import RelatumError, quoted
from relatum.words import word_fault

MAX_INVITEES = 10_000


@transaction.atomic
def invite(*, campaign: Campaign, names: Iterable[str]) -> None:
    """Make a personal link for each name that has none. The name is that rater's id."""
    if lock(campaign).recruiter != "invitations":
        raise Refusal("wrong_recruiter", "This campaign does not use personal invitations.")
    present = set(campaign.invitees.values_list("name", flat=True))
    new = set(names) - present
    for name in new:
        if fault := word_fault(name):
            raise RelatumError(f"The name {quoted(name)} {fault}.")
    if len(present) + len(new) > MAX_INVITEES:
        raise RelatumError(f"A campaign has at most {MAX_INVITEES:,} invitations.")
    Invitee.objects.bulk_create(Invitee(campaign=campaign, name=name) for name in new)


def revoke(*, campaign: Campaign, ids: Iterable[str]) -> None:
    """The links admit nobody any more. What their holders have rated stays."""
    campaign.invitees.filter(pk__in=list(ids)).delete()
