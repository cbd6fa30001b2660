"""Raters who follow a model judge more closely than people follow each other."""

from collections.abc import Collection, Mapping
from typing import cast

import numpy as np

from relatum.arrays import Floats
from relatum.judgments.choices import shares_followed
from relatum.judgments.correlation import grouped_spearman
from relatum.judgments.kinds import Judgments, Kind
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.screening import MIN_ANSWERS, Flag
from relatum.judgments.signs import MODEL

MIN_CLOSENESS = 0.9
"""It also stands in for the people's agreement, where nobody is left to measure that on."""
MARGIN = 0.2
"""A good judge has less noise than a few raters' mean, so honest people are closer to it."""
STANDARD_ERRORS = 2.5
_SURELY_THE_MODEL = 0.97


def like_a_model(
    kind: Kind,
    judgments: Judgments,
    judges: Mapping[str, Floats],
    *,
    distrusted: Collection[str] = (),
) -> dict[str, Flag]:
    """`judges` has, by name, each one's score for every pair, or NaN.

    The rater must be clearly closer to the judge than they are to the other people, and than the
    typical person is. Neither the `distrusted` nor those who all but repeat the judge are people.
    """
    found: dict[str, Flag] = {}
    names = np.array(judgments.raters, dtype=object)
    for judge, scores in judges.items():
        close, answers = (_correlations if kind.has_scale else _shares)(kind, judgments, scores)
        suspects = (close >= MIN_CLOSENESS) & (answers >= MIN_ANSWERS)
        if not suspects.any():
            continue
        people = _among_people(kind, judgments, {*distrusted, *names[close >= _SURELY_THE_MODEL]})
        level = np.nan_to_num(people, nan=MIN_CLOSENESS)
        gap = _steadied(kind, close) - _steadied(kind, level)
        needed = MARGIN + STANDARD_ERRORS / np.sqrt(np.maximum(answers - 3, 1))
        shown = ("at a Spearman of {:.2f}" if kind.has_scale else "in {:.0%} of choices").format
        for at in np.flatnonzero(suspects & (gap > needed)):
            reason = f"Follows {judge} {shown(close[at])}, over {answers[at]:,} answers."
            if not np.isnan(people[at]):
                reason += f" People follow each other {shown(people[at])}."
            found.setdefault(names[at], Flag(MODEL, reason))
    return found


def _steadied(kind: Kind, closeness: Floats) -> Floats:
    """On a scale where the standard error is about one over the root of the number of answers."""
    if kind.has_scale:
        return np.arctanh(np.clip(closeness, -0.999, 0.999))
    return 2 * np.arcsin(np.sqrt(closeness))


def _among_people(kind: Kind, judgments: Judgments, distrusted: set[str]) -> Floats:
    """Each rater's agreement with the people or, if that is higher, the median person's."""
    anywhere = np.resize(np.array(kind.answers(range(2)), dtype=np.float64), len(judgments))
    screened = kind.screen(judgments, as_shown=anywhere, distrusted=distrusted)
    own = np.array([screened[name].agreement for name in judgments.raters], dtype=np.float64)
    known = own[~np.isnan(own) & np.array([name not in distrusted for name in judgments.raters])]
    return np.fmax(own, np.median(known)) if len(known) else np.full(len(own), np.nan)


def _correlations(kind: Kind, judgments: Judgments, scores: Floats) -> tuple[Floats, np.ndarray]:
    ratings = cast(Ratings, judgments)
    ratings = ratings.where(~np.isnan(scores[ratings.pair]))
    answers = np.bincount(ratings.rater, minlength=len(ratings.raters))
    close = np.full(len(answers), np.nan)
    close[answers > 0] = grouped_spearman(ratings.rater, ratings.value, scores[ratings.pair])
    return close, answers


def _shares(kind: Kind, judgments: Judgments, scores: Floats) -> tuple[Floats, np.ndarray]:
    rater, ordered = kind.as_table(judgments)
    return shares_followed(rater, scores[ordered], len(judgments.raters))
