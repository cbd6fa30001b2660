"""What a visitor gets when no view answered: a page, or JSON in the API."""

import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from projects.errors import Refusal
from projects.outages import as_outage
from projects.pages import is_api


def server_error(request: HttpRequest) -> HttpResponse:
    outage = as_outage(sys.exception())
    cause = "The fault is on the server, and its log has the details. Please try again."
    refusal = outage or Refusal("server", cause, status=HTTPStatus.INTERNAL_SERVER_ERROR)
    if is_api(request):
        response: HttpResponse = JsonResponse(refusal.as_json(), status=refusal.status)
    else:
        # Without the request, whose user would be looked up in the database.
        page = render_to_string("500.html", {"cause": refusal, "passes": bool(outage)})
        response = HttpResponse(page, status=refusal.status)
    if outage:
        response["Retry-After"] = 5
        if request.method == "GET":
            response["Refresh"] = 5  # A rater who arrives now gets the study without doing a thing.
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return JsonResponse(
            {"code": "not_found", "detail": "The API has no such route."}, status=404
        )
    return defaults.page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        cause = "The request is malformed, or names a host that this site does not answer to."
        return JsonResponse({"code": "bad_request", "detail": cause}, status=400)
    return defaults.bad_request(request, exception)
