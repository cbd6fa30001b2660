"""One kind of recruiter: a URL parameter that brings an id, and an exit for each outcome."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from projects.identifiers import random_id

# The outcomes that have an exit, and what a researcher should do about each.
OUTCOMES = {
    "completed": ("Completed", "Approve and pay."),
    "no_consent": ("No consent", "Ask for a return. Also for withdrawing before the end."),
    "failed_comprehension": ("Failed comprehension", "Ask for a return; do not reject."),
    "failed_attention": ("Failed attention", "Review by hand."),
    "full": ("No place", "Ask for a return. The study was full, held, paused or closed."),
}
_USUAL_MINIMUM = {"GBP": Decimal(6), "USD": Decimal(8)}
LONG_STUDY_MINUTES = 5
Exits = dict[str, dict[str, str]]
"""For each outcome, its `code` and `url`."""
WITH_OWN_CODE = ("completed", "failed_attention")


@dataclass(frozen=True)
class Preset:
    name: str
    parameter: str
    entry: str
    """The query that follows the study's address."""
    advice: str
    is_service: bool = True
    exit_url: str = ""
    # Ids go into payment lists, so nothing in them may act as a separator or formula.
    id_pattern: str = r"([A-Za-z0-9][A-Za-z0-9_.@-]{0,199})"
    """What a participant may bring. Its first group is their id."""
    ignores_case: bool = False
    minimum_hourly: Mapping[str, Decimal] = field(default_factory=dict)
    """The least that the service lets a study pay, by currency."""
    review_days: int | None = None
    """After so many, the service approves and pays work that nobody has reviewed."""
    adjusts_rewards: bool = False
    """Low pay is made up by raising the reward on the service's site, and not by a bonus."""
    unpaid_without_exit: tuple[str, ...] = ()
    """Outcomes that must not lead back to the service, since it pays at each of its exits."""

    def participant_id(self, given: str) -> str | None:
        """The id in what a participant brought, or None if the service cannot have issued it."""
        found = re.fullmatch(self.id_pattern, given.lower() if self.ignores_case else given)
        return found[1] if found else None


PRESETS = {
    "open": Preset(
        "An open link",
        "participant",
        "",
        "Raters need no account. To match them with a list of your own, add ?participant=ID.",
        is_service=False,
    ),
    "invitations": Preset(
        "Personal invitations",
        "invitation",
        "",
        "Each person gets a link of their own, and nobody else can join.",
        is_service=False,
    ),
    "prolific": Preset(
        "Prolific",
        "PROLIFIC_PID",
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        "Paste this as the study's URL, and add each code below as a completion code.",
        exit_url="https://app.prolific.com/submissions/complete?cc={code}",
        id_pattern=r"([0-9a-f]{24})(?:@email\.prolific\.(?:com|co|ac))?",
        ignores_case=True,
        minimum_hourly=_USUAL_MINIMUM,
        review_days=21,
        adjusts_rewards=True,
    ),
    "connect": Preset(
        "CloudResearch Connect",
        "participantId",
        "",
        "Paste this as the project's URL; Connect adds the participant's id. Copy its redirect "
        "URL into the exit for completion. Connect pays for screen-outs, so use such a URL only "
        "for failed comprehension, and leave the exits for no consent and no place empty.",
        minimum_hourly={"USD": Decimal("7.50")},
        unpaid_without_exit=("no_consent", "full"),
    ),
    "sona": Preset(
        "SONA",
        "id",
        "?id=%SURVEY_CODE%",
        "Paste this as the study's URL. Copy SONA's client-side completion URL into the exit for "
        "completion.",
    ),
    "other": Preset(
        "Another service",
        "participant",
        "",
        "Have the service add each participant's id to this address, under the parameter's name.",
    ),
}


def usual_minimum(currency: str) -> Decimal:
    """The lowest fair pay an hour that a campaign in this currency starts with."""
    return _USUAL_MINIMUM.get(currency, _USUAL_MINIMUM["GBP"])


def default_exits(recruiter: str) -> Exits:
    url = PRESETS[recruiter].exit_url
    return {outcome: {"code": random_id(8).upper(), "url": url} for outcome in OUTCOMES if url}


def merge_exits(old: Exits, new: Exits) -> Exits:
    return {key: old.get(key, {}) | new.get(key, {}) for key in OUTCOMES if key in old | new}


def carry_exits(before: Exits, now: Exits, old: str, new: str) -> Exits:
    """For a change of recruiter: what the researcher typed stays, and presets supply the rest."""
    typed = {}
    for outcome, way_out in now.items():
        earlier = before.get(outcome, {})
        was_preset = earlier.get("url") == PRESETS[old].exit_url != ""
        typed[outcome] = {
            part: text
            for part, text in way_out.items()
            if text and not (was_preset and text == earlier[part])
        }
    merged = merge_exits(default_exits(new), typed).items()
    return {outcome: {"code": "", "url": ""} | way_out for outcome, way_out in merged if way_out}


def with_id_placeholder(url: str) -> str:
    """SONA shows its completion URL with `XXXX`, or nothing, where the id belongs."""
    return re.sub(r"(?<=[?&]survey_code=)X*(?=&|$)", "{id}", url)


def failures_to_refuse_pay(minutes: float) -> int:
    """Prolific's rule: two failed attention checks, or one in a study under five minutes."""
    return 2 if minutes >= LONG_STUDY_MINUTES else 1
