"""Cells that hold several tags."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Sequence

from relatum.errors import RelatumError, quoted
from relatum.files.cells import SEPARATORS, split_cells

MARKS = {name: SEPARATORS[name] for name in ("comma", "semicolon", "pipe", "space")}
TAG_SEPARATORS = {
    "none": "One tag in a cell",
    "comma": "a,b",
    "semicolon": "a;b",
    "pipe": "a|b",
    "space": "a b",
    "angle": "<a><b>",
    "list": '["a", "b"]',
}
NO_TAGS = ("NULL", "NA", "NaN", "nan", "None", "\\N")
"""What databases and data frames write for an empty cell, where no tag could be written so."""
_SHAPES = {"angle": r"(<[^<>]+>)+", "pipe": r"\|.+\|", "list": r"\[.*\]|\{.*\}|set\(\)"}
_STRING = re.compile("'([^']+)'|\"([^\"]+)\"")


def detect_tag_separator(cells: Sequence[str], *, is_plural: bool) -> str:
    """From a column's first cells, and whether its header speaks of several tags."""
    cells = [_unwrapped(cell) for cell in cells if cell and cell not in NO_TAGS]
    for name, shape in _SHAPES.items():
        if sum(bool(re.fullmatch(shape, cell, re.S)) for cell in cells) > 0.9 * len(cells):
            return name
    found = Counter(name for cell in cells for name, mark in MARKS.items() if mark in cell)
    spaced = found.pop("space", 0)
    (likeliest, count), *others = found.most_common() or [("space", spaced)]
    if is_plural and found and all(5 * other <= count for _, other in others):
        return likeliest
    if count and (is_plural or (found and count > max(len(cells) / 2, 4))):
        example = next(cell for cell in cells if MARKS[likeliest] in cell)
        raise RelatumError(
            f"{quoted(example)} may be one tag or several. Say what separates the tags, as with "
            f"--tag-separator {likeliest}, or none.",
            code="unclear_tag_separator",
        )
    return "none"


def split_tags(cell: str, separator: str) -> list[str] | None:
    """The tags in a cell, or None if it does not have the expected shape."""
    if separator in ("list", "angle") and cell in NO_TAGS:
        return []
    if separator == "list":
        return _listed(cell) if cell else []
    if separator == "angle":
        fits = not cell or re.fullmatch(_SHAPES["angle"], cell := _unwrapped(cell))
        tags = cell[1:-1].split("><") if fits else None
    else:
        tags = split_cells(cell if separator == "space" else _unwrapped(cell), MARKS[separator])
    return tags and [stripped for tag in tags if (stripped := tag.strip())]


def _unwrapped(cell: str) -> str:
    """Some exports quote the cell twice."""
    return cell[1:-1] if cell.count('"') == 2 and cell[0] == cell[-1] == '"' else cell


def _listed(cell: str) -> list[str] | None:
    """A list or set as JSON, Python, NumPy or PostgreSQL writes it. Objects give their names."""
    if not re.fullmatch(_SHAPES["list"], cell, re.S):
        return None
    if re.fullmatch(r"\[\s*(?:(?:'[^']*'|\"[^\"]*\")\s*){2,}\]", cell):
        return [a or b for a, b in _STRING.findall(cell)]  # Python would join NumPy's into one.
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                entries = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        tags = [_name_of(x) if isinstance(x, dict) else x for x in entries]
        if (entries and isinstance(entries, dict)) or not all(
            isinstance(x, str | int) for x in tags
        ):
            return None
        return [stripped for tag in tags if (stripped := str(tag).strip())]
    return [tag for tag in split_cells(cell[1:-1], ",") if tag]


def _name_of(entry: dict[str, object]) -> object:
    return next((entry[key] for key in ("name", "tag", "label", "text") if key in entry), None)
