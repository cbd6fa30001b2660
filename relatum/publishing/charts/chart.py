"""A chart as its data and its drawing, and the files made from them."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from relatum.files.text import NOT_IN_XML
from relatum.files.write import MEDIA_TYPES as TABLE_TYPES
from relatum.files.write import Cell, write_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, MUTED, GRID, ACCENT, CONTRAST = "#1d2528", "#59666b", "#e2e4e0", "#0d6b66", "#b4530a"
_DARK = {INK: "#e7ebe9", MUTED: "#a0adb0", GRID: "#2e383b", ACCENT: "#5cc8bd", CONTRAST: "#f0a860"}
MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "csv": TABLE_TYPES["csv"],
}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "svg.hashsalt": "relatum",
    "pdf.fonttype": 42,
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_drawing = threading.Lock()  # Matplotlib's style is global.


@dataclass(frozen=True)
class Chart:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    draw: Callable[["Axes"], None]
    simulated: bool = False
    lines: int = 0
    """How many labelled lines it has, one below the other. Many make it taller."""

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()

    def __repr__(self) -> str:
        return f"<Chart of {', '.join(self.header)}>"

    def render(self, file_format: str, *, narrow: bool = False, themed: bool = False) -> bytes:
        """`svg`, `pdf`, `png`, or the data as `csv`. A themed SVG follows dark mode."""
        if file_format == "csv":
            return write_table(
                self.header, self.rows, file_format=file_format, simulated=self.simulated
            )
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        out = io.BytesIO()
        with _drawing, rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            width, height = (3.5, 3.1) if narrow else (7.2, 3.3)
            height = max(height, 1 + 0.18 * min(self.lines, 100))
            figure = Figure(figsize=(width, height), layout="constrained")
            axes = figure.subplots()
            self.draw(axes)
            if self.simulated:
                figure.suptitle("Simulated raters", x=0.99, ha="right", size=8, color=CONTRAST)
            figure.savefig(
                out,
                format=file_format,
                dpi=220,
                transparent=themed,
                metadata=_NO_DATE.get(file_format),
            )
        if file_format != "svg":
            return out.getvalue()
        svg = NOT_IN_XML.sub("", out.getvalue().decode())  # Each text is repeated in a comment.
        return (_follow_theme(svg) if themed else svg).encode()


def shortened(name: str, length: int) -> str:
    """Cut `name` to `length`. A mark on where a measure's scores come from gets a line below."""
    for mark in ("(model-labelled)", "(simulated ratings)"):
        if name.endswith(f" {mark}"):
            return f"{shortened(name.removesuffix(mark).strip(), length)}\n{mark}"
    return name if len(name) <= length else name[: length - 1] + "…"


def _follow_theme(text: str) -> str:
    light, dark = "", ""
    for at, (colour, at_night) in enumerate(_DARK.items()):
        text = text.replace(f": {colour}", f": var(--c{at})")
        light, dark = f"{light}--c{at}:{colour};", f"{dark}--c{at}:{at_night};"
    rules = f":root{{{light}}}@media (prefers-color-scheme:dark){{:root{{{dark}}}}}"
    return text.replace("</style>", rules + "</style>", 1)
