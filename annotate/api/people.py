"""A campaign's routes that concern its raters. They are for editors and owners."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotate.actions import invitees, outcomes, review
from annotate.api import people_serializers as serializers
from annotate.models import Campaign
from annotate.queries import pay
from annotate.queries.exports import RATERS_FILE
from annotate.queries.links import personal_links
from annotate.queries.quality import campaign_quality
from projects.access import require
from projects.api.base import ProjectViewSet, file_download, no_content
from projects.downloads import TABLE_FILE_FORMATS, download, download_file
from projects.models import Role
from projects.pages import absolute_url
from projects.waiting import finish_jobs

_DECISION = extend_schema(
    request=serializers.DecisionSerializer, responses=serializers.ChangedSerializer
)


class PeopleRoutes(ProjectViewSet):
    @extend_schema(responses=serializers.RaterSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def raters(self, request: Request, pk: str) -> Response:
        """Each rater's time, checks, spread, consistency, agreement and flags."""
        campaign = self._as_editor()
        reports = campaign_quality(campaign).reports(self._some_raters(campaign))
        return self.get_paginated_response(serializers.RaterSerializer(reports, many=True).data)

    @file_download
    @action(detail=True, url_path=f"raters/(?P<file_format>{TABLE_FILE_FORMATS})")
    def raters_file(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The same as a file, with background answers and comments."""
        campaign = self._as_editor()
        content = RATERS_FILE.open(campaign, file_format)
        return download_file(
            content, name="raters", file_format=file_format, simulated=campaign.simulated
        )

    @_DECISION
    @action(["POST"], detail=True)
    def exclude(self, request: Request, pk: str) -> Response:
        """Take raters out of the analysis and reopen their pairs. Their pay is not affected."""
        return self._set_excluded(True)

    @_DECISION
    @action(["POST"], detail=True)
    def reinstate(self, request: Request, pk: str) -> Response:
        """Undo an exclusion."""
        return self._set_excluded(False)

    @_DECISION
    @action(["POST"], detail=True, url_path="revoke-tokens")
    def revoke_tokens(self, request: Request, pk: str) -> Response:
        """Revoke raters' tokens. Joining again gives one that only rates what is left."""
        campaign = self.get_object()
        given = self.checked(serializers.DecisionSerializer)
        return Response({"changed": review.revoke_tokens(campaign=campaign, by=self.user, **given)})

    @extend_schema(request=serializers.OneRaterSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def withdraw(self, request: Request, pk: str) -> Response:
        """Delete for good what a rater answered, at their request."""
        raters = self.get_object().raters.all()
        rater = get_object_or_404(raters, pk=self.checked(serializers.OneRaterSerializer)["id"])
        outcomes.withdraw(rater=rater, now=timezone.now(), by=self.user)
        finish_jobs(subject=rater.campaign_id)
        return no_content()

    @extend_schema(responses=serializers.EventSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def log(self, request: Request, pk: str) -> Response:
        """Decisions about the campaign and its raters, newest first."""
        events = self._as_editor().events.select_related("rater", "by")
        return self._listed(serializers.EventSerializer, events)

    @extend_schema(responses=serializers.PaymentSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def payments(self, request: Request, pk: str) -> Response:
        """The raters under their recruiter's ids, with codes, time and pay."""
        campaign = self._as_editor()
        rows = pay.payments(campaign, self._some_raters(campaign))
        return self.get_paginated_response(serializers.PaymentSerializer(rows, many=True).data)

    @extend_schema(responses=serializers.PaySummarySerializer)
    @action(detail=True, url_path="payments/summary")
    def pay_summary(self, request: Request, pk: str) -> Response:
        """The median time, the hourly pay that it implies, and the total."""
        summary, _ = pay.pay_overview(self._as_editor())
        return Response(serializers.PaySummarySerializer(summary).data)

    @extend_schema(responses={(200, "*/*"): bytes})
    @action(detail=True, url_path=f"payments/(?P<list>{'|'.join(pay.PAY_FILES)})")
    def pay_file(self, request: Request, pk: str, list: str) -> HttpResponse:
        """The list `approve`, `reject`, `return` or `bonuses` as text, or `payments` as xlsx."""
        campaign, (write, file_format) = self._as_editor(), pay.PAY_FILES[list]
        return download(
            write(campaign), name=list, file_format=file_format, simulated=campaign.simulated
        )

    @extend_schema(
        request=serializers.PayDecisionSerializer, responses=serializers.ChangedSerializer
    )
    @action(["POST"], detail=True, url_path="pay")
    def set_pay(self, request: Request, pk: str) -> Response:
        """Decide on pay, set a bonus, or correct a reward. It does not affect the analysis."""
        campaign = self.get_object()
        given = self.checked(serializers.PayDecisionSerializer)
        changed = review.set_pay(campaign=campaign, by=self.user, **given)
        return Response({"changed": len(changed), "notes": pay.bonus_notes(changed)})

    @extend_schema(request=serializers.TopUpSerializer, responses=serializers.ChangedSerializer)
    @action(["POST"], detail=True, url_path="top-up")
    def top_up(self, request: Request, pk: str) -> Response:
        """Bring approved raters up to the minimum: on Prolific by reward, elsewhere by bonus."""
        campaign, given = self.get_object(), self.checked(serializers.TopUpSerializer)
        return Response({"changed": review.top_up(campaign=campaign, by=self.user, **given)})

    @extend_schema(responses=serializers.InviteeSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def invitees(self, request: Request, pk: str) -> Response:
        """The personal links."""
        campaign = self._as_editor()
        links = personal_links(campaign, absolute_url(request, campaign.rater_path))
        return Response([{"id": one.id, "name": one.name, "url": url} for one, url in links])

    @extend_schema(
        request=serializers.NamesSerializer, responses=serializers.InviteeSerializer(many=True)
    )
    @action(["POST"], detail=True, pagination_class=None, filter_backends=[])
    def invite(self, request: Request, pk: str) -> Response:
        """Make a personal link for each name, and list them all."""
        invitees.invite(campaign=self.get_object(), **self.checked(serializers.NamesSerializer))
        return self.invitees(request, pk)

    @extend_schema(request=serializers.ChosenSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def revoke(self, request: Request, pk: str) -> Response:
        """Revoke personal links."""
        invitees.revoke(campaign=self.get_object(), **self.checked(serializers.ChosenSerializer))
        return no_content()

    def _as_editor(self) -> Campaign:
        campaign = self.get_object()
        require(campaign, self.user, Role.EDITOR)
        return campaign

    def _some_raters(self, campaign: Campaign) -> Any:
        return self.paginate_queryset(campaign.raters.select_related("batch", "consent"))

    def _listed(self, serializer: type[Serializer], rows: Any) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)

    def _set_excluded(self, excluded: bool) -> Response:
        campaign = self.get_object()
        given = self.checked(serializers.DecisionSerializer)
        changed = review.set_excluded(campaign=campaign, excluded=excluded, by=self.user, **given)
        return Response({"changed": changed})
