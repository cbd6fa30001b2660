"""A table's protected columns as arrays, each with its distance and centroid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError, quoted, unknown
from relatum.files.dates import ORDERS, parse_date, possible_orders
from relatum.files.numbers import SAY_WHICH
from relatum.privacy.codes import CodeColumn
from relatum.privacy.microdata import Microdata
from relatum.privacy.operators import MISSING, SUPPRESSED, Domain, Semantics
from relatum.privacy.values import Kind, Numbers, given, is_date, kind_of, read_numbers


@dataclass(frozen=True)
class Protected:
    """A column to protect.

    Examples:
        >>> taxonomy = relatum.read_taxonomy("taxonomy.csv")
        >>> relatum.Protected("likes", relatum.Semantics(taxonomy)).name
        'likes'
    """

    name: str
    semantics: Semantics = field(default_factory=Semantics)
    kind: Kind | None = None
    """`text`, `number`, `date` or `code`. Left open, a flat column's name and values decide."""
    bounds: tuple[float, float] | None = None
    values: Sequence[str] = ()
    """These two are what the private method may know of a column without looking at it."""
    order: str | None = None
    """For dates such as 01/02/2024: `dmy` or `mdy`."""


@dataclass(frozen=True)
class TextColumn:
    values: np.ndarray
    domain: Domain
    """Its labels run from the commonest value to the rarest, and then through generalisations."""
    hidden: np.ndarray
    """Labels without a known meaning that under k records hold. Such a one could be a name."""
    whole_taxonomy: bool

    def between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.domain.between(a, b)

    def from_one(self, value: Any, others: np.ndarray) -> np.ndarray:
        return self.domain.from_one(value).take(others)

    def centroid(self, values: Ints, weights: Floats) -> Any:
        costs = self.domain.costs(values, weights).round(5)  # So that equal ones tie.
        return (
            costs.argmin()
            if self.whole_taxonomy
            else values[costs[values] == costs[values].min()].min()
        )

    def safe(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.hidden[values], self.domain.labels.index(SUPPRESSED), values)

    def label(self, value: Any) -> str:
        return self.domain.labels[value]

    def by_labels(self) -> "TextColumn":
        """The same with equal or unequal for a distance, and so the mode for a centroid."""
        return replace(self, domain=Semantics().domain(self.domain.labels), whole_taxonomy=False)


@dataclass(frozen=True)
class NumberColumn:
    """Distances are shares of the range. A missing value, held as infinity, is at distance 1."""

    values: np.ndarray
    span: float
    decimals: int
    unit: tuple[str, str] = ("", "")

    def between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            return np.fmax(np.minimum(np.abs(a - b) / self.span, 1), 0)

    from_one = between

    def centroid(self, values: Floats, weights: Floats) -> Any:
        """Missing unless most have a number, so that a mean is never just one person's."""
        given = np.isfinite(values)
        total = weights[given].sum()
        return values[given] @ weights[given] / total if 2 * total > weights.sum() else np.inf

    def safe(self, values: np.ndarray) -> np.ndarray:
        return values.round(self.decimals) + 0.0

    def label(self, value: Any) -> str:
        if np.isinf(value):
            return MISSING
        return np.format_float_positional(value, trim="-").join(self.unit)

    def by_labels(self) -> "NumberColumn":
        return self


class DateColumn(NumberColumn):
    """Days are counted, and written as in 2024-12-31."""

    def label(self, value: Any) -> str:
        return MISSING if np.isinf(value) else date.fromordinal(int(value)).isoformat()


Column = TextColumn | NumberColumn | CodeColumn


def find_kind(spec: Protected, data: Microdata) -> Kind:
    """How the column `spec` of the `data` is to be protected. If it cannot be, it is refused."""
    if spec.kind == "text" or not (spec.kind or spec.semantics.is_flat):
        return "text"
    cells = data.column(spec.name)
    numbers = read_numbers(cells, data.notation)
    kind = spec.kind or kind_of(data.header[data.place(spec.name)], given(cells), numbers)
    if kind == "number" and numbers.others:
        cause = "is not a number. Protect it as categories."
        raise _refusal(spec, cells.index(numbers.others[0]), cause, "bad_number")
    if kind == "number" and numbers.doubtful:
        cause = f"may have a separator for thousands. {SAY_WHICH}"
        raise _refusal(spec, cells.index(numbers.doubtful), cause, "ambiguous_number")
    if kind == "date":
        _date_order(spec, cells)
    return kind


def make_column(
    spec: Protected, data: Microdata, *, k: int, whole_taxonomy: bool
) -> tuple[Kind, Column]:
    cells = data.column(spec.name)
    match kind := find_kind(spec, data):
        case "number":
            return kind, _number_column(cells, read_numbers(cells, data.notation))
        case "date":
            order = _date_order(spec, cells)
            days = {x: day.toordinal() for x in given(cells) if (day := parse_date(x, order))}
            values = np.array([days.get(cell, np.inf) for cell in cells], dtype=np.float64)
            return kind, DateColumn(values, _span(values), 0)
        case "code":
            return kind, CodeColumn.of(cells)
    return kind, _text_column(spec, cells, k, whole_taxonomy)


def _number_column(cells: Sequence[str], numbers: Numbers) -> NumberColumn:
    values = np.array([numbers.values.get(cell, np.inf) for cell in cells], dtype=np.float64)
    finite = np.unique(values[np.isfinite(values)])
    digits = (len(np.format_float_positional(x).partition(".")[2]) for x in finite)
    return NumberColumn(values, _span(values), max(digits, default=0) + 2, numbers.unit)


def _span(values: Floats) -> float:
    finite = values[np.isfinite(values)]
    return float(np.ptp(finite)) or 1 if len(finite) else 1


def _date_order(spec: Protected, cells: Sequence[str]) -> str:
    if spec.order and spec.order not in ORDERS:
        raise unknown("order of dates", spec.order, ORDERS)
    distinct = given(cells)
    orders = [spec.order] if spec.order else possible_orders(distinct)
    if len(orders) > 1:
        raise RelatumError(
            f"In the column {quoted(spec.name)}, the dates may have the day or the month first. "
            "Say which (NAME=date:dmy or NAME=date:mdy).",
            code="ambiguous_date",
        )
    order = next(iter(orders), "dmy")
    for cell in distinct:
        if not parse_date(cell, order):
            how = f" with the {ORDERS[order]}" if is_date(cell) else ""
            cause = f"is not a date{how}. Correct it, or protect the column as categories."
            raise _refusal(spec, cells.index(cell), cause, "bad_date")
    return order


def _text_column(spec: Protected, cells: Sequence[str], k: int, whole_taxonomy: bool) -> TextColumn:
    counts = Counter(cells)
    # A rare value's own spelling could be a name, so its term stands in for it.
    cells = [spec.semantics.mapping.get(x, x) if counts[x] < k else x for x in cells]
    counts = Counter(cells)
    common = sorted(counts, key=lambda cell: (-counts[cell], cell))
    more = spec.semantics.generalisations(common) if whole_taxonomy else []
    labels = list(dict.fromkeys([*common, *more, SUPPRESSED]))
    try:
        domain = spec.semantics.domain(labels)
    except RelatumError as error:
        raise RelatumError(
            f"In the column {quoted(spec.name)}: {error}", code=error.code
        ) from error
    rare = np.array([0 < counts[label] < k and label != MISSING for label in labels])
    code = {label: at for at, label in enumerate(labels)}
    codes = np.array([code[cell] for cell in cells], dtype=np.int64)
    return TextColumn(codes, domain, rare & ~domain.is_known, whole_taxonomy)


def _refusal(spec: Protected, at: int, cause: str, code: str) -> RelatumError:
    """Without the value: a job's error is kept, and more people read it than may see the data."""
    return RelatumError(f"In the column {quoted(spec.name)}, record {at + 1:,} {cause}", code=code)


class Records:
    """The distinct records of some columns. Their distance is the mean over the columns."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        first, self.of_row = distinct([column.values for column in columns])
        self.values = [column.values[first] for column in columns]
        self.weights = np.bincount(self.of_row).astype(np.float64)

    def from_point(self, point: Sequence[Any], among: Ints | slice) -> np.ndarray:
        parts = zip(self.columns, point, self.values, strict=True)
        total = sum(c.from_one(x, values[among]) for c, x, values in parts)
        return np.asarray(total) / len(point)

    def from_record(self, record: int, among: Ints) -> np.ndarray:
        return self.from_point([values[record] for values in self.values], among)

    def from_centre(self, among: Ints) -> np.ndarray:
        return self.from_point(self.centroid(among, self.weights[among]), among)

    def centroid(self, records: Ints, weights: Floats) -> list[Any]:
        parts = zip(self.columns, self.values, strict=True)
        return [column.centroid(values[records], weights) for column, values in parts]


def distinct(columns: Sequence[np.ndarray]) -> tuple[Ints, Ints]:
    """The first row of each distinct record, and each row's place among those."""
    of_row = np.zeros(len(columns[0]), dtype=np.int64)
    for values in columns:
        levels, level = np.unique(values, return_inverse=True)
        _, first, of_row = np.unique(
            of_row * len(levels) + level, return_index=True, return_inverse=True
        )
    return first, of_row
