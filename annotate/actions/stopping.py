"""Retiring the pairs that have enough ratings. The sweep does it, never a rater's request.

The rule is judged afresh each time, so a pair that loses ratings is given out again.
"""

from django.db.models import Count, Sum

from annotate.actions import slots
from annotate.models import Campaign, Rating, Unit
from annotate.queries.agreement import counted_ratings, still_asked
from projects.locks import lock
from projects.sweep import isolated
from relatum.design.stopping import enough_for_precision, enough_for_reliability


def sweep_rules() -> None:
    running = Campaign.objects.filter(state__in=(Campaign.State.OPEN, Campaign.State.PAUSED))
    for campaign in running.filter(settled=False).exclude(stop_rule=""):
        totals = Rating.objects.of(campaign).counted().aggregate(Count("pk"), Sum("value"))
        state = repr([*totals.values(), *_rule(campaign)])
        if state == campaign.rule_judged:
            continue
        enough = _pairs_with_enough(campaign)  # Before the lock, for which raters would wait.
        with isolated(f"the stopping rule of campaign {campaign.id}"):
            locked = lock(campaign)
            if _rule(locked) == _rule(campaign) and not locked.settled:
                _retire(locked, enough)
                Campaign.objects.filter(pk=campaign.pk).update(rule_judged=state)


def apply_rule(campaign: Campaign) -> None:
    """Judge the rule now. The caller holds the campaign's lock."""
    _retire(campaign, _pairs_with_enough(campaign) if campaign.stop_rule else [])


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


def _retire(campaign: Campaign, pairs: list[int]) -> None:
    by_rule = Unit.Retired.BY_RULE
    campaign.units.filter(retired="", pairs__in=pairs).update(retired=by_rule)
    if campaign.units.filter(retired=by_rule).exclude(pairs__in=pairs).update(retired=""):
        slots.unsettle(campaign)
