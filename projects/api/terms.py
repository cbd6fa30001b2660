"""Words with their meanings, in requests and answers."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from relatum.terms import from_stored, meaning_of, meanings_as_json


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


class MeaningSerializer(serializers.Serializer):
    definition = _text("What it means.")
    concept = _text("Its id in a taxonomy.")

    def get_fields(self) -> dict[str, serializers.Field]:
        # A serializer has an attribute of this name.
        return super().get_fields() | {"context": _text("A sentence with it, as in a [[bank]].")}


class TermSerializer(MeaningSerializer):
    word = serializers.CharField()

    def to_representation(self, term: str) -> dict[str, Any]:
        return {"word": term, **meaning_of(term)}


@extend_schema_field({"oneOf": [{"type": "string"}, {"$ref": "#/components/schemas/Term"}]})
class TermField(serializers.CharField):
    """A word, or an object with the word and its meaning."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if isinstance(data, dict):
            return from_stored(TermSerializer().run_validation(data))
        return super().run_validation(data)


def meaning() -> MeaningSerializer:
    return MeaningSerializer(required=False, allow_null=True, help_text="Only if it has one.")


class WithMeanings(serializers.Serializer):
    """For a serializer of `word1` and `word2`."""

    meaning1, meaning2 = meaning(), meaning()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        words = [
            instance[name] if isinstance(instance, dict) else getattr(instance, name)
            for name in ("word1", "word2")
        ]
        kept = {name: one for name, one in shown.items() if one or not name.startswith("meaning")}
        return kept | meanings_as_json(words)
