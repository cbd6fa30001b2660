from dataclasses import asdict
from http import HTTPStatus
from typing import cast

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions import campaigns, imports, large_imports, states
from annotate.api import campaign_serializers as serializers
from annotate.api.people import PeopleRoutes
from annotate.api.word_serializers import LeftOutSerializer, PairsSerializer
from annotate.models import Campaign, RatingsImport
from annotate.models.words import stored_pair
from annotate.queries import charts
from annotate.queries.agreement import campaign_dashboard
from annotate.queries.checklist import problems
from annotate.queries.exports import CAMPAIGN_FILES
from annotate.queries.outlook import reliability_outlook
from annotate.queries.plan import campaign_plan
from annotate.queries.progress import campaign_progress
from projects.actions.uploads import store_upload
from projects.api.base import file_download, no_content
from projects.downloads import (
    CHART_FILE_FORMATS,
    TABLE_FILE_FORMATS,
    download_file,
)
from projects.pages import absolute_url
from projects.waiting import finish_jobs
from relatum.judgments.summary import pair_as_json


class Campaigns(PeopleRoutes):
    """Campaigns. One starts as a draft; after launch only some of its settings can change."""

    model = Campaign
    serializer_class = serializers.CampaignSerializer

    def shown(self, row: Campaign, status: int = HTTPStatus.OK) -> Response:
        response = super().shown(row, status)
        found = problems(row, link=absolute_url(self.request, row.rater_path))
        response.data["problems"] = serializers.ProblemSerializer(found, many=True).data
        return response

    def create(self, request: Request) -> Response:
        return self.created(campaigns.create_campaign(**self.checked(self.serializer_class)))

    @extend_schema(request=serializers.CampaignSettingsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        campaign = self.get_object()
        # Not `partial`, which would also let the entries of lists be incomplete.
        checked = self.checked(serializers.CampaignSettingsSerializer)
        given = {name: value for name, value in checked.items() if name in request.data}
        campaigns.edit_campaign(campaign=campaign, by=self.user, **given)
        return self.shown(campaign)

    def destroy(self, request: Request, pk: str) -> Response:
        campaigns.delete_draft(campaign=self.get_object())
        return no_content()

    @extend_schema(
        request=serializers.ImportSerializer, responses={201: serializers.ImportedSerializer}
    )
    @action(["POST"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def import_ratings(self, request: Request) -> Response:
        """Make a closed campaign from long or wide ratings that were gathered elsewhere."""
        given = self.checked(serializers.ImportSerializer)
        read: imports.ReadJudgments | RatingsImport
        file = cast(UploadedFile, request.FILES["file"])
        if (file.size or 0) > large_imports.LARGEST_AT_ONCE:
            del given["file"]
            upload = store_upload(project=given.pop("project"), file=file, for_preview=True)
            started = large_imports.start_import(
                upload=upload, by=self.user, is_awaited=True, **given
            )
            campaign, read = large_imports.finish_import(started)
        else:
            campaign, read = imports.import_ratings(by=self.user, **given)
        told = {"reading": read.reading, "notes": read.notes}
        return Response({"campaign": self.shown(campaign).data, **told}, HTTPStatus.CREATED)

    @extend_schema(request=None, responses={201: serializers.CampaignSerializer})
    @action(["POST"], detail=True)
    def copy(self, request: Request, pk: str) -> Response:
        """Make a draft with the same pairs and settings."""
        return self.created(campaigns.copy_campaign(campaign=self.get_object()))

    @extend_schema(request=PairsSerializer, responses=LeftOutSerializer)
    @action(["POST"], detail=True)
    def add(self, request: Request, pk: str) -> Response:
        """Add pairs, also while the campaign runs."""
        campaign = self.get_object()
        pairs = [stored_pair(**pair) for pair in self.checked(PairsSerializer)["pairs"]]
        left_out = campaigns.add_campaign_pairs(campaign=campaign, pairs=pairs, by=self.user)
        return Response({"left_out": left_out})

    @extend_schema(request=serializers.RetireSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def retire(self, request: Request, pk: str) -> Response:
        """Stop asking for a pair, such as one that nobody knows. Its answers stay."""
        campaign, given = self.get_object(), self.checked(serializers.RetireSerializer)
        retired, pair = given.pop("retired"), stored_pair(**given)
        campaigns.set_retired(campaign=campaign, pair=pair, retired=retired, by=self.user)
        return no_content()

    @extend_schema(responses=serializers.PlanSerializer)
    @action(detail=True)
    def plan(self, request: Request, pk: str) -> Response:
        """The places to buy, and the check before launch."""
        campaign = self.get_object()
        plan = campaign_plan(campaign)
        found = problems(campaign, link=absolute_url(request, campaign.rater_path))
        shown = asdict(plan) | {"cost": plan.cost, "problems": found}
        return Response(serializers.PlanSerializer(shown).data)

    @extend_schema(responses=serializers.ConsentSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def consents(self, request: Request, pk: str) -> Response:
        """Every version of the consent form."""
        versions = self.get_object().consents.all()
        return Response(serializers.ConsentSerializer(versions, many=True).data)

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

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def reopen(self, request: Request, pk: str) -> Response:
        """Admit raters to a closed campaign. Its frozen versions stay."""
        return self._step("reopen")

    @extend_schema(request=serializers.CloseSerializer)
    @action(["POST"], detail=True)
    def close(self, request: Request, pk: str) -> Response:
        """End the campaign, and freeze what it gathered."""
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
        found = campaign_dashboard(campaign)
        more = {
            "pairs": [
                pair_as_json(row.summary) | {"histogram": row.histogram, "skipped": row.skipped}
                for row in found.table.rows()
            ],
            "most_disputed": list(map(pair_as_json, found.disputed)),
            "forecast": found.forecast and found.forecast.as_json(),
            "outlook": vars(reliability_outlook(campaign, found)),
            "simulated": campaign.simulated,
        }
        return Response(found.totals | more)

    @extend_schema(
        parameters=[OpenApiParameter("layout", description="For best-worst: semrel or tuples.")]
    )
    @file_download
    @action(detail=True, url_path=f"ratings/(?P<file_format>{TABLE_FILE_FORMATS})")
    def ratings(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The counted ratings, as tsv, csv or xlsx."""
        layout = request.query_params.get("layout")
        return self._file("ratings", file_format, *([layout] if layout else []))

    @file_download
    @action(detail=True, url_path=f"answers/(?P<file_format>{TABLE_FILE_FORMATS})")
    def answers(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """Every answer, with checks and skipped, late, surplus and excluded ones marked."""
        return self._file("answers", file_format)

    @extend_schema(parameters=[OpenApiParameter("overlay", description="Another campaign's id.")])
    @file_download
    @action(detail=True, url_path=f"deviation/(?P<file_format>{CHART_FILE_FORMATS})")
    def deviation(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The chart of means and deviations, as svg, pdf, png or csv."""
        campaign = self.get_object()
        overlay = charts.find_overlay(campaign, self.user, request.query_params.get("overlay"))
        return charts.DEVIATION.respond(
            request, campaign, overlay and overlay.id, name="deviation", file_format=file_format
        )

    @file_download
    @action(detail=True, url_path=f"reliability/(?P<file_format>{CHART_FILE_FORMATS})")
    def reliability(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The curve of reliability against ratings per pair, as svg, pdf, png or csv."""
        return charts.RELIABILITY.respond(
            request, self.get_object(), name="reliability", file_format=file_format
        )

    def _step(self, step: str, *, wait: bool = True) -> Response:
        campaign = self.get_object()
        states.change_state(campaign=campaign, step=step, wait=wait, by=self.user)
        finish_jobs(subject=campaign.id)
        campaign.refresh_from_db()
        return self.shown(campaign)

    def _file(self, what: str, file_format: str, *layout: str) -> HttpResponse:
        campaign = self.get_object()
        content = CAMPAIGN_FILES[what].open(campaign, file_format, *layout)
        return download_file(
            content, name=what, file_format=file_format, simulated=campaign.simulated
        )
