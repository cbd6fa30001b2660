"""Scores and reliability from best-worst answers."""

from dataclasses import dataclass

import numpy as np

from relatum.display import Displayed
from relatum.errors import warned
from relatum.estimate import Estimate, number_or_none
from relatum.files.input_file import TableLike
from relatum.judgments.best_worst.answers import BestWorst
from relatum.judgments.best_worst.maxdiff import maxdiff
from relatum.judgments.best_worst.reliability import between_halves, of_the_whole
from relatum.judgments.correlation import spearman
from relatum.judgments.ratings.split_half import MIN_PAIRS
from relatum.judgments.summary import SPLIT_HALF, PairSummary, summary_as_json

STATISTICS = {
    "split_half": SPLIT_HALF,
    "halves_spearman": (
        "Between the halves",
        "The Spearman between the scores of two halves of the answers. Papers on best-worst "
        "scaling report this as split-half reliability.",
    ),
    "methods_spearman": (
        "Counting against the model",
        "How alike the two ways of scoring order the pairs. Near 1, the choice does not matter.",
    ),
}


@dataclass(frozen=True, repr=False)
class BestWorstSummary(Displayed):
    """In `pairs`, `mean` is the counting score and `adjusted` the MaxDiff strength."""

    ratings: int
    raters: int
    """0 if it is not known who gave the answers."""
    split_half: Estimate
    halves_spearman: Estimate
    methods_spearman: Estimate
    pairs: list[PairSummary]
    simulated: bool = False

    @property
    def statistics(self) -> dict[str, Estimate]:
        return {name: getattr(self, name) for name in STATISTICS}

    def as_json(self) -> dict[str, object]:
        found = summary_as_json(self.ratings, self.raters, self.statistics, self.pairs)
        return found | {"raters": None} if self.ratings and not self.raters else found


def summarise_best_worst(answers: BestWorst | TableLike, *, seed: int = 0) -> BestWorstSummary:
    """Score each pair by counting and by the MaxDiff model, and say how reliable the order is.

    Args:
        answers: Best-worst answers, or a file or data frame that `read_best_worst` reads.
        seed: For the random halves. The same seed gives the same result.

    Returns:
        Each pair's counting score and strength, and the split-half reliability with its interval.

    Examples:
        >>> summary = relatum.summarise_best_worst("best-worst.csv")
        >>> summary.pairs[0].word1, summary.pairs[0].word2, summary.pairs[0].mean
        ('cup', 'mug', 1.0)
    """
    if not isinstance(answers, BestWorst):
        from relatum.judgments.best_worst.read import read_best_worst  # It needs the kind.

        answers = warned(read_best_worst(answers))
    strengths, shown = maxdiff(answers), answers.counts > 0
    alike = np.nan
    if shown.sum() >= MIN_PAIRS:
        alike = spearman(answers.scores[shown], strengths[shown].round(5))
    halves = between_halves(answers, seed=seed)
    columns = (answers.pairs, answers.counts, answers.scores, strengths)
    return BestWorstSummary(
        ratings=len(answers),
        raters=len(answers.raters) if answers.has_names else 0,
        split_half=of_the_whole(halves),
        halves_spearman=halves,
        methods_spearman=Estimate.undefined("Too few pairs have been told apart yet.")
        if np.isnan(alike)
        else Estimate(alike),
        pairs=[
            PairSummary(*pair, int(n), number_or_none(score), None, number_or_none(strength))
            for pair, n, score, strength in zip(*columns, strict=True)
        ],
        simulated=answers.simulated,
    )
