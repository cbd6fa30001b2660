"""Signs that a rater did not try to rate the pairs."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from relatum.arrays import Floats
from relatum.estimate import number_or_none
from relatum.files.input_file import TableLike
from relatum.judgments.automation.sheets import Sheets, alike_sheets
from relatum.judgments.ratings.rank_agreement import pairs_shared, spearman_against_rest
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import as_ratings
from relatum.judgments.screening import (
    Flag,
    Screening,
    agreement_floor,
    split_by_rater,
    straight_lining,
    trusted_raters,
)

MIN_CORRELATION = 0.25
STANDARD_ERRORS = 2.5


def screen_ratings(
    ratings: Ratings | TableLike, *, distrusted: Collection[str] = ()
) -> dict[str, Screening]:
    """Look for signs that a rater did not try, or copied, by judging each against the others.

    Args:
        ratings: Who gave which rating to which pair. A data frame or a list of tuples will do.
        distrusted: The names of raters who do not count among the others.

    Returns:
        By name, each rater's spread, agreement with the others, and flags: `straight-lining`,
        `random`, or `same-answers` for answers that are too like another rater's.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> relatum.screen_ratings(ratings)["simulated1"].flags
        ()
    """
    ratings = as_ratings(ratings)
    found = screen_effort(ratings, distrusted=distrusted)
    for name, flag in alike_sheets(sheets_of(ratings)).items():
        found[name] = replace(found[name], flags=(*found[name].flags, flag))
    return found


def sheets_of(ratings: Ratings) -> Sheets:
    return Sheets.of_ratings(ratings.raters, ratings.rater, ratings.pair, ratings.value)


def screen_effort(ratings: Ratings, *, distrusted: Collection[str]) -> dict[str, Screening]:
    trusted = trusted_raters(ratings.raters, distrusted)
    agreement = spearman_against_rest(ratings, trusted)
    floors = np.minimum(
        agreement_floor(agreement, chance=0, usual=MIN_CORRELATION),
        _clearly_below(agreement, pairs_shared(ratings, trusted)),
    )
    found = {}
    for name, values, r, floor in zip(
        ratings.raters,
        split_by_rater(ratings.rater, ratings.value),
        agreement,
        floors,
        strict=False,
    ):
        # Where nearly all pairs are unrelated, so are an honest rater's answers.
        flag = None if r > 2 * MIN_CORRELATION else straight_lining(values)
        if flag is None and r < floor:
            flag = Flag("random", f"Correlates {r:z.2f} with the others; chance is 0.")
        spread = float(values.std(ddof=1)) if len(values) > 1 else None
        found[name] = Screening(spread, number_or_none(r), (flag,) if flag else ())
    return found


def _clearly_below(agreement: Floats, shared: Floats) -> Floats:
    """For each rater, a correlation that a good one would hardly fall to on so many shared pairs.

    Early in a sparse study a rater shares few pairs, and a low correlation is often chance.
    """
    known = agreement[~np.isnan(agreement)]
    good = min(float(np.quantile(known, 0.75)), 0.99) if len(known) else 0.99
    return np.tanh(np.arctanh(max(good, 0)) - STANDARD_ERRORS / np.sqrt(np.maximum(shared - 3, 1)))
