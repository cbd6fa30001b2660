"""Every API error is {"code", "detail"}, with "fields" when the request's fields are at fault."""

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
    detail = serializers.CharField()


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # That module loads these settings.

    if isinstance(error, Refusal):
        return Response(error.as_json(), error.status)
    if isinstance(error, RelatumError):
        return Response({"code": "invalid", "detail": str(error)}, HTTPStatus.BAD_REQUEST)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = _shortened(response.data)
        response.data = {"code": "invalid", "detail": flat_errors(fields), "fields": fields}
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


def flat_errors(errors: Any) -> str:
    if isinstance(errors, dict):
        return " ".join(
            flat_errors(inner) if name == "non_field_errors" else f"{name}: {flat_errors(inner)}"
            for name, inner in errors.items()
        )
    return " ".join(map(flat_errors, errors)) if isinstance(errors, list) else str(errors)
