"""Where each outcome sends a rater."""

import re

from annotate.recruiters import RECRUITERS
from projects.identifiers import random_id

# The outcomes that have an exit, and what a researcher should do about each.
OUTCOMES = {
    "completed": ("Completed", "Approve and pay."),
    "no_consent": ("No consent", "Ask for a return. Also for withdrawing before the end."),
    "failed_comprehension": ("Failed comprehension", "Ask for a return; do not reject."),
    "failed_attention": ("Failed attention", "Review by hand."),
    "full": ("No place", "Ask for a return. The study was full, held, paused or closed."),
}
Exits = dict[str, dict[str, str]]
"""For each outcome, its `code` and `url`."""
WITH_OWN_CODE = ("completed", "failed_attention")


def default_exits(recruiter: str) -> Exits:
    url = RECRUITERS[recruiter].exit_url
    return {outcome: {"code": random_id(8).upper(), "url": url} for outcome in OUTCOMES if url}


def merge_exits(old: Exits, new: Exits) -> Exits:
    return {key: old.get(key, {}) | new.get(key, {}) for key in OUTCOMES if key in old | new}


def carry_exits(before: Exits, now: Exits, old: str, new: str) -> Exits:
    """For a change of recruiter: what the researcher typed stays, and presets supply the rest."""
    typed = {}
    for outcome, way_out in now.items():
        earlier = before.get(outcome, {})
        was_default = earlier.get("url") == RECRUITERS[old].exit_url != ""
        typed[outcome] = {
            part: text
            for part, text in way_out.items()
            if text and not (was_default and text == earlier[part])
        }
    merged = merge_exits(default_exits(new), typed).items()
    return {outcome: {"code": "", "url": ""} | way_out for outcome, way_out in merged if way_out}


def with_id_placeholder(url: str) -> str:
    """SONA shows its completion URL with `XXXX`, or nothing, where the id belongs."""
    return re.sub(r"(?<=[?&]survey_code=)X*(?=&|$)", "{id}", url)
