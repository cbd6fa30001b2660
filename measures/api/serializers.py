import math
from itertools import islice
from typing import Any

import numpy as np
from rest_framework import serializers

from measures import import_settings, kinds
from measures.kinds.base import Setting, SourceKind
from measures.models import RegisteredMeasure, Source
from projects.api.base import Reference
from projects.api.limits import LimitedList
from projects.api.serializers import JobSerializer
from projects.api.tables import FormatSerializer
from projects.api.terms import WithMeanings
from projects.models import Project, Role, Upload
from relatum.measures.given_scores import GivenScores
from relatum.sources.folksonomy.layout import LAYOUTS
from relatum.sources.folksonomy.tag_cells import TAG_SEPARATORS
from relatum.terms import with_meaning
from relatum.words import MAX_ITEM_LENGTH, WordPair, normalise

KIND_CHOICES = list(kinds.choices().items())
"""So that the schema can give this list a name."""


def _setting_field(setting: Setting, kind: SourceKind) -> serializers.Field:
    help_text = f"For the kind {kind.key}. {setting.help}".strip()
    if setting.choices:
        choices = list(filter(None, setting.choices))
        return serializers.ChoiceField(choices, required=False, help_text=help_text)
    if setting.is_flag:
        return serializers.BooleanField(required=False, help_text=help_text)
    return _optional_text(help_text)


def _optional_text(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_null=True, max_length=500, help_text=help_text
    )


def _merges(*, required: bool) -> LimitedList:
    pair = LimitedList(child=serializers.CharField(max_length=1000), min_length=2, max_length=2)
    help_text = "Each a tag, and the tag that it is counted as."
    return LimitedList(child=pair, max_length=50_000, required=required, help_text=help_text)


class MergesSerializer(serializers.Serializer):
    merges = _merges(required=True)


class DuplicateSerializer(serializers.Serializer):
    tag = serializers.CharField()
    merge_into = serializers.CharField()
    uses = serializers.IntegerField()
    uses_of_other = serializers.IntegerField()
    differs_in = serializers.CharField(help_text="punctuation, ending or letter.")


class LayoutSerializer(FormatSerializer):
    layout = serializers.ChoiceField(LAYOUTS, required=False, allow_null=True)


class ImportSettingsSerializer(LayoutSerializer):
    """Those that name no kind are for a folksonomy."""

    user_column = _optional_text("By header, or by number from 1. Recognised if null.")
    tag_column = _optional_text("As user_column.")
    resource_column = _optional_text("As user_column.")
    tag_separator = serializers.ChoiceField(list(TAG_SEPARATORS), required=False, allow_null=True)
    max_post_tags = serializers.IntegerField(required=False, min_value=2, max_value=5000)
    lowercase = serializers.BooleanField(required=False)
    pattern = _optional_text("A regular expression that tags must match.")
    excluded_users = LimitedList(child=serializers.CharField(), required=False)
    top = serializers.IntegerField(required=False, min_value=1, max_value=10**7)
    merges = _merges(required=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {
            setting.name: _setting_field(setting, kind)
            for kind in kinds.SOURCE_KINDS.values()
            for setting in kind.settings
        }

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt filter must not pass as no filter.
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError(
                {name: ["No such setting."] for name in islice(unknown, 20)}, code="unknown_setting"
            )
        return super().to_internal_value(data)


class SourceSerializer(serializers.ModelSerializer):
    upload = Reference(Upload)
    names_upload = Reference(Upload, required=False, allow_null=True)
    resource_uploads = LimitedList(
        child=Reference(Upload),
        required=False,
        write_only=True,
        max_length=4,
        help_text="BibSonomy's bookmark and bibtex tables.",
    )
    settings = ImportSettingsSerializer(required=False)
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Source
        fields = [
            *("id", "project", "kind", "name", "upload", "names_upload", "settings"),
            *("resource_uploads", "parts", "job", "checksum", "report", "created_at"),
        ]
        read_only_fields = ["project", "parts", "checksum", "report"]
        extra_kwargs = {"name": {"required": False}, "kind": {"default": kinds.FOLKSONOMY.key}}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        kind = kinds.SOURCE_KINDS[attrs["kind"]]
        if not (kind.convert or kind is kinds.FOLKSONOMY):
            cause = "This kind is not made from an upload."
            raise serializers.ValidationError({"kind": cause})
        known = [one.name for one in kind.settings] if kind.convert else import_settings.DEFAULTS
        unknown = attrs.get("settings", {}).keys() - known
        if kind.convert:
            unknown |= {
                name for name in ("names_upload", "resource_uploads") if attrs.pop(name, None)
            }
        if unknown:
            raise serializers.ValidationError(
                dict.fromkeys(unknown, f"Not for the kind {kind.key}.")
            )
        return attrs


class CombinationSerializer(serializers.Serializer):
    parts = LimitedList(child=Reference(Source), max_length=20)
    name = serializers.CharField(max_length=60, required=False)


class ScoredPairSerializer(WithMeanings):
    word1 = serializers.CharField(max_length=MAX_ITEM_LENGTH)
    word2 = serializers.CharField(max_length=MAX_ITEM_LENGTH)
    score = serializers.FloatField(allow_null=True, help_text="Null if the pair is not covered.")

    def validate_score(self, score: float | None) -> float | None:
        if score is not None and not math.isfinite(score):
            raise serializers.ValidationError("A score must be a finite number, or null.")
        return score


class GivenScoresSerializer(serializers.Serializer):
    project = Reference(Project)
    name = serializers.CharField(max_length=60)
    scores = LimitedList(child=ScoredPairSerializer())

    def validate_scores(self, rows: list[dict[str, Any]]) -> GivenScores:
        covered = [row for row in rows if row["score"] is not None]
        if not covered:
            raise serializers.ValidationError("No pair has a score.")

        def term(row: dict[str, Any], side: int) -> str:
            word = normalise(row[f"word{side}"], lowercase=False)
            return with_meaning(word, row.get(f"meaning{side}"))

        pairs = [WordPair(term(row, 1), term(row, 2)) for row in covered]
        return GivenScores(pairs, np.array([row["score"] for row in covered]))


class PreviewRequestSerializer(LayoutSerializer):
    upload = Reference(Upload, Role.EDITOR)
    tag_column = _optional_text("By header, or by number from 1. Recognised if null.")


class PreviewSerializer(serializers.Serializer):
    form = serializers.CharField(source="table.form", help_text="Such as text, Excel or Parquet.")
    layout = serializers.CharField(source="layout.name")
    tag_separator = serializers.CharField(allow_null=True, help_text="Null if it must be given.")
    needs_tag_names = serializers.BooleanField(help_text="The tags are all numbers, maybe ids.")
    encoding = serializers.CharField(source="table.encoding")
    separator = serializers.CharField(source="table.separator_name")
    columns = serializers.ListField(source="table.columns", child=serializers.CharField())
    notes = serializers.ListField(source="table.notes", child=serializers.CharField())
    rows = serializers.ListField(help_text="Each a line number and its cells.")
    guessed = serializers.DictField(
        child=serializers.IntegerField(allow_null=True), help_text="Indexes into columns."
    )


class MeasureSerializer(serializers.ModelSerializer):
    source = Reference(Source)  # type: ignore[assignment]
    options = serializers.DictField(required=False)
    counts = Reference(
        Source, required=False, allow_null=True, help_text="Its words give the information content."
    )
    name = serializers.CharField(max_length=120, required=False)

    class Meta:
        model = RegisteredMeasure
        fields = ["id", "project", "name", "kind", "source", "options", "counts", "model_labelled"]
        read_only_fields = ["project"]


class OptionSerializer(serializers.Serializer):
    name = serializers.CharField()
    help = serializers.CharField()
    default = serializers.JSONField()
    choices = serializers.ListField(child=serializers.CharField())


class KindSerializer(serializers.Serializer):
    name = serializers.CharField()
    needs = serializers.CharField()
    description = serializers.CharField()
    usual = serializers.BooleanField(help_text="Whether a new source gets it automatically.")
    options = OptionSerializer(many=True)
