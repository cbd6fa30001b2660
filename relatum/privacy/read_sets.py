"""Sets, from a folksonomy or from a file with one on each line."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from relatum.errors import InputError
from relatum.files.cells import SEPARATORS
from relatum.files.headers import on_titles, start_of_list
from relatum.files.input_file import FileLike, InputFile, TableLike
from relatum.files.standard import split_records
from relatum.files.table import MAX_ROWS_IN_MEMORY, TableFormat, find_named
from relatum.files.text import detect_encoding, encoding_notes, text_lines
from relatum.files.workbook import as_text_table
from relatum.privacy.microdata import Microdata
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.given import as_folksonomy
from relatum.sources.folksonomy.layout import ROLES
from relatum.words import counted, normalise


def tag_sets(folksonomy: Folksonomy | TableLike) -> list[set[str]]:
    """List the tags that each user has used, for `anonymise_sets`.

    Args:
        folksonomy: Only its kept tags count. A data frame or a list of tuples will do.

    Returns:
        A set for each user who has any.

    Examples:
        >>> len(relatum.tag_sets(relatum.read_folksonomy("tags.csv")))
        5
    """
    folksonomy = as_folksonomy(folksonomy)
    by_user, tags = folksonomy.by_user.T.tocsr(), folksonomy.tags
    spans = zip(by_user.indptr[:-1], by_user.indptr[1:], strict=True)
    return [{tags[at] for at in by_user.indices[start:end]} for start, end in spans if end > start]


def grouped_sets(data: Microdata, owner: str, item: str) -> list[set[str]]:
    """From a table with an owner and an item on each row."""
    sets: dict[str, set[str]] = {}
    for who, what in zip(data.column(owner), data.column(item), strict=True):
        if who and what:
            sets.setdefault(who, set()).add(what)
    return list(sets.values())


@dataclass(frozen=True)
class Baskets:
    sets: list[set[str]]
    notes: list[str]
    reading: str


def read_baskets(source: FileLike, *, table_format: TableFormat | None = None) -> Baskets:
    """A set on each line, parted by whichever of tab, comma, semicolon and pipe most lines hold."""
    file, corrections = as_text_table(InputFile.of(source)), table_format or TableFormat()
    encoding = corrections.encoding or detect_encoding(file)
    lines = list(islice(text_lines(file, encoding=encoding), MAX_ROWS_IN_MEMORY + 2))
    if len(lines) > MAX_ROWS_IN_MEMORY + bool(corrections.header):
        raise InputError(
            file.name, f"it has more than {MAX_ROWS_IN_MEMORY:,} lines.", code="too_many_rows"
        )
    texts = [line for _, line in lines if not line.startswith("sep=")]  # That is Excel's hint.
    marks = Counter(mark for mark in "\t;|," for line in texts if mark in line)
    if not corrections.separator and not marks and any(" " in line.strip() for line in texts):
        raise InputError(
            file.name,
            "say what separates the items on a line, as with --separator space.",
            code="unclear_separator",
        )
    separator = (
        SEPARATORS[corrections.separator]
        if corrections.separator
        else max(marks, key=marks.__getitem__, default=None)
    )
    every = split_records(lines, separator, is_cut=False)
    records = [one for one in every if any(one.cells) and not one.text.startswith(("# ", "```"))]
    start = start_of_list(records)
    notes = [] if corrections.encoding else encoding_notes(file, encoding)
    notes += (f"{file.name}: {note}" for note in on_titles(records[:start]))
    rows = [record.cells for record in records[start + bool(corrections.header) :]]
    if corrections.header is None and _is_table(rows):
        cause = "this looks like a table with a header. Name two columns with --by OWNER ITEM, or "
        raise InputError(
            file.name, cause + "give --no-header if each line is a set.", code="table_not_sets"
        )
    sets = [
        {" ".join(normalise(cell, lowercase=False).split()) for cell in cells if cell}
        for cells in rows
    ]
    if not any(sets):
        raise InputError(file.name, "the file is empty.", code="empty_file")
    sets = list(filter(None, sets))
    reading = f"{file.name}: {counted(len(sets), 'set')}, one a line. For a table, see --by."
    return Baskets(sets, notes, reading)


def _is_table(rows: list[list[str]]) -> bool:
    """Read as sets, a table's user names and times would pass for items."""
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return False
    names = set(rows[0])
    if any(names.intersection(row) for row in rows[1:]):
        return False
    return len(rows) >= 20 or find_named(rows[0], ROLES["user"]) is not None
