"""The files of an analysis: each table and figure alone, and all on one self-contained page."""

from base64 import b64encode
from html import escape

from relatum.evaluation.analysis.analysis import Analysis
from relatum.files.results import ResultTable
from relatum.publishing.charts.agreement import deviation_chart
from relatum.publishing.charts.chart import ACCENT, GRID, INK, MUTED, Chart

INTRODUCTION = (
    "The analysis of the Bib100 paper, repeated on this folksonomy. Tables are numbered as in "
    "that paper, whose table 7 only quotes other work."
)
FIGURE_CAPTION = "Pairs by ascending mean rating, with the standard deviation of their ratings."
_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; color: {INK}; background: white; max-width: 56rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }}
h2 {{ font-size: 1.15rem; margin: 2.5rem 0 .5rem }}
div {{ overflow-x: auto }}
table {{ border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }}
th, td {{ padding: .35rem .6rem; border-bottom: 1px solid {GRID}; text-align: right }}
thead th {{ border-bottom-color: {INK} }}
th:first-child {{ text-align: left; padding-left: 0 }}
tbody th {{ font-weight: 400 }}
td {{ white-space: nowrap }}
p, small {{ color: {MUTED}; font-size: .875rem }}
a {{ color: {ACCENT}; margin-left: .5rem }}
img {{ width: 100% }}
section {{ break-inside: avoid }}
@media print {{ a {{ display: none }} }}
"""


def label(table: ResultTable) -> str:
    return table.key.replace("-", " ").capitalize()


def figures(analysis: Analysis) -> dict[str, tuple[str, Chart]]:
    """By key, the name of each figure's benchmark and its chart."""
    return {
        "figure-1" + f"-{at}" * (at > 1): (benchmark.name, deviation_chart(benchmark))
        for at, benchmark in enumerate(analysis.figures, 1)
    }


def analysis_page(analysis: Analysis) -> bytes:
    title = escape(f"Analysis of {analysis.name}")
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><main><h1>{title}</h1>",
        f"<p>{escape(INTRODUCTION)} Made with Relatum {escape(analysis.library_version)}.</p>",
        *(f"<p><b>{escape(note)}</b></p>" for note in analysis.notes),
        *map(_table, analysis.tables),
        *(_figure(key, *figure) for key, figure in figures(analysis).items()),
        "</main></html>\n",
    ]
    return "\n".join(parts).encode()


def _table(table: ResultTable) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    body = "\n".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(x)}{f' <small>({n})</small>' * bool(n)}</td>" for x, n in cells)
        + "</tr>"
        for (name, _), *cells in table.shown
    )
    return (
        f"<section><h2>{label(table)}. {escape(table.title)}</h2>"
        f'<div tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
        f"<p>{escape(table.caption)} {_link(table, table.key, 'csv', 'CSV')}"
        f"{_link(table, table.key, 'tex', 'LaTeX')}</p></section>"
    )


def _figure(key: str, name: str, chart: Chart) -> str:
    image = _embedded(chart.render("svg"), "image/svg+xml")
    return (
        f"<section><h2>Figure 1. Ratings of {escape(name)}</h2>"
        f'<img alt="{FIGURE_CAPTION}" src="{image}">'
        f"<p>{FIGURE_CAPTION} {_link(chart, key, 'csv', 'CSV')}</p></section>"
    )


def _link(part: ResultTable | Chart, key: str, file_format: str, text: str) -> str:
    address = _embedded(part.render(file_format), "text/plain;charset=utf-8")
    return f'<a download="{key}.{file_format}" href="{address}">{text}</a>'


def _embedded(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
