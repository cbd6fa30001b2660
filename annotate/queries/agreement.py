"""A campaign's counted answers as arrays, and the statistics shown from them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from annotate.models import Batch, Campaign, Rating
from annotate.queries.answers import as_judgments, pseudonyms, read_answers
from annotate.queries.pair_table import PairTable
from annotate.queries.pilots import unknown_to_raters
from annotate.queries.progress import retired_pairs, skips_by_pair
from annotate.queries.stamps import QUICK_ANSWERS, campaign_stamp, is_small
from projects.errors import Refusal
from projects.results import Pending, Stored
from relatum.design.pilot import UnknownWord
from relatum.design.stopping import Forecast, forecast
from relatum.estimate import Estimate
from relatum.judgments.kinds import Judgments
from relatum.judgments.ratings.agreement import FOR_COMPLETE_DESIGNS, Agreement
from relatum.judgments.ratings.alpha import krippendorff_alpha
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.summary import PairSummary
from relatum.words import WordPair


@dataclass(frozen=True)
class Dashboard:
    totals: dict[str, Any]
    """The summary as JSON, without its pairs."""
    raters: int
    table: PairTable
    has_deviations: bool
    stamp: str
    """Of the campaign, when this was computed."""
    unknown: list[UnknownWord]
    """In a pilot, the words that raters do not know."""
    statistics: dict[str, Estimate]
    """Those that the design allows."""
    forecast: Forecast | None = None
    disputed: Sequence[PairSummary] = ()


def counted_judgments(campaign: Campaign) -> Judgments:
    """In a fixed order that tells nothing of when people rated."""
    answers = read_answers(Rating.objects.of(campaign).counted())
    return as_judgments(campaign, answers, pseudonyms(campaign), sort=True)


def _dashboard(campaign: Campaign) -> Dashboard:
    stamp, kind, judgments = (
        campaign_stamp(campaign),
        campaign.judgment,
        counted_judgments(campaign),
    )
    result, skips = kind.summarise(judgments), skips_by_pair(campaign)
    # Pairs that were added a moment ago are not in the result yet.
    ids = campaign.pairs.values_list("pk", flat=True)[: len(result.pairs)]
    histograms = kind.histograms(judgments, campaign.scale)
    found = Dashboard(
        totals=result.as_json() | {"pairs": None},
        raters=result.raters,
        table=PairTable.of(result.pairs, histograms, [skips[pk] for pk in ids]),
        has_deviations=any(pair.sd is not None for pair in result.pairs),
        stamp=stamp,
        unknown=unknown_to_raters([campaign]) if campaign.pilot_of_id else [],
        statistics=result.statistics,
    )
    if not kind.has_scale:
        return found
    judgments, result = cast(Ratings, judgments), cast(Agreement, result)
    hidden = () if judgments.is_complete and result.raters > 1 else FOR_COMPLETE_DESIGNS
    ahead = forecast(
        still_asked(campaign, judgments)[0],
        reliability=campaign.target_reliability,
        pairs_per_rater=campaign.pairs_per_rater,
        reward=campaign.reward,
    )
    statistics = {name: e for name, e in result.statistics.items() if name not in hidden}
    return replace(found, statistics=statistics, forecast=ahead, disputed=result.most_disputed(8))


def campaign_alphas(campaigns: Sequence[Any]) -> list[float | None]:
    """Interval alpha for each campaign `with_totals` that has a scale, and None while it is due.

    The small ones share one query, and jobs work out the others.
    """
    scaled = [one for one in campaigns if one.judgment.has_scale]
    small = [one for one in scaled if one.counted <= QUICK_ANSWERS // 5]
    alphas = _alphas(small)
    for campaign in scaled:
        if campaign not in small:
            with suppress(Pending):
                alphas[campaign.pk] = _stored_alpha(campaign)
    return [alphas.get(campaign.pk) for campaign in campaigns]


def _alphas(campaigns: Sequence[Campaign]) -> dict[str, float | None]:
    rated = Rating.objects.counted().filter(item__batch__campaign__in=campaigns)
    answers, batches = read_answers(rated), defaultdict(list)
    for campaign, batch in Batch.objects.filter(campaign__in=campaigns).values_list(
        "campaign", "pk"
    ):
        batches[campaign].append(batch)
    alphas = {}
    for campaign, own in batches.items():
        theirs = answers[np.isin(answers["batch"], own)]
        units, places = np.unique(theirs["unit"], return_inverse=True)
        rows = zip(map(str, theirs["batch"]), places.tolist(), theirs["value"], strict=True)
        ratings = Ratings.from_rows([WordPair("", "")] * len(units), rows)
        alphas[campaign] = krippendorff_alpha(ratings).value
    return alphas


campaign_dashboard = Stored[Campaign, Dashboard](
    "dashboard", "Calculating the agreement", _dashboard, is_small, campaign_stamp
)
_stored_alpha = Stored[Campaign, float | None](
    "alpha", "Calculating alpha", lambda one: _alphas([one]).get(one.pk), is_small, campaign_stamp
)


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
