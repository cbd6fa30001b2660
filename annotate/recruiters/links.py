"""Recruiting by oneself, with one link for all or a link for each person."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils.crypto import constant_time_compare

from annotate.problem import Problem
from annotate.recruiters.base import Recruiter
from projects.errors import Refusal
from projects.identifiers import ID_LENGTH

if TYPE_CHECKING:
    from annotate.models import Campaign
    from annotate.queries.plan import Plan


class OpenLink(Recruiter):
    key, name = "open", "An open link"
    advice = "Raters need no account. To match them with a list of your own, add ?participant=ID."
    needs_public_address = False


class Invitations(Recruiter):
    key, name = "invitations", "Personal invitations"
    advice = "Each person gets a link of their own, and nobody else can join."
    parameter = "invitation"
    has_invitations = True

    def identify(self, campaign: "Campaign", given: str) -> str:
        invitee = campaign.invitees.filter(pk=given[:ID_LENGTH]).first()
        if invitee is None or not constant_time_compare(given, invitee.token):
            raise Refusal("not_invited", campaign.wording["not_invited"], status=403)
        return invitee.name

    def problems(self, campaign: "Campaign", plan: "Plan") -> Iterator[Problem]:
        if (count := campaign.invitees.count()) < plan.places:
            detail = f"It takes {plan.places} raters to fill the campaign; {count} are invited."
            yield Problem("too_few_invited", "", detail, blocks=False)
