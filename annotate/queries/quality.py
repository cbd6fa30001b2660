"""How each rater worked: time, checks, spread, consistency and agreement."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count

from annotate.models import Campaign, Item, Rater
from annotate.queries.agreement import counted_ratings
from annotate.queries.answers import (
    Answers,
    all_answers,
    as_judgments,
    by_batch,
    is_timed,
    rated_work,
    reported_seconds,
)
from annotate.queries.automation import Automation, find_automation
from annotate.queries.stamps import campaign_stamp, is_small
from measures.models import RegisteredMeasure, Reply
from projects.results import Stored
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


class Work(NamedTuple):
    """All that is calculated about one rater. The defaults are for one who has only just joined."""

    given: int = 0
    answered: int = 0
    skipped: int = 0
    pace: float | None = None
    """Seconds an answer."""
    attention: Tally = Tally(0, 0)
    gold: Tally = Tally(0, 0)
    spread: float | None = None
    consistency: float | None = None
    """On repeats: the mean gap in points or, without a scale, the share that changed."""
    agreement: float | None = None
    model: dict[str, object] | None = None
    flags: Sequence[Flag] = ()

    def as_values(self) -> tuple[Any, ...]:
        """Plain tuples, since thousands of them load many times faster than objects."""
        plain = self._replace(flags=tuple(self.flags))
        return tuple(tuple(value) if isinstance(value, Tally) else value for value in plain)

    @classmethod
    def of_values(cls, values: tuple[Any, ...] | None) -> "Work":
        work = cls(*values or ())
        return work._replace(
            attention=Tally(*work.attention), gold=Tally(*work.gold), flags=list(work.flags)
        )

    @property
    def signs(self) -> list[Flag]:
        """Those of the flags that are signs of automation."""
        return [flag for flag in self.flags if flag.code in SIGNS]


@dataclass(frozen=True)
class RaterReport:
    """A rater as they are now, with the fields of their `Work`."""

    rater: Rater
    work: Work

    @property
    def seconds(self) -> float | None:
        """From joining to the end."""
        return seconds_taken(self.rater)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "work"), name)


@dataclass(frozen=True)
class Quality:
    automation: Automation
    flagged: dict[str, tuple[Any, ...]]
    """By id and in the order of joining, `Work.as_values` of the raters who have any flag."""
    others: bytes
    """The same of the rest, pickled, as the dashboard has no need to load them."""
    automated: list[str]
    """Of those with a sign of automation."""

    def reports(self, raters: Iterable[Rater]) -> list[RaterReport]:
        raters, work = list(raters), self.flagged
        if any(one.id not in work for one in raters):
            work = pickle.loads(self.others) | work
        return [RaterReport(one, Work.of_values(work.get(one.id))) for one in raters]

    def reports_of(self, ids: Iterable[str]) -> list[RaterReport]:
        raters = Rater.objects.filter(pk__in=list(ids))
        return self.reports(raters.select_related("batch", "consent"))

    def to_review(self, campaign: Campaign) -> list[str]:
        """The ids of those who have a flag, and whose answers still count."""
        excluded = set(campaign.raters.filter(excluded=True).values_list("pk", flat=True))
        return [rater for rater in self.flagged if rater not in excluded]


def rater_reports(campaign: Campaign) -> list[RaterReport]:
    return campaign_quality(campaign).reports(campaign.raters.select_related("batch", "consent"))


def quality_stamp(campaign: Campaign, *_: object) -> object:
    """Model judges count too, as the raters are compared with them."""
    measures = RegisteredMeasure.objects.filter(project=campaign.project_id)
    judges = [one.pk for one in measures if one.model_labelled]
    replies = judges and Reply.objects.filter(project=campaign.project_id).count()
    return campaign_stamp(campaign), judges, replies


def _quality(campaign: Campaign) -> Quality:
    answers, kind = all_answers(campaign), campaign.judgment
    automation, raters = (
        find_automation(campaign, answers),
        list(campaign.raters.select_related("batch")),
    )
    items: Any = Item.objects.filter(batch__campaign=campaign).order_by()
    given, checks = dict(items.values_list("batch").annotate(Count("pk"))), check_tallies(campaign)
    theirs = defaultdict(lambda: answers[:0], by_batch(answers))
    paces = {r.id: _pace(r, theirs[r.batch.pk]) if is_timed(campaign) else None for r in raters}
    timed = [pace for pace in paces.values() if pace is not None]
    typical = median(timed) if timed else None
    screened, modelled = _screen(campaign, raters, answers), modelled_raters(campaign)
    work = {}
    for rater in raters:
        batch = rater.batch.pk
        own, found = theirs[batch], screened.get(rater.id, Screening())
        rated = own[~np.isnan(own["value"])]
        attention, gold = checks[batch, Item.Role.ATTENTION], checks[batch, Item.Role.GOLD]
        flags = [speeding(paces[rater.id], answers=len(own), typical=typical)]
        if not campaign.pilot_of_id:  # Its pairs are random, so honest answers are nearly all low.
            flags += found.flags
        flags.append(skipping(len(own) - len(rated), answers=len(own)))
        if attention.missed >= campaign.failure_threshold:
            flags.append(
                Flag("attention", f"Missed {attention.missed} of {attention.total} checks.")
            )
        if gold.missed > max(gold.passed, 1):
            flags.append(Flag("gold", f"Missed {gold.missed} of {gold.total} gold pairs."))
        flags += automation.flags.get(rater.pseudonym, [])
        work[rater.id] = Work(
            given=given.get(batch, 0),
            answered=len(own),
            skipped=len(own) - len(rated),
            pace=paces[rater.id],
            attention=attention,
            gold=gold,
            spread=found.spread,
            consistency=_consistency(kind, rated) if campaign.repeats else None,
            agreement=found.agreement,
            model=modelled.get(rater.pseudonym),
            flags=[flag for flag in flags if flag],
        )
    return Quality(
        automation,
        flagged={rater: one.as_values() for rater, one in work.items() if one.flags},
        others=pickle.dumps(
            {rater: one.as_values() for rater, one in work.items() if not one.flags}
        ),
        automated=[rater for rater, one in work.items() if one.signs],
    )


campaign_quality = Stored[Campaign, Quality](
    "raters", "Checking the raters", _quality, is_small, quality_stamp
)


def modelled_raters(campaign: Campaign) -> dict[str, dict[str, object]]:
    """The rater model's offset, slope and noise for each pseudonym whose ratings count."""
    if not campaign.judgment.has_scale:
        return {}
    ratings = counted_ratings(campaign)
    return {str(row.pop("rater")): row for row in rater_rows(ratings, fit_rater_model(ratings))}


def seconds_taken(rater: Rater) -> float | None:
    ended = rater.batch.finished_at
    return (ended - rater.created_at).total_seconds() if ended else None


def _screen(campaign: Campaign, raters: list[Rater], answers: Answers) -> dict[str, Screening]:
    work, names = rated_work(answers), {rater.batch.pk: rater.id for rater in raters}
    judgments, excluded = as_judgments(campaign, work, names), {r.id for r in raters if r.excluded}
    as_shown = np.array(work["value"])
    if campaign.imported and not campaign.judgment.has_scale:
        # An import does not keep where the pairs stood, so every place gets its turn.
        as_shown = np.resize(np.array(campaign.answers, dtype=np.float64), len(work))
    return campaign.judgment.screen(judgments, as_shown=as_shown, distrusted=excluded)


def _pace(rater: Rater, answers: Answers) -> float | None:
    """The browser's median, as answers can arrive in bursts, but at most what the server saw."""
    if not len(answers):
        return None
    overall = (float(answers["at"].max()) - rater.created_at.timestamp()) / len(answers)
    reported = reported_seconds(answers)
    return min(overall, median(reported)) if reported else overall


def check_tallies(campaign: Campaign) -> defaultdict[tuple[int, str], Tally]:
    """By batch and role. A skip misses an attention check, and leaves out a gold pair."""
    roles = (Item.Role.ATTENTION, Item.Role.GOLD)
    tallies = defaultdict[tuple[int, str], Tally](lambda: Tally(0, 0))
    checks = Item.objects.filter(batch__campaign=campaign, holds_slot=False, role__in=roles)
    fields = ("batch", "role", "expected", "rating__value", "pair_order")
    rows: Any = checks.exclude(rating=None).order_by().values_list(*fields)
    for batch, role, expected, value, order in rows.iterator():
        if value is not None or role == Item.Role.ATTENTION:
            passed, total = tallies[batch, role]
            passed += campaign.judgment.passes(expected, value, order)
            tallies[batch, role] = Tally(passed, total + 1)
    return tallies


def _consistency(kind: Kind, answers: Answers) -> float | None:
    given = defaultdict(list)
    for unit, value, order in answers[["unit", "value", "order"]].tolist():
        if unit:
            given[unit].append(kind.unshuffled(value, order))
    gaps = [max(values) - min(values) for values in given.values() if len(values) > 1]
    return fmean(gaps if kind.has_scale else map(bool, gaps)) if gaps else None
