"""A campaign's counted answers as arrays, and the statistics shown from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from annotate.models import Campaign, Rating
from annotate.models.words import PAIR_COLUMNS, stored_pair
from annotate.queries.progress import answers_by_pair, retired_pairs
from annotate.queries.units import pairs_by_unit
from projects.errors import Refusal
from relatum.design.stopping import Forecast, forecast
from relatum.estimate import Estimate
from relatum.judgments.kinds import Judgments
from relatum.judgments.ratings.agreement import FOR_COMPLETE_DESIGNS, Agreement
from relatum.judgments.ratings.alpha import krippendorff_alpha
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.summary import PairSummary, Summary
from relatum.words import WordPair

Answered = tuple[int, str, float, int]
"""A unit's id, a rater, their answer, and the order in which they saw the pairs."""


@dataclass(frozen=True)
class PairRow:
    summary: PairSummary
    histogram: list[int]
    skipped: int


@dataclass(frozen=True)
class Dashboard:
    summary: Summary
    rows: list[PairRow]
    statistics: dict[str, Estimate]
    """Those that the design allows."""
    forecast: Forecast | None = None
    disputed: Sequence[PairSummary] = ()


def counted_judgments(campaign: Campaign) -> Judgments:
    """In a fixed order that tells nothing of when people rated."""
    fields = ("item__unit", "item__batch__rater__pseudonym", "value", "item__pair_order")
    answers: Any = list(Rating.objects.of(campaign).counted().values_list(*fields))
    return as_judgments(campaign, answers, sort=True)


def as_judgments(
    campaign: Campaign, answers: Iterable[Answered], *, sort: bool = False
) -> Judgments:
    stored = list(campaign.pairs.values_list("pk", *PAIR_COLUMNS))
    kind, judged = (
        campaign.judgment,
        pairs_by_unit(campaign, numbered_as=[row[0] for row in stored]),
    )
    found = [(judged[unit][0], who, value, judged[unit], at) for unit, who, value, at in answers]
    if sort:
        found.sort()
    rows = ((who, pairs, kind.unshuffled(value, order)) for _, who, value, pairs, order in found)
    return kind.collect([stored_pair(*row[1:]) for row in stored], rows)


def campaign_dashboard(campaign: Campaign) -> Dashboard:
    kind, judgments = campaign.judgment, counted_judgments(campaign)
    result = kind.summarise(judgments)
    rows = _rows(campaign, result, kind.histograms(judgments, campaign.scale))
    if not kind.has_scale:
        return Dashboard(result, rows, result.statistics)
    judgments, result = cast(Ratings, judgments), cast(Agreement, result)
    hidden = () if judgments.is_complete and result.raters > 1 else FOR_COMPLETE_DESIGNS
    ahead = forecast(
        still_asked(campaign, judgments)[0],
        reliability=campaign.target_reliability,
        pairs_per_rater=campaign.pairs_per_rater,
        reward=campaign.reward,
    )
    statistics = {name: e for name, e in result.statistics.items() if name not in hidden}
    return Dashboard(result, rows, statistics, ahead, result.most_disputed(8))


def _rows(campaign: Campaign, result: Summary, histograms: list[list[int]]) -> list[PairRow]:
    skips, _ = answers_by_pair(campaign)
    skipped = [skips[pk] for pk in campaign.pairs.values_list("pk", flat=True)]
    # Pairs that were added a moment ago are not in the result yet.
    return list(map(PairRow, result.pairs, histograms, skipped))


def campaign_alphas(campaigns: Sequence[Campaign]) -> list[float | None]:
    """Interval alpha for each campaign that has a scale, from one query."""
    scaled = [campaign.pk for campaign in campaigns if campaign.judgment.has_scale]
    rated = Rating.objects.counted().filter(item__batch__campaign__in=scaled)
    found: dict[str, list[tuple[int, int, float]]] = {campaign.pk: [] for campaign in campaigns}
    fields = ("item__batch__campaign", "item__batch", "item__unit", "value")
    for campaign, batch, pair, value in rated.values_list(*fields):
        found[campaign].append((batch, pair, value))
    alphas = []
    for rows in found.values():
        place: dict[int, int] = {}
        numbered = [(str(batch), place.setdefault(pair, len(place)), v) for batch, pair, v in rows]
        unnamed = [WordPair("", "")] * len(place)
        alphas.append(krippendorff_alpha(Ratings.from_rows(unnamed, numbered)).value)
    return alphas


def counted_ratings(campaign: Campaign) -> Ratings:
    if not (kind := campaign.judgment).has_scale:
        raise Refusal("comparative", f"This needs ratings on a scale, not {kind.terms.noun}s.")
    return cast(Ratings, counted_judgments(campaign))


def still_asked(campaign: Campaign, ratings: Ratings) -> tuple[Ratings, list[int]]:
    """Without the retired pairs, which will never get more; and the ids of the others."""
    ids = list(campaign.pairs.values_list("pk", flat=True))[: len(ratings.pairs)]
    retired = retired_pairs(campaign)
    keep = np.array([pk not in retired for pk in ids], dtype=bool)
    return ratings.of_pairs(keep), [pk for pk in ids if pk not in retired]
