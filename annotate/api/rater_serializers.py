from copy import copy
from typing import Any

from rest_framework import serializers

from annotate.material.shapes import WordsSerializer
from projects.api.errors import ErrorSerializer
from projects.api.limits import LimitedList
from projects.api.terms import MeaningSerializer
from relatum.words import word_fault

_LARGEST = 2**63 - 1


def _printable(text: str) -> None:
    if fault := word_fault(text):
        raise serializers.ValidationError(f"The id {fault}.", code="bad_id")


class VisitorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="The last part of the campaign's link.")
    participant = serializers.CharField(
        max_length=200, validators=[_printable], help_text="Their id, or their invitation."
    )
    again = serializers.BooleanField(
        required=False, help_text="They have been turned away, or declined, and counted before."
    )


class JoinSerializer(VisitorSerializer):
    submission = serializers.CharField(max_length=200, required=False, validators=[_printable])
    secret = serializers.CharField(
        required=False,
        min_length=16,
        max_length=100,
        help_text="Random. Joining again with the same one gives the same token.",
    )
    consent = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=2**31 - 1,
        help_text="The version of the consent form that was agreed to.",
    )
    proof = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=2000,
        help_text="If a refusal had a `challenge`: ALTCHA's payload that solves it, in Base64.",
    )


class ItemSerializer(WordsSerializer):
    """Two words for each pair that the task shows at once."""

    id = serializers.IntegerField()
    instruction = serializers.CharField(required=False, help_text="An attention check.")
    replaces_skip = serializers.BooleanField(required=False, help_text="It makes up for a skip.")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        words = [name for name in fields if name.startswith("word")]
        meanings = (name.replace("word", "meaning") for name in words)
        return fields | {name: MeaningSerializer(required=False) for name in meanings}


class CheckStateSerializer(serializers.Serializer):
    awaits_check = serializers.BooleanField(
        help_text="The comprehension check has not been passed yet."
    )
    tries = serializers.IntegerField(help_text="How many have been used.")
    ended = serializers.BooleanField(
        help_text="The rater can only finish now, which gives the exit."
    )


class JoinedSerializer(CheckStateSerializer):
    token = serializers.CharField()
    can_revise = serializers.BooleanField(help_text="True for a rater's first token only.")
    has_begun = serializers.BooleanField()
    items = ItemSerializer(many=True)


class TrySerializer(serializers.Serializer):
    attempt = serializers.IntegerField(
        min_value=1, max_value=2, help_text="Guards against resends."
    )
    answers = LimitedList(
        child=serializers.IntegerField(min_value=0, max_value=100), max_length=100
    )


class StrictNumber(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return super().to_internal_value(data)


class AnswerSerializer(serializers.Serializer):
    item = serializers.IntegerField(min_value=0, max_value=_LARGEST)
    value = StrictNumber(
        required=False, allow_null=True, help_text="In a comparison: 1 or 2, for the closer pair."
    )
    skip = serializers.BooleanField(default=False)
    revision = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=_LARGEST
    )
    milliseconds = serializers.IntegerField(
        required=False, min_value=0, max_value=_LARGEST, help_text="The time taken to answer."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        """None has fields inside it. Building them afresh took a tenth of a rating's time."""
        return {name: copy(field) for name, field in self._declared_fields.items()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["skip"] == (attrs.get("value") is not None):
            raise serializers.ValidationError("Give either a value or skip.", code="value_or_skip")
        return attrs


class StoredSerializer(serializers.Serializer):
    stored = serializers.BooleanField()


class BrowserReportSerializer(serializers.Serializer):
    automated = serializers.BooleanField(help_text="`navigator.webdriver`.")
    real_input = serializers.BooleanField(
        allow_null=True, help_text="Whether a trusted event came while rating. Null if unknown."
    )


class LastAnswersSerializer(serializers.Serializer):
    browser = BrowserReportSerializer(required=False, help_text="Kept only if the rater was told.")
    background = LimitedList(
        child=serializers.CharField(max_length=500, allow_blank=True), required=False, max_length=20
    )
    comment = serializers.CharField(max_length=5000, allow_blank=True, required=False)


class WayOutSerializer(serializers.Serializer):
    outcome = serializers.CharField()
    code = serializers.CharField(help_text="Empty if this outcome has none.")
    url = serializers.CharField(help_text="Where to send the rater; empty if nowhere.")
    withdrawn = serializers.BooleanField(required=False)


class TurnedAwaySerializer(ErrorSerializer):
    exit = WayOutSerializer(required=False)
    challenge = serializers.DictField(required=False, help_text="ALTCHA's, for a proof of work.")


class AnsweredItemSerializer(ItemSerializer):
    value = serializers.FloatField(required=False, allow_null=True, help_text="Null for a skip.")
    revision = serializers.IntegerField(required=False)


class BatchSerializer(CheckStateSerializer):
    finished = serializers.BooleanField()
    items = AnsweredItemSerializer(many=True)


class SignedOutSerializer(serializers.Serializer):
    signed_out = serializers.BooleanField()
