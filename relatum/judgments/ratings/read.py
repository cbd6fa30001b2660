"""Files of raw ratings, in whichever shape they come."""

from dataclasses import replace

from relatum.errors import unknown, warned
from relatum.files.input_file import TableLike
from relatum.files.joined import JoinedTable
from relatum.files.pairs import PAIR_ROLES, SCORE_NAMES, PairTableKind
from relatum.files.table import Table, TableFormat
from relatum.judgments.files import choices_in
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.shapes.jspsych import JSPSYCH
from relatum.judgments.ratings.shapes.label_studio import LABEL_STUDIO
from relatum.judgments.ratings.shapes.long import LONG
from relatum.judgments.ratings.shapes.mturk import MTURK
from relatum.judgments.ratings.shapes.shape import Shape
from relatum.judgments.ratings.shapes.sheet import Scale, Sheet
from relatum.judgments.ratings.shapes.survey import SURVEY
from relatum.judgments.ratings.shapes.wide import WIDE

SHAPES = {shape.key: shape for shape in (MTURK, JSPSYCH, LABEL_STUDIO, SURVEY, LONG, WIDE)}
"""The first that fits a table reads it."""
_RATER_NAMES = (
    *("rater", "annotator", "participant", "worker", "subject", "judge", "user", "coder"),
    *("subj", "respondent", "pid", "prolificpid"),
)
_RATING_NAMES = ("rating", "value", "response", "judgment", "judgement", "answer", *SCORE_NAMES)


def _ends(*words: str) -> tuple[str, ...]:
    """The names of a column for the best of four pairs, or the worst."""
    endings = ("item", "", "pair", "related", "similar", "choice", "position")
    return tuple(start + w + end for start in ("", "answer") for w in words for end in endings)


_ROLES = {
    **PAIR_ROLES,
    "rater": tuple(name + ending for name in _RATER_NAMES for ending in ("", "id", "name")),
    "rating": (*_RATING_NAMES, *(f"answer{name}" for name in _RATING_NAMES)),
    **dict.fromkeys(("first rater", "last rater", "first pair", "last pair"), ()),
    # So that the headers of a file of choices, and of the tools' exports, are seen.
    "chosen1": ("chosen1", "best1"),
    "worst1": ("worst1",),
    "best": _ends("best", "most"),
    "worst": _ends("worst", "least"),
    "task": ("assignmentid", "trialindex", "annotationid"),
}


def read_ratings(
    file: TableLike, *, scale: Scale | None = None, table_format: TableFormat | None = None
) -> Ratings:
    """Read ratings with a row for each rating, pair or rater, or as a tool exported them.

    Empty cells are unrated. The result's `reading` says how the table was read.

    Args:
        file: A path, a data frame, or a list of tuples.
        scale: The lowest and highest rating. Any other is then refused. Without it, so are
            numbers far off the others, such as -99.
        table_format: Corrections to what the reader detects.

    Returns:
        The ratings.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> len(ratings), len(ratings.raters)
        (36, 3)
    """
    table = RATINGS.open(file, table_format)
    if kind := choices_in(table):
        raise table.error(
            f"these are not ratings: the task was “{kind.label}”. `relatum agreement` reads them.",
            code="not_ratings",
        )
    sheet = Sheet(table, scale)
    return replace(sheet.finish(_shape_of(table).read(table, sheet)), simulated=table.simulated)


def as_ratings(given: Ratings | TableLike) -> Ratings:
    """Ratings as they are, or those read from a table, with a warning for each note."""
    return given if isinstance(given, Ratings) else warned(read_ratings(given))


class _RatingsKind(PairTableKind):
    def open(self, file: TableLike, table_format: TableFormat | None = None) -> Table:
        table = super().open(file, table_format)
        if choices_in(whole := table.source if isinstance(table, JoinedTable) else table):
            return whole
        shape = _shape_of(table)
        table = shape.prepare(table)
        return replace(table, told=replace(table.told, shape=shape.key))


def _shape_of(table: Table) -> Shape:
    if not (told := table.told.shape):
        return next(shape for shape in SHAPES.values() if shape.fits(table))
    if told not in SHAPES:
        raise unknown("shape", told, SHAPES)
    return SHAPES[told]


def _guess(table: Table) -> dict[str, int | None]:
    return {"rater": table.find("rater")} if choices_in(table) else _shape_of(table).guess(table)


RATINGS = _RatingsKind(_ROLES, 3, _guess, ("shape", "pair", "missing", "without"))
