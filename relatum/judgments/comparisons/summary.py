"""Scores and reliability from comparisons."""

from dataclasses import dataclass

import numpy as np

from relatum.display import Displayed
from relatum.errors import Message
from relatum.estimate import Estimate, number_or_none
from relatum.judgments.comparisons.bradley_terry import bradley_terry
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.correlation import spearman
from relatum.judgments.ratings.split_half import MIN_PAIRS, from_halves
from relatum.judgments.summary import SPLIT_HALF, PairSummary, summary_as_json

SPLITS = 100
STATISTICS = {
    "split_half": SPLIT_HALF,
    "methods_spearman": (
        "Counting against Bradley-Terry",
        "How alike the two ways of scoring order the pairs. Near 1, the choice does not matter.",
    ),
}


@dataclass(frozen=True, repr=False)
class ComparisonSummary(Displayed):
    """In `pairs`, `mean` is the share of wins and `adjusted` the Bradley-Terry strength."""

    ratings: int
    raters: int
    split_half: Estimate
    methods_spearman: Estimate
    pairs: list[PairSummary]

    @property
    def statistics(self) -> dict[str, Estimate]:
        return {name: getattr(self, name) for name in STATISTICS}

    def as_json(self) -> dict[str, object]:
        return summary_as_json(self.ratings, self.raters, self.statistics, self.pairs)


def summarise_comparisons(comparisons: Comparisons, *, seed: int = 0) -> ComparisonSummary:
    """Score each pair by counting and by Bradley-Terry, and say how reliable the order is.

    Args:
        comparisons: Who chose which pair over which.
        seed: For the random samples. The same seed gives the same result.

    Returns:
        Each pair's share of wins and its strength, and the split-half reliability.

    Examples:
        >>> pairs = [relatum.WordPair("cup", "mug"), relatum.WordPair("cup", "moon")]
        >>> chosen = relatum.Comparisons.from_rows(pairs, [("a", 0, 1), ("b", 0, 1)])
        >>> [pair.mean for pair in relatum.summarise_comparisons(chosen).pairs]
        [1.0, 0.0]
    """
    strengths, compared = bradley_terry(comparisons), comparisons.counts > 0
    alike = np.nan
    if compared.sum() >= MIN_PAIRS:
        alike = spearman(comparisons.shares[compared], strengths[compared].round(6))
    columns = (comparisons.pairs, comparisons.counts, comparisons.shares, strengths)
    return ComparisonSummary(
        ratings=len(comparisons),
        raters=len(comparisons.raters),
        split_half=split_half(comparisons, seed=seed),
        methods_spearman=Estimate.undefined("Too few pairs have been told apart yet.")
        if np.isnan(alike)
        else Estimate(alike),
        pairs=[
            PairSummary(*pair, int(n), number_or_none(share), None, number_or_none(strength))
            for pair, n, share, strength in zip(*columns, strict=True)
        ],
    )


def split_half(comparisons: Comparisons, *, seed: int = 0) -> Estimate:
    """The mean Spearman between random halves of the raters' counts, stepped up as 2r / (1 + r)."""
    raters = len(comparisons.raters)
    if raters < 2:
        return Estimate.undefined(Message("one_rater", "Reliability needs at least two raters."))
    rng, values = np.random.default_rng(seed), []
    for _ in range(SPLITS):
        in_first = (rng.permutation(raters) < raters // 2)[comparisons.rater]
        first, second = comparisons.where(in_first).shares, comparisons.where(~in_first).shares
        both = ~np.isnan(first + second)
        if both.sum() >= MIN_PAIRS and not np.isnan(r := spearman(first[both], second[both])):
            values.append(r)
    if not values:
        return Estimate.undefined("Too few pairs have been told apart by two raters yet.")
    return from_halves(values)
