"""Raw ratings as a file."""

from relatum.files.write import write_table
from relatum.judgments.ratings.ratings import Ratings


def write_ratings(ratings: Ratings, *, file_format: str, simulated: bool = False) -> bytes:
    """Write ratings in the long form: rater, word1, word2, rating."""
    columns = (ratings.rater.tolist(), ratings.pair.tolist(), ratings.value.tolist())
    rows = (
        (ratings.raters[rater], *ratings.pairs[pair], value)
        for rater, pair, value in zip(*columns, strict=True)
    )
    header = ("rater", "word1", "word2", "rating")
    return write_table(header, rows, file_format=file_format, simulated=simulated)
