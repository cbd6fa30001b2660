from http import HTTPStatus
from typing import cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import GenericViewSet

from projects import jobs
from projects.access import fetch
from projects.actions import accounts, projects, uploads
from projects.api import serializers
from projects.api.base import ProjectViewSet, no_content, validated
from projects.identifiers import ID_PATTERN
from projects.models import ApiToken, Invitation, Job, Membership, Project, Role, Upload, User
from projects.pages import absolute_url


class Projects(ProjectViewSet):
    """Projects. Whoever creates one owns it."""

    model = Project
    serializer_class = serializers.ProjectSerializer
    write_role = Role.OWNER

    def create(self, request: Request) -> Response:
        fields = self.checked(self.serializer_class)
        return self.created(projects.create_project(owner=cast(User, request.user), **fields))

    def partial_update(self, request: Request, pk: str) -> Response:
        project = self.get_object()
        fields = {"name": project.name, "description": project.description}
        fields |= self.checked(self.serializer_class, partial=True)
        projects.describe_project(project=project, **fields)
        return self.shown(project)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete it for good, with its ratings and files. 409 while raters can be at work."""
        projects.delete_project(project=self.get_object())
        return no_content()


class Memberships(ProjectViewSet):
    """Who is in a project. Owners change roles and remove people, and anyone may leave."""

    model = Membership
    related = ("user",)
    serializer_class = serializers.MembershipSerializer
    write_role = Role.OWNER

    def partial_update(self, request: Request, pk: str) -> Response:
        membership = self.get_object()
        projects.change_role(membership=membership, **self.checked(self.serializer_class))
        return self.shown(membership)

    def destroy(self, request: Request, pk: str) -> Response:
        projects.remove_member(membership=fetch(Membership, self.user, pk), by=self.user)
        return no_content()


class Invitations(ProjectViewSet):
    """Links that each admit one person to a project."""

    model = Invitation
    serializer_class = serializers.InvitationSerializer
    read_role = write_role = Role.OWNER

    def get_queryset(self) -> QuerySet:
        return super().get_queryset().select_related("made_by")

    def create(self, request: Request) -> Response:
        fields = self.checked(self.serializer_class)
        invitation, path = projects.invite(by=cast(User, request.user), **fields)
        response = self.created(invitation)
        response.data["url"] = absolute_url(request, path)
        return response

    def destroy(self, request: Request, pk: str) -> Response:
        projects.revoke_invitation(invitation=self.get_object())
        return no_content()


class Uploads(ProjectViewSet):
    """Stored files, from which sources are imported."""

    model = Upload
    serializer_class = serializers.UploadSerializer
    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet:
        return super().get_queryset().filter(expires_at=None)

    def create(self, request: Request) -> Response:
        return self.created(uploads.store_upload(**self.checked(self.serializer_class)))


class Jobs(ProjectViewSet):
    """Background work. Poll a job until its state is `done` or `failed`."""

    model = Job
    serializer_class = serializers.JobSerializer

    def get_queryset(self) -> QuerySet:
        rows = super().get_queryset()
        return rows.filter(subject="") if self.action == "list" else rows

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        job = self.get_object()
        jobs.retry_job(job=job)
        return self.shown(job)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """It then counts as failed, and can be tried again."""
        job = self.get_object()
        jobs.cancel_job(job=job)
        return self.shown(job)


class Tokens(mixins.ListModelMixin, GenericViewSet):
    """Your personal tokens."""

    serializer_class = serializers.TokenSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[ApiToken]:
        return ApiToken.objects.filter(user__pk=self.request.user.pk)

    def create(self, request: Request) -> Response:
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        token, secret = accounts.create_api_token(
            user=cast(User, request.user), **given.validated_data
        )
        return Response({**self.get_serializer(token).data, "token": secret}, HTTPStatus.CREATED)

    def destroy(self, request: Request, pk: str) -> Response:
        accounts.revoke_api_token(token=self.get_object())
        return no_content()


class Account(APIView):
    @extend_schema(responses=serializers.AccountSerializer)
    def get(self, request: Request) -> Response:
        """Your own account."""
        return Response(serializers.AccountSerializer(request.user).data)

    @extend_schema(request=serializers.AccountSerializer, responses=serializers.AccountSerializer)
    def patch(self, request: Request) -> Response:
        """Change your name."""
        given = validated(serializers.AccountSerializer, request.data)
        accounts.rename_account(user=cast(User, request.user), **given)
        return self.get(request)


VIEWSETS = {
    "projects": Projects,
    "memberships": Memberships,
    "invitations": Invitations,
    "uploads": Uploads,
    "jobs": Jobs,
    "tokens": Tokens,
}
