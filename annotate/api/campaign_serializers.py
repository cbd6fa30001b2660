from functools import cached_property
from typing import Any

from rest_framework import serializers

from annotate.actions.campaigns import SETTINGS
from annotate.api.word_serializers import follow_plan
from annotate.material.shapes import MaterialSerializer
from annotate.models import Campaign, Consent, PairSet
from annotate.queries.links import entry_url
from projects.access import visible
from projects.api.base import Reference
from projects.api.serializers import EstimatesSerializer
from projects.api.tables import TableFileSerializer
from projects.api.terms import WithMeanings
from projects.models import Project, Role
from projects.pages import absolute_url
from relatum.judgments.kinds import KINDS, choices

KIND_CHOICES = list(choices().items())


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()
    blocks = serializers.BooleanField(help_text="False for a warning.")


class CampaignSettingsSerializer(MaterialSerializer, serializers.ModelSerializer):
    with_safeguards = serializers.BooleanField(
        required=False,
        write_only=True,
        help_text="On a recruiting service, start with consent, practice and checks, as pages do.",
    )

    class Meta:
        model = Campaign
        fields = [*SETTINGS, "with_safeguards"]
        extra_kwargs = {"name": {"required": False}}


class CampaignSerializer(CampaignSettingsSerializer):
    pair_set = Reference(PairSet)
    follow_plan = follow_plan()
    status = serializers.CharField(read_only=True, help_text="draft, open, paused, full or closed.")
    url = serializers.SerializerMethodField(help_text="The link for raters.")
    entry_url = serializers.SerializerMethodField(help_text="The same, to paste into a recruiter.")
    wording = serializers.DictField(child=serializers.CharField(), read_only=True)
    problems = ProblemSerializer(
        many=True, read_only=True, help_text="The check before launch, in the answer to a change."
    )

    class Meta(CampaignSettingsSerializer.Meta):
        fields = [
            *("id", "project", "pair_set", "status", "code", "url", "entry_url", "imported"),
            *(*SETTINGS, "wording", "pilot_of", "follow_plan", "with_safeguards"),
            *("problems", "created_at"),
        ]
        read_only_fields = ["project"]
        extra_kwargs = {}

    @cached_property
    def _editable(self) -> set[str]:
        projects = visible(Project, self.context["request"].user, Role.EDITOR)
        return set(projects.values_list("pk", flat=True))

    def to_representation(self, campaign: Campaign) -> dict[str, Any]:
        """A completion code is money, so viewers do not get it."""
        shown = super().to_representation(campaign)
        return shown if campaign.project_id in self._editable else shown | {"exits": {}}

    def get_url(self, campaign: Campaign) -> str:
        return absolute_url(self.context["request"], campaign.rater_path)

    def get_entry_url(self, campaign: Campaign) -> str:
        return entry_url(campaign, self.get_url(campaign))


class ImportSerializer(TableFileSerializer):
    project = Reference(Project)
    name = serializers.CharField(max_length=100, required=False)
    scale_min = serializers.IntegerField(required=False)
    scale_max = serializers.IntegerField(required=False)
    simulated = serializers.BooleanField(default=False)


class ImportedSerializer(serializers.Serializer):
    campaign = CampaignSerializer()
    reading = serializers.CharField(help_text="One line on how the file was read.")
    notes = serializers.ListField(child=serializers.CharField())


class RetireSerializer(WithMeanings):
    word1 = serializers.CharField()
    word2 = serializers.CharField()
    retired = serializers.BooleanField(default=True, help_text="False to ask for it again.")


class PlanSerializer(serializers.Serializer):
    batch = serializers.IntegerField()
    screens = serializers.IntegerField()
    places = serializers.IntegerField(help_text="Raters to recruit, if none drops out.")
    places_left = serializers.IntegerField()
    minutes = serializers.FloatField(help_text="A rough guess.")
    cost = serializers.DecimalField(None, 2, allow_null=True, help_text="Without fees.")
    problems = ProblemSerializer(many=True)


class ConsentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Consent
        fields = ["version", "text", "created_at"]


class CloseSerializer(serializers.Serializer):
    wait = serializers.BooleanField(default=True, help_text="Let raters at work finish first.")


class ProgressSerializer(serializers.Serializer):
    status = serializers.CharField()
    pairs = serializers.IntegerField()
    target = serializers.IntegerField()
    counted = serializers.IntegerField()
    surplus = serializers.IntegerField()
    excluded = serializers.IntegerField()
    late = serializers.IntegerField()
    skipped = serializers.IntegerField()
    raters_finished = serializers.IntegerField()
    raters_at_work = serializers.IntegerField()
    raters_left = serializers.IntegerField()
    raters_stopped = serializers.IntegerField()
    declined_consent = serializers.IntegerField()
    turned_away = serializers.IntegerField(help_text="Those who came when there was no place.")
    retired = serializers.IntegerField(help_text="Pairs that the stopping rule has retired.")
    last_answer_at = serializers.DateTimeField(allow_null=True)


def _number() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


class PairSummarySerializer(WithMeanings):
    word1 = serializers.CharField()
    word2 = serializers.CharField()
    n = serializers.IntegerField()
    mean, margin, sd, adjusted, adjusted_se = (_number() for _ in range(5))


class PairRowSerializer(PairSummarySerializer):
    histogram = serializers.ListField(child=serializers.IntegerField())
    skipped = serializers.IntegerField()


class ForecastSerializer(serializers.Serializer):
    reliability = serializers.FloatField()
    ratings_per_pair = serializers.IntegerField()
    more_ratings = serializers.IntegerField()
    more_raters = serializers.IntegerField()
    cost = _number()


class OutlookSerializer(serializers.Serializer):
    answer = serializers.CharField(help_text="unclear, enough, on_course or short.")
    headline = serializers.CharField()
    detail = serializers.CharField()


class AgreementSerializer(EstimatesSerializer):
    estimates = tuple({name: None for kind in KINDS.values() for name in kind.statistics})

    ratings = serializers.IntegerField()
    raters = serializers.IntegerField(allow_null=True, help_text="Null if its file named none.")
    simulated = serializers.BooleanField()
    undefined = serializers.DictField(
        child=serializers.CharField(), help_text="The reason for each null statistic."
    )
    forecast = ForecastSerializer(allow_null=True)
    outlook = OutlookSerializer(help_text="Whether the scores are reliable enough.")
    most_disputed = PairSummarySerializer(many=True)
    pairs = PairRowSerializer(many=True)
