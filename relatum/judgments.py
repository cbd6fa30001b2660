"""Ratings and comparisons, for code that treats both alike."""

from relatum.comparisons import summary
from relatum.comparisons.comparisons import Comparisons
from relatum.comparisons.write import write_comparisons
from relatum.ratings import agreement
from relatum.ratings.ratings import Ratings
from relatum.ratings.write import write_ratings

Judgments = Ratings | Comparisons
Summary = agreement.Agreement | summary.ComparisonSummary
STATISTICS = agreement.STATISTICS | summary.STATISTICS


def summarise(judgments: Judgments) -> Summary:
    if isinstance(judgments, Ratings):
        return agreement.agreement(judgments)
    return summary.summarise_comparisons(judgments)


def write_judgments(judgments: Judgments, *, style: str, simulated: bool = False) -> bytes:
    if isinstance(judgments, Ratings):
        return write_ratings(judgments, style=style, simulated=simulated)
    return write_comparisons(judgments, style=style, simulated=simulated)
