"""How each rater worked: time, checks, spread, consistency and agreement."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

from annotate.models import Campaign, Item, Rater
from annotate.queries.agreement import as_judgments, counted_ratings
from annotate.queries.automation import Automation, find_automation
from relatum.judgments.kinds import Kind
from relatum.judgments.ratings.rater_model import fit_rater_model, rater_rows
from relatum.judgments.screening import Flag, Screening, skipping, speeding
from relatum.judgments.signs import SIGNS


class Tally(NamedTuple):
    passed: int
    total: int

    @property
    def missed(self) -> int:
        return self.total - self.passed


@dataclass(frozen=True)
class RaterReport:
    rater: Rater
    given: int
    answered: int
    skipped: int
    seconds: float | None
    """From joining to the end."""
    pace: float | None
    """Seconds an answer."""
    attention: Tally
    gold: Tally
    spread: float | None
    consistency: float | None
    """On repeats: the mean gap in points or, without a scale, the share that changed."""
    agreement: float | None
    model: dict[str, object] | None
    flags: list[Flag]

    @property
    def signs(self) -> list[Flag]:
        """Those of the flags that are signs of automation."""
        return [flag for flag in self.flags if flag.code in SIGNS]


def rater_reports(campaign: Campaign, automation: Automation | None = None) -> list[RaterReport]:
    automation = automation or find_automation(campaign)
    kind, raters = campaign.judgment, list(campaign.raters.select_related("batch", "consent"))
    items: dict[str, list[Any]] = defaultdict(list)
    for item in Item.objects.filter(batch__campaign=campaign).values_list(
        *("batch__rater", "role", "unit", "expected", "pair_order"),
        *("rating", "rating__value", "rating__seconds", "rating__created_at"),
        named=True,
    ):
        items[item.batch__rater].append(item)
    answers = {r.id: [item for item in items[r.id] if item.rating is not None] for r in raters}
    is_timed = not (campaign.imported or campaign.simulated)
    paces = {r.id: _pace(r, answers[r.id]) if is_timed else None for r in raters}
    timed = [pace for pace in paces.values() if pace is not None]
    typical = median(timed) if timed else None
    screened, modelled = _screen(campaign, raters, answers), modelled_raters(campaign)

    reports = []
    for rater in raters:
        own, found = answers[rater.id], screened.get(rater.id, Screening())
        attention = _tally(kind, [item for item in own if item.role == Item.Role.ATTENTION])
        given = [item for item in own if item.rating__value is not None]
        gold = _tally(kind, [item for item in given if item.role == Item.Role.GOLD])
        flags = [speeding(paces[rater.id], answers=len(own), typical=typical)]
        if not campaign.pilot_of_id:  # Its pairs are random, so honest answers are nearly all low.
            flags += found.flags
        skipped = len(own) - len(given)
        flags.append(skipping(skipped, answers=len(own)))
        if attention.missed >= campaign.failure_threshold:
            flags.append(
                Flag("attention", f"Missed {attention.missed} of {attention.total} checks.")
            )
        if gold.missed > max(gold.passed, 1):
            flags.append(Flag("gold", f"Missed {gold.missed} of {gold.total} gold pairs."))
        flags += automation.flags.get(rater.pseudonym, [])
        reports.append(
            RaterReport(
                rater=rater,
                given=len(items[rater.id]),
                answered=len(own),
                skipped=skipped,
                seconds=seconds_taken(rater),
                pace=paces[rater.id],
                attention=attention,
                gold=gold,
                spread=found.spread,
                consistency=_consistency(kind, given),
                agreement=found.agreement,
                model=modelled.get(rater.pseudonym),
                flags=[flag for flag in flags if flag],
            )
        )
    return reports


def modelled_raters(campaign: Campaign) -> dict[str, dict[str, object]]:
    """The rater model's offset, slope and noise for each pseudonym whose ratings count."""
    if not campaign.judgment.has_scale:
        return {}
    ratings = counted_ratings(campaign)
    return {str(row.pop("rater")): row for row in rater_rows(ratings, fit_rater_model(ratings))}


def seconds_taken(rater: Rater) -> float | None:
    ended = rater.batch.finished_at
    return (ended - rater.created_at).total_seconds() if ended else None


def _screen(
    campaign: Campaign, raters: list[Rater], answers: dict[str, list[Any]]
) -> dict[str, Screening]:
    rows = [
        (item.unit, rater, item.rating__value, item.pair_order)
        for rater, own in answers.items()
        for item in own
        if item.role in Item.WORK and item.rating__value is not None
    ]
    judgments, excluded = as_judgments(campaign, rows), {r.id for r in raters if r.excluded}
    as_shown = np.array([answer for _, _, answer, _ in rows], dtype=np.float64)
    if campaign.imported and not campaign.judgment.has_scale:
        # An import does not keep where the pairs stood, so every place gets its turn.
        as_shown = np.resize(np.array(campaign.answers, dtype=np.float64), len(rows))
    return campaign.judgment.screen(judgments, as_shown=as_shown, distrusted=excluded)


def _pace(rater: Rater, answers: list[Any]) -> float | None:
    """The browser's median, as answers can arrive in bursts, but at most what the server saw."""
    if not answers:
        return None
    last = max(item.rating__created_at for item in answers)
    overall = (last - rater.created_at).total_seconds() / len(answers)
    reported = [item.rating__seconds for item in answers if item.rating__seconds is not None]
    return min(overall, median(reported)) if reported else overall


def _tally(kind: Kind, checks: list[Any]) -> Tally:
    passed = sum(kind.passes(i.expected, i.rating__value, i.pair_order) for i in checks)
    return Tally(passed, len(checks))


def _consistency(kind: Kind, answers: list[Any]) -> float | None:
    given = defaultdict(list)
    for item in answers:
        if item.unit:
            given[item.unit].append(kind.unshuffled(item.rating__value, item.pair_order))
    gaps = [max(values) - min(values) for values in given.values() if len(values) > 1]
    return fmean(gaps if kind.has_scale else map(bool, gaps)) if gaps else None
