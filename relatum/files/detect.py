"""Opening a table: its form, encoding, separator and header come from its content."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from relatum.errors import InputError, unknown
from relatum.files.cells import (
    SEPARATORS,
    detect_separator,
    filled_width,
    parse_number,
    split_cells,
    split_tabs,
)
from relatum.files.input_file import FileLike, InputFile
from relatum.files.records import open_records
from relatum.files.table import SAMPLE_ROWS, Roles, Row, Table, TableFormat, find_named, is_comment
from relatum.files.text import detect_encoding, lines_of, read_blocks
from relatum.files.workbook import is_workbook, sheet_as_text

MAX_COLUMNS = 20_000
GENSIM_HEADER = ["# word1", "word2", "score"]
_MAX_TITLE_ROWS = 30
_SAMPLE_CHARACTERS = 2_000_000
_MAX_BLANK_LINES = 100_000


@dataclass(frozen=True)
class TableKind:
    """What a preview must know of a kind of table."""

    roles: Roles
    min_width: int
    guess: Callable[[Table], dict[str, int | None]]
    """The column that each role would get."""

    def open(self, file: FileLike, table_format: TableFormat | None = None) -> Table:
        return open_table(
            file, roles=self.roles, min_width=self.min_width, table_format=table_format
        )


def open_table(
    source: FileLike,
    *,
    roles: Roles,
    min_width: int,
    table_format: TableFormat | None = None,
    lenient: bool = False,
) -> Table:
    file, corrections = InputFile.of(source), table_format or TableFormat()
    for role in corrections.columns.keys() - roles.keys():
        raise unknown("kind of column", role, roles)
    if is_workbook(file):
        text, notes = sheet_as_text(file)
        tabbed = TableFormat(
            "utf-8", "tab" if b"\t" in text else corrections.separator, corrections.header
        )
        table = _open_text(InputFile.from_bytes(file.name, text), roles, min_width, tabbed, lenient)
        table = replace(table, form="Excel", notes=(*notes, *table.notes))
    else:
        table = open_records(file, roles, corrections) or _open_text(
            file, roles, min_width, corrections, lenient
        )
    if table.width > MAX_COLUMNS:
        raise table.error(f"it has more than {MAX_COLUMNS:,} columns.", code="too_many_columns")
    if table.width < min_width:
        raise table.error(
            f"it needs at least {min_width} columns. {table.describe_columns()}",
            code="too_few_columns",
        )
    if not table.sample(1):
        raise table.error(
            "there is a header, but no row under it.",
            table.first_line - 1 or None,
            code="only_a_header",
        )
    return replace(table, chosen=corrections.columns)


def first_lines(file: InputFile, encoding: str, *, lenient: bool) -> list[tuple[int, str]]:
    """Enough of the lines that are not blank to judge a file by."""
    found, size = [], 0
    lines = lines_of(read_blocks(file, encoding, lenient=lenient))
    for number, line in islice(lines, _MAX_BLANK_LINES):
        if line.strip():
            found.append((number, line))
            size += len(line)
            if len(found) == SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
                break
    if not found:
        raise InputError(file.name, "the file is empty.", code="empty_file")
    return found


def _open_text(
    file: InputFile, roles: Roles, min_width: int, corrections: TableFormat, lenient: bool
) -> Table:
    encoding = corrections.encoding or detect_encoding(file)
    lines = first_lines(file, encoding, lenient=lenient)

    def is_header(cells: list[str]) -> bool:
        found = {find_named(cells[:100], names) for names in roles.values()} - {None}
        return len(found) >= min(2, len(roles))

    if corrections.separator is None:
        texts = [line for _, line in lines]
        separator = detect_separator(texts, min_width=min_width, is_header=is_header)
    elif corrections.separator in SEPARATORS:
        separator = SEPARATORS[corrections.separator]
    else:
        raise unknown("separator", corrections.separator, SEPARATORS)
    rows = [(number, split_cells(line, separator)) for number, line in lines]
    rows = [row for row in rows if any(row[1])]
    widths = Counter(w for _, cells in rows if (w := filled_width(cells)) >= min_width)
    if not widths:
        cause = (
            f"a row needs at least {min_width} cells, separated by tabs, commas, semicolons, "
            "pipes, double colons or spaces."
        )
        raise InputError(file.name, cause, line=lines[0][0], code="too_few_cells")

    width = widths.most_common(1)[0][0]
    is_ragged = not lenient and _is_ragged([cells for _, cells in rows[1:]], separator)
    fitting = (
        at
        for at, (_, cells) in enumerate(rows)
        if _starts_table(
            cells, filled_width(cells) if is_ragged else width, max(min_width, 3 * is_ragged)
        )
    )
    start = next(fitting, 0)
    # A list of words has nothing but its first row to tell a header from a word.
    candidates = range(min(len(rows), _MAX_TITLE_ROWS)) if width > 1 else [start]
    named = next((at for at in candidates if is_header(rows[at][1])), None)
    notes = []
    if corrections.header is not False and named is not None:
        start, has_header = named, True
    else:
        if titles := [n for n, cells in rows[:start] if not cells[0].startswith(("#", "sep="))]:
            notes.append(f"{file.name}: {_as_titles(titles)} and left out.")
        has_header = bool(corrections.header)
        if corrections.header is None and _names_numbers(rows[start:]):
            has_header = True
            notes.append(f"{file.name}: line {rows[start][0]} was read as the header.")

    line, cells = rows[start]
    header = cells[: max(width, filled_width(cells))] if has_header else None
    table = Table(
        file=file,
        roles=roles,
        encoding=encoding,
        separator=separator,
        header=header,
        width=len(header) if header else width,
        first_line=line + has_header,
        notes=tuple(notes),
        lenient=lenient,
        split=split_tabs if (header, separator) == (GENSIM_HEADER, "\t") else None,
    )
    if not is_ragged:
        return table
    width = max(table.width, *(filled_width(cells) for _, cells in table.all_rows()))
    return replace(table, width=width, header=header and header + [""] * (width - len(header)))


def _is_ragged(rows: list[list[str]], separator: str | None) -> bool:
    """Whether rows end in runs of numbers of any length, as when each pair has its own ratings.

    With commas, one cell more may be a decimal comma, so that takes three different lengths.
    """
    widths = Counter(map(filled_width, rows))
    shortest = min(widths, default=0)
    if len(widths) < (3 if separator == "," else 2) or shortest < 4:
        return False
    return all(parse_number(x) is not None for cells in rows for x in cells[shortest - 1 :] if x)


def _as_titles(lines: list[int]) -> str:
    if len(lines) == 1:
        return f"line {lines[0]} was read as a title"
    return f"lines {lines[0]} to {lines[-1]} were read as titles"


def _starts_table(cells: list[str], width: int, min_width: int) -> bool:
    if cells[0].startswith("#") and is_comment(cells, width):
        return False
    return min_width <= filled_width(cells) <= width <= len(cells)


def _names_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has text above every column of numbers, as only a header does."""
    first, below = rows[0][1], [cells for _, cells in rows[1:]]
    above_numbers = [
        name
        for at, name in enumerate(first)
        if len(below) >= 2
        and all(at < len(cells) and parse_number(cells[at]) is not None for cells in below)
    ]
    return bool(above_numbers) and all(n and parse_number(n) is None for n in above_numbers)
