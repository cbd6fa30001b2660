"""Downloads that the pages and the API share."""

import io
from typing import IO

from django.http import Http404, HttpRequest, HttpResponse

from evaluation.actions import publishing
from evaluation.models import Analysis, Benchmark
from evaluation.queries.benchmarks import is_small, refuse_if_retired
from evaluation.queries.contrasts import CONTRAST_CHART, Comparison
from evaluation.queries.exports import benchmark_file, leaderboard_file, ratings_file
from evaluation.queries.results import analysis_result
from evaluation.queries.word_lists import SYNONYMS, word_list_file
from measures.models import RegisteredMeasure
from projects.downloads import (
    chart_response,
    download,
    download_file,
    table_file_format,
    table_response,
)
from projects.pages import site_address
from projects.stored_files import StoredFile
from relatum.publishing.analysis import analysis_page, figures

_FEW_PAIRS = 1_000
"""Visitors can ask for a public file of scores, so only a short one is written in the request."""


def bundle_response(request: HttpRequest, benchmark: Benchmark) -> HttpResponse:
    content = publishing.bundle(benchmark=benchmark, site=site_address(request))
    name = f"{publishing.publication_of(benchmark).title} v{benchmark.version}"
    return download(content, name=name, file_format="zip", simulated=benchmark.simulated)


def analysis_response(
    request: HttpRequest, analysis: Analysis, part: str, file_format: str
) -> HttpResponse:
    """A table or figure by its key, or the whole `study` as `html`."""
    result, name = analysis_result(analysis), f"{analysis.source} {part}"
    if (part, file_format) == ("study", "html"):
        return download(
            analysis_page(result), name=name, file_format=file_format, simulated=result.simulated
        )
    if figure := figures(result).get(part):
        return chart_response(request, figure[1], name=name, file_format=file_format)
    for table in result.tables:
        if table.key == part:
            return table_response(table, name=name, file_format=file_format)
    raise Http404


def word_list_response(
    measure: RegisteredMeasure, file_format: str, threshold: float | None
) -> HttpResponse:
    """The closest words under `measure` as a table or, in txt, as synonyms above `threshold`."""
    is_table = file_format != SYNONYMS
    content = word_list_file(
        measure, table_file_format(file_format) if is_table else SYNONYMS, threshold
    )
    name = f"{measure.name} {'closest words' if is_table else 'synonyms'}"
    return download(content, name=name, file_format=file_format)


def comparison_chart_response(
    request: HttpRequest, comparison: Comparison, file_format: str
) -> HttpResponse:
    result = comparison.contrast(in_brief=True)
    name = f"{result.first.name[:60]} against {result.second.name[:60]}"
    return CONTRAST_CHART.respond(
        request, comparison.benchmark, *comparison.how, name=name, file_format=file_format
    )


def benchmark_download(
    benchmark: Benchmark, what: str, file_format: str, *, name: str
) -> HttpResponse:
    """`what` is one of `BENCHMARK_FILES`."""
    refuse_if_retired(benchmark)
    if what == "leaderboard":
        content: IO[bytes] = io.BytesIO(leaderboard_file(benchmark, file_format))
    else:
        content = _STORED[what].open(benchmark, file_format)
    return download_file(content, name=name, file_format=file_format, simulated=benchmark.simulated)


_STORED = {
    "benchmark": StoredFile[Benchmark](
        "scores file", benchmark_file, is_quick=lambda one, _: one.summary["pairs"] <= _FEW_PAIRS
    ),
    "ratings": StoredFile[Benchmark]("frozen ratings file", ratings_file, is_quick=is_small),
}
BENCHMARK_FILES = (*_STORED, "leaderboard")
