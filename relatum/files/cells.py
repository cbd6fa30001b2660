"""From lines to cells: separators, quotes and numbers."""

import math
import re
from collections.abc import Sequence
from functools import cache

# In order of preference: text often holds spaces and commas, and hardly ever tabs.
SEPARATORS = {
    "tab": "\t",
    "colons": "::",
    "semicolon": ";",
    "pipe": "|",
    "comma": ",",
    "space": " ",
    "colon": ":",
}
_ESCAPED_CELL = re.compile(r"((?:[^\t\\]|\\.)*+)\t", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\ufffd"}
EMPTY_MARKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "."}
"""What people and programs write, in any case, in a column of numbers where there is none."""
NO_ANSWER = re.compile(
    r"(?i)unknown|missing|refused|declined|no answer|not (applicable|sure)|prefer not.*"
    r"|(i )?(do not|don.?t) know.*"
)
# The minus sign, and the wide digits and signs of East Asian keyboards.
_AS_ASCII = {0x2212: "-", **{0xFEE0 + ord(sign): sign for sign in "0123456789+-."}}
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")


def split_cells(line: str, separator: str | None) -> list[str]:
    """Split a line into stripped cells. A quote is syntax only when it wraps a whole cell."""
    if separator == " ":
        line = line.strip()
    if '"' not in line:
        if separator == " ":
            return line.split()
        return [cell.strip() for cell in line.split(separator or "\0")]
    cell = _cell_pattern(separator or "\0")
    cells, at = [], 0
    while found := cell.match(line, at):
        wrapped, plain, end = found.groups()
        cells.append((plain if wrapped is None else wrapped.replace('""', '"')).strip())
        if not end:
            break
        at = found.end()
    return cells


def split_tabs(line: str) -> list[str]:
    """For files in which a quote is only a quote."""
    return [cell.strip() for cell in line.split("\t")]


def split_escaped(line: str) -> list[str]:
    """As MySQL writes: tabs between cells, and a backslash before what is special."""
    if "\\" not in line:
        return split_tabs(line)
    return [
        "" if cell == r"\N" else _ESCAPE.sub(lambda m: _ESCAPES.get(m[1], m[1]), cell).strip()
        for cell in _ESCAPED_CELL.findall(line + "\t")
    ]


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    gap, pad = (r"\s+", "") if separator == " " else (re.escape(separator), " *")
    return re.compile(rf'(?:{pad}"((?:[^"]|"")*+)"{pad}|(.*?))({gap}|\Z)', re.DOTALL)


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def parse_number(text: str) -> float | None:
    """Read a finite decimal number, written with a point or a comma."""
    text = text if text.isascii() else text.translate(_AS_ASCII)
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None
