"""A test that needs no raters: can a measure find a tag that was hidden from a post?"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints
from relatum.display import Displayed
from relatum.errors import InputError, RelatumError
from relatum.estimate import Estimate, estimates_as_json
from relatum.evaluation.best import LEVEL, Contest, compare_with_best
from relatum.evaluation.resampling import RESAMPLES
from relatum.files.input_file import TableLike
from relatum.measures.adapters import as_measure
from relatum.measures.matrix import in_blocks
from relatum.measures.predictors import MOST_TAGS, PREDICTORS, tag_matrix
from relatum.measures.protocol import Measure
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.given import as_folksonomy
from relatum.words import listed

FORMAT_VERSION = 1
SUGGESTIONS = 5
MIN_POSTS_FOR_INTERVAL = 30
BASELINES = ("popular", "conditional")
_POSTS_AT_ONCE = 500
_Z = NormalDist().inv_cdf(1 - LEVEL / 2)


@dataclass(frozen=True)
class Predicted:
    measure: str
    recall_at_5: Estimate
    """The share of the posts whose hidden tag is among the first five suggestions."""
    mrr: Estimate
    """The mean of 1 / the hidden tag's rank."""
    gains: Mapping[str, Estimate]
    """Its recall less that of each baseline, on the same posts."""
    contender: bool

    def as_json(self) -> dict[str, object]:
        gains = {f"over_{name}": gain for name, gain in self.gains.items()}
        estimates = {"recall_at_5": self.recall_at_5, "mrr": self.mrr, **gains}
        return {
            "measure": self.measure,
            **estimates_as_json(estimates),
            "contender": self.contender,
        }


@dataclass(frozen=True, repr=False)
class TagPrediction(Displayed):
    """What `predict_tags` found. `sentence` says it in words.

    Examples:
        >>> found = relatum.predict_tags(relatum.read_folksonomy("tags.csv"))
        >>> sorted(one.measure for one in found.results)
        ['conditional', 'popular', 'regression']
    """

    posts_tested: int
    results: list[Predicted]
    """Best first."""
    left_out: Mapping[str, str]
    """Why each of the other measures could not be tested."""

    @property
    def best(self) -> str:
        """The one with the highest recall."""
        return self.results[0].measure

    @property
    def contenders(self) -> list[str]:
        """Those that may be the true best, best first."""
        return [one.measure for one in self.results if one.contender]

    @property
    def sentence(self) -> str:
        """The answer in plain words."""
        recall = {one.measure: one.recall_at_5.value or 0 for one in self.results}
        if self.posts_tested < MIN_POSTS_FOR_INTERVAL:
            return (
                f"There are too few posts to name a winner: {self.posts_tested} could be tested, "
                f"and it takes {MIN_POSTS_FOR_INTERVAL}."
            )
        found = f"the hidden tag among its first five for {recall[self.best]:.0%} of the posts"
        if "popular" in self.contenders:
            return f"Nothing clearly beats suggesting the most used tags. {self.best} has {found}."
        rivals = f" {listed(self.contenders[1:])} may be as good." if self.contenders[1:] else ""
        against = f"against {recall['popular']:.0%} for the most used tags"
        return f"To suggest tags, use {self.best}. It has {found}, {against}.{rivals}"

    def as_json(self) -> dict[str, Any]:
        """Plain values, as `relatum tag-prediction --json` prints them."""
        names = ("posts_tested", "best", "contenders", "sentence", "left_out")
        results = [one.as_json() for one in self.results]
        about = {name: getattr(self, name) for name in names}
        return about | {"results": results, "format_version": FORMAT_VERSION}


def predict_tags(
    folksonomy: Folksonomy | TableLike,
    measures: Mapping[str, Callable[[Folksonomy], Measure]] | None = None,
    seed: int = 0,
    *,
    progress: Callable[[float, str], None] | None = None,
) -> TagPrediction:
    """Hide one tag of each held-out post, and rank all tags by their summed score to the rest.

    `popular`, `conditional` and `regression` are always tested. Ties count as if broken at random.

    Args:
        folksonomy: With the fifth of its posts that `read_folksonomy` drew.
            A data frame or a list of tuples will do.
        measures: By name, what builds each measure from the other posts alone.
        seed: For choosing the hidden tags.
        progress: Called with the share that is done, and the step under way.

    Returns:
        Each one's recall at 5 and mean reciprocal rank, with 95% intervals.

    Raises:
        RelatumError: If no held-out post has two tags.

    Examples:
        >>> makers = {"jaccard": lambda training: relatum.make_measure("jaccard", training)}
        >>> len(relatum.predict_tags(relatum.read_folksonomy("tags.csv"), makers).results)
        4
    """
    folksonomy = as_folksonomy(folksonomy)
    training, rng = folksonomy.for_training(), np.random.default_rng(seed)
    assert folksonomy.held_out
    shown, hidden = _hide_one(folksonomy.held_out.posts[:, :MOST_TAGS], rng)
    makers = {name: make for name, make in (measures or {}).items() if name not in PREDICTORS}
    names, outcomes, left_out = [*PREDICTORS, *makers], {}, {}
    for done, name in enumerate(names):
        if progress:
            progress(done / len(names), "Predicting hidden tags")
        try:
            by = as_measure(makers[name](training)) if name in makers else name
            outcomes[name] = _outcomes(training, by, shown, hidden)
        except InputError:
            raise
        except RelatumError as error:
            left_out[name] = error.message
    ranked = sorted(outcomes, key=lambda name: -round(outcomes[name][0].mean(), 12))
    hits = {name: outcomes[name][0] for name in ranked}
    results = [
        Predicted(
            name,
            _mean(hits[name], low=0),
            _mean(outcomes[name][1], low=0),
            {baseline: _mean(hits[name] - hits[baseline], low=-1) for baseline in BASELINES},
            contender,
        )
        for name, contender in zip(
            ranked, _contenders(np.array([*hits.values()]), rng), strict=True
        )
    ]
    return TagPrediction(len(hidden), results, left_out)


def _hide_one(posts: csr_array, rng: np.random.Generator) -> tuple[csr_array, Ints]:
    """Of the posts with two tags or more: the tags that stay, and the one that is hidden."""
    shown = posts[np.diff(posts.indptr) > 1].sorted_indices().astype(np.float32)
    if not shown.shape[0]:
        cause = "No post that was set aside has two tags, so there is nothing to predict."
        raise RelatumError(cause, code="too_few_posts")
    cells = shown.indptr[:-1] + rng.integers(np.diff(shown.indptr))
    hidden, shown.data[cells] = shown.indices[cells].astype(np.int64), 0
    shown.eliminate_zeros()
    return shown, hidden


def _outcomes(
    training: Folksonomy, by: str | Measure, shown: csr_array, hidden: Ints
) -> tuple[Floats, Floats]:
    """For each post, the chance of a hit and the expected reciprocal rank."""
    rows, tags = np.unique(shown.indices).astype(np.int64), shown.shape[1]
    table = np.empty((len(rows), tags), dtype=np.float32)
    for part, scores in in_blocks(tag_matrix(training, by, rows), rows, tags):
        table[part] = scores
    above, tied = np.empty((2, len(hidden)), dtype=np.int64)
    for start in range(0, len(hidden), _POSTS_AT_ONCE):
        part = slice(start, start + _POSTS_AT_ONCE)
        sums = shown[part][:, rows] @ table
        sums[shown[part].nonzero()] = -np.inf
        own = np.take_along_axis(sums, hidden[part, None], axis=1)
        above[part], tied[part] = (np.count_nonzero(x, axis=1) for x in (sums > own, sums == own))
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, tags + 1)))
    hits = np.clip((SUGGESTIONS - above) / tied, 0, 1)
    return hits, (harmonic[above + tied] - harmonic[above]) / tied


def _mean(values: Floats, *, low: float) -> Estimate:
    mean = float(values.mean())
    if len(values) < MIN_POSTS_FOR_INTERVAL:
        return Estimate(mean)
    margin = _Z * float(values.std(ddof=1)) / len(values) ** 0.5
    return Estimate(mean, interval=(max(mean - margin, low), min(mean + margin, 1.0)))


def _contenders(hits: Floats, rng: np.random.Generator) -> list[bool]:
    """Comparisons with the best, as for a verdict. Means over many posts are jointly normal."""
    count, posts = hits.shape
    if posts < MIN_POSTS_FOR_INTERVAL:
        return [True] * count
    spread = np.cov(hits) / posts
    deviations = rng.multivariate_normal(np.zeros(count), spread, RESAMPLES, method="eigh")
    contest = Contest.of_deviations(posts, hits.mean(axis=1), deviations.round(9))
    return compare_with_best(contest.values, contest.margins(LEVEL))[0].tolist()
