from rest_framework import serializers

from annotate.models import Campaign, PairSet, Rater
from projects.api.base import Reference
from projects.pages import absolute_url
from relatum.words import MAX_WORD_LENGTH


class ExampleSerializer(serializers.Serializer):
    word1 = serializers.CharField(max_length=MAX_WORD_LENGTH)
    word2 = serializers.CharField(max_length=MAX_WORD_LENGTH)
    rating = serializers.IntegerField(min_value=0, max_value=10)


class CampaignSettingsSerializer(serializers.ModelSerializer):
    examples = serializers.ListField(child=ExampleSerializer(), required=False, max_length=20)

    class Meta:
        model = Campaign
        fields = [
            *("name", "ratings_per_pair", "pairs_per_rater", "lease_minutes"),
            *("instructions", "examples", "simulated"),
        ]


class CampaignSerializer(CampaignSettingsSerializer):
    pair_set = Reference(PairSet)
    status = serializers.CharField(read_only=True, help_text="draft, open, paused, full or closed.")
    url = serializers.SerializerMethodField(help_text="The link for raters.")

    class Meta(CampaignSettingsSerializer.Meta):
        fields = [
            *("id", "project", "pair_set", "status", "code", "url", "scale_min", "scale_max"),
            *CampaignSettingsSerializer.Meta.fields,
            "created_at",
        ]
        read_only_fields = ["project", "scale_min", "scale_max"]

    def get_url(self, campaign: Campaign) -> str:
        return absolute_url(self.context["request"], campaign.rater_path)


class CloseSerializer(serializers.Serializer):
    wait = serializers.BooleanField(default=True, help_text="Let raters at work finish first.")


class ProgressSerializer(serializers.Serializer):
    status = serializers.CharField()
    pairs = serializers.IntegerField()
    target = serializers.IntegerField()
    counted = serializers.IntegerField()
    surplus = serializers.IntegerField()
    late = serializers.IntegerField()
    skipped = serializers.IntegerField()
    raters_finished = serializers.IntegerField()
    raters_at_work = serializers.IntegerField()
    raters_left = serializers.IntegerField()
    last_answer_at = serializers.DateTimeField(allow_null=True)


def _statistic() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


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
    undefined = serializers.DictField(
        child=serializers.CharField(), help_text="The reason for each null statistic."
    )
    pairs = PairSummarySerializer(many=True)


class RaterSerializer(serializers.ModelSerializer):
    state = serializers.CharField(source="batch.state")
    given = serializers.IntegerField()
    answered = serializers.IntegerField()

    class Meta:
        model = Rater
        fields = ["id", "pseudonym", "participant", "completion_code", "state", "given", "answered"]
