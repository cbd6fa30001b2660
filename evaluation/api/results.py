"""Analyses, the table of all results, and looking words up."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from evaluation.actions import analyses
from evaluation.downloads import analysis_response
from evaluation.models import Analysis
from evaluation.queries import lookup
from evaluation.queries.results import project_results
from measures.models import RegisteredMeasure, Source
from projects.access import fetch
from projects.api.base import ProjectViewSet, Reference, file_download, no_content, validated
from projects.api.serializers import JobSerializer
from projects.downloads import table_response
from projects.models import Project
from relatum.words import MAX_ITEM_LENGTH


class StudySerializer(serializers.ModelSerializer):
    source = Reference(Source)  # type: ignore[assignment]
    job = JobSerializer(read_only=True)

    class Meta:
        model = Analysis
        fields = ["id", "project", "source", "job", "result", "created_at"]
        read_only_fields = ["project", "result"]


class WordSerializer(serializers.Serializer):
    word = serializers.CharField(max_length=MAX_ITEM_LENGTH)


class TwoWordsSerializer(serializers.Serializer):
    word1 = serializers.CharField(max_length=MAX_ITEM_LENGTH)
    word2 = serializers.CharField(max_length=MAX_ITEM_LENGTH)


class PairScoreSerializer(serializers.Serializer):
    score = serializers.FloatField(allow_null=True, help_text="Null if the pair is not covered.")


class NeighbourSerializer(WordSerializer):
    score = serializers.FloatField()


class Analyses(ProjectViewSet):
    """The Bib100 paper's analysis of a folksonomy, with the project's benchmarks."""

    model = Analysis
    related = ("job",)
    serializer_class = StudySerializer

    def create(self, request: Request) -> Response:
        return self.created(analyses.start_analysis(**self.checked(self.serializer_class)))

    def destroy(self, request: Request, pk: str) -> Response:
        analyses.delete_analysis(analysis=self.get_object())
        return no_content()

    @file_download
    @action(detail=True, url_path=r"download/(?P<part>[a-z0-9-]+)/(?P<file_format>[a-z]+)")
    def download(self, request: Request, pk: str, part: str, file_format: str) -> HttpResponse:
        """`study` as html, `table-4` and the like as csv or tex, or `figure-1` as a chart."""
        return analysis_response(request, self.get_object(), part, file_format)


class ResultsTable(APIView):
    @file_download
    def get(self, request: Request, id: str, file_format: str) -> HttpResponse:
        """Every measure against each current benchmark, as csv or tex."""
        table = project_results(fetch(Project, request.user, id)).table
        return table_response(table, name="results", file_format=file_format)


class PairScore(APIView):
    @extend_schema(parameters=[TwoWordsSerializer], responses=PairScoreSerializer)
    def get(self, request: Request, id: str) -> Response:
        """The measure's score for any two words."""
        measure = fetch(RegisteredMeasure, request.user, id)
        return Response(
            {
                "score": lookup.pair_score(
                    measure, **validated(TwoWordsSerializer, request.query_params)
                )
            }
        )


class Neighbours(APIView):
    @extend_schema(parameters=[WordSerializer], responses=NeighbourSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The ten words that the measure puts closest to a word."""
        measure = fetch(RegisteredMeasure, request.user, id)
        found, _ = lookup.neighbours(measure, **validated(WordSerializer, request.query_params))
        return Response([{"word": word, "score": score} for word, score in found])
