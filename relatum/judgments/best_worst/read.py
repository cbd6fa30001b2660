"""Files of best-worst answers, in whichever layout they come."""

from dataclasses import replace

from relatum.files.input_file import TableLike
from relatum.files.table import TableFormat
from relatum.judgments.best_worst.answers import BestWorst
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.files import choices_in, read_choices
from relatum.judgments.ratings.read import RATINGS


def read_best_worst(file: TableLike, *, table_format: TableFormat | None = None) -> BestWorst:
    """Read best-worst answers in Relatum's layouts, SemRel's, or as `Item1` to `WorstItem`.

    A column of raters is optional. The result's `reading` says how the table was read.

    Args:
        file: A path or a data frame.
        table_format: Corrections to what the reader detects.

    Returns:
        The answers.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> answers = relatum.read_best_worst("best-worst.csv")
        >>> len(answers), len(answers.pairs), len(answers.raters)
        (12, 6, 2)
    """
    table = RATINGS.open(file, table_format)
    if choices_in(table) is not BEST_WORST:
        cause = "best-worst answers need the columns Item1 to Item4, BestItem and WorstItem."
        raise table.error(f"{cause} {table.describe_columns()}", code="not_best_worst")
    notes = list(table.notes)
    answers, reading = read_choices(table, BEST_WORST, notes)
    return replace(answers, notes=tuple(notes), reading=reading, simulated=table.simulated)
