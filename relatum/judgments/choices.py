"""How choices follow the other raters' counts, whether among two pairs or among four."""

import numpy as np
from numpy.typing import NDArray

from relatum.arrays import Floats, Ints


def scores_by_the_rest(
    rater: Ints, ordered: Ints, points: tuple[int, ...], trusted: NDArray[np.bool_]
) -> Floats:
    """For each pair of each choice, its mean points from the other `trusted` raters, or NaN.

    A row of `ordered` has the pairs of one choice, and `points` what each place in it earns.
    """
    pair, counted = ordered.ravel(), trusted[rater].repeat(len(points))
    own = np.unique(pair * len(trusted) + rater.repeat(len(points)), return_inverse=True)[1]
    total, count = (
        np.bincount(pair, x)[pair] - np.bincount(own, x)[own]
        for x in (counted * np.tile(points, len(rater)), counted)
    )
    return (total / np.where(count > 0, count, np.nan)).reshape(ordered.shape)


def shares_followed(rater: Ints, given: Floats, raters: int) -> tuple[Floats, Ints]:
    """How often each rater's choices follow the scores `given` to their pairs, and on how many.

    A choice puts its first pair above the others, and those above its last. Ties do not count.
    """
    leads = np.hstack([given[:, :1] - given[:, 1:], given[:, 1:-1] - given[:, -1:]])
    above, apart = leads > 0, (leads > 0) | (leads < 0)
    followed, told = (np.bincount(rater, x.sum(axis=1), raters) for x in (above, apart))
    answers = np.bincount(rater[apart.any(axis=1)], minlength=raters)
    return followed / np.where(told > 0, told, np.nan), answers
