"""Ratings and comparisons, for code that treats both alike."""

from relatum.judgments.comparisons import summary
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.comparisons.write import write_comparisons
from relatum.judgments.ratings import agreement
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.write import write_ratings

Judgments = Ratings | Comparisons
Summary = agreement.Agreement | summary.ComparisonSummary
STATISTICS = agreement.STATISTICS | summary.STATISTICS


def summarise(judgments: Judgments) -> Summary:
    if isinstance(judgments, Ratings):
        return agreement.agreement(judgments)
    return summary.summarise_comparisons(judgments)


def write_judgments(judgments: Judgments, *, file_format: str, simulated: bool = False) -> bytes:
    if isinstance(judgments, Ratings):
        return write_ratings(judgments, file_format=file_format, simulated=simulated)
    return write_comparisons(judgments, file_format=file_format, simulated=simulated)
