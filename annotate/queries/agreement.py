"""A campaign's counted ratings as arrays, and the statistics shown from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count

from annotate.models import Campaign, Rating
from relatum.charts.chart import Chart
from relatum.charts.plots import deviation_chart
from relatum.ratings.agreement import Agreement, PairSummary, agreement
from relatum.ratings.alpha import krippendorff_alpha
from relatum.ratings.ratings import Ratings
from relatum.words import WordPair


@dataclass(frozen=True)
class PairRow:
    summary: PairSummary
    histogram: list[int]
    skipped: int


def counted_ratings(campaign: Campaign) -> Ratings:
    """In a fixed order that tells nothing of when people rated."""
    rows = Rating.objects.of(campaign).counted()
    rated: list[Any] = sorted(
        rows.values_list("item__pair", "item__batch__rater__pseudonym", "value")
    )
    pairs = list(campaign.pairs.all())
    place = {pair.pk: at for at, pair in enumerate(pairs)}
    return Ratings.from_rows(
        [pair.words for pair in pairs],
        ((rater, place[pair], value) for pair, rater, value in rated),
    )


def campaign_agreement(campaign: Campaign) -> tuple[Agreement, list[PairRow]]:
    ratings = counted_ratings(campaign)
    result = agreement(ratings)
    histograms = ratings.histograms(campaign.scale_min, campaign.scale_max).tolist()
    skips = Rating.objects.of(campaign).filter(value=None)
    counts = skips.values_list("item__pair__word1", "item__pair__word2").annotate(Count("pk"))
    skipped = {(word1, word2): count for word1, word2, count in counts}
    return result, [
        PairRow(summary, histogram, skipped.get((summary.word1, summary.word2), 0))
        for summary, histogram in zip(result.pairs, histograms, strict=True)
    ]


def campaign_alphas(campaigns: Sequence[Campaign]) -> list[float | None]:
    """Interval alpha for each campaign, from one query."""
    rated = Rating.objects.counted().filter(item__batch__campaign__in=[c.pk for c in campaigns])
    found: dict[str, list[tuple[int, int, float]]] = {campaign.pk: [] for campaign in campaigns}
    fields = ("item__batch__campaign", "item__batch", "item__pair", "value")
    for campaign, batch, pair, value in rated.values_list(*fields):
        found[campaign].append((batch, pair, value))
    alphas = []
    for rows in found.values():
        place: dict[int, int] = {}
        numbered = [(str(batch), place.setdefault(pair, len(place)), v) for batch, pair, v in rows]
        unnamed = [WordPair("", "")] * len(place)
        alphas.append(krippendorff_alpha(Ratings.from_rows(unnamed, numbered)).value)
    return alphas


def campaign_deviation_chart(campaign: Campaign) -> Chart:
    scale = (campaign.scale_min, campaign.scale_max)
    return deviation_chart(counted_ratings(campaign), scale=scale, simulated=campaign.simulated)
