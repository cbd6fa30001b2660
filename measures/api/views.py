from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from measures import kinds, queries
from measures.actions import folksonomies, measures, sources
from measures.api import serializers
from measures.models import RegisteredMeasure, Source
from projects.api.base import ProjectViewSet, file_download, no_content
from projects.api.parts import NamedPartViewSet
from projects.downloads import CHART_FILE_FORMATS, chart_response, download_stream
from relatum.measures.registry import MEASURE_KINDS


class Sources(NamedPartViewSet):
    """What measures are computed from. Creating one from an upload starts its import."""

    model = Source
    related = ("job",)
    serializer_class = serializers.SourceSerializer

    def get_queryset(self) -> QuerySet:
        return super().get_queryset().prefetch_related("parts")

    def create(self, request: Request) -> Response:
        fields = self.checked(self.serializer_class)
        if (kind := fields.pop("kind")) == kinds.FOLKSONOMY.key:
            return self.created(folksonomies.create_folksonomy(**fields))
        return self.created(sources.create_source(kind=kind, **fields))

    @extend_schema(request=serializers.CombinationSerializer, responses={201: serializer_class})
    @action(["POST"], detail=False)
    def combine(self, request: Request) -> Response:
        """Use several taxonomies together."""
        fields = self.checked(serializers.CombinationSerializer)
        return self.created(sources.combine_taxonomies(**fields))

    @extend_schema(request=serializers.GivenScoresSerializer, responses={201: serializer_class})
    @action(["POST"], detail=False)
    def scores(self, request: Request) -> Response:
        """Enter scores that were computed elsewhere, as a measure."""
        return self.created(sources.add_scores(**self.checked(serializers.GivenScoresSerializer)))

    @extend_schema(request=None, responses=serializers.MeasureSerializer(many=True))
    @action(
        ["POST"], detail=True, url_path="all-measures", pagination_class=None, filter_backends=[]
    )
    def all_measures(self, request: Request, pk: str) -> Response:
        """Register every kind of measure that suits the source and that it lacks."""
        added = measures.register_other_measures(source=self.get_object())
        return Response(serializers.MeasureSerializer(added, many=True).data)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete it, with its measures. 409 for WordNet, or while anything else needs it."""
        sources.delete_source(source=self.get_object())
        return no_content()

    @extend_schema(
        request=serializers.PreviewRequestSerializer, responses=serializers.PreviewSerializer
    )
    @action(["POST"], detail=False)
    def preview(self, request: Request) -> Response:
        """Show how an upload would be read."""
        settings = self.checked(serializers.PreviewRequestSerializer)
        preview = queries.preview(settings.pop("upload"), settings)
        if settings.get("tag_column"):
            preview = preview.with_tag_column(settings["tag_column"])
        return Response(serializers.PreviewSerializer(preview).data)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    @action(detail=True)
    def skipped(self, request: Request, pk: str) -> FileResponse:
        """Every row that the import skipped, with its line and the reason."""
        return download_stream(queries.skipped_rows_file(self.get_object()), "skipped-rows.csv")

    @extend_schema(responses=serializers.DuplicateSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def duplicates(self, request: Request, pk: str) -> Response:
        """A folksonomy's tags that are probably other spellings of a more used one."""
        found = queries.duplicate_tags(self.get_object())
        return Response(serializers.DuplicateSerializer(found, many=True).data)

    @extend_schema(request=serializers.MergesSerializer, responses={201: serializer_class})
    @action(["POST"], detail=True)
    def merge(self, request: Request, pk: str) -> Response:
        """Import a copy of a folksonomy in which some tags are merged."""
        source, fields = self.get_object(), self.checked(serializers.MergesSerializer)
        return self.created(folksonomies.merge_tags(source=source, **fields))

    @file_download
    @action(detail=True, url_path=f"frequency/(?P<file_format>{CHART_FILE_FORMATS})")
    def frequency(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The frequency curve, as svg, pdf, png or csv."""
        chart = queries.source_frequency_chart(self.get_object())
        return chart_response(request, chart, name="frequency", file_format=file_format)


class Measures(ProjectViewSet):
    """Registered measures. Each is scored on every benchmark of its project."""

    model = RegisteredMeasure
    serializer_class = serializers.MeasureSerializer

    def create(self, request: Request) -> Response:
        return self.created(measures.register_measure(**self.checked(self.serializer_class)))

    def destroy(self, request: Request, pk: str) -> Response:
        measures.remove_measure(measure=self.get_object())
        return no_content()

    @extend_schema(responses=serializers.KindSerializer(many=True))
    @action(detail=False, pagination_class=None, filter_backends=[])
    def kinds(self, request: Request) -> Response:
        """The kinds that can be registered, with their options."""
        return Response(serializers.KindSerializer(MEASURE_KINDS.values(), many=True).data)


VIEWSETS = {"sources": Sources, "measures": Measures}
