"""What the user should know about the release of a table."""

from collections import Counter
from collections.abc import Sequence

from relatum.errors import Message, quoted
from relatum.privacy.columns import Protected, read_numbers
from relatum.privacy.microdata import Microdata
from relatum.privacy.release import SECOND_RELEASE, smallest_group


def table_warnings(
    data: Microdata,
    protect: Sequence[Protected],
    keep: Sequence[str],
    texts: list[list[str]],
    k: int,
) -> list[str]:
    """`texts` are the released values of the protected columns."""
    kept = _kept_warnings(data, keep, texts, k)
    mixed = [found for one in protect for found in _mixed_warnings(data, one)]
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


def _mixed_warnings(data: Microdata, one: Protected) -> list[str]:
    if one.kind or not one.semantics.is_flat:
        return []
    counts = Counter(data.column(one.name))
    numbers = read_numbers(counts)
    not_numbers = [cell for cell, number in numbers.items() if number is None]
    if (
        not 0
        < 2 * sum(counts[cell] for cell in not_numbers)
        < sum(counts[cell] for cell in numbers)
    ):
        return []
    cause = f"Most values of {quoted(one.name)} are numbers, but {quoted(not_numbers[0])} is not."
    return [
        Message("mixed_column", f"{cause} So it was protected as categories, which loses more.")
    ]
