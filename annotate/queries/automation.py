"""A campaign's signs of automation. They flag for review: nothing here excludes or decides pay."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from annotate.models import Campaign, Rater
from annotate.queries.answers import (
    Answers,
    all_answers,
    as_judgments,
    by_batch,
    is_timed,
    rated_work,
    reported_seconds,
)
from measures.models import RegisteredMeasure
from measures.queries import build_measure
from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.judgments import signs
from relatum.judgments.automation.conduct import automated_browser, regular_timing
from relatum.judgments.automation.sheets import alike_sheets
from relatum.judgments.kinds import UNNAMED, Judgments
from relatum.judgments.like_a_model import like_a_model
from relatum.judgments.screening import Flag
from relatum.measures.served.judge import Judge

_USUAL_SHARE_REPORTING = 0.2
"""Below it, the campaign is taken to have a front end of its own, which sends no report."""


@dataclass(frozen=True)
class SignCount:
    code: str
    title: str
    explanation: str
    raters: int | None
    """None if it was not looked for."""
    why_not: str


@dataclass(frozen=True)
class Automation:
    flags: dict[str, list[Flag]]
    """By pseudonym, for those who have any."""
    excluded: int
    """How many of them a researcher or the attention checks have excluded."""
    not_checked: dict[str, str]
    """Why, by the sign's code."""

    @property
    def signs(self) -> list[SignCount]:
        counts, why = Counter(f.code for own in self.flags.values() for f in own), self.not_checked
        return [
            SignCount(
                *(code, sign.title, sign.explanation),
                None if code in why else counts[code],
                why.get(code, ""),
            )
            for code, sign in signs.SIGNS.items()
        ]

    @property
    def record(self) -> dict[str, Any]:
        """As `Procedure.automation` holds it."""
        counts = {one.code: one.raters for one in self.signs if one.raters is not None}
        return {"flagged": len(self.flags), "excluded": self.excluded, "signs": counts}


def find_automation(campaign: Campaign, answers: Answers | None = None) -> Automation:
    """Among all raters, so that excluding one of two copies does not clear the other."""
    answers = all_answers(campaign) if answers is None else answers
    raters = {rater.batch.pk: rater for rater in campaign.raters.select_related("batch")}
    names = {batch: rater.pseudonym for batch, rater in raters.items()}
    timed = by_batch(answers) if is_timed(campaign) else {}
    kind, judgments = campaign.judgment, as_judgments(campaign, rated_work(answers), names)
    judges, excluded = _judges(campaign, judgments), {str(r) for r in raters.values() if r.excluded}
    why_not = dict(_not_checked(campaign, list(raters.values()), has_judges=bool(judges)))
    reports = {str(r): r.browser for r in raters.values() if r.browser is not None}
    is_usual = sum(map(bool, reports.values())) >= _USUAL_SHARE_REPORTING * len(reports)
    by_sign: dict[str, Any] = {
        signs.ALIKE: alike_sheets(kind.sheets(judgments)),
        signs.BROWSER: {
            name: automated_browser(report, is_usual=is_usual) for name, report in reports.items()
        },
        signs.TIMING: {
            names[batch]: regular_timing(reported_seconds(own), own["at"].tolist())
            for batch, own in timed.items()
        },
        signs.MODEL: like_a_model(kind, judgments, judges, distrusted=excluded),
    }
    flags = defaultdict(list)
    for code, found in by_sign.items():
        for name, flag in found.items():
            if flag and code not in why_not:
                flags[name].append(flag)
    return Automation(dict(flags), len(flags.keys() & excluded), why_not)


def _not_checked(
    campaign: Campaign, raters: list[Rater], *, has_judges: bool
) -> Iterator[tuple[str, str]]:
    if campaign.imported and [rater.participant for rater in raters] == [UNNAMED]:
        yield from dict.fromkeys(signs.SIGNS, "The file does not name its raters.").items()
        return
    if campaign.imported or campaign.simulated:
        why = f"These raters are {'imported' if campaign.imported else 'simulated'}."
        yield from ((signs.BROWSER, why), (signs.TIMING, why))
    elif not any(rater.browser for rater in raters):
        is_told = campaign.records_browser
        why = (
            "No browser has reported yet."
            if is_told
            else "Raters are not told of it, so nothing is recorded."
        )
        yield signs.BROWSER, why
    if not has_judges:
        yield signs.MODEL, "No model judge has scored these pairs."


def _judges(campaign: Campaign, judgments: Judgments) -> dict[str, Floats]:
    """From the replies that are kept: this never calls a model server."""
    found = {}
    for measure in RegisteredMeasure.objects.filter(project=campaign.project_id):
        if measure.model_labelled:
            with suppress(RelatumError):  # The admin may have withdrawn its model.
                scores = cast(Judge, build_measure(measure)).kept_scores(judgments.pairs)
                if not np.isnan(scores).all():
                    found[measure.name] = scores
    return found
