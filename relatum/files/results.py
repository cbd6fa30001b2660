"""A captioned table of results, for pages, spreadsheets and papers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from relatum.errors import unknown
from relatum.estimate import Interval
from relatum.files.latex import as_latex, stand_ins
from relatum.files.write import Cell, write_table

STYLES = ("csv", "tex")
SIMULATED = "Some of these scores come from simulated raters, so they are not a real result."


@dataclass(frozen=True)
class ResultTable:
    """The first column names the rows."""

    key: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    pairs: Sequence[Sequence[int | None]] = ()
    """If given, the number of pairs behind each cell after the first."""
    simulated: bool = False
    intervals: Sequence[Sequence[Interval | None]] = ()
    """If given, the 95% interval of each cell after the first. LaTeX shows them."""

    @property
    def caption(self) -> str:
        return f"{self.note} {SIMULATED * self.simulated}".strip()

    @property
    def shown(self) -> list[list[tuple[str, str]]]:
        """Each cell as text, with its number of pairs or nothing."""
        counts = self.pairs or [[None] * (len(self.header) - 1)] * len(self.rows)
        return [
            [
                (_text(x), "" if n is None else f"{n:,}")
                for x, n in zip(row, [None, *ns], strict=True)
            ]
            for row, ns in zip(self.rows, counts, strict=True)
        ]

    @property
    def plain(self) -> list[list[str]]:
        return [[f"{text} ({n})" if n else text for text, n in row] for row in self.shown]

    def render(self, file_format: str) -> bytes:
        """`csv` with every digit, or `tex` for the booktabs package."""
        if file_format not in STYLES:
            raise unknown("table format", file_format, STYLES)
        if file_format == "tex":
            return self._latex().encode()
        header, rows = self.header, self.rows
        if self.pairs:
            header = [*header, *(f"pairs of {name}" for name in header[1:])]
            rows = [[*row, *counts] for row, counts in zip(rows, self.pairs, strict=True)]
        return write_table(
            header, rows, file_format=file_format, simulated=self.simulated, free_text=True
        )

    def _latex(self) -> str:
        has_intervals = any(map(any, self.intervals))
        explained = " Square brackets hold 95% bootstrap intervals." * has_intervals
        caption = as_latex(f"{self.title}. {self.caption}{explained}")
        table = [
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", _row(map(as_latex, self.header)), r"\midrule"),
            *self._latex_rows(),
            *(r"\bottomrule", r"\end{tabular}"),
        ]
        # A list of tables would lack the stand-ins.
        short = "" if caption.isascii() else f"[{re.sub(r'[^ -~]+', '?', caption)}]"
        lines = [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            *stand_ins("".join([caption, *table])),
            r"\centering",
            rf"\caption{short}{{{caption}}}",
            *table,
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def _latex_rows(self) -> Iterator[str]:
        """Intervals go under their values, so that the table gets no wider."""
        for row, intervals in zip_longest(self.plain, self.intervals, fillvalue=()):
            yield _row(map(as_latex, row)) + "[-3pt]" * any(intervals)
            if any(intervals):
                yield _row(["", *(_latex_interval(x) if x else "" for x in intervals)]) + "[2pt]"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_interval(interval: Interval) -> str:
    low, high = (as_latex(_text(float(end))) for end in interval)
    return rf"{{\scriptsize [{low}, {high}]}}"


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:z,.3f}"
    return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell
