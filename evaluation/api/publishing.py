from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.actions import publishing
from evaluation.downloads import bundle_response
from evaluation.models import Publication
from projects.api.base import ProjectViewSet
from projects.models import Role
from projects.pages import site_address


class AddressField(serializers.URLField):
    def to_internal_value(self, data: str) -> str:
        return publishing.as_address(super().to_internal_value(data))


class PublicationSerializer(serializers.ModelSerializer):
    url = AddressField(
        required=False, allow_blank=True, max_length=200, help_text="A web address or a DOI."
    )
    path = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Publication
        fields = [*publishing.DESCRIBED, "published_at", "path"]


_PUBLICATION = extend_schema(request=None, responses=PublicationSerializer)


class Publishing(ProjectViewSet):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def bundle(self, request: Request, pk: str) -> HttpResponse:
        """The version as a data set, with its raw ratings, metadata and checksums."""
        return bundle_response(request, self.get_object())

    @extend_schema(request=PublicationSerializer, responses=PublicationSerializer)
    @action(["GET", "PATCH"], detail=True, write_role=Role.OWNER)
    def publication(self, request: Request, pk: str) -> Response:
        """What the bundle and the public page say of it."""
        benchmark = self.get_object()
        if request.method == "PATCH":
            publishing.describe(
                benchmark=benchmark, **self.checked(PublicationSerializer, partial=True)
            )
        return Response(PublicationSerializer(publishing.publication_of(benchmark)).data)

    @_PUBLICATION
    @action(["POST"], detail=True, write_role=Role.OWNER)
    def publish(self, request: Request, pk: str) -> Response:
        """Let anybody see its page, leaderboard and bundle."""
        done = publishing.publish(
            benchmark=self.get_object(), site=site_address(request), by=self.user
        )
        return Response(PublicationSerializer(done).data)

    @_PUBLICATION
    @action(["POST"], detail=True, write_role=Role.OWNER)
    def withdraw(self, request: Request, pk: str) -> Response:
        """Take its public page down."""
        done = publishing.withdraw(benchmark=self.get_object(), by=self.user)
        return Response(PublicationSerializer(done).data)
