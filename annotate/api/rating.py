"""The rater routes. They need no account, cookie or session."""

from http import HTTPStatus
from typing import Any, cast

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.actions import joining, outcomes, rating
from annotate.api import rater_serializers as shapes
from annotate.models import Batch, Campaign, RaterToken
from annotate.queries.admission import campaign_for_raters, rater_exit
from annotate.queries.batches import as_shown
from annotate.queries.tokens import find_token
from projects.api.base import validated
from projects.api.errors import ErrorSerializer
from projects.api.limits import ShallowJSONParser
from projects.errors import Refusal
from projects.sizes import require_small


class RaterAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        token = find_token(key)
        if token is None:
            cause = "This token is unknown. Join the study again."
            raise AuthenticationFailed(cause, "unknown_token")
        if token.revoked:
            raise AuthenticationFailed("This token is revoked. Join the study again.", "revoked")
        return AnonymousUser(), token


class RaterScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = RaterAuthentication
    name = "raterToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From joining a campaign."}


def _campaign(code: str) -> Campaign:
    campaign = campaign_for_raters(code)
    if campaign is None:
        raise Refusal("unknown", "No study has this code.", status=HTTPStatus.NOT_FOUND)
    return campaign


def _stage(batch: Batch) -> dict[str, object]:
    tries = len(batch.rater.tries)
    return {"awaits_check": batch.awaits_check, "tries": tries, "ended": batch.has_ended}


class OpenView(APIView):
    authentication_classes: tuple[type[TokenAuthentication], ...] = ()
    permission_classes = ()
    parser_classes = (ShallowJSONParser, FormParser)  # No files.

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        require_small(request.META)
        super().initial(request, *args, **kwargs)


class Join(OpenView):
    @extend_schema(
        tags=["rater"],
        request=shapes.JoinSerializer,
        responses={200: shapes.JoinedSerializer, 409: shapes.TurnedAwaySerializer},
    )
    def post(self, request: Request) -> Response:
        """Lease a batch, or get what is left of yours.

        409: full, held, paused, closed, draft or consent_required. With a `challenge`:
        proof_required, proof_wrong, proof_expired or proof_used.
        """
        given = validated(shapes.JoinSerializer, request.data)
        campaign = _campaign(given.pop("code"))
        joined = joining.join(
            campaign=campaign,
            arrival=joining.Arrival(**given),
            now=timezone.now(),
            rng=np.random.default_rng(),
        )
        left = joined.batch.items.filter(rating=None).with_words()
        items = [] if joined.batch.has_ended else [as_shown(item, campaign) for item in left]
        found = {"token": joined.token, "can_revise": joined.is_first, "items": items}
        found["has_begun"] = joined.batch.items.exclude(rating=None).exists()
        return Response(found | _stage(joined.batch))


class Decline(OpenView):
    @extend_schema(
        tags=["rater"], request=shapes.VisitorSerializer, responses=shapes.WayOutSerializer
    )
    def post(self, request: Request) -> Response:
        """The exit for someone who does not consent. They are counted, and nothing else is kept."""
        given = validated(shapes.VisitorSerializer, request.data)
        return Response(joining.decline(campaign=_campaign(given.pop("code")), **given))


class RaterView(OpenView):
    authentication_classes = (RaterAuthentication,)

    def check_permissions(self, request: Request) -> None:
        if request.auth is None:
            raise NotAuthenticated("Send the token from joining as `Authorization: Bearer TOKEN`.")

    @property
    def token(self) -> RaterToken:
        return cast(RaterToken, self.request.auth)

    def batch_response(self) -> Response:
        batch = Batch.objects.select_related("campaign", "rater").get(pk=self.token.batch_id)
        items = []
        for item in batch.items.with_words().select_related("rating"):
            shown, stored = as_shown(item, batch.campaign), getattr(item, "rating", None)
            if stored is None:
                items.append(shown)
            elif self.token.is_first:
                items.append(shown | {"value": stored.value, "revision": stored.revision})
        finished = batch.state == Batch.State.FINISHED
        return Response({"finished": finished, "items": items} | _stage(batch))


class Renew(RaterView):
    @extend_schema(
        tags=["rater"],
        request=None,
        responses={200: shapes.BatchSerializer, 409: shapes.TurnedAwaySerializer},
    )
    def post(self, request: Request) -> Response:
        """Keep the batch for five more minutes, or take it up again if it expired.

        An expired batch without answers may come back with other items.
        """
        joining.renew_lease(token=self.token, now=timezone.now(), rng=np.random.default_rng())
        return self.batch_response()


class Replace(RaterView):
    @extend_schema(tags=["rater"], request=None, responses=shapes.BatchSerializer)
    def post(self, request: Request) -> Response:
        """Add other pairs for those you skipped, if the campaign does so, and return the batch.

        This is optional. What it adds must be answered before you finish.
        """
        joining.replace_skips(token=self.token, now=timezone.now(), rng=np.random.default_rng())
        return self.batch_response()


class Comprehension(RaterView):
    @extend_schema(
        tags=["rater"], request=shapes.TrySerializer, responses=shapes.CheckStateSerializer
    )
    def post(self, request: Request) -> Response:
        """Try the comprehension check. A second wrong try ends the study."""
        given = validated(shapes.TrySerializer, request.data)
        return Response(_stage(outcomes.take_check(token=self.token, now=timezone.now(), **given)))


class Ratings(RaterView):
    @extend_schema(
        tags=["rater"],
        request=shapes.AnswerSerializer,
        responses={200: shapes.StoredSerializer, 400: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Rate or skip an item. A resend is stored once; the highest revision wins."""
        given = validated(shapes.AnswerSerializer, request.data)
        seconds = given["milliseconds"] / 1000 if "milliseconds" in given else None
        answer = rating.Answer(given["item"], given.get("value"), given.get("revision"), seconds)
        rating.store_answer(token=self.token, answer=answer, now=timezone.now())
        return Response({"stored": True})


class Finish(RaterView):
    @extend_schema(
        tags=["rater"],
        request=shapes.LastAnswersSerializer,
        responses={200: shapes.WayOutSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Seal the batch once every item is answered. The exit is the same every time."""
        given = validated(shapes.LastAnswersSerializer, request.data)
        rater = outcomes.finish_batch(token=self.token, now=timezone.now(), **given)
        return Response(rater_exit(self.token.batch.campaign, rater))


class Withdraw(RaterView):
    @extend_schema(
        tags=["rater"], request=None, responses={200: shapes.WayOutSerializer, 403: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Delete your ratings, answers and comment. It needs your first token."""
        rater = outcomes.withdraw_self(token=self.token, now=timezone.now())
        return Response(rater_exit(self.token.batch.campaign, rater))


class SignOut(RaterView):
    @extend_schema(tags=["rater"], request=None, responses=shapes.SignedOutSerializer)
    def post(self, request: Request) -> Response:
        """Revoke this token, before someone else uses the browser. Your answers stay."""
        outcomes.sign_out(token=self.token)
        return Response({"signed_out": True})


class OwnBatch(RaterView):
    @extend_schema(tags=["rater"], responses=shapes.BatchSerializer)
    def get(self, request: Request) -> Response:
        """The batch with its answers. A later token sees only what is unrated."""
        return self.batch_response()
