from rest_framework import serializers

from annotate.actions.campaigns import SETTINGS
from annotate.models import Campaign, Consent, PairSet
from annotate.queries.links import entry_url
from annotate.study.shapes import MaterialSerializer
from projects.api.base import Reference
from projects.models import Project
from projects.pages import absolute_url


class CampaignSettingsSerializer(MaterialSerializer, serializers.ModelSerializer):
    class Meta:
        model = Campaign
        fields = list(SETTINGS)


class CampaignSerializer(CampaignSettingsSerializer):
    pair_set = Reference(PairSet)
    status = serializers.CharField(read_only=True, help_text="draft, open, paused, full or closed.")
    url = serializers.SerializerMethodField(help_text="The link for raters.")
    entry_url = serializers.SerializerMethodField(help_text="The same, to paste into a recruiter.")
    wording = serializers.DictField(child=serializers.CharField(), read_only=True)

    class Meta(CampaignSettingsSerializer.Meta):
        fields = [
            *("id", "project", "pair_set", "status", "code", "url", "entry_url", "imported"),
            *(*SETTINGS, "wording", "created_at"),
        ]
        read_only_fields = ["project"]

    def get_url(self, campaign: Campaign) -> str:
        return absolute_url(self.context["request"], campaign.rater_path)

    def get_entry_url(self, campaign: Campaign) -> str:
        return entry_url(campaign, self.get_url(campaign))


class ImportSerializer(serializers.Serializer):
    project = Reference(Project)
    file = serializers.FileField()
    name = serializers.CharField(max_length=100, required=False)
    scale_min = serializers.IntegerField(required=False)
    scale_max = serializers.IntegerField(required=False)
    simulated = serializers.BooleanField(default=False)


class ImportedSerializer(serializers.Serializer):
    campaign = CampaignSerializer()
    notes = serializers.ListField(child=serializers.CharField())


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()
    blocks = serializers.BooleanField(help_text="False for a warning.")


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
    last_answer_at = serializers.DateTimeField(allow_null=True)


def _statistic() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, required=False)


class PairSummarySerializer(serializers.Serializer):
    word1 = serializers.CharField()
    word2 = serializers.CharField()
    n = serializers.IntegerField()
    mean = _statistic()
    sd = _statistic()
    adjusted = _statistic()
    histogram = serializers.ListField(child=serializers.IntegerField())
    skipped = serializers.IntegerField()


class AgreementSerializer(serializers.Serializer):
    ratings = serializers.IntegerField()
    raters = serializers.IntegerField()
    simulated = serializers.BooleanField()
    alpha_interval = _statistic()
    alpha_ordinal = _statistic()
    icc_1_1 = _statistic()
    icc_1_k = _statistic()
    spearman_pairwise = _statistic()
    spearman_rest = _statistic()
    split_half = _statistic()
    methods_spearman = _statistic()
    undefined = serializers.DictField(
        child=serializers.CharField(), help_text="The reason for each null statistic."
    )
    pairs = PairSummarySerializer(many=True)
