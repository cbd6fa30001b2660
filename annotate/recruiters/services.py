"""The services that need little more than their settings."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from annotate.problem import Problem
from annotate.recruiters.base import Service

if TYPE_CHECKING:
    from annotate.models import Campaign
    from annotate.queries.plan import Plan


class Connect(Service):
    key, name = "connect", "CloudResearch Connect"
    advice = (
        "Paste this as the project's URL; Connect adds the participant's id. Copy its redirect "
        "URL into the exit for completion. Connect pays for screen-outs, so use such a URL only "
        "for failed comprehension, and leave the exits for no consent and no place empty."
    )
    parameter = "participantId"
    unpaid_without_exit = ("no_consent", "full")
    minimum_hourly = {"USD": Decimal("7.50")}


class Sona(Service):
    key, name = "sona", "SONA"
    advice = (
        "Paste this as the study's URL. Copy SONA's client-side completion URL into the exit for "
        "completion."
    )
    parameter, entry = "id", "?id=%SURVEY_CODE%"

    def problems(self, campaign: "Campaign", plan: "Plan") -> Iterator[Problem]:
        if "completed" in campaign.exits and "{id}" not in campaign.exits["completed"]["url"]:
            detail = "SONA's completion URL must hold survey_code={id}, or nobody gets credit."
            yield Problem("no_id_in_exit", "recruiting", detail)


class AnotherService(Service):
    key, name = "other", "Another service"
    advice = "Have the service add each participant's id to this address, as `{parameter}`."
