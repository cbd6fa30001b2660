"""Codes such as -99 and 999, which stand for no answer and must not be averaged in."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from relatum.arrays import Floats
from relatum.errors import InputError
from relatum.files.cells import EMPTY_MARKS, parse_number
from relatum.files.table import NO_COLUMN, Table
from relatum.words import listed

_CODE = re.compile(r"-?(9+[5-9]|7{2,}|8{2,}|6{2,})|-[1789]")
_ENOUGH_TO_JUDGE = 20


def missing_test(codes: Sequence[str]) -> Callable[[str], bool]:
    """Whether a cell is one of the user's `codes`, as text or as a number.

    A code such as `NA` stands for all the ways of writing nothing, an empty cell among them.
    """
    texts = {code.strip().casefold() for code in codes}
    texts |= EMPTY_MARKS if EMPTY_MARKS & texts - {NO_COLUMN} else set()
    numbers = set(map(parse_number, texts)) - {None}
    return lambda cell: cell.casefold() in texts or parse_number(cell) in numbers


def wants_check(table: Table) -> bool:
    return NO_COLUMN not in table.told.missing


def looks_like_a_code(value: float) -> bool:
    return _CODE.fullmatch(f"{value:.10g}") is not None


def likely_codes(values: Floats) -> list[float]:
    """Those of the `values` that look like codes, and lie far from all the others."""
    distinct = np.unique(values)
    suspects = list(filter(looks_like_a_code, distinct[distinct % 1 == 0].tolist()))
    rest = distinct[~np.isin(distinct, suspects)]
    if len(rest) < 2:
        return []
    low, high = rest[0], rest[-1]
    reach = max(-low, high)
    return [
        x
        for x in suspects
        if (abs(x) > 10 and abs(x) > 3 * reach) or (x < 0 <= low and high >= 4)
        if abs(x) > 10 or len(rest) > 3
    ]


def likely_slips(values: Floats) -> list[float]:
    """The few `values` that lie far beyond the scale of the others, such as 55 typed for 5."""
    if len(values) < _ENOUGH_TO_JUDGE:
        return []
    low, high = np.quantile(values, [0.05, 0.95], method="nearest")
    far = (values > max(high + 3 * (high - low), 10)) | (values < min(low - 3 * (high - low), -10))
    # A slider's few high answers come with others between.
    beyond = far & (np.abs(values) > 2 * np.abs(values[~far]).max())
    is_rare = far.sum() == beyond.sum() and high > low and high <= 10
    return np.unique(values[beyond]).tolist() if is_rare else []


def far_off(
    table: Table, line: int, found: Collection[float], values: Floats, *, what: str
) -> InputError:
    """The refusal for the numbers `found` among the `values`, the first of them on `line`."""
    rest, shown = values[~np.isin(values, list(found))], [f"{x:g}" for x in list(found)[:5]]
    flags = " ".join(f"--missing {code}" for code in shown)
    cause = (
        f"{listed(shown)} {'are' if len(shown) > 1 else 'is'} far off the other {what}s, which run "
        f"from {rest.min():g} to {rest.max():g}. Name what stands for no answer as a missing code "
        f"({flags}), or say that every number counts (--missing none)."
    )
    return table.error(cause, line, code="far_off_the_scale")
