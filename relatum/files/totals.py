"""Rows of totals, means and the like, which spreadsheets have at a table's end or start."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from relatum.files.cells import filled_width
from relatum.files.numbers import decimal_mark, is_number, parse_with_mark
from relatum.files.table import Row, Table, column_key

_LABELS = {
    *("total", "totals", "grandtotal", "sum", "mean", "means", "average", "avg", "median", "sd"),
    *("std", "stdev", "stddev", "standarddeviation", "min", "max", "count", "n", "overall"),
    *("all", "allpairs", "gesamt", "summe", "insgesamt", "mittelwert", "moyenne", "somme"),
    *("totale", "totaal", "suma", "promedio", "media", "média", "итого", "всего", "合计", "合計"),
}
_STATISTICS: tuple[Callable[[np.ndarray], Any], ...] = (
    *(np.sum, np.mean, np.median, np.std, partial(np.std, ddof=1), np.min, np.max, len),
)
_SURE = re.compile(r"total|grandtotal|sum|mean|average|median|gesamt|insgesamt|mittelwert")
_MOST_ROWS = 8
_ROWS_FOR_ARITHMETIC = 5


def is_total_label(cell: str) -> bool:
    return column_key(cell.partition("(")[0]) in _LABELS


def without_totals(
    table: Table, rows: list[Row], *, labels: Sequence[int] | None = None
) -> tuple[list[Row], list[str]]:
    """The `rows` less those that sum up the others, and a note on each of those.

    Args:
        table: Whose rows they are.
        rows: All of them.
        labels: The columns of words. By default, those of the last row that hold no number.
    """
    body, totals = rows, list[Row]()
    for count in range(min(_MOST_ROWS, len(rows) - 2), 0, -1):
        suspects = rows[-count:]
        if all(_may_sum_up(cells, labels) for _, cells in suspects[:-1]):
            others = _Columns(rows[:-count])
            if all(_sums_up(cells, others, labels) for _, cells in suspects):
                body, totals = rows[:-count], suspects
                break
    has_label = len(body) > 2 and _may_sum_up(body[0][1], labels)
    if has_label and _sums_up(body[0][1], _Columns(body[1:]), labels):
        body, totals = body[1:], [body[0], *totals]
    notes = (f"line {line} sums up the other rows, and was left out." for line, _ in totals)
    return body, [table.note("total_row", note) for note in notes]


class _Columns:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows

    def cells(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self.rows if at < len(cells) and cells[at]]

    def matches(self, at: int, cell: str, statistic: Callable[[np.ndarray], float]) -> bool:
        """Whether `cell` is the `statistic` of a column, as far as its digits go."""
        cells = self.cells(at)
        distinct = {cell, *cells}
        mark = decimal_mark(distinct)
        numbers = {one: parse_with_mark(one, mark) for one in distinct}
        values = np.array([x for one in cells if (x := numbers[one]) is not None])
        if len(values) < 2 or (claimed := numbers[cell]) is None:
            return False
        digits = len(np.format_float_positional(claimed).partition(".")[2])
        return abs(statistic(values) - claimed) <= (0.51 * 10**-digits if digits else 0.01) + 1e-9


def _texts(cells: list[str], labels: Sequence[int] | None) -> dict[int, str]:
    padded = [*cells, *[""] * (max(labels or [0]) + 1)]
    places = labels or [at for at, cell in enumerate(cells) if not is_number(cell)]
    return {at: padded[at] for at in places}


def _may_sum_up(cells: list[str], labels: Sequence[int] | None) -> bool:
    return is_total_label(next(filter(None, _texts(cells, labels).values()), ""))


def _sums_up(cells: list[str], others: _Columns, labels: Sequence[int] | None) -> bool:
    """Words such as `mean` are rated too, so a label alone does not make a total."""
    texts = _texts(cells, labels)
    numbers = {at: cell for at, cell in enumerate(cells) if at not in texts and is_number(cell)}
    given = {at: text for at, text in texts.items() if text}

    def are(statistic: Callable[[np.ndarray], float]) -> bool:
        return bool(numbers) and all(others.matches(*one, statistic) for one in numbers.items())

    def is_new() -> bool:
        return not any(text in others.cells(at) for at, text in given.items())

    if _may_sum_up(cells, labels):
        if labels is None:
            # `Max` and `SD` are people and places too.
            is_sure = len(given) == 1 and _SURE.match(column_key(next(iter(given.values()))))
            return is_new() and bool(is_sure or any(map(are, _STATISTICS[:2] + _STATISTICS[3:5])))
        is_alone = len(given) == 1 or column_key(list(given.values())[-1]).startswith("allpairs")
        # One rating may well be the median or the largest, but hardly the sum or the mean.
        return is_alone or any(map(are, _STATISTICS if len(numbers) > 3 else _STATISTICS[:2]))
    if not numbers or not filled_width(cells):
        return False
    is_short = labels is not None and len(given) < len(labels)
    if not is_short and len(others.rows) < _ROWS_FOR_ARITHMETIC:
        return False
    has_fractions = any((parse_with_mark(cell, None) or 0) % 1 for cell in numbers.values())
    could_be_means = is_short or (has_fractions and len(numbers) > 2)
    if could_be_means and are(np.mean):
        return is_short or is_new()
    # With small counts, one person's may happen to be the sum of the others'.
    return are(_sum_beyond_reach) and (labels is not None or is_new())


def _sum_beyond_reach(values: np.ndarray) -> float:
    total = float(values.sum())
    return total if total > max(2 * float(np.abs(values).max()), 10) else np.inf
