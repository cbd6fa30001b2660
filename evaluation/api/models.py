"""Adding a model, confirming its calls, and fitting a blend."""

from http import HTTPStatus

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.models import Campaign
from evaluation.actions import blending, models, scoring
from evaluation.models import Benchmark, Run
from evaluation.queries.benchmarks import calls_needed
from measures.api.serializers import SourceSerializer
from projects.access import fetch
from projects.api.base import Reference, validated
from projects.api.serializers import JobSerializer
from projects.models import Project, Role


class OfferSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="To send as `model`.")
    kind = serializers.CharField(help_text="model, server-model or judge.")
    name = serializers.CharField()
    note = serializers.CharField()


class NewModelSerializer(serializers.Serializer):
    model = serializers.CharField(max_length=2100)
    campaign = Reference(Campaign, required=False, help_text="Whose instructions a judge gets.")
    prefix = serializers.CharField(
        max_length=200, required=False, help_text="Before each word, for a server's embeddings."
    )


class CallsSerializer(serializers.Serializer):
    calls = serializers.IntegerField(min_value=0, max_value=10**7)


class Models(APIView):
    @extend_schema(responses=OfferSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """The models that the site's admins offer."""
        fetch(Project, request.user, id, Role.EDITOR)
        return Response(OfferSerializer(models.offers(), many=True).data)

    @extend_schema(request=NewModelSerializer, responses={201: SourceSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Add one. A model on a server is scored once the calls of each run are confirmed."""
        project = fetch(Project, request.user, id, Role.EDITOR)
        fields = validated(NewModelSerializer, request.data, context={"request": request})
        source = models.add_model(project=project, **fields)
        return Response(SourceSerializer(source).data, HTTPStatus.CREATED)


class Calls(APIView):
    @extend_schema(responses=CallsSerializer)
    def get(self, request: Request, id: str) -> Response:
        """How many calls to a model server the run still needs."""
        return Response({"calls": calls_needed(fetch(Run, request.user, id))})

    @extend_schema(request=CallsSerializer, responses={202: JobSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Allow that many calls, and score the run. 409 if it needs more."""
        run = fetch(Run, request.user, id, Role.EDITOR)
        run = scoring.confirm_calls(run=run, **validated(CallsSerializer, request.data))
        return Response(JobSerializer(run.job).data, HTTPStatus.ACCEPTED)


class Blend(APIView):
    @extend_schema(request=None, responses={201: SourceSerializer})
    def post(self, request: Request, id: str) -> Response:
        """Fit a blend of the ranked measures, and register it. Its `report` has the weights."""
        source = blending.create_blend(benchmark=fetch(Benchmark, request.user, id, Role.EDITOR))
        return Response(SourceSerializer(source).data, HTTPStatus.CREATED)
