"""Rules that say which other tags a post will have. Unlike a measure, each has a direction."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import unknown
from relatum.files.input_file import TableLike
from relatum.measures.adapters import as_measure
from relatum.measures.matrix import matrix_of
from relatum.measures.protocol import Matrix, Measure
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.given import as_folksonomy

MOST_TAGS = 10_000
"""Only so many of the most used tags are predicted."""
_SMOOTHING = 5
_PENALTY = 20
_MOST_INPUTS = 1000


def popular(folksonomy: Folksonomy) -> Matrix:
    """The tags' uses in `folksonomy`, whatever the post has."""
    uses = folksonomy.uses[:MOST_TAGS].astype(np.float64)
    return lambda shown: np.tile(uses, (len(shown), 1))


def conditional(folksonomy: Folksonomy) -> Matrix:
    """Posts with both tags / (posts with the shown tag + 5), in `folksonomy`."""
    return lambda shown: (
        folksonomy.by_tag[shown][:, :MOST_TAGS].toarray()
        / (folksonomy.uses[shown, None] + _SMOOTHING)
    )


def regression(folksonomy: Folksonomy) -> Matrix:
    """Ridge regression of each tag on the others, in closed form (known as EASE).

    So two shown tags that say the same thing do not count twice. The inputs are the thousand most
    used tags of `folksonomy`. A rarer one counts as half of `conditional`.
    """
    inputs, plain = min(len(folksonomy.tags), _MOST_INPUTS), conditional(folksonomy)
    together = folksonomy.by_tag[:inputs][:, :MOST_TAGS].astype(np.float64)
    diagonal = np.diag(folksonomy.uses[:inputs] + _PENALTY)
    inverse, to_others = np.linalg.inv(together[:, :inputs] + diagonal), together[:, inputs:]

    def scores(shown: Ints) -> Floats:
        found, is_input = plain(shown) / 2, shown < inputs
        rows = inverse[shown[is_input]]
        found[is_input] = np.hstack([-rows / np.diag(inverse), rows @ to_others])
        return found

    return scores


@dataclass(frozen=True)
class Predictor:
    description: str
    make: Callable[[Folksonomy], Matrix]


PREDICTORS = {
    "popular": Predictor("The most used tags, whatever the post has.", popular),
    "conditional": Predictor("How often a tag comes with the post's tags.", conditional),
    "regression": Predictor("As conditional, but tags that overlap count once.", regression),
}


def tag_matrix(folksonomy: Folksonomy, by: str | Measure, shown: Ints) -> Matrix:
    """From any of the rows `shown` to a score for each tag of `folksonomy`, with no gaps.

    `by` is a predictor's name, or a measure. A tag that a measure lacks gets its lowest score.
    """
    if isinstance(by, str):
        if by not in PREDICTORS:
            raise unknown("predictor", by, PREDICTORS)
        return PREDICTORS[by].make(folksonomy)
    matrix = matrix_of(by, folksonomy.tags[:MOST_TAGS], shown)

    def scores(some: Ints) -> Floats:
        found = matrix(some)
        lowest = np.nan_to_num(np.fmin.reduce(found, axis=1, keepdims=True))
        np.copyto(found, lowest, where=np.isnan(found))
        return found

    return scores


def suggest_tags(
    folksonomy: Folksonomy | TableLike,
    tags: Iterable[str],
    *,
    by: str | Measure = "regression",
    count: int = 5,
) -> list[tuple[str, float]]:
    """Suggest further tags for a post, by their summed score to those that it has.

    Args:
        folksonomy: Where the suggestions come from: its 10,000 most used tags.
            A data frame or a list of tuples will do.
        tags: The post's tags. Those that are not among these are passed over.
        by: `popular`, `conditional`, `regression` or a measure. `predict_tags` finds the best.
        count: The most to return.

    Returns:
        Tags with their scores, best first. Tags that share the lowest score are left out.

    Raises:
        RelatumError: If `by` is an unknown name.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> relatum.suggest_tags(folksonomy, ["bus"], count=1)[0][0]
        'car'
    """
    folksonomy = as_folksonomy(folksonomy)
    rows = (folksonomy.find(tag) for tag in tags)
    shown = np.unique([row for row in rows if row is not None and row < MOST_TAGS]).astype(np.int64)
    matrix = tag_matrix(folksonomy, by if isinstance(by, str) else as_measure(by), shown)
    if not len(shown):
        return []
    scores = matrix(shown).sum(axis=0).round(12)
    others = np.setdiff1d(np.arange(len(scores)), shown)
    if len(others) and np.count_nonzero(lowest := scores[others] == scores[others].min()) > 1:
        others = others[~lowest]
    best = others[np.argsort(-scores[others], kind="stable")[:count]]
    return [(folksonomy.tags[row], float(scores[row])) for row in best]
