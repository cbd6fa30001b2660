"""A parser and fields that refuse bad input in a time that does not grow with how bad it is."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MAX_DEPTH = 20
MAX_ERRORS = 10


class ShallowJSONParser(JSONParser):
    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        too_deep = ParseError(f"JSON may be nested at most {MAX_DEPTH} levels deep.")
        try:
            data = super().parse(stream, *args, **kwargs)
        except RecursionError:
            raise too_deep from None
        level: list[Any] = [data]
        for _ in range(MAX_DEPTH):
            lists = (x.values() if type(x) is dict else x for x in level if type(x) in (dict, list))
            level = [inner for one in lists for inner in one if type(inner) in (dict, list)]
        if level:
            raise too_deep
        return data


class LimitedList(serializers.ListField):
    """Checks its length before its items, and stops after a few wrong ones."""

    def run_child_validation(self, data: Any) -> list[Any]:
        if self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return list(_validated(self.child, enumerate(data)).values())


class LimitedDict(serializers.DictField):
    """Stops after a few wrong values."""

    def run_child_validation(self, data: Mapping[Any, Any]) -> dict[str, Any]:
        return _validated(self.child, ((str(key), value) for key, value in data.items()))


def _validated(child: Any, items: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    valid, errors = {}, {}
    for key, item in items:
        try:
            valid[key] = child.run_validation(item)
        except serializers.ValidationError as error:
            errors[key] = error.detail
            if len(errors) == MAX_ERRORS:
                break
    if errors:
        raise serializers.ValidationError(errors)
    return valid
