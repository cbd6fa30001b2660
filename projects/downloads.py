"""Tables and charts as responses."""

from typing import IO

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from relatum.files import results, write
from relatum.publishing.charts import chart as charts

TABLE_STYLES = "|".join(write.MEDIA_TYPES)
CHART_STYLES = "|".join(charts.MEDIA_TYPES)
_MEDIA_TYPES = write.MEDIA_TYPES | charts.MEDIA_TYPES
_MEDIA_TYPES |= {
    style: f"text/{name}; charset=utf-8"
    for style, name in {"txt": "plain", "tex": "x-tex", "html": "html"}.items()
}
_MEDIA_TYPES["zip"] = "application/zip"


def table_style(style: str) -> str:
    if style not in write.MEDIA_TYPES:
        raise Http404
    return style


def download(content: bytes, *, name: str, style: str, simulated: bool = False) -> HttpResponse:
    filename = f"{slugify(name) or 'relatum'}{'-simulated' * simulated}.{style}"
    return HttpResponse(
        content,
        content_type=_MEDIA_TYPES[style],
        headers={"Content-Disposition": content_disposition_header(True, filename) or ""},
    )


def download_stream(file: IO[bytes], name: str) -> FileResponse:
    return FileResponse(file, as_attachment=True, filename=name)


def table_response(table: results.ResultTable, *, name: str, style: str) -> HttpResponse:
    if style not in results.STYLES:
        raise Http404
    return download(table.render(style), name=name, style=style, simulated=table.simulated)


def chart_response(
    request: HttpRequest, chart: charts.Chart, *, name: str, style: str
) -> HttpResponse:
    """A file for a paper or, with `?screen=wide` or `narrow`, an image that follows dark mode."""
    if style not in charts.MEDIA_TYPES:
        raise Http404
    if style != "svg" or "screen" not in request.GET:
        return download(chart.render(style), name=name, style=style, simulated=chart.simulated)
    image = chart.render(style, narrow=request.GET["screen"] == "narrow", themed=True)
    # Pages put the state of the data into the address, so a cached image is never out of date.
    headers = {
        "Cache-Control": "private, max-age=3600",
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    }
    return HttpResponse(image, content_type=charts.MEDIA_TYPES[style], headers=headers)
