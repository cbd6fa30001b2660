"""Lists of words or names: one per line, or the fitting column of a table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from relatum.errors import InputError
from relatum.files.cells import parse_number
from relatum.files.detect import TableKind
from relatum.files.input_file import FileLike, TableLike
from relatum.files.meanings import meaning_columns, names_meaning, read_term
from relatum.files.table import Table, TableFormat, find_named
from relatum.words import are_sentences, counted, listed

_USERS = ("user", "userid", "username", "users", "spammer", "spammers", "name", "id")
_WORDS = ("word", "words", "tag", "tags", "tagvalue", "tagname", "term", "terms", "vocabulary")
_HEADWORDS = ("label", "preflabel", "name", "lemma", "headword", "keyword", "entry", "concept")
"""These name the words only beside a column of meanings, as any may also start a plain list."""


def _guess(table: Table) -> dict[str, int | None]:
    """The named column, or else the only one that is not numbers."""
    (role,) = table.roles
    if table.header is None and len(table.sample(2)) == 1:
        return {}  # The list runs along its one row.
    if (named := table.find(role)) is not None or table.width == 1:
        return {role: named or 0}
    if role == "word" and _is_glossary(table):
        return {role: 0}
    header = table.header or []
    if role == "word" and (meanings := [at for at, x in enumerate(header) if names_meaning(x)]):
        if (named := find_named(header, _HEADWORDS)) is not None:
            return {role: named}
        if meanings[0] == 1 and None in map(parse_number, table.cells(0)):
            return {role: 0}
    columns = zip(*(cells for _, cells in table.sample() if len(cells) == table.width), strict=True)
    text = [at for at, cells in enumerate(columns) if None in map(parse_number, cells)]
    return {role: text[0] if len(text) == 1 and role == "word" else None}


class _WordTables(TableKind):
    def open(self, file: TableLike, table_format: TableFormat | None = None) -> Table:
        """A column that is headed `definition` shows a header, whatever the words' is called."""
        table, told = super().open(file, table_format), table_format or TableFormat()
        first, *below = table.sample(2)
        is_unsure = table.header is None and told.header is None
        if is_unsure and below and any(map(names_meaning, first[1][1:])):
            return super().open(file, replace(told, header=True))
        return table


WORDS = _WordTables({"word": _WORDS}, 1, _guess)


@dataclass(frozen=True)
class WordList:
    words: list[str]
    notes: tuple[str, ...]
    reading: str


def read_words(file: FileLike, *, table_format: TableFormat | None = None) -> list[str]:
    """Read words from a list, or from the fitting column of a table."""
    return read_word_list(file, table_format=table_format).words


def read_word_list(file: FileLike, *, table_format: TableFormat | None = None) -> WordList:
    """As `read_words`, with what there is to say on how `file` was read."""
    table = WORDS.open(file, table_format)
    words, used = _read_list(table), [at for at in _guess(table).values() if at is not None]
    meanings = meaning_columns(table, used[0], is_only_word=True) if used else {}
    if used and _is_glossary(table):
        meanings = {"definition": 1}
    if meanings:
        rows = (row for row in table.all_rows() if "".join(row[1][used[0] : used[0] + 1]))
        words = [read_term(table, row, row[1][used[0]], meanings) for row in rows]
    taken = counted(len(words), "word") + (
        f" with {listed([f'{x}s' for x in meanings])}" if meanings else ""
    )
    reading = table.describe_reading(taken, [*used, *meanings.values()] or range(table.width))
    return WordList(words, table.notes, reading)


def _is_glossary(table: Table) -> bool:
    """Whether it has no header, and a term and then a sentence about it on each row."""
    is_bare = table.header is None and table.width == 2
    return is_bare and are_sentences(table.cells(1)) and not are_sentences(table.cells(0))


def read_names(file: FileLike) -> list[str]:
    """Read users' names from a list, or from the user column of a table."""
    return _read_list(TableKind({"user": _USERS}, 1, _guess).open(file))


def read_merges(file: FileLike) -> list[tuple[str, str]]:
    """Read a tag and the tag to merge it into from each row of `file`. An empty cell means none."""
    try:
        table = _MERGES.open(file)
    except InputError as error:
        if error.code == "only_a_header":  # As when no duplicates were found.
            return []
        raise
    tag, into = _guess_merges(table).values()
    rows = (cells for _, cells in table.all_rows() if len(cells) > max(tag, into))
    return [(cells[tag], cells[into]) for cells in rows if cells[tag] and cells[into]]


def _guess_merges(table: Table) -> dict[str, Any]:
    tag, into = table.find("tag"), table.find("merge into")
    return {"tag": 0, "merge into": 1} if None in (tag, into) else {"tag": tag, "merge into": into}


_MERGES = TableKind(
    {"tag": (*_WORDS, "from"), "merge into": ("mergeinto", "into", "to")}, 2, _guess_merges
)


def _read_list(table: Table) -> list[str]:
    rows, guessed = table.all_rows(), _guess(table)
    if not guessed:
        return [name for name in rows[0][1] if name]
    ((role, column),) = guessed.items()
    if column is None:
        cause = f"it has {table.width} columns. List one {role} a line, or name a column “{role}”."
        raise table.error(cause, rows[0][0], code="several_columns")
    return [cells[column] for _, cells in rows if column < len(cells) and cells[column]]


def split_list(text: str, *, is_entry: Callable[[str], bool] | None = None) -> list[str]:
    """Split pasted text at line ends and tabs, and the pieces at commas and semicolons.

    A piece stays whole if `is_entry` says that it is one entry. Without that, it does if the text
    has several lines, as `Doe, Jane` might, unless it holds several email addresses.
    """
    is_long, parts = len(text.strip().splitlines()) > 1, []
    for piece in map(str.strip, text.replace("\t", "\n").splitlines()):
        if is_entry is None and is_long and piece.count("@") < 2:
            parts.append(piece.rstrip(",;"))
        else:
            parts += [piece] if is_entry and is_entry(piece) else re.split(r"[,;]", piece)
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))
