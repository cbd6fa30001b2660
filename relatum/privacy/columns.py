"""A table's protected columns as arrays, each with its distance and centroid."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError, quoted
from relatum.files.cells import MAYBE_THOUSANDS, parse_number
from relatum.privacy.operators import MISSING, SUPPRESSED, Domain, Semantics

_NO_NUMBER = ("", "?", "-", "na", "n/a", "nan", "null", "none")
_LARGEST = 1e100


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
    kind: Literal["text", "number"] | None = None
    """Left open, a flat column of numbers is numeric, unless one starts with 0, as codes do."""
    bounds: tuple[float, float] | None = None
    values: Sequence[str] = ()
    """These two are what the private method may know of a column without looking at it."""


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
        return MISSING if np.isinf(value) else np.format_float_positional(value, trim="-")

    def by_labels(self) -> "NumberColumn":
        return self


Column = TextColumn | NumberColumn


def make_column(spec: Protected, cells: Sequence[str], *, k: int, whole_taxonomy: bool) -> Column:
    counts = Counter(cells)
    numbers = read_numbers(counts)
    not_numbers = _not_numbers(numbers)
    if spec.kind == "number" and not_numbers:
        check_numbers(spec, cells)
    could_be = spec.semantics.is_flat and not any(re.match(r"0\d", cell) for cell in numbers)
    if spec.kind == "number" or (spec.kind is None and could_be and numbers and not not_numbers):
        if ambiguous := _with_thousands(numbers):
            cause = "is ambiguous. Write thousands without a separator."
            raise _refusal(spec, cells.index(ambiguous), cause, "ambiguous_number")
        values = np.array([numbers.get(cell, np.inf) for cell in cells], dtype=np.float64)
        given = values[np.isfinite(values)]
        digits = (len(np.format_float_positional(x).partition(".")[2]) for x in np.unique(given))
        return NumberColumn(
            values, float(np.ptp(given)) or 1 if len(given) else 1, max(digits, default=0) + 2
        )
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


def check_numbers(spec: Protected, cells: Sequence[str]) -> None:
    """Refuse the `cells` of a column if one of them is neither a number nor missing."""
    if not_numbers := _not_numbers(read_numbers(dict.fromkeys(cells))):
        raise _refusal(
            spec,
            cells.index(not_numbers[0]),
            "is not a number. Protect it as categories.",
            "bad_number",
        )


def _not_numbers(numbers: dict[str, float | None]) -> list[str]:
    return [cell for cell, x in numbers.items() if x is None or abs(x) > _LARGEST]


def read_numbers(cells: Iterable[str]) -> dict[str, float | None]:
    """Each cell's number, or None if it is none. Those that mean "missing" are left out."""
    return {cell: parse_number(cell) for cell in cells if cell.lower() not in _NO_NUMBER}


def _with_thousands(cells: Collection[str]) -> str | None:
    """One like 1,200, unless others show that the mark is decimal. A point usually is."""
    ambiguous = [cell for cell in cells if MAYBE_THOUSANDS.fullmatch(cell.lstrip("+-"))]
    others = set(cells).difference(ambiguous)
    if not ambiguous or any(ambiguous[0][-4] in other for other in others):
        return None
    has_hundreds = any(len(other) > 2 and other.isdigit() for other in others)
    return ambiguous[0] if "," in ambiguous[0] or has_hundreds else None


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
