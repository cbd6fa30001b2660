"""k-anonymity for tables of textual and numeric columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError, quoted, unknown
from relatum.files.input_file import TableLike
from relatum.privacy import assessment, grouping
from relatum.privacy.cautions import table_warnings
from relatum.privacy.columns import (
    Column,
    Protected,
    Records,
    distinct,
    find_kind,
    make_column,
)
from relatum.privacy.microdata import Microdata, as_microdata
from relatum.privacy.private import check_candidates, private_release
from relatum.privacy.release import Release, shuffled, smallest_group
from relatum.privacy.values import KIND_NAMES, Notation

METHODS = ("mdav", "recoding", "resampling", "private")
_LINKAGE_COMPARISONS = 200_000_000


def anonymise_table(
    data: Microdata | TableLike,
    protect: Sequence[Protected | str],
    *,
    k: int,
    keep: Sequence[str] = (),
    method: str = "mdav",
    epsilon: float | None = None,
    whole_taxonomy: bool = False,
    semantic: bool = True,
    tick: grouping.Tick = lambda: None,
) -> Release:
    """Make each row share its protected values with k - 1 others. Columns not named are dropped.

    Args:
        data: The table, which may be a data frame.
        protect: The columns to protect, or their names.
        k: The size of the smallest group.
        keep: The names of columns to release as they are.
        method: `mdav`, `recoding`, `resampling` or `private`.
        epsilon: The privacy budget, for `private` only.
        whole_taxonomy: Whether a centroid may be a generalisation that no record holds.
        semantic: If false, values are only equal or unequal, as a baseline. The result is still
            judged by meaning.
        tick: Called often. It may raise an exception to stop the work.

    Returns:
        The shuffled rows, with what was lost and the risk that remains.

    Raises:
        RelatumError: If there are fewer than `k` records, or the arguments do not fit the table or
            each other.

    Examples:
        >>> people = relatum.read_microdata("people.csv")
        >>> release = relatum.anonymise_table(people, [relatum.Protected("age")], k=2)
        >>> sorted(age for (age,) in release.rows)
        ['32', '32', '60', '60']
    """
    data = as_microdata(data)
    protect = [protect] if isinstance(protect, str) else protect
    chosen = [Protected(one) if isinstance(one, str) else one for one in protect]
    check_settings(data, chosen, keep=keep, method=method, epsilon=epsilon)
    grouping.check_k(k, len(data.rows))
    if epsilon is not None:
        return private_release(data, sorted(chosen, key=lambda c: data.place(c.name)), k, epsilon)

    places = [data.place(name) for name in (*(one.name for one in chosen), *keep)]
    cells = [data.column(one.name) for one in chosen]
    made = (make_column(one, data, k=k, whole_taxonomy=whole_taxonomy) for one in chosen)
    kinds, columns = zip(*made, strict=True)
    by_labels = [column.by_labels() for column in columns]
    released = _protect(Records(columns if semantic else by_labels), k, method, tick)
    texts = [_labels(column, values) for column, values in zip(columns, released, strict=True)]
    every = dict(zip(places, [*texts, *map(data.column, keep)], strict=True))
    losses = [float(c.between(c.values, x).mean()) for c, x in zip(columns, released, strict=True)]
    names = [data.header[at] for at in places]
    return Release(
        header=[data.header[at] for at in sorted(every)],
        rows=shuffled(list(zip(*(every[at] for at in sorted(every)), strict=True))),
        smallest_group=smallest_group(list(zip(*texts, strict=True))),
        information_loss=float(np.mean(losses)),
        linkage_risk=_linkage(columns, released, tick),
        exact_linkage_risk=_linkage(by_labels, released, tick),
        clustering_distance=_clustering_distance(columns, released),
        unknown={
            name: unknown_values
            for name, one, values in zip(names, chosen, cells, strict=False)
            if (unknown_values := one.semantics.unknown(sorted(set(values))))
        },
        warnings=table_warnings(data, list(zip(chosen, kinds, strict=True)), keep, texts, k),
        details={
            "loss_by_column": dict(zip(names, losses, strict=False)),
            "numeric": [n for n, kind in zip(names, kinds, strict=False) if kind == "number"],
            "protected_as": {n: KIND_NAMES[kind] for n, kind in zip(names, kinds, strict=False)},
            "dropped": [name for at, name in enumerate(data.header) if at not in every],
        },
    )


def check_settings(
    data: Microdata,
    protect: Sequence[Protected],
    *,
    keep: Sequence[str],
    method: str,
    epsilon: float | None,
    is_whole: bool = False,
) -> None:
    """Refuse arguments that `anonymise_table` cannot follow.

    `data` may be just the first rows. If it `is_whole`, so that later rows can settle nothing,
    numbers and dates that can be read in two ways are refused too.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    places = [data.place(name) for name in (*(one.name for one in protect), *keep)]
    if not protect:
        raise RelatumError("Choose at least one column to protect.", code="no_protected_column")
    if twice := [data.header[at] for at in places if places.count(at) > 1]:
        raise RelatumError(
            f"The column {quoted(twice[0])} is named twice. Protect it or keep it.",
            code="column_named_twice",
        )
    if (method == "private") != (epsilon is not None):
        raise RelatumError(
            "The private method needs an epsilon, and the others take none.",
            code="epsilon_and_method",
        )
    if method == "private" and keep:
        raise RelatumError(
            "The private method keeps no column: that would void its guarantee.", code="kept_column"
        )
    for one in protect:
        if method == "private":
            check_candidates(one)
        elif is_whole:
            find_kind(one, data)
        elif one.kind == "number":
            find_kind(one, replace(data, notation=Notation(".")))


def _protect(records: Records, k: int, method: str, tick: grouping.Tick) -> list[np.ndarray]:
    """Each column's released values."""
    of_row = records.of_row
    if method == "recoding":
        becomes = grouping.recode(records, k, tick)[of_row]
        released = [values[becomes] for values in records.values]
    else:
        if method == "mdav":
            groups = grouping.mdav(records, k, tick)[of_row]
        else:
            groups = grouping.resample(records, of_row, k, np.random.default_rng())
        centres = [
            records.centroid(of_row[rows], np.ones(len(rows))) for rows in grouping.members(groups)
        ]
        released = [np.array(values)[groups] for values in zip(*centres, strict=True)]
    return [column.safe(values) for column, values in zip(records.columns, released, strict=True)]


def _labels(column: Column, values: np.ndarray) -> list[str]:
    levels, level = np.unique(values, return_inverse=True)
    labels = [column.label(value) for value in levels]
    return [labels[at] for at in level.tolist()]


def _linkage(columns: Sequence[Column], released: list[np.ndarray], tick: grouping.Tick) -> float:
    """On all rows or, if that would take too long, on a sample of them."""
    first, groups = distinct(released)
    rows = assessment.some_rows(len(groups), max(_LINKAGE_COMPARISONS // len(first), 1000))
    known, of_row = distinct([column.values[rows] for column in columns])
    originals = [column.values[rows[known]] for column in columns]

    def from_group(row: int) -> Any:
        tick()
        parts = zip(columns, released, originals, strict=True)
        return sum(column.from_one(values[row], others) for column, values, others in parts)

    sizes: Ints = np.bincount(groups)
    return assessment.linkage(map(from_group, first.tolist()), of_row, groups[rows], sizes)


def _clustering_distance(columns: Sequence[Column], released: list[np.ndarray]) -> float:
    rows = assessment.some_rows(len(released[0]), assessment.CLUSTERED_ROWS)

    def square(table: Sequence[np.ndarray]) -> Floats:
        parts = (c.between(x[rows, None], x[rows]) for c, x in zip(columns, table, strict=True))
        return sum(parts, np.zeros((len(rows), len(rows)))) / len(columns)

    return assessment.clustering_distance(square([c.values for c in columns]), square(released))
