"""Every measure of agreement for one set of ratings."""

from dataclasses import dataclass

from relatum.display import Displayed
from relatum.estimate import Estimate, number_or_none
from relatum.files.input_file import TableLike
from relatum.judgments.ratings.alpha import as_ranks, krippendorff_alpha
from relatum.judgments.ratings.icc import one_way_icc, two_way_icc
from relatum.judgments.ratings.intervals import Uncertainty, jackknife
from relatum.judgments.ratings.precision import margins
from relatum.judgments.ratings.rank_agreement import spearman_pairwise, spearman_rest
from relatum.judgments.ratings.rater_model import fit_rater_model
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import as_ratings
from relatum.judgments.ratings.split_half import split_half
from relatum.judgments.ratings.totals import alpha_of, one_way_of
from relatum.judgments.summary import SPLIT_HALF, PairSummary, summary_as_json

# Each statistic's name, and what it says in plain words.
STATISTICS = {
    "icc_1_k": (
        "Reliability of the means, ICC(1,k)",
        "How closely the pairs' means would repeat with new raters. "
        "The benchmark is made of these means.",
    ),
    "split_half": SPLIT_HALF,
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
    "icc_a_1": ("Absolute agreement, ICC(A,1)", "How far two raters give the same numbers."),
    "icc_c_1": (
        "Consistency, ICC(C,1)",
        "How far two raters agree once it is forgiven that one is stricter.",
    ),
    "icc_a_k": ("Absolute agreement of means, ICC(A,k)", "The same numbers, from two crowds."),
    "icc_c_k": ("Consistency of means, ICC(C,k)", "The same, but for a stricter crowd."),
}
FOR_COMPLETE_DESIGNS = ("icc_a_1", "icc_c_1", "icc_a_k", "icc_c_k")
MIN_RATINGS_IN_A_DISPUTE = 3


@dataclass(frozen=True, repr=False)
class Agreement(Displayed):
    """How far raters agree, as `agreement` finds it. The manual defines each statistic.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> relatum.agreement(ratings).raters
        3
    """

    ratings: int
    raters: int
    alpha_interval: Estimate
    alpha_ordinal: Estimate
    icc_1_1: Estimate
    icc_1_k: Estimate
    icc_a_1: Estimate
    icc_a_k: Estimate
    icc_c_1: Estimate
    icc_c_k: Estimate
    split_half: Estimate
    spearman_pairwise: Estimate
    spearman_rest: Estimate
    pairs: list[PairSummary]
    simulated: bool = False

    @property
    def statistics(self) -> dict[str, Estimate]:
        return {name: getattr(self, name) for name in STATISTICS}

    def most_disputed(self, count: int = 5) -> list[PairSummary]:
        rated = [pair for pair in self.pairs if pair.sd and pair.n >= MIN_RATINGS_IN_A_DISPUTE]
        return sorted(rated, key=lambda pair: -(pair.sd or 0))[:count]

    def as_json(self) -> dict[str, object]:
        return summary_as_json(self.ratings, self.raters, self.statistics, self.pairs)


def agreement(ratings: Ratings | TableLike, *, seed: int = 0) -> Agreement:
    """Compute agreement from whatever is there; sparse and unequal designs use every rating.

    Args:
        ratings: Who gave which rating to which pair. A data frame or a list of tuples will do.
        seed: For the random samples. The same seed gives the same result.

    Returns:
        Each statistic with its interval, or with the reason why it is undefined.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> round(relatum.agreement(ratings).alpha_interval.value, 2)
        0.79
    """
    ratings = as_ratings(ratings)
    k, is_comparable = ratings.typical_count, not ratings.why_incomparable()
    of_icc, of_alpha = jackknife(ratings, one_way_of, alpha_of)
    (of_ranks,) = jackknife(as_ranks(ratings), alpha_of) if is_comparable else [Uncertainty(None)]
    # Where all rate everything, raters' offsets move all means alike and so cost nothing.
    (of_order,) = (
        jackknife(ratings.without_offsets(), one_way_of) if ratings.is_complete else [of_icc]
    )
    iccs = {}
    for name, uncertainty, (single, mean) in (
        ("1", of_icc, one_way_icc(ratings)),
        ("a", of_icc, two_way_icc(ratings, absolute=True)),
        ("c", of_order, two_way_icc(ratings, absolute=False)),
    ):
        iccs[f"icc_{name}_1"], iccs[f"icc_{name}_k"] = (
            uncertainty.around(single),
            uncertainty.around(mean, k=k),
        )
    return Agreement(
        ratings=len(ratings),
        raters=len(ratings.raters),
        alpha_interval=of_alpha.around(krippendorff_alpha(ratings, level="interval")),
        alpha_ordinal=of_ranks.around(krippendorff_alpha(ratings, level="ordinal")),
        split_half=of_order.around(split_half(ratings, seed=seed), k=k),
        spearman_pairwise=spearman_pairwise(ratings, seed=seed),
        spearman_rest=spearman_rest(ratings),
        pairs=summarise_pairs(ratings),
        simulated=ratings.simulated,
        **iccs,
    )


def summarise_pairs(ratings: Ratings) -> list[PairSummary]:
    model, margin = fit_rater_model(ratings), margins(ratings.counts, ratings.deviations)
    columns = (
        ratings.counts,
        ratings.means,
        ratings.deviations,
        model.scores,
        model.errors,
        margin,
    )
    return [
        PairSummary(word1, word2, n, *map(number_or_none, values))
        for (word1, word2), n, *values in zip(
            ratings.pairs, *(column.tolist() for column in columns), strict=True
        )
    ]
