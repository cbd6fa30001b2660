"""Differentially private microaggregation, after Soria-Comas et al. The manual has the proof.

Nothing here may depend on the data but through the draws: no order, bound, candidate or error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import SystemRandom

import numpy as np

from relatum.errors import RelatumError, quoted
from relatum.files.numbers import parse_with_mark
from relatum.privacy.columns import Protected
from relatum.privacy.microdata import Microdata
from relatum.privacy.operators import MAX_KNOWN_VALUES, MISSING, Domain, Semantics
from relatum.privacy.release import Release, shuffled, smallest_group
from relatum.privacy.values import Notation, without_unit
from relatum.words import label_key

MAX_EPSILON = 100
STEPS = 100


@dataclass(frozen=True)
class PublicColumn:
    """Its candidates end with the missing value, which also stands for all that is none of them."""

    domain: Domain
    code: Callable[[str], int]
    """From one cell, by itself, to its candidate."""
    edge: int
    """The candidate from which the order starts."""


def private_release(
    data: Microdata, protect: Sequence[Protected], k: int, epsilon: float
) -> Release:
    if not 0 < epsilon <= MAX_EPSILON:
        raise RelatumError(
            f"Epsilon must be above 0, and at most {MAX_EPSILON}.", code="bad_epsilon"
        )
    columns = [_public(one, data.notation) for one in protect]
    codes = []
    for one, column in zip(protect, columns, strict=True):
        cells = data.column(one.name)
        code = {cell: column.code(cell) for cell in set(cells)}
        codes.append(np.array([code[cell] for cell in cells]))
    # The order is total and fixed in advance, so a replaced record changes a cluster by just one.
    from_edge = sum(c.domain.from_one(c.edge)[x] for c, x in zip(columns, codes, strict=True))
    order = np.lexsort([*codes[::-1], from_edge])
    clusters = np.split(order, range(k, len(order) - k + 1, k))
    each = epsilon / (len(clusters) * len(columns))
    rows = []
    for cluster in clusters:
        row = []
        for column, values in zip(columns, codes, strict=True):
            costs = column.domain.costs(values[cluster], np.ones(len(cluster)))
            row.append(column.domain.labels[draw(np.exp(-each * (costs - costs.min()) / 2))])
        rows += [row] * len(cluster)
    warnings = [
        f"Each of the {len(clusters) * len(columns):,} draws has an epsilon of {each:.2g}."
        + " At this k, the values are little better than random." * (each * k < 10),
        "Every further run on these data spends epsilon again, if you publish it or choose by it.",
    ]
    header = [data.header[data.place(one.name)] for one in protect]
    details = {"epsilon": epsilon}
    return Release(header, shuffled(rows), smallest_group(rows), warnings=warnings, details=details)


def draw(weights: np.ndarray) -> int:
    return SystemRandom().choices(range(len(weights)), weights.tolist())[0]


def check_candidates(one: Protected) -> None:
    """Refuse a column whose possible values are not known without looking at the data."""
    taxonomy = one.semantics.taxonomy
    if one.bounds:
        if not -1e15 < one.bounds[0] < one.bounds[1] < 1e15:
            raise RelatumError(
                f"The bounds of {quoted(one.name)} must run from low to high.", code="bad_bounds"
            )
    elif not one.values and (taxonomy is None or len(taxonomy) > MAX_KNOWN_VALUES):
        raise RelatumError(
            f"The private method may not learn what {quoted(one.name)} holds from the data. Give "
            f"its bounds, its values, or a hierarchy of up to {MAX_KNOWN_VALUES:,} concepts.",
            code="no_public_domain",
        )


def _public(one: Protected, notation: Notation) -> PublicColumn:
    check_candidates(one)
    if one.bounds:
        return _numbers(*one.bounds, notation)
    semantics, taxonomy = one.semantics, one.semantics.taxonomy
    names = one.values or (taxonomy.names if taxonomy else ())
    labels = [*dict.fromkeys(filter(None, names)), MISSING]
    domain = Semantics(taxonomy, semantics.measure).domain(labels)
    place = {label_key(label): at for at, label in enumerate(labels)}

    def code(cell: str) -> int:
        term = semantics.mapping.get(cell, cell)
        meant = [taxonomy.names[concept] for concept in taxonomy.senses(term)] if taxonomy else []
        found = (place[key] for key in map(label_key, [term, *meant]) if key in place)
        return next(found, len(labels) - 1)

    real = np.arange(len(labels) - 1)
    return PublicColumn(domain, code, int(domain.costs(real, np.ones(len(real)))[:-1].argmax()))


def _numbers(low: float, high: float, notation: Notation) -> PublicColumn:
    """A grid between the bounds: whole numbers, if there are few enough."""
    is_whole = low % 1 == high % 1 == 0 and 5 <= high - low <= 10 * STEPS
    steps = int(high - low) if is_whole else STEPS
    shares = np.linspace(0, 1, steps + 1)
    matrix = np.ones((steps + 2, steps + 2), dtype=np.float32)
    matrix[:-1, :-1] = np.abs(shares[:, None] - shares)
    labels = [*(f"{x:z.12g}" for x in np.linspace(low, high, steps + 1)), MISSING]

    def code(cell: str) -> int:
        digits = without_unit(cell)[0]
        # No other cell may settle what `21,500` means, but the bounds can.
        may_be_grouped = max(-low, high) > 1000 and ("," in digits or notation.usual == ",")
        by_bounds = ("," if "." in digits else ".") if may_be_grouped else None
        if (number := parse_with_mark(digits, notation.told or by_bounds)) is None:
            return steps + 1
        return round((min(max(number, low), high) - low) / (high - low) * steps)

    return PublicColumn(Domain(labels, np.arange(steps + 2), matrix), code, 0)
