"""The shapes of a campaign's lists and maps. Forms and the API check them with the same rules."""

from typing import Any

from django.core.validators import URLValidator
from rest_framework import serializers

from annotate.material.wording import COMMON, NEEDED_PLACEHOLDERS, fill
from annotate.recruiters.exits import OUTCOMES, with_id_placeholder
from projects.api.limits import LimitedDict, LimitedList
from relatum.errors import quoted
from relatum.judgments.kinds import KINDS
from relatum.judgments.material import word_names
from relatum.words import MAX_ITEM_LENGTH

MAX_POINT = 10
MAX_TEXT_LENGTH = 5000


def _point() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_POINT, required=False)


class WordsSerializer(serializers.Serializer):
    """Two words for each pair that the task shows at once, from closest to furthest."""

    def get_fields(self) -> dict[str, serializers.Field]:
        names = word_names(max(kind.size for kind in KINDS.values()))
        words = {
            name: serializers.CharField(max_length=MAX_ITEM_LENGTH, required=at < 2)
            for at, name in enumerate(names)
        }
        return words | super().get_fields()


class ExampleSerializer(WordsSerializer):
    rating = _point()


class GoldSerializer(WordsSerializer):
    low, high = _point(), _point()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("low", 0) > attrs.get("high", MAX_POINT):
            raise serializers.ValidationError(
                "The lowest accepted rating is above the highest.", code="low_above_high"
            )
        return attrs


class PracticeSerializer(GoldSerializer):
    feedback = serializers.CharField(max_length=500, allow_blank=True, required=False)


class QuestionSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=500)
    options = LimitedList(
        child=serializers.CharField(max_length=200), max_length=30, required=False
    )


class CheckSerializer(QuestionSerializer):
    answer = serializers.IntegerField(min_value=0, help_text="The right option, counted from 0.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.get("options", [])) < max(attrs["answer"] + 1, 2):
            raise serializers.ValidationError(
                "It needs two options or more, and a right one.", code="too_few_options"
            )
        return attrs


class ExitSerializer(serializers.Serializer):
    code = serializers.CharField(max_length=100, allow_blank=True, required=False)
    url = serializers.CharField(
        max_length=1000,
        allow_blank=True,
        required=False,
        help_text="{id} stands for the participant's id, and {code} for the code.",
    )

    def validate_url(self, url: str) -> str:
        if url:
            URLValidator(["http", "https"])(fill(url, {"id": "x", "code": "x"}))
        return with_id_placeholder(url)


class Map(LimitedDict):
    """An object that may hold only the given keys."""

    def __init__(self, keys: list[str], child: serializers.Field, **kwargs: Any) -> None:
        self.keys = keys
        super().__init__(child=child, **kwargs)

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        for key in data.keys() - self.keys if isinstance(data, dict) else ():
            cause = f"{quoted(key)} is not one of {', '.join(self.keys)}."
            raise serializers.ValidationError(cause, code="unknown_key")
        return super().to_internal_value(data)


def _keep_placeholders(texts: dict[str, str]) -> None:
    own = ((k, x) for kind in KINDS.values() for k, xs in kind.placeholders.items() for x in xs)
    for key, needed in (*NEEDED_PLACEHOLDERS.items(), *own):
        if needed not in (texts.get(key) or needed):
            raise serializers.ValidationError(
                f"The text “{key}” must hold {needed}.", code="placeholder_missing"
            )


def _list(shape: type[serializers.Serializer], most: int, **more: Any) -> serializers.Field:
    return LimitedList(child=shape(), max_length=most, required=False, **more)


class MaterialSerializer(serializers.Serializer):
    texts = Map(
        [*COMMON, *(key for kind in KINDS.values() for key in kind.text_labels)],
        serializers.CharField(max_length=MAX_TEXT_LENGTH, allow_blank=True),
        validators=[_keep_placeholders],
        required=False,
        help_text="Replacements for the template's texts; see the campaign's `wording`.",
    )
    labels = Map(
        [str(point) for point in range(MAX_POINT + 1)],
        serializers.CharField(max_length=40),
        required=False,
        help_text="Labels for points of the scale.",
    )
    exits = Map(list(OUTCOMES), ExitSerializer(), required=False)
    examples = _list(ExampleSerializer, 20, allow_null=True, help_text="Null for the template's.")
    practice = _list(PracticeSerializer, 20)
    gold = _list(GoldSerializer, 200)
    comprehension = _list(CheckSerializer, 10)
    background = _list(QuestionSerializer, 20)
