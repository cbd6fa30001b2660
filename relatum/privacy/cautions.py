"""What the user should know about the release of a table."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from relatum.errors import Message, quoted
from relatum.files.missing import likely_codes
from relatum.privacy.columns import Protected
from relatum.privacy.microdata import Microdata
from relatum.privacy.release import SECOND_RELEASE, smallest_group
from relatum.privacy.values import Kind, given, is_date, read_numbers


def table_warnings(
    data: Microdata,
    protect: Sequence[tuple[Protected, Kind]],
    keep: Sequence[str],
    texts: list[list[str]],
    k: int,
) -> list[str]:
    """`texts` are the released values of the protected columns."""
    kept = _kept_warnings(data, keep, texts, k)
    mixed = [found for one, kind in protect for found in _kind_warnings(data, one, kind)]
    return [*kept, *mixed, *_empty_warnings(data), SECOND_RELEASE]


def _kept_warnings(
    data: Microdata, keep: Sequence[str], texts: list[list[str]], k: int
) -> list[str]:
    if not keep:
        return []
    kept = [data.column(name) for name in keep]
    warnings = [
        f"Kept as they are: {', '.join(map(quoted, keep))}. Anyone who knows one of these "
        "values may find that person's row. The risk figures do not include this."
    ]
    if (smallest := smallest_group(list(zip(*texts, *kept, strict=True)))) < k:
        warnings.append(
            f"Counting the kept columns too, the smallest group has {smallest}, not {k}."
        )
    for name, cells in zip(keep, kept, strict=True):
        if len(set(cells)) > 0.9 * len(cells):
            warnings.append(
                Message(
                    "unique_values",
                    f"Nearly every value of {quoted(name)} is unique, as ids and times are.",
                )
            )
    return warnings


def _empty_warnings(data: Microdata) -> list[str]:
    empty = sum(not any(row) for row in data.rows)
    advice = "They count as people towards k, so delete any that are only padding."
    return [f"Records that are empty in every column: {empty:,}. {advice}"] if empty else []


def _kind_warnings(data: Microdata, one: Protected, kind: Kind) -> list[str]:
    if one.kind or not one.semantics.is_flat:
        return []
    counts, name = Counter(data.column(one.name)), quoted(one.name)
    cells = given(counts)
    if kind == "number" and all(re.fullmatch(r"[0-9]{5}", cell) for cell in cells):
        advice = "If they are postal codes, protect the column as codes (NAME=code)."
        is_round = 2 * sum(cell.endswith("0") for cell in cells) > len(cells)
        note = f"All values of {name} have five digits, and were averaged as numbers. {advice}"
        return [] if is_round else [Message("maybe_codes", note)]
    numbers = read_numbers(cells, data.notation)
    if kind == "number" and (codes := likely_codes(np.array([*numbers.values.values()]))):
        cause = f"In {name}, {codes[0]:g} was averaged in. If it stands for no answer, delete it."
        return [Message("maybe_missing", cause)]
    if kind != "text":
        return []
    if cells and not numbers.others:
        cause = f"{name} has numbers that start with 0, so it was protected as categories."
        return [Message("leading_zeros", f"{cause} If they are amounts, say so (NAME=number).")]
    no_dates = [cell for cell in cells if not is_date(cell)]
    for what, others in (
        ("numbers", numbers.others),
        ("dates", no_dates),
    ):
        if 0 < 2 * sum(counts[cell] for cell in others) < sum(counts[cell] for cell in cells):
            cause = f"Most values of {name} are {what}, but {quoted(others[0])} is not."
            note = f"{cause} So it was protected as categories, which loses more."
            return [Message("mixed_column", note)]
    return []
