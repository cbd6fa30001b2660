"""A campaign's signs of automation, and its results with and without those raters."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.models import Campaign
from evaluation.api.contrasts import TwoVerdictsSerializer
from evaluation.queries.flagged import agreement_with_and_without, with_and_without
from projects.access import fetch
from projects.models import Role


class SignSerializer(serializers.Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    explanation = serializers.CharField()
    raters = serializers.IntegerField(allow_null=True, help_text="Null if it was not looked for.")
    why_not = serializers.CharField()


class AutomationSerializer(serializers.Serializer):
    signs = SignSerializer(many=True)
    flagged = serializers.ListField(child=serializers.CharField(), help_text="Pseudonyms.")
    excluded = serializers.IntegerField(help_text="How many of them are excluded.")
    agreement_with = serializers.DictField(
        allow_null=True, help_text="Null, like the next, if no flagged rater's answers count."
    )
    agreement_without = serializers.DictField(allow_null=True)
    benchmark = serializers.CharField(allow_null=True, help_text="The version of the verdicts.")
    verdicts = TwoVerdictsSerializer(allow_null=True, help_text="First with, and second without.")
    why_no_verdicts = serializers.CharField()
    simulated = serializers.BooleanField()


class Automation(APIView):
    @extend_schema(responses=AutomationSerializer)
    def get(self, request: Request, id: str) -> Response:
        """Signs of automation, and the results with and without them. For editors and owners."""
        campaign = fetch(Campaign, request.user, id, Role.EDITOR)
        found = with_and_without(campaign)
        first, second = agreement_with_and_without(campaign) or (None, None)
        verdicts = found.contrast.verdicts if found.contrast else None
        shown = {
            "signs": found.automation.signs,
            "flagged": sorted(found.automation.flags),
            "excluded": found.automation.excluded,
            "agreement_with": first,
            "agreement_without": second,
            "benchmark": found.benchmark and found.benchmark.id,
            "verdicts": verdicts and verdicts.as_json(),
            "why_no_verdicts": found.why_no_verdicts,
            "simulated": campaign.simulated,
        }
        return Response(AutomationSerializer(shown).data)
