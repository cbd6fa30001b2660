from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.actions import importing
from evaluation.api.publishing import Publishing
from evaluation.api.verdicts import Verdicts, VerdictSerializer, shown_verdict
from evaluation.downloads import BENCHMARK_FILES, benchmark_download
from evaluation.models import Benchmark, BenchmarkPair, Run
from evaluation.queries import benchmarks as queries
from evaluation.queries import rankings
from projects.actions.uploads import refuse_if_large
from projects.api.base import ProjectViewSet, Reference, file_download, no_content
from projects.api.serializers import EstimatesSerializer, JobSerializer
from projects.api.tables import TableSerializer
from projects.api.terms import WithMeanings
from projects.downloads import CHART_FILE_FORMATS, TABLE_FILE_FORMATS
from projects.models import Upload
from relatum.estimate import Estimate, estimates_as_json
from relatum.evaluation.evaluate import CORRELATIONS


class BenchmarkSerializer(serializers.ModelSerializer):
    comparative = serializers.SerializerMethodField(help_text="Raters chose among several pairs.")

    def get_comparative(self, benchmark: Benchmark) -> bool:
        return benchmark.judgment.size > 1

    class Meta:
        model = Benchmark
        fields = [
            *("id", "project", "campaign", "name", "version", "content_hash"),
            *("simulated", "kind", "comparative", "summary", "retired_at", "created_at"),
        ]


class BenchmarkFileSerializer(TableSerializer):
    upload = Reference(Upload)
    name = serializers.CharField(max_length=100, required=False)
    skip_identical = serializers.BooleanField(required=False)


class BenchmarkPairSerializer(WithMeanings, serializers.ModelSerializer):
    class Meta:
        model = BenchmarkPair
        fields = [
            "word1",
            "word2",
            "meaning1",
            "meaning2",
            "n",
            "mean",
            "sd",
            "margin",
            "adjusted",
            "adjusted_se",
            "chosen_by",
        ]


class CorrelationsSerializer(EstimatesSerializer):
    estimates = CORRELATIONS

    undefined = serializers.CharField(allow_null=True, help_text="Why they are null.")
    pairs_scored = serializers.IntegerField(allow_null=True)
    pairs_total = serializers.IntegerField()


class ResultSerializer(CorrelationsSerializer):
    id = serializers.CharField()
    benchmark = serializers.CharField()
    measure = serializers.CharField()
    name = serializers.CharField()
    simulated = serializers.BooleanField()
    spearman_all = serializers.FloatField(allow_null=True, help_text="On all pairs, as ranked.")
    pairs_chosen = serializers.IntegerField(help_text="How many pairs this measure drew.")
    meanings = serializers.CharField(required=False, help_text="What it made of terms' meanings.")
    provenance = serializers.JSONField(allow_null=True)
    job = JobSerializer()

    def to_representation(self, run: Run) -> dict[str, Any]:
        unscored = estimates_as_json(dict.fromkeys(CORRELATIONS, Estimate(None)))
        named = {
            "benchmark": run.benchmark_id,
            "measure": run.measure_id,
            "name": run.measure.name,
            "simulated": run.benchmark.simulated,
            "pairs_total": run.benchmark.summary["pairs"],
            "job": run.job,
        }
        return super().to_representation(unscored | vars(run) | (run.result or {}) | named)


class RunSerializer(ResultSerializer):
    scores = serializers.ListField(child=serializers.FloatField(allow_null=True), allow_null=True)


class MissSerializer(WithMeanings):
    word1 = serializers.CharField()
    word2 = serializers.CharField()
    people_rank = serializers.FloatField()
    measure_rank = serializers.FloatField()


class StandingSerializer(CorrelationsSerializer):
    measure = serializers.CharField(help_text="Its name.")
    groups = serializers.ListField(
        child=serializers.CharField(), help_text="Those that share a letter cannot be told apart."
    )


class DifferenceSerializer(serializers.Serializer):
    better = serializers.CharField()
    worse = serializers.CharField()
    difference = serializers.FloatField()
    p = serializers.FloatField()
    p_holm = serializers.FloatField()


class RankingSerializer(serializers.Serializer):
    pairs_shared = serializers.IntegerField()
    simulated = serializers.BooleanField()
    ceiling = serializers.FloatField(allow_null=True)
    typical_rater = serializers.FloatField(allow_null=True)
    standings = StandingSerializer(many=True)
    differences = DifferenceSerializer(many=True)
    verdict = VerdictSerializer(help_text="Among all measures, whichever are chosen here.")


_SELECTION = extend_schema(
    parameters=[OpenApiParameter("measure", many=True, description="The ids of those to rank.")]
)


class Benchmarks(Publishing, Verdicts):
    """Frozen versions of campaigns' results, and imported files, newest first."""

    model = Benchmark
    serializer_class = BenchmarkSerializer

    @extend_schema(request=BenchmarkFileSerializer)
    def create(self, request: Request) -> Response:
        """Import an uploaded file of two words and people's score a row."""
        fields = self.checked(BenchmarkFileSerializer)
        upload = fields.pop("upload")
        refuse_if_large(upload.name, upload.size)
        return self.created(
            importing.import_benchmark_file(
                project=upload.project, file=upload.input_file, **fields
            )
        )

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete an imported benchmark, with its results."""
        importing.delete_benchmark(benchmark=self.get_object())
        return no_content()

    @extend_schema(responses=BenchmarkPairSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def pairs(self, request: Request, pk: str) -> Response:
        """All pairs, in the order of a run's scores."""
        pairs = queries.pairs_of(self.get_object())
        return Response(BenchmarkPairSerializer(pairs, many=True).data)

    @extend_schema(responses=ResultSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def leaderboard(self, request: Request, pk: str) -> Response:
        """Every registered measure's result on the pairs that it covers, best first."""
        return Response(ResultSerializer(queries.leaderboard(self.get_object()), many=True).data)

    @_SELECTION
    @extend_schema(responses=RankingSerializer)
    @action(detail=True)
    def ranking(self, request: Request, pk: str) -> Response:
        """The measures on the pairs that they all cover, with paired tests and groups."""
        found = rankings.board(self.get_object(), request.query_params.getlist("measure"))
        people = {"ceiling": found.ceiling, "typical_rater": found.typical_rater}
        more = {"simulated": found.benchmark.simulated, "verdict": shown_verdict(found.benchmark)}
        return Response(found.ranking.as_json() | people | more)

    @_SELECTION
    @file_download
    @action(detail=True, url_path=f"chart/(?P<file_format>{CHART_FILE_FORMATS})")
    def ranking_chart(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The ranking's chart, as svg, pdf, png or csv."""
        benchmark, measures = self.get_object(), request.query_params.getlist("measure")
        return rankings.RANKING_CHART.respond(
            request, benchmark, *measures, name="ranking", file_format=file_format
        )

    @file_download
    @action(
        detail=True,
        url_path=f"download/(?P<what>{'|'.join(BENCHMARK_FILES)})/(?P<file_format>{TABLE_FILE_FORMATS})",
    )
    def download(self, request: Request, pk: str, what: str, file_format: str) -> HttpResponse:
        """The benchmark, its raw ratings or its leaderboard, as tsv, csv or xlsx."""
        return benchmark_download(self.get_object(), what, file_format, name=what)


class Runs(ProjectViewSet):
    """One measure on one benchmark, with its score for every pair."""

    model = Run
    serializer_class = RunSerializer

    def get_queryset(self) -> QuerySet:
        return queries.with_details(super().get_queryset())

    @extend_schema(responses=MissSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def worst(self, request: Request, pk: str) -> Response:
        """The pairs that the measure ranks furthest from where people do."""
        return Response(MissSerializer(queries.run_misses(self.get_object()), many=True).data)

    @file_download
    @action(detail=True, url_path=f"scatter/(?P<file_format>{CHART_FILE_FORMATS})")
    def scatter(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The scatter plot, as svg, pdf, png or csv."""
        return queries.SCATTER.respond(
            request, self.get_object(), name="scatter", file_format=file_format
        )
