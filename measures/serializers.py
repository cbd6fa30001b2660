from typing import Any

from rest_framework import serializers

from measures.models import RegisteredMeasure, Source
from projects.api.base import Reference
from projects.api.serializers import JobSerializer
from projects.models import Role, Upload
from relatum.tables.cells import SEPARATORS


def _optional_text(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_null=True, max_length=500, help_text=help_text
    )


class FormatSerializer(serializers.Serializer):
    encoding = _optional_text("Detected if null.")
    separator = serializers.ChoiceField(list(SEPARATORS), required=False, allow_null=True)
    header = serializers.BooleanField(required=False, allow_null=True)


class ImportSettingsSerializer(FormatSerializer):
    user_column = _optional_text("By header, or by number from 1. Recognised if null.")
    tag_column = _optional_text("As user_column.")
    resource_column = _optional_text("As user_column.")
    lowercase = serializers.BooleanField(required=False)
    pattern = _optional_text("A regular expression that tags must match.")
    excluded_users = serializers.ListField(child=serializers.CharField(), required=False)
    top = serializers.IntegerField(required=False, min_value=1, max_value=10**7)

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt filter must not pass as no filter.
        if isinstance(data, dict) and (strange := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({name: ["No such setting."] for name in strange})
        return super().to_internal_value(data)


class SourceSerializer(serializers.ModelSerializer):
    upload = Reference(Upload)
    names_upload = Reference(Upload, required=False, allow_null=True)
    settings = ImportSettingsSerializer(required=False)
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Source
        fields = [
            *("id", "project", "kind", "name", "upload", "names_upload", "settings"),
            *("job", "checksum", "report", "created_at"),
        ]
        read_only_fields = ["project", "kind", "checksum", "report"]
        extra_kwargs = {"name": {"required": False}}


class PreviewRequestSerializer(FormatSerializer):
    upload = Reference(Upload, Role.EDITOR)


class PreviewSerializer(serializers.Serializer):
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
    name = serializers.CharField(max_length=120, required=False)

    class Meta:
        model = RegisteredMeasure
        fields = ["id", "project", "name", "kind", "source", "options"]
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
    options = OptionSerializer(many=True)
