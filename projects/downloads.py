"""Tables and charts as responses."""

import io
from typing import IO, cast

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from relatum.files import results, write
from relatum.publishing.charts import chart as charts

TABLE_FILE_FORMATS = "|".join(write.MEDIA_TYPES)
CHART_FILE_FORMATS = "|".join(charts.MEDIA_TYPES)
_MEDIA_TYPES = write.MEDIA_TYPES | charts.MEDIA_TYPES
_MEDIA_TYPES |= {
    file_format: f"text/{name}; charset=utf-8"
    for file_format, name in {"txt": "plain", "tex": "x-tex", "html": "html"}.items()
}
_MEDIA_TYPES["zip"] = "application/zip"


def table_file_format(file_format: str) -> str:
    if file_format not in write.MEDIA_TYPES:
        raise Http404
    return file_format


def download(
    content: bytes, *, name: str, file_format: str, simulated: bool = False
) -> HttpResponse:
    filename = f"{slugify(name) or 'relatum'}{'-simulated' * simulated}.{file_format}"
    return HttpResponse(
        content,
        content_type=_MEDIA_TYPES[file_format],
        headers={"Content-Disposition": content_disposition_header(True, filename) or ""},
    )


def download_file(
    file: IO[bytes], *, name: str, file_format: str, simulated: bool = False
) -> HttpResponse:
    """As `download`, and without holding a large file in memory."""
    if isinstance(file, io.BytesIO):
        return download(file.getvalue(), name=name, file_format=file_format, simulated=simulated)
    named = download(b"", name=name, file_format=file_format, simulated=simulated)
    response = FileResponse(file, content_type=named["Content-Type"])
    response["Content-Disposition"] = named["Content-Disposition"]
    return cast(HttpResponse, response)


def download_stream(file: IO[bytes], name: str) -> FileResponse:
    return FileResponse(file, as_attachment=True, filename=name)


def table_response(table: results.ResultTable, *, name: str, file_format: str) -> HttpResponse:
    if file_format not in results.STYLES:
        raise Http404
    return download(
        table.render(file_format), name=name, file_format=file_format, simulated=table.simulated
    )


def chart_response(
    request: HttpRequest, chart: charts.Chart, *, name: str, file_format: str
) -> HttpResponse:
    """A file for a paper or, with `?screen=wide` or `narrow`, an image that follows dark mode."""
    if file_format not in charts.MEDIA_TYPES:
        raise Http404
    if file_format != "svg" or "screen" not in request.GET:
        return download(
            chart.render(file_format), name=name, file_format=file_format, simulated=chart.simulated
        )
    narrow = request.GET["screen"] == "narrow"
    return screen_image(chart.render(file_format, narrow=narrow, themed=True))


def screen_image(svg: bytes) -> HttpResponse:
    # Pages put the state of the data into the address, so a cached image is never out of date.
    headers = {
        "Cache-Control": "private, max-age=3600",
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    }
    return HttpResponse(svg, content_type=charts.MEDIA_TYPES["svg"], headers=headers)
