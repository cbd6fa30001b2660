from collections.abc import Callable
from decimal import Decimal
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import ViewSet

from annotate.actions.designs import save_design
from annotate.forms.planner import BestDesignForm, OwnDesignForm, TermsForm
from annotate.models import Design
from annotate.queries.design import project_design
from projects.access import fetch
from projects.api.base import validated
from projects.models import Project, Role
from relatum.design.planning import PURPOSES


class StudyPlanSerializer(serializers.Serializer):
    pairs = serializers.IntegerField()
    ratings_per_pair = serializers.IntegerField()
    raters = serializers.IntegerField()
    cost = serializers.DecimalField(None, 2, allow_null=True)
    reliability = serializers.FloatField()
    detectable_difference = serializers.FloatField(allow_null=True)


class DesignSerializer(serializers.ModelSerializer):
    purpose = serializers.ChoiceField(list(PURPOSES))
    words = serializers.IntegerField(read_only=True, help_text="The vocabulary to suggest.")
    plan = StudyPlanSerializer(read_only=True)

    class Meta:
        model = Design
        fields = [
            *("purpose", "pairs", "ratings_per_pair", "pairs_per_rater", "reward", "fee_percent"),
            *("words", "plan"),
        ]
        extra_kwargs = {
            **{name: {"min_value": 1} for name in ("pairs", "ratings_per_pair", "pairs_per_rater")},
            **{name: {"min_value": Decimal(0)} for name in ("reward", "fee_percent")},
        }


def _answers_from(form: type[TermsForm]) -> Callable[..., Any]:
    parameters = [
        OpenApiParameter(
            name,
            str if name == "purpose" else float,
            description=str(field.label),
            default=form.defaults.get(name),
            enum=list(PURPOSES) if name == "purpose" else None,
        )
        for name, field in form.base_fields.items()
    ]
    return extend_schema(parameters=parameters, responses=StudyPlanSerializer)


def _planned(form: OwnDesignForm | BestDesignForm) -> Response:
    if not form.is_valid():
        raise ValidationError(
            {name: list(map(str, faults)) for name, faults in form.errors.items()}
        )
    return Response(StudyPlanSerializer(form.plan()).data)


class Planner(ViewSet):
    @_answers_from(OwnDesignForm)
    @action(detail=False)
    def study(self, request: Request) -> Response:
        """Cost, reliability, and the smallest difference between two measures that can be found."""
        return _planned(OwnDesignForm(request.query_params.dict()))

    @_answers_from(BestDesignForm)
    @action(detail=False)
    def best(self, request: Request) -> Response:
        """The best design for a number of ratings, a budget, or a difference to find."""
        return _planned(BestDesignForm(request.query_params.dict()))


class ProjectPlan(APIView):
    @extend_schema(responses=DesignSerializer)
    def get(self, request: Request, id: str) -> Response:
        """The project's plan, which calls with `follow_plan` start from."""
        return Response(DesignSerializer(project_design(fetch(Project, request.user, id))).data)

    @extend_schema(request=DesignSerializer, responses=DesignSerializer)
    def patch(self, request: Request, id: str) -> Response:
        """Change the plan. A new purpose brings its own pairs and ratings per pair."""
        project = fetch(Project, request.user, id, Role.EDITOR)
        changes = validated(DesignSerializer, request.data, partial=True)
        return Response(DesignSerializer(save_design(project=project, **changes)).data)
