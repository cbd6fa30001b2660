"""Answer sheets that are too alike to be independent.

For two raters, the evidence is a likelihood ratio: that the other gives this one's answer nine
times in ten, against that they match by chance. That chance is estimated for each answer, so a
match on which everybody agrees counts for nothing. A rater's ratios are then pooled over all whom
they meet. That allows for their number, and finds a ring in which no two share many pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from relatum.arrays import Floats, Ints, expand
from relatum.judgments.screening import MIN_ANSWERS, Flag
from relatum.judgments.signs import ALIKE

COPIED = 0.9
MIN_ODDS = 100
MOST_MEETINGS = 20_000_000
"""A meeting is two answers to one question. Past so many, raters are compared in random groups."""
_RING_SHARES = (0.05, 0.2, 0.5, 0.99)
_LOOKALIKE_SHARE, _LOOKALIKE_SHARED = 0.7, 3
_PRIOR_RATERS = 4
_AT_ONCE = 250_000


@dataclass(frozen=True)
class Sheets:
    """`raters[rater[i]]` gave `answer[i]` to `question[i]`, which they answer at most once."""

    raters: Sequence[str]
    rater: Ints
    question: Ints
    answer: Ints
    usual: Floats
    """The chance that somebody else gives the same answer, before looking at who did."""
    habit: Floats
    """The least that this chance can be, given how the rater uses the scale."""
    may_be_obvious: NDArray[np.bool_]
    """Whether honest people could all give this answer, as at the end of a scale."""

    @classmethod
    def of_ratings(cls, raters: Sequence[str], rater: Ints, pair: Ints, value: Floats) -> "Sheets":
        points, answer = np.unique(value, return_inverse=True)
        is_end = (answer == 0) | (answer == len(points) - 1)
        usual = np.where(is_end, 0.6, np.clip(3 / max(len(points), 1), 0.3, 0.8))
        habit = _share_of_others(rater, answer)
        # Those who use little but the ends agree wherever the crowd leans one way.
        is_high = value > (points[0] + points[-1]) / 2 if len(points) else is_end
        leaning = _for_careful_raters(_share_of_others(pair, is_high, start=0.5))
        extreme = _share_of_others(rater, is_end) * leaning * is_end
        return cls(raters, rater, pair, answer, usual, np.maximum(habit, extreme), is_end)

    @classmethod
    def of_choices(cls, raters: Sequence[str], rater: Ints, ordered: Ints) -> "Sheets":
        """A row of `ordered` has the pairs of one choice, in an order that says what was chosen."""
        question = np.unique(np.sort(ordered, axis=1), axis=0, return_inverse=True)[1].ravel()
        answer = np.unique(ordered, axis=0, return_inverse=True)[1].ravel()
        _, first = np.unique(rater * len(rater) + question, return_index=True)
        is_binary, each = ordered.shape[1] == 2, np.ones(len(first))
        chances = (each * (0.8 if is_binary else 0.6), each * 0, each * is_binary > 0)
        return cls(raters, rater[first], question[first], answer[first], *chances)

    def where(self, keep: Ints) -> "Sheets":
        columns = {name: x[keep] for name, x in vars(self).items() if name != "raters"}
        return Sheets(self.raters, **columns)


def alike_sheets(sheets: Sheets) -> dict[str, Flag]:
    """A flag for each rater whose answers are too like those of one or more others."""
    meetings = int(np.sum(np.bincount(sheets.question) ** 2))
    groups = -(-meetings // MOST_MEETINGS)
    group = np.random.default_rng(0).permutation(len(sheets.raters)) % max(groups, 1)
    found: dict[str, Flag] = {}
    for number in range(groups):
        rows = np.flatnonzero(group[sheets.rater] == number)
        some = sheets.where(rows[np.argsort(sheets.rater[rows], kind="stable")])
        for mine, theirs in _meetings(some):
            found.update(_judge(some, mine, theirs))
    return found


def _meetings(sheets: Sheets) -> Iterator[tuple[Ints, Ints]]:
    """For a few raters at a time, each of their answers beside each other one to its question."""
    counts, by_question = np.bincount(sheets.question), np.argsort(sheets.question, kind="stable")
    starts = np.cumsum(counts) - counts
    work = np.cumsum(np.bincount(sheets.rater, counts[sheets.question]))
    ends = np.flatnonzero(np.diff(work[sheets.rater] // _AT_ONCE)) + 1
    for rows in np.split(np.arange(len(sheets.rater)), ends):
        asked = sheets.question[rows]
        owner, at = expand(starts[asked], counts[asked])
        mine, theirs = rows[owner], by_question[at]
        if (is_other := mine != theirs).any():
            yield mine[is_other], theirs[is_other]


def _judge(sheets: Sheets, mine: Ints, theirs: Ints) -> Iterator[tuple[str, Flag]]:
    size, lowest = len(sheets.raters), sheets.rater[mine[0]]
    cell = (sheets.rater[mine] - lowest) * size + sheets.rater[theirs]
    met, couple, shared = np.unique(cell, return_inverse=True, return_counts=True)
    (one, other), is_same = np.divmod(met, size), sheets.answer[mine] == sheets.answer[theirs]
    same = np.bincount(couple, is_same)

    is_lookalike = (same >= _LOOKALIKE_SHARE * shared) & (shared >= _LOOKALIKE_SHARED)
    own, at = sheets.where(np.arange(mine[0], mine[-1] + 1)), mine - mine[0]
    chance = _chances(own, at, is_same, is_lookalike[couple])
    capped = np.minimum(chance, COPIED)  # Above it, neither a match nor a miss says anything.
    gain, loss = np.log(COPIED / capped), np.log((1 - COPIED) / (1 - capped))
    evidence = np.bincount(couple, np.where(is_same, gain[at], loss[at])).astype(np.float64)
    expected = np.bincount(couple, chance[at])

    starts = np.flatnonzero(np.diff(one, prepend=-1))
    answers = np.bincount(own.rater[np.bincount(at) > 0] - lowest)[one[starts]]
    is_flagged = (_pooled(evidence, starts) >= np.log(MIN_ODDS)) & (answers >= MIN_ANSWERS)
    ends = np.append(starts[1:], len(one))
    for start, end in zip(starts[is_flagged], ends[is_flagged], strict=True):
        ranked = start + np.argsort(-evidence[start:end], kind="stable")
        closest, rest = ranked[0], ranked[1:][evidence[ranked[1:]] > 1]
        reason = (
            f"Gave the same answer as {sheets.raters[other[closest]]} in {same[closest]:,.0f} of "
            f"{shared[closest]:,} cases, where about {expected[closest]:,.0f} would be expected."
        )
        if len(rest):
            reason += (
                f" With {len(rest):,} more rater{'s' * (len(rest) > 1)}, it is "
                f"{same[rest].sum():,.0f} of {shared[rest].sum():,}."
            )
        yield sheets.raters[one[start] + lowest], Flag(ALIKE, reason)


def _chances(
    own: Sheets, at: Ints, is_same: NDArray[np.bool_], is_lookalike: NDArray[np.bool_]
) -> Floats:
    """For each of the `own` answers, the chance that an independent rater gives it too.

    Lookalikes are no witnesses, or twelve copies would make their sheet what everybody thinks.
    They do count for an answer that may be obvious.
    """
    is_witness = ~is_lookalike | own.may_be_obvious[at]
    agreeing, asked = (np.bincount(at, x) for x in (is_witness & is_same, is_witness))
    chance = (agreeing + _PRIOR_RATERS * own.usual) / (asked + _PRIOR_RATERS)
    return np.maximum(np.where(own.may_be_obvious, _for_careful_raters(chance), chance), own.habit)


def _for_careful_raters(chance: Floats) -> Floats:
    """They give an obvious answer more often than the crowd does, so its odds are doubled."""
    return 2 * chance / (1 + chance)


def _share_of_others(group: Ints, value: np.ndarray, *, start: float = 0) -> Floats:
    """For each entry, the share of its group that has its value. It counts as `start` itself."""
    cells = group * (int(value.max(initial=0)) + 1) + value
    _, cell, times = np.unique(cells, return_inverse=True, return_counts=True)
    return (times[cell] - 1 + start) / np.bincount(group)[group]


def _pooled(evidence: Floats, starts: Ints) -> Floats:
    """Each rater's log odds of sharing a sheet with one other rater, or with a share of them."""
    met = np.diff(starts, append=len(evidence))
    ratio = np.exp(np.clip(evidence, -50, 50))
    with_one = np.log(np.add.reduceat(ratio, starts) / met)
    rings = [np.add.reduceat(np.log1p(share * (ratio - 1)), starts) for share in _RING_SHARES]
    return np.logaddexp(with_one, logsumexp(rings, axis=0) - np.log(len(rings))) - np.log(2)
