"""What people said about word pairs, with a folder for each kind of judgment."""

from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.comparisons.kind import COMPARISON
from relatum.judgments.kinds import register
from relatum.judgments.ratings.kind import RATING

register(RATING, COMPARISON, BEST_WORST)
