"""One answer in a cell: a number, a number with its label, or JSON that holds one."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from relatum.files.cells import EMPTY_MARKS, NO_ANSWER, parse_number

_NUMBER = r"(?P<number>[+\-\u2212]?[0-9]+(?:[.,][0-9]+)?)"
_LABEL = r"(?P<label>[^\W\d_][^0-9]*?)"
_LABELLED = (
    re.compile(rf"\(?{_NUMBER}(?:\s*[.):=,\-\u2013\u2014]\s*|\s+)[(\[]?{_LABEL}"),
    re.compile(rf"{_LABEL}(?:[(\[\n]|[:=]\s*|\s[-\u2013]\s){_NUMBER}[)\]]?"),
)
_ANSWER_KEYS = ("rating", "number", "choices", "value", "response", "answer", "score", "q0")


def parse_answer(cell: str) -> float | None:
    """The rating in `cell`: NaN if it is left empty, and None if it holds anything else."""
    if (number := parse_number(cell)) is not None:
        return number
    if cell.lower() in EMPTY_MARKS or NO_ANSWER.fullmatch(cell):
        return math.nan
    if (parsed := parse_json(cell)) is not None:
        given = list(_answers_in(parsed))
        return parse_answer(given[0]) if len(given) == 1 else None if given else math.nan
    labelled = _labelled(cell)
    if labelled and NO_ANSWER.fullmatch(labelled["label"].strip(" )]")):  # As in `8 - Don't know`.
        return math.nan
    return labelled and parse_number(labelled["number"])


def parse_json(cell: str) -> Any:
    """The list or object in `cell`, with its numbers as text, or None."""
    if not cell.startswith(("[", "{")):
        return None
    try:
        return json.loads(cell, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError):
        return None


def hold_answers(cells: Sequence[str]) -> bool:
    """Whether half of the filled `cells` are ratings. `2 years` and `3 years` are none."""
    given = [cell for cell in cells if cell.lower() not in EMPTY_MARKS]
    labelled = {(one["label"], one["number"]) for one in map(_labelled, set(given)) if one}
    if len({label for label, _ in labelled}) < len(labelled):
        return False
    return 2 * sum(parse_answer(cell) is not None for cell in given) >= len(given) > 0


def _labelled(cell: str) -> re.Match[str] | None:
    forms = _LABELLED if len(cell) < 200 else ()
    return next(filter(None, (form.fullmatch(cell) for form in forms)), None)


def _answers_in(value: Any, depth: int = 0) -> Iterator[str]:
    """Its plain values, but of an object with a known name for the answer, only those under it."""
    if isinstance(value, dict) and all(isinstance(inner, bool) for inner in value.values()):
        value = [key for key, is_chosen in value.items() if is_chosen]  # Radio buttons.
    if isinstance(value, dict):
        named = [inner for key, inner in value.items() if key.lower() in _ANSWER_KEYS]
        are_numbered = len(value) > 1 and "Q1" in value
        value = named[:1] if named and not are_numbered else list(value.values())
    if isinstance(value, list) and depth < 10:
        for inner in value:
            yield from _answers_in(inner, depth + 1)
    elif value is not None:
        yield value if isinstance(value, str) and value[:1] not in ("[", "{") else "?"
