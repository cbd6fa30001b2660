"""The result of anonymising."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import SystemRandom
from typing import Any

from relatum.display import Displayed
from relatum.files.write import write_rows

USUAL_KS = (2, 3, 5, 10, 20)
SECOND_RELEASE = (
    "Publish one release of these data, never two: set side by side, releases with other settings "
    "or draws can undo each other's protection."
)


@dataclass(frozen=True, repr=False)
class Release(Displayed):
    r"""Anonymised data, with a report.

    Only `header` and `rows` are for publishing. The rest tells of the original data.

    Examples:
        >>> people = relatum.read_microdata("people.csv")
        >>> relatum.anonymise_table(people, [relatum.Protected("age")], k=4).write()
        b'age\n46\n46\n46\n46\n'
    """

    header: Sequence[str] | None
    rows: Sequence[Sequence[str]]
    smallest_group: int | None = None
    information_loss: float | None = None
    linkage_risk: float | None = None
    """By meaning."""
    exact_linkage_risk: float | None = None
    clustering_distance: float | None = None
    unknown: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, the values that its taxonomy does not know."""
    warnings: Sequence[str] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        figures = {
            n: value for n, value in vars(self).items() if n not in ("header", "rows", "details")
        }
        return {"records": len(self.rows), **figures, **self.details}

    def write(self, style: str = "csv", *, free_text: bool = False) -> bytes:
        rows = [self.header, *self.rows] if self.header else self.rows
        return write_rows(rows, file_format=style, free_text=free_text)


def shuffled(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """By the system's randomness, since a seed would let anybody put them back in order."""
    return SystemRandom().sample(rows, len(rows))


def smallest_group(rows: Sequence[Sequence[str]]) -> int:
    return min(Counter(map(tuple, rows)).values())


def trade_off(make: Callable[[int], Release], made: Release, k: int) -> list[dict[str, Any]]:
    """Loss and risk at the usual values of k, and at that of the release that is already made."""
    ks = sorted({k, *(other for other in USUAL_KS if other <= len(made.rows))})
    figures = ("information_loss", "linkage_risk", "exact_linkage_risk", "clustering_distance")
    releases = ((other, made if other == k else make(other)) for other in ks)
    return [{"k": at, **{name: getattr(one, name) for name in figures}} for at, one in releases]
