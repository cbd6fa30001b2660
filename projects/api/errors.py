"""Every API error is {"code", "detail"}. Invalid input adds "reason", and often "fields"."""

from http import HTTPStatus
from itertools import islice
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from projects.errors import Refusal
from relatum.errors import RelatumError

_MOST_MESSAGES, _LONGEST_MESSAGE = 20, 1000


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    reason = serializers.CharField(required=False, help_text="For the code `invalid`: which fault.")
    detail = serializers.CharField()


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # That module loads these settings.

    if isinstance(error, Refusal):
        return Response(error.as_json(), error.status)
    if isinstance(error, RelatumError):
        found = {"code": "invalid", "reason": error.code, "detail": str(error)}
        return Response(found, HTTPStatus.BAD_REQUEST)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = _shortened(response.data)
        found = {"code": "invalid", "reason": first_code(response.data)}
        response.data = found | {"detail": flat_errors(fields), "fields": fields}
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": _shortened(detail)}
    return response


def _shortened(errors: Any) -> Any:
    """Messages can repeat what was sent, so only the first few, and their first words, are kept."""
    if isinstance(errors, dict):
        first = islice(errors.items(), _MOST_MESSAGES)
        return {_shortened(name): _shortened(inner) for name, inner in first}
    if isinstance(errors, list):
        return [_shortened(inner) for inner in errors[:_MOST_MESSAGES]]
    return errors[:_LONGEST_MESSAGE] if isinstance(errors, str) else errors


def first_code(errors: Any) -> str:
    """The code of the first of a serializer's errors, which may be nested."""
    if isinstance(errors, dict | list):
        inner = errors.values() if isinstance(errors, dict) else errors
        return first_code(next(filter(None, inner), None))
    return getattr(errors, "code", None) or "invalid"


def flat_errors(errors: Any) -> str:
    if isinstance(errors, dict):
        return " ".join(
            flat_errors(inner) if name == "non_field_errors" else f"{name}: {flat_errors(inner)}"
            for name, inner in errors.items()
        )
    return " ".join(map(flat_errors, errors)) if isinstance(errors, list) else str(errors)
