"""Where a table starts: titles above it, its header, and further rows of the header."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from relatum.errors import Message
from relatum.files.cells import EMPTY_MARKS, NO_ANSWER, filled_width
from relatum.files.dates import is_date_or_time
from relatum.files.numbers import is_number
from relatum.files.standard import Record
from relatum.files.table import Table, column_key, is_comment

_MAX_TITLE_ROWS = 30
_MAX_TITLES_OF_A_LIST = 4
_NO_ROW = ("#", "sep=", "```")
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_QUESTION = re.compile(r"\w\w[\s)]?[?:\uff1f]$")
_SURVEY_MONKEY = {"Response", "Open-Ended Response"}
_FIRST_AND_SECOND = (("1", "2"), ("a", "b"))


def find_start(
    records: Sequence[Record],
    *,
    width: int | None,
    min_width: int,
    header: bool | None,
    is_header: Callable[[list[str]], bool],
    has_titles: bool,
    may_be_wider: bool,
) -> tuple[Record, bool, list[str]]:
    """Find the table's first record.

    Args:
        records: The file's first, without empty ones.
        width: That of most rows. None if they differ.
        min_width: The fewest cells that a row fills.
        header: Whether there is one, if the user said so.
        is_header: Whether cells are known names of columns.
        has_titles: Whether anything may stand above the table.
        may_be_wider: Whether a header may have more cells than the rows.

    Returns:
        The record, whether it is the header, and notes on what was guessed.
    """
    if not has_titles:
        start, candidates = 0, [0]
    elif width == 1:
        # A list of words has nothing but its first row to tell a header from a word.
        candidates = [start := start_of_list(records)]
    else:
        # Nobody's row is a title, so with no header a lone cell may be one's only answer.
        least = min_width if header is False else max(min_width, 2)
        fitting = (at for at, one in enumerate(records) if _starts_table(one, width, least))
        start, candidates = next(fitting, 0), list(range(min(len(records), _MAX_TITLE_ROWS)))
    named = next((at for at in candidates if is_header(records[at].cells)), None)
    if header is not False and named is not None:
        above = [one for one in records[:named] if filled_width(one.cells) >= (width or 3) > 1]
        return records[named], True, on_titles(above)
    if header is not False and may_be_wider and _follows_wider_header(records, start):
        start, header = start - 1, True
    notes, rows = on_titles(records[:start]), [one.cells for one in records[start:]]
    if header is None and any(map(_are_import_ids, rows[1:3])):
        header = True
    if header is None and (names_numbers(rows) or _names_first_and_second(rows)):
        header = True
        notes.append(
            Message("header_guessed", f"line {records[start].line} was read as the header.")
        )
    return records[start], bool(header), notes


def with_survey_header(table: Table, records: Sequence[Record]) -> Table:
    """Qualtrics writes a row of questions and a row of its own ids under the header."""
    below = [one for one in records if one.line >= table.first_line][:2]
    for at, record in enumerate(below if table.header else ()):
        if _are_import_ids(record.cells):
            note = f"the header runs on to line {record.last_line}, as Qualtrics writes it."
            return replace(
                table,
                first_line=record.last_line + 1,
                questions=below[0].cells if at else (),
                notes=(*table.notes, table.note("more_header", note)),
            )
    return table


def with_questions(table: Table) -> Table:
    """Take the first row for the header's second, if it holds questions or units.

    Only for tables with a row for each person, in which text above numbers is no slip.
    """
    rows = table.sample()
    if not table.header or table.questions or table.form not in ("text", "Excel") or len(rows) < 3:
        return table
    (line, first), below = rows[0], [cells for _, cells in rows[1:]]
    filled = {at: cell for at, cell in enumerate(first) if cell.lower() not in EMPTY_MARKS}
    if filled and set(filled.values()) <= _SURVEY_MONKEY:
        return replace(table, first_line=rows[1][0], questions=[""] * table.width)
    if any(table.cells(at).count(cell) > 1 or is_value(cell) for at, cell in filled.items()):
        return table
    if any(map(NO_ANSWER.fullmatch, filled.values())):
        return table
    above_numbers = {filled.get(at) for at in _numeric_columns(below, len(first))} - {None}
    asked = sum(bool(_QUESTION.search(cell)) for cell in filled.values())
    are_units = len(above_numbers) == len(filled) < table.width and bool(filled)
    are_questions = bool(above_numbers and asked) or 2 * asked > len(filled) > 1
    if len(above_numbers) < 2 and not are_units and not are_questions:
        return table
    note = table.note("more_header", f"line {line} was read as a second row of the header.")
    return replace(
        table,
        first_line=rows[1][0],
        questions=[x * (x not in _SURVEY_MONKEY) for x in first],
        notes=(*table.notes, note),
    )


def names_numbers(rows: Sequence[list[str]]) -> bool:
    """Whether the first row has text above all columns of numbers or dates, as a header does."""
    names = [rows[0][at] for at in _numeric_columns(rows[1:], len(rows[0]))]
    # pandas writes no name above its row numbers.
    names = names[1:] if len(names) > 1 and not rows[0][0] and not names[0] else names
    return bool(names) and not any(n.lower() in EMPTY_MARKS or is_value(n) for n in names)


def _are_import_ids(cells: list[str]) -> bool:
    return 2 * sum(bool(_IMPORT_ID.match(cell)) for cell in cells) > sum(map(bool, cells))


def is_value(cell: str) -> bool:
    """Whether it is a number or a date, which a column's name seldom is."""
    return is_number(cell) or is_date_or_time(cell)


def _numeric_columns(rows: Sequence[list[str]], width: int) -> list[int]:
    def is_numeric(at: int) -> bool:
        cells = (row[at] for row in rows if at < len(row))
        given = [cell for cell in cells if cell.lower() not in EMPTY_MARKS]
        return len(given) >= 2 and all(map(is_value, given))

    return list(filter(is_numeric, range(width)))


def _names_first_and_second(rows: Sequence[list[str]]) -> bool:
    """Whether two cells of the first row are like `Wort 1` and `Wort 2`, and none below them is."""
    keys = [column_key(cell) for cell in rows[0][:100]]
    stems = (
        (at, key[:-1])
        for at, key in enumerate(keys)
        for first, second in _FIRST_AND_SECOND
        if key.endswith(first) and key[:-1] + second in keys and key[:-1].isalpha()
        if first.isdigit() or re.search(r"[\s_.-][aA]$|[a-z]A$", rows[0][at])
    )
    return len(rows) > 1 and any(
        not any(column_key(cell).startswith(stem) for row in rows[1:] for cell in row[at : at + 1])
        for at, stem in stems
    )


def _starts_table(record: Record, width: int | None, least: int) -> bool:
    cells = record.cells
    width = width or filled_width(cells)
    is_number_sign = cells[0] == "#" and record.text[1:2] != " " and filled_width(cells) == width
    if record.text.startswith("#") and is_comment(cells, width) and not is_number_sign:
        return False
    return least <= filled_width(cells) <= width <= len(cells)


def _follows_wider_header(records: Sequence[Record], start: int) -> bool:
    """Mechanical Turk, for one, names two last columns that its rows do not have."""
    if not start or records[start - 1].last_line + 1 != records[start].line:
        return False
    above, first = records[start - 1], records[start].cells
    is_wider = filled_width(above.cells) > len(first) and not above.text.startswith(_NO_ROW)
    return is_wider and names_numbers([above.cells, *(one.cells for one in records[start:])])


def start_of_list(records: Sequence[Record]) -> int:
    """Titles stand above the only gap in a list, and one of them is a phrase."""
    start = next((at for at, one in enumerate(records) if not _is_no_row(one)), 0)
    gaps = [
        at
        for at in range(start + 1, len(records))
        if records[at].line > records[at - 1].last_line + 1
    ]
    if gaps and gaps[-1] - start <= min(_MAX_TITLES_OF_A_LIST, len(records) - gaps[-1] - 1):
        has_phrase = any(" " in one.text.strip() for one in records[start : gaps[-1]])
        return gaps[-1] if has_phrase and len(gaps) <= 2 else start
    return start


def _is_no_row(record: Record) -> bool:
    if record.text.startswith("#"):
        return is_comment(record.cells, 1)
    return record.text.startswith(_NO_ROW)


def on_titles(records: Sequence[Record]) -> list[str]:
    """A note on the `records` above a table, if any is more than a comment."""
    lines = [one.line for one in records if not one.text.startswith(_NO_ROW)]
    if len(lines) > 1:
        return [f"lines {lines[0]} to {lines[-1]} were read as titles and left out."]
    return [f"line {line} was read as a title and left out." for line in lines]
