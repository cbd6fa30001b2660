"""Keeping consent, practice and checks in step with a campaign's task and its recruiter."""

from collections.abc import Collection
from typing import Any

from annotate.material import templates
from annotate.models import Campaign
from relatum.errors import RelatumError


def safeguards(campaign: Campaign) -> dict[str, Any]:
    """The settings that a study with paid strangers should start from."""
    require_scale(campaign)
    return {
        "consent": templates.CONSENT,
        "practice": campaign.template.practice,
        "comprehension": templates.default_comprehension(campaign.question),
        "attention_checks": campaign.judgment.attention_checks,
        "ask_comment": True,
    }


def add_safeguards(campaign: Campaign, *, apart_from: Collection[str]) -> None:
    """If `campaign` uses a recruiting service, fill in the safeguards that are empty."""
    if campaign.recruiting.is_service:
        for name, value in safeguards(campaign).items():
            if name not in apart_from and not getattr(campaign, name):
                setattr(campaign, name, value)


def follow_task(campaign: Campaign, earlier: Campaign, *, given: Collection[str]) -> None:
    """After an edit, fit the template's material to the task, and mark what must be reread.

    `earlier` is the campaign before the edit, and `given` the settings and texts that it saved.
    """
    old, new = safeguards(earlier), safeguards(campaign)
    if campaign.practice == old["practice"]:
        campaign.practice = new["practice"]
    swaps = list(zip(old["comprehension"], new["comprehension"], strict=True))
    campaign.comprehension = [
        next((now for then, now in swaps if entry == then), entry)
        for entry in campaign.comprehension
    ]
    if earlier.judgment.has_scale and not campaign.judgment.has_scale and "stop_rule" not in given:
        campaign.stop_rule = ""  # The new task has none, and so no form to take it off.

    is_own = {
        "comprehension": any(entry not in new["comprehension"] for entry in campaign.comprehension),
        "practice": campaign.practice not in ([], new["practice"]),
        "examples": bool(campaign.examples),
        "gold": bool(campaign.gold),
        "instructions": "instructions" in campaign.texts,
    }
    if campaign.task != earlier.task and campaign.comprehension == earlier.comprehension:
        given = {*given} - {"comprehension"}  # It was only sent back with the new task.
    tasks = {name: earlier.written_for.get(name, earlier.task) for name in is_own}
    campaign.written_for = {
        name: task
        for name, task in tasks.items()
        if is_own[name] and name not in given and task != campaign.task
    }


def require_scale(campaign: Campaign) -> None:
    if campaign.scale_min >= campaign.scale_max:
        raise RelatumError("The scale must end above where it starts.", code="bad_scale")
