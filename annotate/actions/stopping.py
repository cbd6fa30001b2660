"""Retiring the pairs that have enough ratings. The sweep does it, never a rater's request.

The rule is judged afresh each time, so a pair that loses ratings is given out again.
"""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotate.actions import slots
from annotate.models import Campaign, Unit
from annotate.queries.admission import live_campaigns
from annotate.queries.agreement import counted_ratings, still_asked
from annotate.queries.stamps import campaign_stamp, is_small
from projects import jobs
from projects.bulk import in_slices
from projects.locks import lock
from projects.models import Job
from projects.sweep import logged
from relatum.design.stopping import enough_for_precision, enough_for_reliability

JUDGE_RULE = "judge-rule"
_REST = timedelta(seconds=10)
"""Between two judgments of a large campaign's rule."""


def sweep_rules() -> None:
    running = live_campaigns().filter(state__in=(Campaign.State.OPEN, Campaign.State.PAUSED))
    for campaign in running.filter(settled=False).exclude(stop_rule=""):
        if campaign_stamp(campaign) == campaign.rule_judged:
            continue
        if is_small(campaign):
            with logged(f"the stopping rule of campaign {campaign.id}"):
                catch_up(campaign)
        elif not Job.objects.filter(
            kind=JUDGE_RULE, subject=campaign.id, heartbeat_at__gt=timezone.now() - _REST
        ).exists():
            jobs.ensure(project_id=campaign.project_id, kind=JUDGE_RULE, subject=campaign.id)


def judge_rule(attempt: jobs.Attempt) -> None:
    catch_up(Campaign.objects.get(pk=attempt.subject))
    attempt.end()


def catch_up(campaign: Campaign) -> None:
    """Judge the rule on the ratings so far, and take the lock only to write what changes."""
    if not campaign.stop_rule or (stamp := campaign_stamp(campaign)) == campaign.rule_judged:
        return

    def write(changes: list[tuple[int, bool]]) -> None:
        locked = lock(campaign)
        if _rule(locked) == _rule(campaign) and not locked.settled:
            _write(locked, changes)

    in_slices(_changes(campaign, _pairs_with_enough(campaign)), write)
    Campaign.objects.filter(pk=campaign.pk).update(rule_judged=stamp)


def apply_rule(campaign: Campaign) -> None:
    """Judge the rule now or, in a large campaign, have it judged. The caller holds the lock."""
    if not campaign.stop_rule:
        if campaign.units.filter(retired=Unit.Retired.BY_RULE).update(retired=""):
            slots.unsettle(campaign)
    elif is_small(campaign):
        _write(campaign, _changes(campaign, _pairs_with_enough(campaign)))
    else:
        slots.unsettle(campaign)  # It is judged before the campaign is settled again.


def _rule(campaign: Campaign) -> tuple[object, ...]:
    targets = (campaign.target_reliability, campaign.target_margin)
    return (campaign.stop_rule, campaign.min_ratings, *targets)


def _pairs_with_enough(campaign: Campaign) -> list[int]:
    (ratings, ids), least = still_asked(campaign, counted_ratings(campaign)), campaign.min_ratings
    if campaign.stop_rule == Campaign.StopRule.RELIABILITY:
        done = enough_for_reliability(
            ratings, reliability=campaign.target_reliability, minimum=least
        )
    else:
        done = enough_for_precision(ratings, margin=campaign.target_margin, minimum=least)
    return [pk for pk, is_done in zip(ids, done, strict=True) if is_done]


def _changes(campaign: Campaign, enough: list[int]) -> list[tuple[int, bool]]:
    """The units to retire, with True, and those to give out again."""
    done = set(enough)
    units: Any = campaign.units.filter(retired__in=("", Unit.Retired.BY_RULE))
    return [
        (unit, pair in done)
        for unit, pair, retired in units.values_list("pk", "pairs", "retired")
        if (pair in done) != bool(retired)
    ]


def _write(campaign: Campaign, changes: list[tuple[int, bool]]) -> None:
    by_rule = Unit.Retired.BY_RULE
    retiring = [unit for unit, is_done in changes if is_done]
    returning = [unit for unit, is_done in changes if not is_done]
    Unit.objects.filter(pk__in=retiring, retired="").update(retired=by_rule)
    if Unit.objects.filter(pk__in=returning, retired=by_rule).update(retired=""):
        slots.unsettle(campaign)
