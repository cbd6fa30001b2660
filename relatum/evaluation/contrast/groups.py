"""Raters in groups by an answer of theirs, so that no group under five can be seen or derived.

All that is shown depends only on the groups that `form_groups` returns. So nothing changes with
what the people in its last group answered, not even an error.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Ints
from relatum.evaluation.contrast.sides import Side
from relatum.words import label_key

SMALLEST_GROUP = 5


@dataclass(frozen=True)
class Group:
    answer: str | None
    """None for everyone else."""
    raters: frozenset[str]

    @property
    def name(self) -> str:
        return "Everyone else" if self.answer is None else f"“{self.answer}”"

    @property
    def size(self) -> int:
        return len(self.raters)


def form_groups(answers: Mapping[str, str], *, free_text: bool) -> list[Group]:
    """Group the raters, largest first. `answers` has every rater, also those who gave none.

    Free text is grouped and named in lower case, so that no name is one person's spelling.
    """
    alike: dict[str, set[str]] = {}
    for rater, answer in answers.items():
        alike.setdefault(label_key(answer) if free_text else answer, set()).add(rater)
    given = sorted(filter(None, alike))
    sizes = np.array([[len(alike[answer])] for answer in given], dtype=np.int64).reshape(-1, 1)
    may_show = _may_show(sizes, np.array([len(answers)]))[:, 0]
    groups = [Group(a, frozenset(alike[a])) for a, ok in zip(given, may_show, strict=True) if ok]
    groups.sort(key=lambda group: -group.size)
    rest = frozenset(answers).difference(*(group.raters for group in groups))
    return [*groups, Group(None, rest)] if len(rest) >= SMALLEST_GROUP else groups


def sides_of_groups(whole: Side, groups: Sequence[Group]) -> list[Side]:
    """Each group's judgments. Its score for a pair is `listable` under the same rule as a group."""
    assert whole.points is not None
    parts = []
    for group in groups:
        is_member = np.array([name in group.raters for name in whole.points.names], dtype=bool)
        parts.append(whole.points.where(is_member[whole.points.rater]))
    counts = np.array([points.raters_by_pair for points in parts])
    listable = _may_show(counts, counts.sum(axis=0))
    return [
        replace(whole, name=group.name, scores=points.scores, points=points, listable=may_list)
        for group, points, may_list in zip(groups, parts, listable, strict=True)
    ]


def _may_show(counts: Ints, totals: Ints) -> NDArray[np.bool_]:
    """Which counts of people may be shown, where each column's total is known.

    If one to four people would be left over, the smallest count that is shown is hidden with them.
    """
    shown = counts >= SMALLEST_GROUP
    rest = totals - (counts * shown).sum(axis=0)
    exposed = np.flatnonzero((rest > 0) & (rest < SMALLEST_GROUP) & shown.any(axis=0))
    if len(exposed):
        smallest = np.where(shown, counts, totals + 1).argmin(axis=0)
        shown[smallest[exposed], exposed] = False
    return shown
