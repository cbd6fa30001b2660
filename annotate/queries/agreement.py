"""A campaign's counted answers as arrays, and the statistics shown from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotate.models import Campaign, Rating
from annotate.models.raters import as_planned
from annotate.queries.progress import answers_by_pair, retired_pairs
from projects.errors import Refusal
from relatum.design.stopping import Forecast, forecast
from relatum.estimate import Estimate
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.comparisons.summary import summarise_comparisons
from relatum.judgments.kinds import Judgments, Summary
from relatum.judgments.ratings.agreement import FOR_COMPLETE_DESIGNS, PairSummary, agreement
from relatum.judgments.ratings.alpha import krippendorff_alpha
from relatum.judgments.ratings.ratings import Ratings
from relatum.words import WordPair

Answered = tuple[int, str, float, int | None, bool]
"""A pair's id, a pseudonym and a value; for a comparison, the second pair and the swap."""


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
    fields = ("item__unit__pair", "item__batch__rater__pseudonym", "value")
    more = ("item__unit__second_pair", "item__swapped")
    rows: Any = Rating.objects.of(campaign).counted().values_list(*fields, *more)
    return as_judgments(campaign, sorted(rows))


def as_judgments(campaign: Campaign, rows: Iterable[Answered]) -> Judgments:
    stored = list(campaign.pairs.values_list("pk", "word1", "word2"))
    pairs = [WordPair(word1, word2) for _, word1, word2 in stored]
    place = {pk: at for at, (pk, _, _) in enumerate(stored)}
    if not campaign.is_comparative:
        return Ratings.from_rows(pairs, ((who, place[a], value) for a, who, value, _, _ in rows))
    return Comparisons.from_rows(
        pairs,
        (
            (who, place[a], place[b or 0])
            if as_planned(value, swapped) == 1
            else (who, place[b or 0], place[a])
            for a, who, value, b, swapped in rows
        ),
    )


def campaign_dashboard(campaign: Campaign) -> Dashboard:
    judgments = counted_judgments(campaign)
    if not isinstance(judgments, Ratings):
        compared = summarise_comparisons(judgments)
        tallies = np.column_stack([judgments.counts - judgments.wins, judgments.wins]).tolist()
        return Dashboard(compared, _rows(campaign, compared, tallies), compared.statistics)
    result = agreement(judgments)
    histograms = judgments.histograms(campaign.scale_min, campaign.scale_max).tolist()
    hidden = () if judgments.is_complete and result.raters > 1 else FOR_COMPLETE_DESIGNS
    ahead = forecast(
        still_asked(campaign, judgments)[0],
        reliability=campaign.target_reliability,
        pairs_per_rater=campaign.pairs_per_rater,
        reward=campaign.reward,
    )
    statistics = {name: e for name, e in result.statistics.items() if name not in hidden}
    rows = _rows(campaign, result, histograms)
    return Dashboard(result, rows, statistics, ahead, result.most_disputed(8))


def _rows(campaign: Campaign, result: Summary, histograms: list[list[int]]) -> list[PairRow]:
    skips, _ = answers_by_pair(campaign)
    skipped = [skips[pk] for pk in campaign.pairs.values_list("pk", flat=True)]
    # Pairs that were added a moment ago are not in the result yet.
    return list(map(PairRow, result.pairs, histograms, skipped))


def campaign_alphas(campaigns: Sequence[Campaign]) -> list[float | None]:
    """Interval alpha for each campaign that has a scale, from one query."""
    scaled = [campaign.pk for campaign in campaigns if not campaign.is_comparative]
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
    ratings = counted_judgments(campaign)
    if not isinstance(ratings, Ratings):
        raise Refusal("comparative", "This needs ratings on a scale, not comparisons.")
    return ratings


def still_asked(campaign: Campaign, ratings: Ratings) -> tuple[Ratings, list[int]]:
    """Without the retired pairs, which will never get more; and the ids of the others."""
    ids = list(campaign.pairs.values_list("pk", flat=True))[: len(ratings.pairs)]
    retired = retired_pairs(campaign)
    keep = np.array([pk not in retired for pk in ids], dtype=bool)
    return ratings.of_pairs(keep), [pk for pk in ids if pk not in retired]
