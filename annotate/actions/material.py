"""Keeping consent, practice and checks in step with a campaign's task, language and recruiter."""

from collections.abc import Collection
from copy import copy
from itertools import product
from typing import Any

from django.core.exceptions import ValidationError

from annotate.material import templates
from annotate.models import Campaign
from relatum.errors import RelatumError, quoted
from relatum.judgments.material import Entry


def safeguards(campaign: Campaign) -> dict[str, Any]:
    """The settings that a study with paid strangers should start from."""
    require_scale(campaign)
    return {
        "consent": templates.default_consent(campaign.items, campaign.language),
        "practice": campaign.template.practice,
        "comprehension": templates.default_comprehension(
            campaign.question, campaign.items, campaign.language
        ),
        "attention_checks": campaign.judgment.attention_checks,
        "ask_comment": True,
    }


def add_safeguards(campaign: Campaign, *, apart_from: Collection[str]) -> None:
    """If `campaign` uses a recruiting service, fill in the safeguards that are empty."""
    if campaign.recruiting.is_service:
        for name, value in safeguards(campaign).items():
            if name not in apart_from and not getattr(campaign, name):
                setattr(campaign, name, value)


def follow_language(campaign: Campaign, earlier: Campaign) -> Campaign:
    """After an edit, put what is still the template's into the campaign's language.

    Returns the `earlier` campaign as it would have been in that language, for `follow_task`.
    """
    moved = copy(earlier)
    moved.language = campaign.language
    if moved.language == earlier.language:
        return moved
    then, now = earlier.default_texts, moved.default_texts
    if then != now:
        campaign.texts = {
            key: text for key, text in campaign.texts.items() if text != then.get(key)
        }
    _follow_consent(campaign, earlier, moved)
    if campaign.state == Campaign.State.DRAFT:  # Launching fixed the lists.
        old, new = (
            safeguards(one) | {"examples": one.template.examples} for one in (earlier, moved)
        )
        for one, name in product((campaign, moved), ("examples", "practice", "comprehension")):
            if entries := getattr(one, name):
                setattr(one, name, [_reworded(entry, old[name], new[name]) for entry in entries])
    return moved


def _reworded(entry: Entry, old: list[Entry], new: list[Entry]) -> Entry:
    """If it has the texts of an `old` entry, it takes the `new` ones, and keeps its numbers."""

    def texts(one: Entry) -> Entry:
        return {key: value for key, value in one.items() if not isinstance(value, int)}

    swaps = zip(map(texts, old), map(texts, new), strict=True)
    return entry | next((now for then, now in swaps if then == texts(entry)), {})


def _follow_consent(campaign: Campaign, old: Campaign, new: Campaign) -> None:
    """A form in which only the blank was filled in is still the template's."""
    contact = templates.contact_in(campaign.consent, old.items, old.language)
    if contact is not None:
        campaign.consent = templates.default_consent(new.items, new.language, contact)


def follow_task(campaign: Campaign, earlier: Campaign, *, given: Collection[str]) -> None:
    """After an edit, fit the template's material to the task, and mark what must be reread.

    `earlier` is the campaign before the edit, and `given` the settings and texts that it saved.
    """
    old, new = safeguards(earlier), safeguards(campaign)
    if campaign.items != earlier.items:
        _follow_consent(campaign, earlier, campaign)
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


def require_language(campaign: Campaign) -> None:
    try:
        Campaign._meta.get_field("language").run_validators(campaign.language)
    except ValidationError:
        cause = f"{quoted(campaign.language)} is not a language tag, such as de or pt-BR."
        raise RelatumError(cause, code="bad_language") from None


def require_scale(campaign: Campaign) -> None:
    if campaign.scale_min >= campaign.scale_max:
        raise RelatumError("The scale must end above where it starts.", code="bad_scale")
