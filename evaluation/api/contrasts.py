"""Comparing two benchmarks, or two groups of one campaign's raters."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.models import Campaign
from evaluation.downloads import comparison_chart_response
from evaluation.models import Benchmark
from evaluation.queries import contrasts
from projects.access import fetch
from projects.api.base import file_download, validated
from projects.api.serializers import EstimatesSerializer
from projects.api.terms import WithMeanings
from projects.models import Role
from relatum.evaluation.contrast.matching import MATCHES


class CompareQuerySerializer(serializers.Serializer):
    other = serializers.CharField(max_length=40, help_text="A benchmark of the same project.")
    match = serializers.ChoiceField(list(MATCHES), default="words")


class SplitQuerySerializer(serializers.Serializer):
    question = serializers.IntegerField(min_value=1, default=1, help_text="Counted from 1.")
    first = serializers.IntegerField(min_value=1, default=1, help_text="A group's number.")
    second = serializers.IntegerField(min_value=1, default=2)


class ComparedSerializer(serializers.Serializer):
    name = serializers.CharField()
    pairs = serializers.IntegerField(help_text="Shared or not.")
    raters = serializers.IntegerField(allow_null=True, help_text="Null for scores alone.")
    reliability = serializers.FloatField(allow_null=True, help_text="On the shared pairs.")
    score_is = serializers.CharField()
    simulated = serializers.BooleanField()


class SharedPairSerializer(WithMeanings):
    word1, word2 = serializers.CharField(), serializers.CharField()
    second_word1, second_word2 = serializers.CharField(), serializers.CharField()
    first_score, second_score = serializers.FloatField(), serializers.FloatField()
    first_rank = serializers.FloatField(help_text="1 is the closest pair.")
    second_rank = serializers.FloatField()


class TwoVerdictsSerializer(serializers.Serializer):
    change = serializers.CharField(help_text="same, unclear, changed or none.")
    sentence = serializers.CharField()
    first = serializers.DictField(help_text="A verdict, on the shared pairs.")
    second = serializers.DictField()


class ContrastSerializer(EstimatesSerializer):
    estimates = ("spearman", "corrected")

    outcome = serializers.CharField(help_text="different, alike, unclear or untested.")
    differs = serializers.BooleanField(allow_null=True, help_text="By more than their noise.")
    sentence = serializers.CharField()
    match = serializers.CharField()
    pairs_shared = serializers.IntegerField()
    pearson = serializers.FloatField(allow_null=True)
    ceiling = serializers.FloatField(allow_null=True)
    undefined = serializers.DictField(child=serializers.CharField(), help_text="Why, by name.")
    first, second = ComparedSerializer(), ComparedSerializer()
    notes = serializers.ListField(child=serializers.CharField())
    verdicts = TwoVerdictsSerializer(allow_null=True)
    pairs = SharedPairSerializer(many=True, help_text="Those that differ most come first.")
    simulated = serializers.BooleanField()


class RaterGroupSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    answer = serializers.CharField(allow_null=True, help_text="Null for everyone else.")
    raters = serializers.IntegerField()


class SplitSerializer(ContrastSerializer):
    benchmark = serializers.CharField(help_text="The version that was split.")
    question = serializers.CharField()
    groups = RaterGroupSerializer(many=True)


def _compared(request: Request, id: str) -> contrasts.Comparison:
    benchmark = fetch(Benchmark, request.user, id)
    asked = validated(CompareQuerySerializer, request.query_params)
    return contrasts.compare_benchmarks(benchmark, **asked)


def _split(request: Request, id: str) -> tuple[contrasts.Split, contrasts.Comparison]:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    asked = validated(SplitQuerySerializer, request.query_params)
    split = contrasts.split_campaign(campaign, question=asked.pop("question"))
    return split, split.compare(**asked)


class Compare(APIView):
    @extend_schema(parameters=[CompareQuerySerializer], responses=ContrastSerializer)
    def get(self, request: Request, id: str) -> Response:
        """Whether two benchmarks differ by more than their noise, where, and in their verdict."""
        return Response(ContrastSerializer(_compared(request, id).with_verdicts().as_json()).data)


class CompareChart(APIView):
    @extend_schema(parameters=[CompareQuerySerializer])
    @file_download
    def get(self, request: Request, id: str, file_format: str) -> HttpResponse:
        """The two benchmarks' scores, as svg, pdf, png or csv."""
        return comparison_chart_response(request, _compared(request, id), file_format)


class Split(APIView):
    @extend_schema(parameters=[SplitQuerySerializer], responses=SplitSerializer)
    def get(self, request: Request, id: str) -> Response:
        """Compare two groups of raters by a background answer. It is for editors and owners."""
        split, comparison = _split(request, id)
        groups = [
            {"number": number, "answer": group.answer, "raters": group.size}
            for number, group in enumerate(split.groups, 1)
        ]
        about = {"benchmark": split.benchmark.id, "question": split.question, "groups": groups}
        return Response(SplitSerializer(comparison.with_verdicts().as_json() | about).data)


class SplitChart(APIView):
    @extend_schema(parameters=[SplitQuerySerializer])
    @file_download
    def get(self, request: Request, id: str, file_format: str) -> HttpResponse:
        """The two groups' scores, as svg, pdf, png or csv."""
        return comparison_chart_response(request, _split(request, id)[1], file_format)
