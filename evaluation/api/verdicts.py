"""A benchmark's verdict, and following it up."""

from http import HTTPStatus

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.models.words import MAX_PAIRS
from evaluation.actions import extending
from evaluation.models import Benchmark
from evaluation.queries.verdicts import VERDICT_CHART, find_verdict
from projects.api.base import ProjectViewSet, file_download, no_content
from projects.api.serializers import EstimatesSerializer, JobSerializer
from projects.downloads import CHART_FILE_FORMATS


class CandidateSerializer(EstimatesSerializer):
    estimates = ("spearman_all",)

    measure = serializers.CharField(help_text="Its name.")
    pairs_scored = serializers.IntegerField()
    contender = serializers.BooleanField()
    max_loss = serializers.FloatField(allow_null=True)
    needs = serializers.CharField(help_text="What it takes to run.")
    seconds = serializers.FloatField(allow_null=True, help_text="To score the benchmark's pairs.")


class PriceSerializer(serializers.Serializer):
    pairs = serializers.IntegerField()
    answers = serializers.IntegerField()
    raters = serializers.IntegerField()
    cost = serializers.DecimalField(None, 2, allow_null=True)


class VerdictSerializer(EstimatesSerializer):
    estimates = ("lead",)

    best = serializers.CharField(allow_null=True)
    contenders = serializers.ListField(child=serializers.CharField(), help_text="Best first.")
    decided = serializers.BooleanField()
    max_loss = serializers.FloatField(allow_null=True, help_text="The most that `best` can lose.")
    pairs_needed = serializers.IntegerField(allow_null=True)
    sentence = serializers.CharField()
    outcome = serializers.CharField(help_text="decided, close, undecided, waiting or none.")
    beats_chance = serializers.BooleanField()
    is_safe = serializers.BooleanField(help_text="`best` beats chance, and cannot lose much.")
    notes = serializers.ListField(child=serializers.CharField())
    pairs = serializers.IntegerField()
    look = serializers.IntegerField(help_text="Rises each time that the campaign has grown.")
    tolerance = serializers.FloatField()
    standings = CandidateSerializer(many=True)
    left_out = serializers.DictField(child=serializers.CharField(), help_text="Why, by name.")
    waiting = serializers.IntegerField(help_text="Measures that are still being scored.")
    extension = PriceSerializer(allow_null=True, help_text="What `extend` would add.")
    simulated = serializers.BooleanField()


class ExtendSerializer(serializers.Serializer):
    pairs = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_PAIRS, help_text="By default, those needed."
    )


class ExtensionSerializer(serializers.Serializer):
    pairs = serializers.IntegerField(source="count")
    job = JobSerializer()


def shown_verdict(benchmark: Benchmark) -> dict[str, object]:
    finding = find_verdict(benchmark)
    offer = extending.offer_for(finding)
    standings = [
        one.as_json() | {"needs": run.measure.definition.running_cost, "seconds": run.seconds}
        for run, one in finding.rows
    ]
    more = {"extension": offer.price, "standings": standings}
    return VerdictSerializer(
        offer.verdict.as_json() | more | {"simulated": benchmark.simulated}
    ).data


class Verdicts(ProjectViewSet):
    @extend_schema(responses=VerdictSerializer)
    @action(detail=True)
    def verdict(self, request: Request, pk: str) -> Response:
        """Which measure to use, and how sure that is, from a ranking on all pairs."""
        return Response(shown_verdict(self.get_object()))

    @file_download
    @action(detail=True, url_path=f"verdict-chart/(?P<file_format>{CHART_FILE_FORMATS})")
    def verdict_chart(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The verdict's chart, as svg, pdf, png or csv."""
        return VERDICT_CHART.respond(
            request, self.get_object(), name="verdict", file_format=file_format
        )

    @extend_schema(request=ExtendSerializer, responses={201: ExtensionSerializer})
    @action(["POST"], detail=True)
    def extend(self, request: Request, pk: str) -> Response:
        """Start a job that adds further pairs to its campaign, and opens that again."""
        benchmark = self.get_object()
        given = self.checked(ExtendSerializer)
        extension = extending.start_extension(benchmark=benchmark, by=self.user, **given)
        return Response(ExtensionSerializer(extension).data, HTTPStatus.CREATED)

    @extend_schema(request=None, responses={204: None})
    @extend.mapping.delete
    def take_back(self, request: Request, pk: str) -> Response:
        """Take those pairs back, if no rater has been given one."""
        extending.take_back(benchmark=self.get_object(), by=self.user)
        return no_content()
