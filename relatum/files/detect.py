"""Opening a table: its form, encoding, separator and header come from its content."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from relatum.errors import InputError, prefixed, unknown
from relatum.files.cells import SEPARATORS, filled_width, parse_number, split_tabs
from relatum.files.headers import find_start, with_survey_header
from relatum.files.input_file import InputFile, TableLike
from relatum.files.numbers import DECIMAL_MARKS, is_number
from relatum.files.records import open_records
from relatum.files.standard import Record, split_records, valid_lines
from relatum.files.table import SAMPLE_ROWS, Roles, Table, TableFormat, find_named
from relatum.files.text import detect_encoding, encoding_notes, lines_of, read_blocks
from relatum.files.workbook import is_workbook, sheet_as_text

MAX_COLUMNS = 20_000
GENSIM_HEADER = ["# word1", "word2", "score"]
_SAMPLE_CHARACTERS = 2_000_000
_MAX_BLANK_LINES = 100_000
_TITLES = 3
_OF_CSV = ("\t", ";", "|", ",")


@dataclass(frozen=True)
class TableKind:
    """What a preview must know of a kind of table."""

    roles: Roles
    min_width: int
    guess: Callable[[Table], dict[str, int | None]]
    """The column that each role would get. None leaves the choice to the user."""
    corrections: Sequence[str] = ()
    """The fields of `TableFormat` that apply to this kind alone, and `pair` for that column."""

    def open(self, file: TableLike, table_format: TableFormat | None = None) -> Table:
        return open_table(
            file, roles=self.roles, min_width=self.min_width, table_format=table_format
        )


def open_table(
    source: TableLike,
    *,
    roles: Roles,
    min_width: int,
    table_format: TableFormat | None = None,
    lenient: bool = False,
) -> Table:
    file, told = InputFile.of(source), table_format or TableFormat()
    for role in told.columns.keys() - roles.keys():
        raise unknown("kind of column", role, roles)
    if told.decimal and told.decimal not in DECIMAL_MARKS:
        raise unknown("decimal mark", told.decimal, DECIMAL_MARKS)
    if file.form:
        known = TableFormat("utf-8", "comma", file.has_header or told.header)
        table = _open_text(file, roles, min_width, known, lenient)
    elif is_workbook(file):
        text, notes = sheet_as_text(file)
        tabbed = TableFormat("utf-8", "tab" if b"\t" in text else told.separator, told.header)
        table = _open_text(InputFile.from_bytes(file.name, text), roles, min_width, tabbed, lenient)
        table = replace(table, form="Excel", notes=(*notes, *table.notes))
    else:
        table = open_records(file, roles, told) or _open_text(file, roles, min_width, told, lenient)
    if table.width > MAX_COLUMNS:
        raise table.error(f"it has more than {MAX_COLUMNS:,} columns.", code="too_many_columns")
    if table.width < min_width:
        raise table.error(
            f"it needs at least {min_width} columns. {table.describe_columns()}",
            code="too_few_columns",
        )
    require_rows(table)
    guessed = () if told.encoding or file.form else encoding_notes(file, table.encoding)
    return replace(table, told=told, notes=(*guessed, *table.notes))


def require_rows(table: Table) -> None:
    if not table.sample(1):
        raise table.error(
            "there is a header, but no row under it.",
            table.first_line - 1 or None,
            code="only_a_header",
        )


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
    file: InputFile, roles: Roles, min_width: int, told: TableFormat, lenient: bool
) -> Table:
    encoding = told.encoding or detect_encoding(file)
    lines = first_lines(file, encoding, lenient=lenient)
    is_cut = len(lines) == SAMPLE_ROWS or sum(len(line) for _, line in lines) > _SAMPLE_CHARACTERS

    def is_header(cells: list[str]) -> bool:
        named = (find_named(cells[:100], names) for names in roles.values())
        found = {cells[at] for at in named if at is not None}
        # `left,right,8.5` is a pair with its score.
        may_be_words = all(map(str.isalpha, found)) and any(map(is_number, cells[:100]))
        return len(found) >= min(2, len(roles)) and not may_be_words

    def split_at(separator: str | None) -> list[Record]:
        return list(split_records(lines, separator, is_cut=is_cut))

    if told.separator is None:
        may_be_list = min_width < 2 and told.header is None
        separator = _detect_separator(split_at, min_width, is_header, may_be_list=may_be_list)
    elif told.separator in SEPARATORS:
        separator = SEPARATORS[told.separator]
    else:
        raise unknown("separator", told.separator, SEPARATORS)
    records = [record for record in split_at(separator) if any(record.cells)]
    rows = [record.cells for record in records if filled_width(record.cells) >= min_width]
    if not rows:
        cause = (
            f"a row needs at least {min_width} cells, separated by tabs, commas, semicolons, "
            "pipes, double colons or spaces."
        )
        raise InputError(file.name, cause, line=lines[0][0], code="too_few_cells")

    width = _usual_width(rows, lenient=lenient)
    is_ragged = not lenient and _is_ragged([record.cells for record in records[1:]], separator)
    start, has_header, notes = find_start(
        records,
        width=None if is_ragged else width,
        min_width=max(min_width, 3 * is_ragged),
        header=told.header,
        is_header=is_header,
        has_titles=not file.form,
        may_be_wider=separator != " ",
    )
    header = start.cells[: max(width, filled_width(start.cells))] if has_header else None
    table = Table(
        file=file,
        roles=roles,
        encoding=encoding,
        separator=separator,
        header=header,
        width=len(header) if header else width,
        first_line=start.last_line + 1 if has_header else start.line,
        notes=tuple(prefixed(f"{file.name}: ", note) for note in notes),
        lenient=lenient,
        split=split_tabs if (header, separator) == (GENSIM_HEADER, "\t") else None,
    )
    table = with_survey_header(table, records)
    if is_cut and not (lenient or header or is_ragged) and _ends_in_numbers(rows):
        is_ragged = _is_ragged([cells for _, cells in table.all_rows()], separator)
    if not is_ragged:
        return table
    width = max(table.width, *(filled_width(cells) for _, cells in table.all_rows()))
    return replace(table, width=width, header=header and header + [""] * (width - len(header)))


def _detect_separator(
    split_at: Callable[[str], list[Record]],
    min_width: int,
    is_header: Callable[[list[str]], bool],
    *,
    may_be_list: bool,
) -> str | None:
    """The one that shows a known header, makes the file valid, or gives the steadiest width."""
    # In a list of words, a space belongs to the word.
    split = {mark: split_at(mark) for mark in SEPARATORS.values() if mark != " " or min_width > 1}
    least = max(min_width, 2)
    widths = {
        mark: Counter(len(one.cells) for one in records if len(one.cells) >= least)
        for mark, records in split.items()
    }
    valid = [mark for mark in _OF_CSV if widths[mark] and valid_lines(split[mark])]
    for mark in (*valid, *split):
        rows = (one.cells for one in split[mark] if len(one.cells) > 1)
        if mark != " " and widths[mark] and any(map(is_header, rows)):
            return mark
    if valid:
        return valid[0]
    # Times and addresses hold colons, so only a header speaks for one.
    steadiness = {
        mark: max(found.values()) / len(split[mark])
        for mark, found in widths.items()
        if found and mark != ":"
    }
    best = max(steadiness.values(), default=0)
    if (
        min_width < 2
        and best < (0.9 if may_be_list else 0.65)
        and not _ends_steadily(split, steadiness)
    ):
        return None
    # A few faulty rows must not hand the table to a less likely separator.
    return next((found for found, share in steadiness.items() if share >= 0.6 * best), None)


def _ends_steadily(split: dict[str, list[Record]], steadiness: dict[str, float]) -> bool:
    """Whether a short file is a table but for its titles."""
    return any(
        len(rows := split[mark][_TITLES:]) > 1 and len(rows[0].cells) > 1 and valid_lines(rows)
        for mark, share in steadiness.items()
        if share > 0.5
    )


def _usual_width(rows: list[list[str]], *, lenient: bool) -> int:
    """A last column counts even if it is mostly empty. One that is always empty does not."""
    if lenient:  # A row with a cell too many is then skipped, and does not widen the table.
        return Counter(map(filled_width, rows)).most_common(1)[0][0]
    length = Counter(map(len, rows)).most_common(1)[0][0]
    return max(filled_width(cells) for cells in rows if len(cells) == length)


def _ends_in_numbers(rows: list[list[str]]) -> bool:
    last = rows[-1][: filled_width(rows[-1])]
    return len(last) > 3 and None not in map(parse_number, last[-2:])


def _is_ragged(rows: list[list[str]], separator: str | None) -> bool:
    """Whether rows end in runs of numbers of any length, as when each pair has its own ratings.

    With commas, one cell more may be a decimal comma, so the lengths must differ by two.
    """
    widths = Counter(map(filled_width, rows))
    shortest = min(widths, default=0)
    if max(widths, default=0) - shortest < (2 if separator == "," else 1) or shortest < 4:
        return False
    return all(parse_number(x) is not None for cells in rows for x in cells[shortest - 1 :] if x)
