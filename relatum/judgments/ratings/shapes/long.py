"""A row for each rating: the rater, the pair and the answer."""

from collections.abc import Iterable
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from relatum.errors import InputError
from relatum.files.joined import JoinedTable
from relatum.files.pairs import find_words, guess_words, read_pair, used_by, word_notes, words_from
from relatum.files.scores import refuse_rivals
from relatum.files.table import Row, Table, column_key
from relatum.files.totals import is_total_label
from relatum.judgments.files import counted_rows
from relatum.judgments.ratings.shapes.answers import hold_answers
from relatum.judgments.ratings.shapes.shape import Shape
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken


class Columns(NamedTuple):
    rater: int
    word1: int
    word2: int
    rating: int


def read_rows(table: Table, sheet: Sheet, rows: Iterable[Row], columns: Columns) -> Taken:
    """Add the ratings in the `rows` to the `sheet`."""
    if len(set(columns)) < 4:
        raise table.error(
            "the rater, the two words and the rating need a column each.", code="same_column"
        )
    (rater, first, second, column), needed, width = columns, max(columns) + 1, table.width
    places: dict[tuple[str, ...], int] = {}
    of_pair = used_by(table, (first, second))
    pair_cells, needed_for_key = itemgetter(*of_pair), max(needed, max(of_pair) + 1)
    unrated, totals = [], []
    for row in rows:
        line, cells = row
        at = places.get(pair_cells(cells)) if needed_for_key <= len(cells) <= width else None
        if at is None:
            table.require_width(row, needed=needed)
            if _is_total([cells[rater], cells[first], cells[second]], cells[0]):
                totals.append(line)
                continue
            pair = read_pair(table, row, (first, second), needed=needed)
        if not cells[rater]:
            raise table.error("the rater is missing.", line, code="no_rater")
        if (value := sheet.value(cells[column], line, column)) is None:
            unrated.append(line)
            continue
        if at is None:
            at = places[pair_cells([*cells, *[""] * width])] = sheet.place(pair)
        sheet.add(line, cells[rater], at, value)
    sheet.note_left_out("unrated_rows", "rows without a rating", unrated)
    sheet.note_left_out("total_row", "rows of totals", totals)
    words = words_from(table, (first, second))
    layout = f"{{raters}} from {table.short_label(rater)}, {{pairs}} {words}"
    used = [rater, column, *of_pair]
    return Taken(layout, used, f" in {table.short_label(column)}", joins_spellings=True)


def find_rating(table: Table, others: Iterable[int]) -> int:
    """The column with a rating's name, or else the only one of the `others` that could be it."""
    if (named := table.find("rating")) is not None:
        if "rating" not in table.chosen and column_key(table.columns[named]) != "rating":
            refuse_rivals(table, named, "rating", "--take rating=COLUMN")
        return named
    others = list(others)
    if len(found := [at for at in others if hold_answers(table.cells(at))] or others) != 1:
        cause = f"no column is named “rating”. {table.describe_columns()}"
        raise table.error(f"{cause} Choose one (--take rating=COLUMN).", code="no_rating_column")
    return found[0]


def _is_total(names: list[str], first_cell: str) -> bool:
    """By a row's rater and words or, if it has none, by its first cell."""
    given = [name for name in names if name]
    is_short = len(given) < len(names) or names[-1].lower().startswith("all ")
    return is_short and all(map(is_total_label, given or [first_cell]))


def _find_rater(table: Table) -> int | None:
    if (rater := table.find("rater")) is not None or "rater" in table.chosen:
        return rater
    if isinstance(table, JoinedTable):
        others = (at for at in range(table.source.width) if at != table.joined)
        text = [at for at in others if not hold_answers(table.cells(at))]
        pairs = table.cells(table.joined)
        is_long = table.source.width == 3 and len(text) == 1 and len(set(pairs)) < len(pairs)
        return text[0] if is_long else None
    is_long = table.width == 4 and not hold_answers(table.cells(2)) and table.find("word1") != 0
    rows = [cells for _, cells in table.sample() if len(cells) > 2]

    def pairs_beside(at: int) -> int:
        return len({(*cells[:at], *cells[at + 1 : 3]) for cells in rows})

    # The rater comes first, unless the first two cells repeat as pairs do and the next two do not.
    is_third = table.find("word1") is None and 2 * pairs_beside(2) <= pairs_beside(0)
    return 2 * is_third if is_long else None


def _taken(table: Table) -> list[int]:
    found = (_find_rater(table), table.find("rating"))
    return [at for at in found if at is not None] if table.width > 3 else []


def _rating_beside(table: Table, words: tuple[int, int]) -> int:
    taken = (_find_rater(table), *used_by(table, words))
    return find_rating(table, (at for at in range(table.width) if at not in taken))


def _guess(table: Table) -> dict[str, int | None]:
    rating = None
    with suppress(InputError):
        rating = _rating_beside(table, find_words(table, taken=_taken(table)))
    return {
        "rater": _find_rater(table),
        **guess_words(table, taken=_taken(table)),
        "rating": rating,
    }


def _read(table: Table, sheet: Sheet) -> Taken:
    if table.width < 4:
        raise table.error(
            f"it needs a rater, two words and a rating. {table.describe_columns()}",
            code="too_few_columns",
        )
    if (rater := _find_rater(table)) is None:
        cause = f"no column is named “rater”. {table.describe_columns()}"
        raise table.error(f"{cause} Choose one (--take rater=COLUMN).", code="no_rater_column")
    words = find_words(table, taken=_taken(table))
    sheet.notes += word_notes(table, words) if table.width > 4 else ()
    columns = Columns(rater, *words, _rating_beside(table, words))
    return read_rows(table, sheet, counted_rows(table, sheet.notes), columns)


LONG = Shape(
    "long", "A row for each rating", lambda table: _find_rater(table) is not None, _guess, _read
)
