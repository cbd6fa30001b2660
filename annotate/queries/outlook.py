"""The dashboard's answers: whether the scores are reliable enough, and who needs review."""

from dataclasses import dataclass
from typing import Literal

from annotate.models import Campaign
from annotate.queries.agreement import Dashboard
from relatum.design.planning import PURPOSES
from relatum.design.stopping import why_unclear


@dataclass(frozen=True)
class Outlook:
    answer: Literal["unclear", "enough", "on_course", "short"]
    headline: str
    detail: str


def reliability_outlook(campaign: Campaign, found: Dashboard) -> Outlook:
    estimate = found.statistics[campaign.judgment.reliability]
    goal, raters, ahead = campaign.target_reliability, found.raters, found.forecast
    is_running = not campaign.settled and campaign.state != Campaign.State.CLOSED
    unclear = why_unclear(
        estimate,
        raters=raters,
        goal=goal,
        is_final=not is_running,
        with_interval=campaign.judgment.has_scale,
    )
    if (unclear or estimate.value is None) and campaign.has_unnamed_raters:
        whose = "The file does not say how many raters gave them."
        return Outlook("unclear", "Too few answers to tell", estimate.reason or whose)
    if unclear or estimate.value is None:
        so_far = f"{raters:,} {'has' if raters == 1 else 'have'} rated so far."
        return Outlook(
            "unclear", (unclear or "No way to tell.").rstrip("."), estimate.reason or so_far
        )
    ends = " ({:z.2f} to {:z.2f})".format(*estimate.interval) if estimate.interval else ""
    now = f"Their reliability is {estimate.value:z.2f}{ends}, and the goal is {goal:g}."
    if estimate.value >= goal or (ahead and not ahead.more_ratings):
        return Outlook("enough", "Yes", now)
    if ahead and is_running and ahead.ratings_per_pair <= campaign.ratings_per_pair:
        then = "They should reach it before the campaign is full."
        return Outlook("on_course", "Not yet, but on course", f"{now} {then}")
    advice = [ahead.in_words(campaign.currency)] if ahead else []
    if estimate.value >= PURPOSES["choose"].reliability:
        advice.append("To choose a measure, they are reliable enough as they are.")
    return Outlook("short", "Not yet" if is_running else "No", " ".join([now, *advice]))
