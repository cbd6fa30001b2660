"""Downloads that the pages and the API share."""

from django.http import HttpRequest, HttpResponse

from evaluation.actions import publishing
from evaluation.models import Benchmark
from projects.downloads import download
from projects.pages import site_address


def bundle_response(request: HttpRequest, benchmark: Benchmark) -> HttpResponse:
    content = publishing.bundle(benchmark=benchmark, site=site_address(request))
    name = f"{publishing.publication_of(benchmark).title} v{benchmark.version}"
    return download(content, name=name, file_format="zip", simulated=benchmark.simulated)
