"""What a recruiter is: a URL parameter that brings an id, exits, and rules for checks and pay."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING

from django.db.models import Q

from annotate.problem import Problem
from projects.errors import Refusal
from projects.identifiers import random_id

if TYPE_CHECKING:
    from annotate.models import Campaign
    from annotate.queries.plan import Plan

USUAL_MINIMUM = {"GBP": Decimal(6), "USD": Decimal(8)}


class Recruiter:
    """A way for raters to reach a campaign. By default, anyone may join under any id."""

    key: str
    """As it is stored: at most 12 characters."""
    name: str
    advice: str
    """How to hand out the link. `{parameter}` stands for the parameter's name."""
    parameter = "participant"
    entry = ""
    """The query that follows the campaign's address."""
    is_service = False
    """It brings paid strangers, who must come with an id and be sent back."""
    has_invitations = False
    needs_public_address = True
    exit_url = ""
    """With it, a new campaign gets a code and this URL for every outcome."""
    takes_own_codes = True
    """An outcome may end with a code that Relatum makes for that one rater."""
    unpaid_without_exit: tuple[str, ...] = ()
    """Outcomes that must not lead back to the service, since it pays at each of its exits."""
    minimum_hourly: Mapping[str, Decimal] = {}
    """The least that it lets a campaign pay, by currency."""
    review_days: int | None = None
    """After so many, it approves and pays work that nobody has reviewed."""
    adjusts_rewards = False
    """Low pay is made up by raising the reward on the service's site, and not by a bonus."""
    route = ""
    """The name of the page from which a campaign is run through the service's API, if any."""

    def identify(self, campaign: "Campaign", given: str) -> str:
        """The participant's id, from what their link carried. It may raise a `Refusal`."""
        return given

    def listed_id(self, stored: str) -> str:
        """A participant's id as the pay lists give it."""
        return stored

    def simulated_id(self) -> str:
        return f"simulated-{random_id(8)}"

    def problems(self, campaign: "Campaign", plan: "Plan") -> Iterator[Problem]:
        """What it adds to the check before launch."""
        yield from ()

    def fixed_settings(self, campaign: "Campaign") -> tuple[str, ...]:
        """The settings that the service has been sent, and cannot change."""
        return ()

    def failures_to_refuse_pay(self, minutes: float) -> int | None:
        """How many missed attention checks are ground to refuse pay, if it has a rule."""
        return None


class Service(Recruiter):
    """A recruiting service, which issues the ids."""

    is_service = True

    def parse_id(self, given: str) -> str | None:
        """The id in what a participant brought, or None if the service cannot have issued it.

        A placeholder that it did not fill would make everyone the same rater. Ids also go into
        pay lists, so nothing in them may act as a separator or formula.
        """
        return given if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,199}", given) else None

    def stored_forms(self, id: str) -> Q:
        """Finds the raters whom release 0.1.0 stored under another form of this id."""
        return Q(participant=id)

    def identify(self, campaign: "Campaign", given: str) -> str:
        found = self.parse_id(given)
        # Release 0.1.0 stored ids as they came, and those raters must find their work again.
        same = Q(participant=given) | (self.stored_forms(found) if found else Q())
        stored = campaign.raters.filter(same).values_list("participant", flat=True)
        if earlier := list(stored) if given.isprintable() else []:
            return given if given in earlier else earlier[0]
        if found is None:
            raise Refusal("id_wrong", campaign.wording["id_wrong"], status=400)
        return found

    def listed_id(self, stored: str) -> str:
        return self.parse_id(stored) or stored


def usual_minimum(currency: str) -> Decimal:
    """The lowest fair pay an hour that a campaign in this currency starts with."""
    return USUAL_MINIMUM.get(currency, USUAL_MINIMUM["GBP"])
