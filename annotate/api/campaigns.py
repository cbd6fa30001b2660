from dataclasses import asdict

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions import campaigns
from annotate.api import campaign_serializers as serializers
from annotate.models import Campaign
from annotate.queries.agreement import campaign_agreement, campaign_deviation_chart
from annotate.queries.exports import CAMPAIGN_FILES
from annotate.queries.progress import campaign_progress, campaign_raters
from projects.access import require
from projects.api.base import ProjectViewSet, file_download, no_content
from projects.downloads import CHART_STYLES, TABLE_STYLES, chart_response, download
from projects.models import Role


class Campaigns(ProjectViewSet):
    """Campaigns. One is created as a draft, which can be changed or deleted until launched."""

    model = Campaign
    serializer_class = serializers.CampaignSerializer

    def create(self, request: Request) -> Response:
        return self.created(campaigns.create_campaign(**self.checked(self.serializer_class)))

    @extend_schema(request=serializers.CampaignSettingsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        campaign = self.get_object()
        given = self.checked(serializers.CampaignSettingsSerializer, partial=True)
        campaigns.edit_draft(campaign=campaign, **given)
        return self.shown(campaign)

    def destroy(self, request: Request, pk: str) -> Response:
        campaigns.delete_draft(campaign=self.get_object())
        return no_content()

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def launch(self, request: Request, pk: str) -> Response:
        """Open a draft to raters."""
        return self._step("launch")

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def pause(self, request: Request, pk: str) -> Response:
        """Admit no new raters. Those at work can finish."""
        return self._step("pause")

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def resume(self, request: Request, pk: str) -> Response:
        """Admit raters again."""
        return self._step("resume")

    @extend_schema(request=serializers.CloseSerializer)
    @action(["POST"], detail=True)
    def close(self, request: Request, pk: str) -> Response:
        """End the campaign for good, and freeze what it gathered."""
        return self._step("close", **self.checked(serializers.CloseSerializer))

    @extend_schema(responses=serializers.ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """Counts of ratings and raters."""
        return Response(serializers.ProgressSerializer(campaign_progress(self.get_object())).data)

    @extend_schema(responses=serializers.AgreementSerializer)
    @action(detail=True)
    def agreement(self, request: Request, pk: str) -> Response:
        """Agreement and each pair's statistics, from the ratings counted so far."""
        campaign = self.get_object()
        result, rows = campaign_agreement(campaign)
        pairs = [asdict(r.summary) | {"histogram": r.histogram, "skipped": r.skipped} for r in rows]
        return Response(result.as_json() | {"pairs": pairs, "simulated": campaign.simulated})

    @extend_schema(responses=serializers.RaterSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def raters(self, request: Request, pk: str) -> Response:
        """The raters with their own ids and completion codes. For editors and owners."""
        campaign = self.get_object()
        require(campaign, request.user, Role.EDITOR)
        shown = self.paginate_queryset(campaign_raters(campaign))
        return self.get_paginated_response(serializers.RaterSerializer(shown, many=True).data)

    @file_download
    @action(detail=True, url_path=f"ratings/(?P<style>{TABLE_STYLES})")
    def ratings(self, request: Request, pk: str, style: str) -> HttpResponse:
        """The counted ratings, as tsv, csv or xlsx."""
        return self._file("ratings", style)

    @file_download
    @action(detail=True, url_path=f"answers/(?P<style>{TABLE_STYLES})")
    def answers(self, request: Request, pk: str, style: str) -> HttpResponse:
        """Every answer, with skipped, late and surplus ones marked."""
        return self._file("answers", style)

    @file_download
    @action(detail=True, url_path=f"deviation/(?P<style>{CHART_STYLES})")
    def deviation(self, request: Request, pk: str, style: str) -> HttpResponse:
        """The chart of means and deviations, as svg, pdf, png or csv."""
        chart = campaign_deviation_chart(self.get_object())
        return chart_response(request, chart, name="deviation", style=style)

    def _step(self, step: str, *, wait: bool = True) -> Response:
        campaign = self.get_object()
        campaigns.change_state(campaign=campaign, step=step, wait=wait)
        return self.shown(campaign)

    def _file(self, what: str, style: str) -> HttpResponse:
        campaign = self.get_object()
        content = CAMPAIGN_FILES[what](campaign, style)
        return download(content, name=what, style=style, simulated=campaign.simulated)
