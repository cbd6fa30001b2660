"""The API's way to projects and their parts, under the same rules as the pages."""

import re
from http import HTTPStatus
from typing import Any, ClassVar, cast

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.filters import BaseFilterBackend
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from projects.access import require, visible
from projects.identifiers import ID_PATTERN
from projects.models import Project, ProjectPart, Role, User

file_download = extend_schema(
    parameters=[OpenApiParameter("file_format", str, "path", description="The file's format.")],
    responses={(200, "*/*"): OpenApiTypes.BINARY},
)


class ByProject(BaseFilterBackend):
    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> Any:
        project = request.query_params.get("project")
        if project is None or queryset.model is Project:
            return queryset
        return queryset.filter(project=project if re.fullmatch(ID_PATTERN, project) else "")

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        parameter = {"name": "project", "in": "query", "schema": {"type": "string"}}
        return [] if view.model is Project else [parameter]


class Reference(serializers.PrimaryKeyRelatedField):
    """The id of a project or part that the caller has `role` in."""

    def __init__(
        self, model: type[Project | ProjectPart], role: Role = Role.EDITOR, **kwargs: Any
    ) -> None:
        self.model, self.role = model, role
        super().__init__(
            queryset=model._default_manager.none(), pk_field=serializers.CharField(), **kwargs
        )

    def get_queryset(self) -> QuerySet:
        return visible(self.model, self.context["request"].user)

    def to_internal_value(self, data: Any) -> Any:
        if not re.fullmatch(ID_PATTERN, str(data)):
            self.fail("does_not_exist", pk_value=ascii(data)[:50].strip("'"))
        row = super().to_internal_value(data)
        require(row, self.context["request"].user, self.role)
        return row


class ProjectViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, GenericViewSet):
    """Members read; `write_role` writes."""

    model: ClassVar[type[Project | ProjectPart]]
    related: ClassVar[tuple[str, ...]] = ()
    read_role = Role.VIEWER
    write_role = Role.EDITOR
    lookup_value_regex = ID_PATTERN
    filter_backends = [ByProject]
    http_method_names = ["get", "post", "patch", "delete", "head"]

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get_queryset(self) -> QuerySet:
        role = self.read_role if self.action == "list" else Role.VIEWER
        rows = visible(self.model, self.request.user, role)
        return rows.select_related(*self.related) if self.related else rows

    def check_object_permissions(self, request: Request, obj: Any) -> None:
        role = self.read_role if request.method in SAFE_METHODS else self.write_role
        require(obj, request.user, role)

    def checked(self, serializer: type[serializers.BaseSerializer], **options: Any) -> Any:
        """The request's fields, validated."""
        context = self.get_serializer_context()
        return validated(serializer, self.request.data, context=context, **options)

    def shown(self, row: Any, status: int = HTTPStatus.OK) -> Response:
        return Response(self.get_serializer(row).data, status)

    def created(self, row: Any) -> Response:
        return self.shown(row, HTTPStatus.CREATED)


def validated(serializer: type[serializers.BaseSerializer], data: Any, **options: Any) -> Any:
    given = serializer(data=data, **options)
    given.is_valid(raise_exception=True)
    return given.validated_data


def no_content() -> Response:
    return Response(status=HTTPStatus.NO_CONTENT)
