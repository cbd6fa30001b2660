"""A file in a request, with corrections to how it is read."""

from typing import Any

from rest_framework import serializers

from projects.actions.uploads import read_once
from projects.api.limits import LimitedDict, LimitedList
from relatum.files.cells import SEPARATORS
from relatum.files.numbers import DECIMAL_MARKS
from relatum.files.table import TableFormat
from relatum.judgments.ratings.read import SHAPES


class FormatSerializer(serializers.Serializer):
    encoding = serializers.CharField(required=False, allow_null=True, help_text="Detected if null.")
    separator = serializers.ChoiceField(list(SEPARATORS), required=False, allow_null=True)
    header = serializers.BooleanField(required=False, allow_null=True)


class DecimalSerializer(FormatSerializer):
    decimal = serializers.ChoiceField(
        list(DECIMAL_MARKS), required=False, allow_null=True, help_text="Settles what 1,204 means."
    )


class TableSerializer(DecimalSerializer):
    """Its validated data hold the corrections as one `table_format`."""

    columns = LimitedDict(
        child=serializers.CharField(),
        required=False,
        help_text="For a role such as word1, its column. In a form: columns.word1=3.",
    )
    shape = serializers.ChoiceField(
        list(SHAPES), required=False, allow_null=True, help_text="For ratings."
    )
    missing = LimitedList(
        child=serializers.CharField(),
        required=False,
        help_text="Codes that stand for no rating or score. With `none`, every number counts.",
    )
    without = LimitedList(
        child=serializers.CharField(),
        required=False,
        help_text="For ratings: columns to leave out.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        corrections = {name: attrs.pop(name) for name in vars(TableFormat()) if name in attrs}
        return attrs | {"table_format": TableFormat(**corrections)}


class TableFileSerializer(TableSerializer):
    file = serializers.FileField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return super().validate(attrs | {"file": read_once(attrs["file"])})
