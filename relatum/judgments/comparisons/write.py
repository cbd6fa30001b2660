"""Raw comparisons as a file."""

from relatum.files.write import write_table
from relatum.judgments.comparisons.comparisons import Comparisons


def write_comparisons(
    comparisons: Comparisons, *, file_format: str, simulated: bool = False
) -> bytes:
    pairs = comparisons.pairs
    columns = (comparisons.rater.tolist(), comparisons.winner.tolist(), comparisons.loser.tolist())
    rows = (
        (comparisons.raters[rater], *pairs[winner], *pairs[loser])
        for rater, winner, loser in zip(*columns, strict=True)
    )
    header = ("rater", "chosen1", "chosen2", "other1", "other2")
    return write_table(header, rows, file_format=file_format, simulated=simulated)
