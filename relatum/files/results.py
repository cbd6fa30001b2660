"""A captioned table of results, for pages, spreadsheets and papers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from relatum.errors import unknown
from relatum.files.write import Cell, write_table

STYLES = ("csv", "tex")
SIMULATED = "Some of these scores come from simulated raters, so they are not a real result."
_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # These could be taken for part of a row's end.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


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
        head, *body = (
            " & ".join(map(as_latex, row)) + r" \\" for row in (self.header, *self.plain)
        )
        lines = [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{as_latex(f'{self.title}. {self.caption}')}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:z,.3f}"
    return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell


def as_latex(text: str) -> str:
    visible = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return re.sub(r"^-(?=\d)", "$-$", "".join(_LATEX.get(sign, sign) for sign in visible))
