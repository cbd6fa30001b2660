from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.models import Campaign
from evaluation.models import Benchmark
from measures.models import Source
from privacy import queries
from privacy.actions import making, releases
from privacy.downloads import release_response
from privacy.models import Release
from projects.api.base import ProjectViewSet, Reference, file_download, no_content
from projects.api.limits import LimitedDict, LimitedList
from projects.api.serializers import JobSerializer
from projects.api.tables import DecimalSerializer
from projects.downloads import TABLE_FILE_FORMATS
from projects.models import Role, Upload
from relatum.privacy.private import MAX_EPSILON


def _texts(*, allow_blank: bool = False) -> LimitedList:
    return LimitedList(child=serializers.CharField(allow_blank=allow_blank), required=False)


class ColumnUseSerializer(serializers.Serializer):
    name = serializers.CharField()
    use = serializers.CharField(
        help_text="protect, flat, number, code, dmy or mdy for dates, keep, or a taxonomy's id."
    )
    public = serializers.CharField(
        required=False, allow_blank=True, help_text="For the private method: `0, 100` or `a, b, c`."
    )


class ReleaseSettingsSerializer(DecimalSerializer):
    k = serializers.IntegerField(required=False, min_value=2, max_value=10**6)
    method = serializers.CharField(
        required=False,
        help_text="mdav, recoding, resampling or private; for comments, sanitise or vectors.",
    )
    epsilon = serializers.FloatField(
        required=False, allow_null=True, min_value=1e-6, max_value=MAX_EPSILON
    )
    whole_taxonomy = serializers.BooleanField(required=False)
    columns = LimitedList(
        child=ColumnUseSerializer(), required=False, help_text="Others are dropped."
    )
    taxonomy = serializers.CharField(required=False, help_text="For tag sets and comments.")
    corpus = serializers.CharField(required=False)
    threshold = serializers.CharField(required=False, help_text="A term.")
    sensitive, queries = _texts(), _texts()
    mapping = LimitedDict(child=serializers.CharField(), required=False)


class ReleaseSerializer(serializers.ModelSerializer):
    campaign = Reference(Campaign, required=False, allow_null=True)
    source = Reference(Source, required=False, allow_null=True)  # type: ignore[assignment]
    upload = Reference(Upload, required=False, allow_null=True)
    settings = ReleaseSettingsSerializer()
    job = JobSerializer(read_only=True, allow_null=True)
    warnings = serializers.ListField(
        child=serializers.CharField(), read_only=True, required=False, help_text="Not in lists."
    )

    class Meta:
        model = Release
        read_only_fields = ["project", "ready", "review", "report"]
        fields = [
            "id",
            "kind",
            "campaign",
            "source",
            "upload",
            "settings",
            "job",
            "warnings",
            *read_only_fields,
        ]

    def to_representation(self, release: Release) -> dict[str, Any]:
        return super().to_representation(release) | {"report": queries.report(release)}


class CommentDecisionSerializer(serializers.Serializer):
    comment = serializers.IntegerField(help_text="Its place in `review`, from 0.")
    replacements, also_remove = _texts(allow_blank=True), _texts()
    leave_out = serializers.BooleanField(required=False)


class CommentReviewSerializer(serializers.Serializer):
    job = serializers.CharField(help_text="The id of the job that proposed the changes.")
    decisions = LimitedList(child=CommentDecisionSerializer())


class BundleChoiceSerializer(serializers.Serializer):
    benchmark = Reference(Benchmark, allow_null=True, help_text="Null takes it out again.")


class Releases(ProjectViewSet):
    """Anonymised data. Creating one starts its job."""

    model = Release
    read_role = Role.EDITOR
    serializer_class = ReleaseSerializer

    def get_queryset(self) -> QuerySet:
        return queries.listed(super().get_queryset())

    def create(self, request: Request) -> Response:
        return self.created(releases.create_release(**self.checked(self.serializer_class)))

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        response = self.shown(release := self.get_object())
        response.data["warnings"] = queries.warnings(release)
        return response

    def destroy(self, request: Request, pk: str) -> Response:
        releases.delete_release(release=self.get_object(), by=self.user)
        return no_content()

    @extend_schema(request=CommentReviewSerializer)
    @action(["POST"], detail=True)
    def review(self, request: Request, pk: str) -> Response:
        """Decide on comments. When all are decided, the release is ready."""
        release = self.get_object()
        return self.shown(
            making.review_comments(release=release, **self.checked(CommentReviewSerializer))
        )

    @extend_schema(request=BundleChoiceSerializer, responses={204: None})
    @action(["POST"], detail=True, write_role=Role.OWNER)
    def bundle(self, request: Request, pk: str) -> Response:
        """Put it into a version's bundle. Answers and comments go only with their own campaign."""
        release = self.get_object()
        if benchmark := self.checked(BundleChoiceSerializer)["benchmark"]:
            releases.add_to_bundle(release=release, benchmark=benchmark)
        else:
            releases.take_out_of_bundle(release=release)
        return no_content()

    @file_download
    @action(detail=True, url_path=f"download/(?P<file_format>{TABLE_FILE_FORMATS})")
    def download(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The released file, as tsv, csv or xlsx."""
        return release_response(self.get_object(), file_format)


VIEWSETS = {"releases": Releases}
