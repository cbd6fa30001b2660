from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import require
from projects.actions.parts import rename
from projects.api.base import ProjectViewSet, validated
from projects.dependents import dependents
from projects.models import Role


class NameSerializer(serializers.Serializer):
    name = serializers.CharField()

    def validate_name(self, name: str) -> str:
        return self.context["model"]._meta.get_field("name").clean(name, None)


class DependentSerializer(serializers.Serializer):
    id = serializers.CharField(source="row.id")
    kind = serializers.CharField()
    name = serializers.CharField(source="row")
    effect = serializers.CharField(help_text="On deletion: blocks, deleted or kept.")


class NamedPartViewSet(ProjectViewSet):
    """For a part that can be renamed, and on which others may rest."""

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Rename it."""
        part = self.get_object()
        rename(part=part, **validated(NameSerializer, request.data, context={"model": self.model}))
        return self.shown(part)

    @extend_schema(responses=DependentSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def dependents(self, request: Request, pk: str) -> Response:
        """What rests on it, and what deleting it would do to each."""
        require(part := self.get_object(), self.user, Role.EDITOR)
        return Response(DependentSerializer(dependents(part), many=True).data)
