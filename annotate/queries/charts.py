"""The dashboard's charts."""

import re
from dataclasses import replace

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotate.models import Campaign
from annotate.queries.agreement import campaign_dashboard, counted_ratings, still_asked
from annotate.queries.stamps import campaign_stamp, is_small
from projects.access import Visitor, visible
from projects.identifiers import ID_PATTERN
from projects.stored_files import StoredChart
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


def _deviation_chart(campaign: Campaign, overlay: str | None) -> Chart:
    return deviation_chart(*map(_means, _both(campaign, overlay)))


def _both(campaign: Campaign, overlay: str | None = None) -> list[Campaign]:
    return [campaign, *Campaign.objects.filter(pk=overlay or "")]


def _are_small(campaign: Campaign, overlay: str | None = None) -> bool:
    return all(map(is_small, _both(campaign, overlay)))


def _stamps(campaign: Campaign, overlay: str | None = None) -> list[str]:
    return list(map(campaign_stamp, _both(campaign, overlay)))


def _dashboard_stamps(campaign: Campaign, overlay: str | None = None) -> list[str]:
    """A large campaign's images keep step with its dashboard, and not with every answer."""
    own = not is_small(campaign) and campaign_dashboard.last_inputs(campaign)
    return [own or campaign_stamp(campaign), *map(campaign_stamp, _both(campaign, overlay)[1:])]


def _reliability_chart(campaign: Campaign) -> Chart:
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


DEVIATION = StoredChart[Campaign](
    "deviation chart",
    _deviation_chart,
    is_quick=_are_small,
    inputs=_stamps,
    screen_inputs=_dashboard_stamps,
    spans_projects=True,
)
RELIABILITY = StoredChart[Campaign](
    "reliability chart",
    _reliability_chart,
    is_quick=_are_small,
    inputs=_stamps,
    screen_inputs=_dashboard_stamps,
)
