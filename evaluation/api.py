from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation import queries
from evaluation.exports import BENCHMARK_FILES
from evaluation.models import Benchmark, BenchmarkPair, Run
from projects.api.base import ProjectViewSet, file_download
from projects.api.serializers import JobSerializer
from projects.downloads import CHART_STYLES, TABLE_STYLES, chart_response, download


class BenchmarkSerializer(serializers.ModelSerializer):
    class Meta:
        model = Benchmark
        fields = [
            *("id", "project", "campaign", "name", "version", "content_hash"),
            *("simulated", "comparative", "summary", "retired_at", "created_at"),
        ]


class BenchmarkPairSerializer(serializers.ModelSerializer):
    class Meta:
        model = BenchmarkPair
        fields = ["word1", "word2", "n", "mean", "sd", "adjusted", "chosen_by"]


class ResultSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="measure.name")
    simulated = serializers.BooleanField(source="benchmark.simulated")
    spearman_ci = serializers.ListField(child=serializers.FloatField(allow_null=True))
    pairs_total = serializers.IntegerField(source="benchmark.summary.pairs")
    pairs_chosen = serializers.IntegerField(help_text="How many pairs this measure drew.")
    job = JobSerializer()

    class Meta:
        model = Run
        fields = [
            *("id", "benchmark", "measure", "name", "simulated", "job"),
            *("spearman", "spearman_ci", "pearson", "undefined"),
            *("pairs_scored", "pairs_total", "pairs_chosen", "provenance"),
        ]


class RunSerializer(ResultSerializer):
    class Meta(ResultSerializer.Meta):
        fields = [*ResultSerializer.Meta.fields, "scores"]


class Benchmarks(ProjectViewSet):
    """Frozen versions of campaigns' results, newest first."""

    model = Benchmark
    serializer_class = BenchmarkSerializer

    @extend_schema(responses=BenchmarkPairSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def pairs(self, request: Request, pk: str) -> Response:
        """All pairs, in the order of a run's scores."""
        return Response(BenchmarkPairSerializer(self.get_object().pairs.all(), many=True).data)

    @extend_schema(responses=ResultSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def leaderboard(self, request: Request, pk: str) -> Response:
        """Every registered measure's result, best first."""
        return Response(ResultSerializer(queries.leaderboard(self.get_object()), many=True).data)

    @file_download
    @action(
        detail=True,
        url_path=f"download/(?P<what>{'|'.join(BENCHMARK_FILES)})/(?P<style>{TABLE_STYLES})",
    )
    def download(self, request: Request, pk: str, what: str, style: str) -> HttpResponse:
        """The benchmark, its raw ratings or its leaderboard, as tsv, csv or xlsx."""
        benchmark = self.get_object()
        content = BENCHMARK_FILES[what](benchmark, style)
        return download(content, name=what, style=style, simulated=benchmark.simulated)


class Runs(ProjectViewSet):
    """One measure on one benchmark, with its score for every pair."""

    model = Run
    serializer_class = RunSerializer

    def get_queryset(self) -> QuerySet:
        return queries.with_details(super().get_queryset())

    @file_download
    @action(detail=True, url_path=f"scatter/(?P<style>{CHART_STYLES})")
    def scatter(self, request: Request, pk: str, style: str) -> HttpResponse:
        """The scatter plot, as svg, pdf, png or csv."""
        chart = queries.run_scatter_chart(self.get_object())
        return chart_response(request, chart, name="scatter", style=style)


VIEWSETS = {"benchmarks": Benchmarks, "runs": Runs}
