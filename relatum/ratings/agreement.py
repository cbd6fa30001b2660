"""Every measure of agreement for one set of ratings."""

from dataclasses import dataclass, fields

from relatum.estimate import Estimate, number_or_none
from relatum.ratings.alpha import krippendorff_alpha
from relatum.ratings.icc import one_way_icc
from relatum.ratings.rank_agreement import spearman_pairwise, spearman_rest
from relatum.ratings.rater_model import adjusted_scores
from relatum.ratings.ratings import Ratings

# Each statistic's name, and what it says in plain words.
STATISTICS = {
    "icc_1_k": (
        "Reliability of the means, ICC(1,k)",
        "How closely the pairs' means would repeat with a fresh crowd. "
        "The benchmark is made of these means.",
    ),
    "alpha_interval": (
        "Krippendorff's alpha",
        "How far single ratings agree: 1 is identical answers, 0 is chance.",
    ),
    "alpha_ordinal": (
        "Ordinal alpha",
        "The same, using only the order of the scale's points and not their distances.",
    ),
    "icc_1_1": (
        "Reliability of one rating, ICC(1,1)",
        "The share of the variation in ratings that comes from the pairs, not the raters.",
    ),
    "spearman_pairwise": (
        "Spearman between raters",
        "How alike two raters order the pairs that they share, on average.",
    ),
    "spearman_rest": (
        "Spearman against the rest",
        "How well one typical rater's order follows the mean of everyone else.",
    ),
}


@dataclass(frozen=True)
class PairSummary:
    word1: str
    word2: str
    n: int
    mean: float | None
    sd: float | None
    adjusted: float | None


@dataclass(frozen=True)
class Agreement:
    ratings: int
    raters: int
    alpha_interval: Estimate
    alpha_ordinal: Estimate
    icc_1_1: Estimate
    icc_1_k: Estimate
    spearman_pairwise: Estimate
    spearman_rest: Estimate
    pairs: list[PairSummary]

    @property
    def statistics(self) -> dict[str, Estimate]:
        return {name: getattr(self, name) for name in STATISTICS}

    def as_json(self) -> dict[str, object]:
        """Plain values, with the reason for each null under `undefined`."""
        names = [field.name for field in fields(PairSummary)]
        return {
            "ratings": self.ratings,
            "raters": self.raters,
            **{name: estimate.value for name, estimate in self.statistics.items()},
            "undefined": {name: e.reason for name, e in self.statistics.items() if e.reason},
            "pairs": [{name: getattr(pair, name) for name in names} for pair in self.pairs],
        }


def agreement(ratings: Ratings) -> Agreement:
    """Compute agreement from whatever is there; sparse and unequal designs use every rating."""
    icc_1_1, icc_1_k = one_way_icc(ratings)
    return Agreement(
        ratings=len(ratings),
        raters=len(ratings.raters),
        alpha_interval=krippendorff_alpha(ratings, level="interval"),
        alpha_ordinal=krippendorff_alpha(ratings, level="ordinal"),
        icc_1_1=icc_1_1,
        icc_1_k=icc_1_k,
        spearman_pairwise=spearman_pairwise(ratings),
        spearman_rest=spearman_rest(ratings),
        pairs=summarise_pairs(ratings),
    )


def summarise_pairs(ratings: Ratings) -> list[PairSummary]:
    columns = (ratings.counts, ratings.means, ratings.deviations, adjusted_scores(ratings))
    return [
        PairSummary(word1, word2, int(n), *map(number_or_none, values))
        for (word1, word2), n, *values in zip(ratings.pairs, *columns, strict=True)
    ]
