"""The numbers in a table. A column settles what `1,204` means, which a cell alone cannot."""

import re
from collections.abc import Collection, Sequence

from relatum.errors import InputError, quoted
from relatum.files.cells import EMPTY_MARKS, parse_number
from relatum.files.table import Row, Table

DECIMAL_MARKS = {"point": ".", "comma": ","}
SAY_WHICH = (
    "Name the decimal mark (--decimal point or comma), or write thousands without a separator."
)
_EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED = re.compile(
    r"[+-]?[1-9][0-9]{0,2}(?P<gap>[., '\u2019\xa0\u202f\u2009])[0-9]{3}((?P=gap)[0-9]{3})*"
    r"((?!(?P=gap))(?P<mark>[.,])[0-9]+)?"
)
_OTHER_MARK = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None or _GROUPED.fullmatch(cell) is not None


def parse_with_mark(cell: str, mark: str | None) -> float | None:
    """Read a number, perhaps with separators for thousands, by its decimal `mark` if known."""
    grouped, either = _GROUPED.fullmatch(cell), _EITHER.fullmatch(cell)
    if not grouped or (either and mark in (None, either[1])):
        return parse_number(cell)
    return parse_number(cell.replace(grouped["gap"], ""))


def decimal_mark(cells: Collection[str]) -> str | None:
    """The decimal mark that some of the `cells` show beyond doubt, if they agree."""
    shown = set()
    for cell in cells:
        if _EITHER.fullmatch(cell):
            continue
        if grouped := _GROUPED.fullmatch(cell):
            shown.add(grouped["mark"] or _OTHER_MARK.get(grouped["gap"]))
        elif parse_number(cell) is not None:
            shown.update(mark for mark in ".," if mark in cell)
    shown.discard(None)
    return shown.pop() if len(shown) == 1 else None


def maybe_thousands(cells: Collection[str]) -> str | None:
    """The first of the `cells` that is written as `1,204` or `1.204`."""
    return next(filter(_EITHER.fullmatch, cells), None)


def doubtful_number(cells: Collection[str]) -> str | None:
    """A cell like `1,204` among whole numbers so large that it is likely to be one of them."""
    if not (cell := maybe_thousands(cells)):
        return None
    largest = max(parse_number(one) or 0 for one in cells if _EITHER.fullmatch(one))
    whole = max((int(one[:9]) for one in cells if one.isascii() and one.isdigit()), default=0)
    return cell if whole > (100 if "." in cell else 10 if largest <= 10 else 100) else None


def numeric_columns(table: Table) -> list[int]:
    """The columns in which most of the first rows' filled cells are numbers."""
    columns = ((at, table.cells(at)) for at in range(table.width))
    return [at for at, cells in columns if cells and _are_mostly_numbers(cells)]


def _are_mostly_numbers(cells: list[str]) -> bool:
    given = [cell for cell in cells if cell.lower() not in EMPTY_MARKS]
    return 2 * sum(map(is_number, given)) >= len(given) > 0


def read_numbers(
    table: Table, rows: Sequence[Row], column: int, *, what: str, whole: bool = False
) -> list[float]:
    """The numbers in a `column` of the `rows`. Messages call one `what`.

    If they are `whole` as a rule, as counts are, then `1,204` alone raises doubt.
    """
    cells = [row[1][column] for row in rows]
    distinct = dict.fromkeys(cells)
    mark = DECIMAL_MARKS.get(table.told.decimal or "") or decimal_mark(distinct)
    doubtful = None if mark else (maybe_thousands if whole else doubtful_number)(distinct)
    is_typed = table.form != "text" or table.file.form  # Numbers then have a decimal point.
    if doubtful and not (is_typed and "." in doubtful):
        cause = f"the {what} {quoted(doubtful)} may have a separator for thousands. {SAY_WHICH}"
        raise table.error(cause, rows[cells.index(doubtful)][0], code="ambiguous_number")
    numbers = {cell: x for cell in distinct if (x := parse_with_mark(cell, mark)) is not None}
    for cell in distinct:
        if cell not in numbers:
            can_skip = not whole and cell.lower() in EMPTY_MARKS
            advice = (
                f"Delete such rows, or name a missing code (--missing {cell or 'NA'})." * can_skip
            )
            line = rows[cells.index(cell)][0]
            raise no_number(table, line, column, cell, what=what, advice=advice)
    return [numbers[cell] for cell in cells]


def no_number(
    table: Table, line: int, column: int, cell: str, *, what: str, advice: str = ""
) -> InputError:
    fault = f"{quoted(cell)} is not a number" if cell else "is missing"
    cause = f"the {what} {fault} ({table.column_label(column)}). {advice}".strip()
    return table.error(cause, line, code="bad_number" if cell else "no_number")
