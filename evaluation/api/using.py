"""Tag prediction, suggesting tags, and lists of closest words."""

import math
from http import HTTPStatus

from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from evaluation.actions.predicting import start_prediction
from evaluation.actions.word_lists import MOST_NEIGHBOURS, start_word_list
from evaluation.downloads import word_list_response
from evaluation.models import TagPrediction
from evaluation.queries import predictions, word_lists
from measures.models import RegisteredMeasure, Source
from projects.access import fetch
from projects.api.base import file_download, validated
from projects.api.limits import LimitedList
from projects.api.serializers import JobSerializer
from projects.models import Role


class TagPredictionSerializer(serializers.ModelSerializer):
    job = JobSerializer()

    class Meta:
        model = TagPrediction
        fields = ["source", "job", "result"]


class PostSerializer(serializers.Serializer):
    tag = LimitedList(
        child=serializers.CharField(max_length=1000),
        min_length=1,
        max_length=predictions.MOST_GIVEN_TAGS,
        help_text="Once for each of the post's tags.",
    )
    by = serializers.CharField(
        required=False, help_text="A predictor's or a measure's name. By default, the winner."
    )
    count = serializers.IntegerField(required=False, min_value=1, max_value=100)


class SuggestionSerializer(serializers.Serializer):
    tag = serializers.CharField()
    score = serializers.FloatField()


class SuggestionsSerializer(serializers.Serializer):
    by = serializers.CharField()
    suggestions = SuggestionSerializer(many=True)
    unknown = serializers.ListField(child=serializers.CharField(), help_text="Given, and not used.")


class NewWordListSerializer(serializers.Serializer):
    words = serializers.CharField(
        required=False, help_text="A choice's key. By default, the first."
    )
    count = serializers.IntegerField(required=False, min_value=1, max_value=MOST_NEIGHBOURS)
    calls = serializers.IntegerField(required=False, min_value=0, help_text="To a model server.")


class WordChoiceSerializer(serializers.Serializer):
    key = serializers.CharField()
    description = serializers.CharField(source="label")
    calls = serializers.IntegerField()


class WordListSerializer(serializers.Serializer):
    choices = WordChoiceSerializer(many=True)
    job = JobSerializer(allow_null=True, help_text="Of the latest list.")
    threshold = serializers.FloatField(allow_null=True, help_text="As the ratings suggest it.")


class ThresholdSerializer(serializers.Serializer):
    threshold = serializers.FloatField(required=False, help_text="For txt.")

    def validate_threshold(self, threshold: float) -> float:
        if not math.isfinite(threshold):
            raise serializers.ValidationError("A threshold must be a finite number.")
        return threshold


class Prediction(APIView):
    @extend_schema(responses=TagPredictionSerializer)
    def get(self, request: Request, id: str) -> Response:
        """How well the measures predict the folksonomy's hidden tags. 404 if never tested."""
        if (found := predictions.prediction_of(fetch(Source, request.user, id))) is None:
            raise Http404
        return Response(TagPredictionSerializer(found).data)

    @extend_schema(request=None, responses={202: TagPredictionSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Start the test, if it is neither done nor under way. An import does so by itself."""
        started = start_prediction(source=fetch(Source, request.user, id, Role.EDITOR))
        return Response(TagPredictionSerializer(started).data, HTTPStatus.ACCEPTED)


class SuggestTags(APIView):
    @extend_schema(parameters=[PostSerializer], responses=SuggestionsSerializer)
    def get(self, request: Request, id: str) -> Response:
        """Suggest further tags for a post that has these."""
        source = fetch(Source, request.user, id)
        asked = validated(PostSerializer, request.query_params)
        found = predictions.suggest(source, asked.pop("tag"), **asked)
        return Response(SuggestionsSerializer(found).data)


class Related(APIView):
    @extend_schema(responses=WordListSerializer, operation_id="measures_related_status")
    def get(self, request: Request, id: str) -> Response:
        """The vocabularies whose closest words can be listed, and the state of the latest list."""
        measure = fetch(RegisteredMeasure, request.user, id)
        made, threshold = word_lists.word_list_of(measure), word_lists.suggested_threshold(measure)
        state = {"job": made and made.job, "threshold": threshold and threshold.score}
        return Response(
            WordListSerializer({"choices": word_lists.word_choices(measure), **state}).data
        )

    @extend_schema(request=NewWordListSerializer, responses={202: JobSerializer})
    def post(self, request: Request, id: str) -> Response:
        """List every word's closest words."""
        measure = fetch(RegisteredMeasure, request.user, id, Role.EDITOR)
        made = start_word_list(measure=measure, **validated(NewWordListSerializer, request.data))
        return Response(JobSerializer(made.job).data, HTTPStatus.ACCEPTED)


class RelatedFile(APIView):
    @extend_schema(parameters=[ThresholdSerializer])
    @file_download
    def get(self, request: Request, id: str, file_format: str) -> HttpResponse:
        """The list as csv, tsv or xlsx, or as txt: synonyms for Solr and Elasticsearch."""
        measure = fetch(RegisteredMeasure, request.user, id)
        threshold = validated(ThresholdSerializer, request.query_params).get("threshold")
        return word_list_response(measure, file_format, threshold)
