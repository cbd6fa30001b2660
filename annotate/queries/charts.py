"""The dashboard's charts."""

import re
from dataclasses import replace

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotate.models import Campaign
from annotate.queries.agreement import counted_ratings, still_asked
from projects.access import Visitor, visible
from projects.identifiers import ID_PATTERN
from relatum.judgments import kinds
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.publishing.charts.agreement import deviation_chart, reliability_chart
from relatum.publishing.charts.chart import Chart


def overlay_choices(campaign: Campaign, user: Visitor) -> QuerySet[Campaign]:
    """The other campaigns with a scale that this user may see, in any project."""
    scaled = kinds.keys_where(lambda kind: kind.has_scale)
    rated = visible(Campaign, user).filter(kind__in=scaled).exclude(pk=campaign.pk)
    return rated.exclude(state=Campaign.State.DRAFT).select_related("project")


def find_overlay(campaign: Campaign, user: Visitor, id: str | None) -> Campaign | None:
    if not id:
        return None
    if not re.fullmatch(ID_PATTERN, id):
        raise Http404
    return get_object_or_404(overlay_choices(campaign, user), pk=id)


def campaign_deviation_chart(campaign: Campaign, overlay: Campaign | None = None) -> Chart:
    return deviation_chart(_means(campaign), _means(overlay) if overlay else None)


def campaign_reliability_chart(campaign: Campaign) -> Chart:
    return reliability_chart(
        still_asked(campaign, counted_ratings(campaign))[0],
        goal=campaign.target_reliability,
        planned=campaign.ratings_per_pair,
        simulated=campaign.simulated,
    )


def _means(campaign: Campaign) -> Benchmark:
    scale = (campaign.scale_min, campaign.scale_max)
    ratings = replace(counted_ratings(campaign), simulated=campaign.simulated)
    return Benchmark.of_ratings(ratings, name=campaign.name, scale=scale)
