"""A campaign as the study that Prolific is sent."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from django.utils.html import linebreaks

from annotate.recruiters.prolific.client import Client, Refused, as_cents, part
from relatum.errors import quoted

if TYPE_CHECKING:
    from annotate.models import Campaign

DEVICES = ("desktop", "tablet", "mobile")
REJECTIONS = {
    "FAILED_CHECK": "Failed attention checks",
    "NO_DATA": "Gave no answers",
    "BAD_CODE": "Entered a wrong code",
    "NO_CODE": "Entered no code",
    "TOO_QUICKLY": "Finished impossibly fast",
    "LOW_EFFORT": "Made hardly any effort",
    "FAILED_INSTRUCTIONS": "Did not follow the instructions",
    "OTHER": "Another reason",
}
SHORTEST_REJECTION = 100
_LANGUAGES = "fluent-languages"
# For each outcome: its type of code and, if its people are asked to return the study, why.
# No code approves by itself, since money moves only when an owner confirms it.
_CODES = {
    "completed": ("COMPLETED", ""),
    "failed_attention": ("FAILED_ATTENTION_CHECK", ""),
    "no_consent": ("NO_CONSENT", "You did not consent to take part."),
    "failed_comprehension": ("OTHER", "You did not pass the comprehension check in two tries."),
    "full": ("OTHER", "The study had no place left."),
}


def describe_study(campaign: "Campaign", listing: Mapping[str, Any], link: str) -> dict[str, Any]:
    """All of the study that Relatum alone decides. `link` is its address, with placeholders."""
    codes = []
    for outcome, (kind, reason) in _CODES.items():
        action = {"action": "REQUEST_RETURN", "return_reason": reason}
        if code := campaign.exits.get(outcome, {}).get("code"):
            actions = [action if reason else {"action": "MANUALLY_REVIEW"}]
            codes.append({"code": code, "code_type": kind, "actions": actions})
    return {
        "name": listing["title"],
        "description": linebreaks(listing["description"], autoescape=True).replace("<br>", " "),
        "external_study_url": link,
        "prolific_id_option": "url_parameters",
        "reward": as_cents(campaign.reward) if campaign.reward else 0,
        "estimated_completion_time": listing["minutes"],
        "completion_codes": codes,
        "device_compatibility": list(listing["devices"]),
    }


def filters_for(client: Client, listing: Mapping[str, Any], earlier: list[str]) -> list[Any]:
    """Who may take part. `earlier` are the ids of the studies whose people may not."""
    filters: list[dict[str, Any]] = []
    if language := listing["language"]:
        filters.append({"filter_id": _LANGUAGES, "selected_values": [_choice(client, language)]})
    if rate := listing["approval_rate"]:
        filters.append(
            {"filter_id": "approval_rate", "selected_range": {"lower": rate, "upper": 100}}
        )
    if listing["new_people"] and earlier:
        filters.append({"filter_id": "previous_studies_blocklist", "selected_values": earlier})
    return filters


def _choice(client: Client, language: str) -> str:
    for one in client.listed("/filters/"):
        choices = part(one, "choices", dict) if one.get("filter_id") == _LANGUAGES else {}
        for id, label in choices.items():
            if str(label).casefold() == language.casefold():
                return id
    cause = f"Prolific lists no language {quoted(language)}. Give its English name, or none."
    raise Refused(cause, code="unknown_language")
