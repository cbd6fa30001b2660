"""A project's connection to Prolific, a campaign's study there, and its orders."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.actions.prolific import bonuses, connecting, orders
from annotate.api import prolific_serializers as shapes
from annotate.models import Campaign, Order, ProlificStudy
from annotate.queries import prolific as queries
from projects.access import fetch
from projects.api.base import ProjectViewSet, no_content, validated
from projects.errors import Refusal
from projects.models import Project, Role


class Connection(APIView):
    @extend_schema(responses=shapes.ConnectionSerializer)
    def get(self, request: Request, id: str) -> Response:
        """Whether the project is connected, and its projects on Prolific. Never the token."""
        account = queries.account_of(fetch(Project, request.user, id, Role.OWNER))
        shown = {"connected": False, "choices": [], "chosen": ""}
        if account:
            shown = {"connected": True, "choices": account.choices, "chosen": account.chosen}
        return Response(shapes.ConnectionSerializer(shown).data)

    @extend_schema(request=shapes.ConnectSerializer, responses=shapes.ConnectionSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Store a token, choose a project on Prolific, or both."""
        common: Any = {"project": fetch(Project, request.user, id, Role.OWNER), "by": request.user}
        given = validated(shapes.ConnectSerializer, request.data)
        if "token" in given:
            connecting.connect(token=given["token"], **common)
        if "chosen" in given:
            connecting.choose_project(id=given["chosen"], **common)
        return self.get(request, id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Forget the token. Studies on Prolific run on."""
        common: Any = {"project": fetch(Project, request.user, id, Role.OWNER), "by": request.user}
        connecting.disconnect(**common)
        return no_content()


def _study(request: Request, id: str) -> ProlificStudy:
    if (study := queries.study_of(fetch(Campaign, request.user, id, Role.EDITOR))) is None:
        raise Refusal("no_study", "Relatum has not drafted this campaign on Prolific.")
    return study


class Study(APIView):
    @extend_schema(responses=shapes.ProlificStudySerializer)
    def get(self, request: Request, id: str) -> Response:
        """The campaign's study as it was last read, and what an owner has to do."""
        return Response(shapes.ProlificStudySerializer(_study(request, id)).data)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: str) -> Response:
        """Have it read again now."""
        orders.refresh_study(campaign=_study(request, id).campaign)
        return no_content()

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Have its draft on Prolific deleted. For owners."""
        by: Any = request.user
        orders.discard_draft(campaign=_study(request, id).campaign, by=by)
        return no_content()


class Submissions(GenericAPIView):
    serializer_class = shapes.PersonSerializer

    @extend_schema(responses=shapes.PersonSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """Each submission beside its rater, and then the raters who have none."""
        people: Any = queries.people_of(_study(request, id))
        shown = self.get_serializer(self.paginate_queryset(people), many=True)
        return self.get_paginated_response(shown.data)


class Orders(ProjectViewSet):
    """What Prolific is asked to do. An order is `asked`, then `quoted`, and sent once confirmed."""

    model = Order
    related = ("study",)
    serializer_class = shapes.OrderSerializer
    read_role, write_role = Role.EDITOR, Role.OWNER

    @extend_schema(request=shapes.AskSerializer, responses={201: shapes.OrderSerializer})
    def create(self, request: Request) -> Response:
        """Have an order priced, which spends nothing. Read it until its state is `quoted`."""
        return self.created(orders.ask_order(by=self.user, **self.checked(shapes.AskSerializer)))

    @extend_schema(request=shapes.AmountSerializer)
    @action(["POST"], detail=True)
    def confirm(self, request: Request, pk: str) -> Response:
        """Have it sent. The amount must be the quoted one."""
        order, given = self.get_object(), self.checked(shapes.AmountSerializer)
        return self.shown(orders.confirm_order(order=order, by=self.user, **given))

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel it, unless it has been sent."""
        return self.shown(orders.drop_order(order=self.get_object(), by=self.user))

    @extend_schema(request=shapes.SettleSerializer)
    @action(["POST"], detail=True)
    def settle(self, request: Request, pk: str) -> Response:
        """Say whether bonuses were paid, when that is in doubt (`unknown`)."""
        order, given = self.get_object(), self.checked(shapes.SettleSerializer)
        return self.shown(bonuses.settle_order(order=order, by=self.user, **given))
