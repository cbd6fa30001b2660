from decimal import Decimal

from rest_framework import serializers

from annotate.models import Event, Rater
from projects.api.limits import LimitedList


def _number(help_text: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=help_text)


class TallySerializer(serializers.Serializer):
    passed = serializers.IntegerField()
    total = serializers.IntegerField()


class FlagSerializer(serializers.Serializer):
    code = serializers.CharField()
    reason = serializers.CharField()
    explanation = serializers.CharField(help_text="Of a sign of automation; otherwise empty.")


class RaterSerializer(serializers.Serializer):
    id = serializers.CharField(source="rater.id")
    pseudonym = serializers.CharField(source="rater.pseudonym")
    state = serializers.CharField(source="rater.batch.state")
    outcome = serializers.CharField(source="rater.outcome")
    excluded = serializers.BooleanField(source="rater.excluded")
    withdrawn_at = serializers.DateTimeField(source="rater.withdrawn_at", allow_null=True)
    given = serializers.IntegerField()
    answered = serializers.IntegerField()
    skipped = serializers.IntegerField()
    seconds = _number("From joining to the end.")
    pace = _number("Seconds an answer.")
    attention = TallySerializer()
    gold = TallySerializer()
    spread = _number("The standard deviation of their ratings.")
    consistency = _number("The mean gap on repeats; for comparisons, the share that changed.")
    agreement = _number("Spearman with the others; for comparisons, the share that follows them.")
    model = serializers.DictField(allow_null=True, help_text="Their offset, slope and noise.")
    flags = FlagSerializer(many=True)
    browser = serializers.DictField(
        source="rater.browser", allow_null=True, help_text="Its `automated` and `real_input`."
    )
    background = serializers.ListField(source="rater.background", child=serializers.CharField())
    comment = serializers.CharField(source="rater.comment")


class PaymentSerializer(serializers.Serializer):
    id = serializers.CharField(source="rater.id")
    participant = serializers.CharField(source="rater.participant")
    submission = serializers.CharField(source="rater.submission")
    outcome = serializers.CharField(source="rater.outcome")
    code = serializers.CharField()
    minutes = serializers.FloatField(allow_null=True)
    pay = serializers.CharField(source="rater.pay")
    needs_review = serializers.BooleanField()
    bonus = serializers.DecimalField(9, 2, source="rater.bonus")
    remark = serializers.CharField(help_text="Why its bonus is not paid, or may be a mistake.")
    reward = serializers.DecimalField(9, 2, source="rater.reward", allow_null=True)
    currency = serializers.CharField(source="rater.currency")
    consent_version = serializers.IntegerField(source="rater.consent.version", allow_null=True)
    consented_at = serializers.DateTimeField(source="rater.consented_at", allow_null=True)
    withdrawn_at = serializers.DateTimeField(source="rater.withdrawn_at", allow_null=True)


class PaySummarySerializer(serializers.Serializer):
    approved = serializers.IntegerField()
    declined = serializers.IntegerField()
    to_review = serializers.IntegerField()
    median_minutes = serializers.FloatField(allow_null=True)
    hourly = _number("The reward over the median time.")
    below_minimum = serializers.BooleanField()
    top_up = serializers.DecimalField(
        None, 2, allow_null=True, help_text="The most that an approved rater still lacks."
    )
    top_up_total = serializers.DecimalField(None, 2, help_text="What they lack together.")
    bonuses = serializers.DecimalField(None, 2)
    total = serializers.DecimalField(
        None, 2, allow_null=True, help_text="Null without a reward, or with several currencies."
    )
    totals = serializers.DictField(
        child=serializers.DecimalField(None, 2), help_text="By currency."
    )
    review_by = serializers.DateTimeField(
        allow_null=True, help_text="When the recruiter starts to approve what you have not."
    )


class ChosenSerializer(serializers.Serializer):
    ids = LimitedList(child=serializers.CharField(), max_length=10_000)


class DecisionSerializer(ChosenSerializer):
    reason = serializers.CharField(max_length=500, allow_blank=True, required=False)


class PayDecisionSerializer(DecisionSerializer):
    pay = serializers.ChoiceField(Rater.Pay.choices, allow_blank=True, required=False)
    bonus = serializers.DecimalField(9, 2, min_value=Decimal(0), required=False)
    reward = serializers.DecimalField(9, 2, min_value=Decimal(0), required=False)


class TopUpSerializer(serializers.Serializer):
    total = serializers.DecimalField(
        15, 2, help_text="The summary's `top_up_total`, to confirm it."
    )


class OneRaterSerializer(serializers.Serializer):
    id = serializers.CharField()


class ChangedSerializer(serializers.Serializer):
    changed = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), required=False)


class EventSerializer(serializers.ModelSerializer):
    rater = serializers.CharField(source="rater.pseudonym", allow_null=True)
    by = serializers.CharField(allow_null=True)

    class Meta:
        model = Event
        fields = ["created_at", "by", "action", "rater", "detail"]


class NamesSerializer(serializers.Serializer):
    names = LimitedList(child=serializers.CharField())


class InviteeSerializer(serializers.Serializer):
    id = serializers.CharField()
    name = serializers.CharField()
    url = serializers.CharField()
