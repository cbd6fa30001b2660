"""What a shape of ratings is, and the checks that shapes with many columns of answers share."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from relatum.files.missing import looks_like_a_code, wants_check
from relatum.files.table import Table
from relatum.judgments.ratings.shapes.answers import parse_answer
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken


@dataclass(frozen=True)
class Shape:
    key: str
    title: str
    fits: Callable[[Table], bool]
    guess: Callable[[Table], dict[str, int | None]]
    """The columns that a user can correct, by role."""
    read: Callable[[Table, Sheet], Taken]
    prepare: Callable[[Table], Table] = lambda table: table
    """Settles the table's header and columns for this shape."""


def left_out_by_user(table: Table) -> set[int]:
    return set(map(table.locate, table.told.without))


def refuse_far_columns(table: Table, columns: list[int], sheet: Sheet) -> None:
    """Refuse a column of ages or durations that would pass for ratings."""
    if not wants_check(table) or math.isfinite(sheet.scale[1]):
        return

    def numbers(at: int) -> list[float]:
        given = map(parse_answer, table.cells(at))
        return [
            x for x in given if x is not None and x >= 0 and not (x > 90 and looks_like_a_code(x))
        ]

    parsed = {at: numbers(at) for at in columns}
    middle = {at: float(np.median(values)) for at, values in parsed.items() if values}
    ranked = sorted(middle, key=middle.__getitem__)
    highest = np.maximum.accumulate([np.quantile(parsed[at], 0.9, method="lower") for at in ranked])
    for place in range(max(2, len(ranked) // 2), len(ranked)):
        if middle[at := ranked[place]] > max(2 * highest[place - 1], 10):
            cause = (
                f"{table.column_label(at)} has numbers around {middle[at]:g}, far off the ratings "
                f"in the other columns. Leave it out (--without {at + 1}), or say that every "
                "number counts (--missing none)."
            )
            raise table.error(cause, code="far_off_column")
