from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from annotate.forms.planner import DEFAULTS, PlannerForm
from relatum.ratings.planning import plan_study


class StudyPlanSerializer(serializers.Serializer):
    pairs = serializers.IntegerField()
    ratings_per_pair = serializers.IntegerField()
    raters = serializers.IntegerField()
    cost = serializers.DecimalField(None, 2, allow_null=True)
    reliability = serializers.FloatField()
    detectable_difference = serializers.FloatField(allow_null=True)


class Planner(ViewSet):
    @extend_schema(
        parameters=[
            OpenApiParameter(name, float, description=str(field.label), default=DEFAULTS.get(name))
            for name, field in PlannerForm.base_fields.items()
        ],
        responses=StudyPlanSerializer,
    )
    @action(detail=False)
    def study(self, request: Request) -> Response:
        """Cost, reliability, and the least difference between two measures that can be found."""
        form = PlannerForm(request.query_params.dict())
        if not form.is_valid():
            raise ValidationError(
                {name: list(map(str, faults)) for name, faults in form.errors.items()}
            )
        return Response(StudyPlanSerializer(plan_study(**form.arguments)).data)
