"""A result as a notebook shows it: the answer, a short table and a chart."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice
from textwrap import fill
from typing import Any

from tabulate import tabulate

from relatum.display import as_shown
from relatum.errors import RelatumError
from relatum.files.frames import make_frame
from relatum.publishing.charts.chart import Chart

Rows = Callable[[], Iterable[Sequence[Any]]]
_ROWS_SHOWN = 5


@dataclass(frozen=True)
class View:
    sentences: Sequence[str]
    header: Sequence[str]
    rows: Rows
    """These two make the data frame."""
    summary: Sequence[Sequence[Any]] = ()
    """A header and rows to show. By default, the frame's first."""
    draw: Callable[[], Chart] | None = None

    def frame(self, backend: str | None) -> Any:
        return make_frame(self.header, list(self.rows()), backend)

    def chart(self) -> Chart:
        if self.draw is None:
            raise RelatumError("This result has nothing to draw.", code="no_chart")
        return self.draw()

    def text(self) -> str:
        header, *rows = self._shown()
        table = tabulate(rows, header, tablefmt="plain", disable_numparse=True) if rows else ""
        said = "\n".join(fill(one, 100, break_on_hyphens=False) for one in self.sentences if one)
        return f"{said}\n\n{table}".strip()

    def html(self) -> str:
        header, *rows = self._shown()
        parts = [f"<p>{escape(one)}</p>" for one in self.sentences if one]
        parts += [tabulate(rows, header, tablefmt="html", disable_numparse=True)] * bool(rows)
        if self.draw:  # As an image, so that its styles stay its own.
            drawn = b64encode(self.draw().render("svg")).decode()
            parts.append(f'<img alt="A chart of it" src="data:image/svg+xml;base64,{drawn}">')
        return f"<div>{''.join(parts)}</div>"

    def _shown(self) -> list[list[str]]:
        rows = self.summary or [self.header, *islice(self.rows(), _ROWS_SHOWN)]
        return [list(map(as_shown, row)) for row in rows]
