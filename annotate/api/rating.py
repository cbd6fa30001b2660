"""The rater routes. They need no account, cookie or session."""

from http import HTTPStatus
from typing import Any, cast

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.actions import joining, rating
from annotate.models import Batch, Campaign, Item, RaterToken
from projects.api.errors import ErrorSerializer
from projects.errors import Refusal
from projects.identifiers import hash_secret
from relatum.words import word_fault


class RaterAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        tokens = RaterToken.objects.select_related("batch__campaign")
        try:
            return AnonymousUser(), tokens.get(secret_hash=hash_secret(key))
        except RaterToken.DoesNotExist:
            raise AuthenticationFailed("This token is unknown. Join the study again.") from None


class RaterScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = RaterAuthentication
    name = "raterToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From joining a campaign."}


class JoinSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="The last part of the campaign's link.")
    participant = serializers.CharField(max_length=200)

    def validate_participant(self, participant: str) -> str:
        if fault := word_fault(participant):
            raise serializers.ValidationError(f"The id {fault}.")
        return participant


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    word1 = serializers.CharField()
    word2 = serializers.CharField()


class JoinedSerializer(serializers.Serializer):
    token = serializers.CharField()
    can_revise = serializers.BooleanField(help_text="True for a rater's first token only.")
    items = ItemSerializer(many=True)


class StrictNumber(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return super().to_internal_value(data)


class AnswerSerializer(serializers.Serializer):
    item = serializers.IntegerField(min_value=0, max_value=2**63 - 1)
    value = StrictNumber(required=False, allow_null=True)
    skip = serializers.BooleanField(default=False)
    revision = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=2**63 - 1
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["skip"] == (attrs.get("value") is not None):
            raise serializers.ValidationError("Give either a value or skip.")
        return attrs


class StoredSerializer(serializers.Serializer):
    stored = serializers.BooleanField()


class FinishedSerializer(serializers.Serializer):
    code = serializers.CharField()


class AnsweredItemSerializer(ItemSerializer):
    value = serializers.FloatField(required=False, allow_null=True, help_text="Null for a skip.")
    revision = serializers.IntegerField(required=False)


class BatchSerializer(serializers.Serializer):
    finished = serializers.BooleanField()
    items = AnsweredItemSerializer(many=True)


def _shown(item: Item) -> dict[str, Any]:
    word1, word2 = item.shown
    return {"id": item.pk, "word1": word1, "word2": word2}


class Join(APIView):
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(
        tags=["rater"],
        request=JoinSerializer,
        responses={200: JoinedSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Lease a batch, or get what is left of yours. 409: full, held, paused, closed, draft."""
        given = JoinSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        campaign = Campaign.objects.filter(code=given.validated_data["code"]).first()
        if campaign is None:
            raise Refusal("unknown", "No study has this code.", status=HTTPStatus.NOT_FOUND)
        joined = joining.join(
            campaign=campaign,
            participant=given.validated_data["participant"],
            now=timezone.now(),
            rng=np.random.default_rng(),
        )
        items = [_shown(item) for item in joined.items]
        return Response({"token": joined.token, "can_revise": joined.is_first, "items": items})


class RaterView(APIView):
    authentication_classes = (RaterAuthentication,)
    permission_classes = ()

    def check_permissions(self, request: Request) -> None:
        if request.auth is None:
            raise NotAuthenticated("Send the token from joining as `Authorization: Bearer TOKEN`.")

    @property
    def token(self) -> RaterToken:
        return cast(RaterToken, self.request.auth)


class Ratings(RaterView):
    @extend_schema(
        tags=["rater"],
        request=AnswerSerializer,
        responses={200: StoredSerializer, 400: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Rate or skip an item. A resend is stored once; the highest revision wins."""
        given = AnswerSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        fields = given.validated_data
        answer = rating.Answer(fields["item"], fields.get("value"), fields.get("revision"))
        rating.store_answer(token=self.token, answer=answer, now=timezone.now())
        return Response({"stored": True})


class Finish(RaterView):
    @extend_schema(
        tags=["rater"], request=None, responses={200: FinishedSerializer, 409: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Seal the batch once every item is answered. The code is the same every time."""
        return Response({"code": rating.finish_batch(token=self.token, now=timezone.now())})


class OwnBatch(RaterView):
    @extend_schema(tags=["rater"], responses=BatchSerializer)
    def get(self, request: Request) -> Response:
        """The batch with its answers. A later token sees only what is unrated."""
        batch, items = self.token.batch, []
        for item in batch.items.select_related("pair", "rating"):
            stored = getattr(item, "rating", None)
            if stored is None:
                items.append(_shown(item))
            elif self.token.is_first:
                items.append(_shown(item) | {"value": stored.value, "revision": stored.revision})
        return Response({"finished": batch.state == Batch.State.FINISHED, "items": items})
