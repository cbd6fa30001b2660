"""Columns that say what a word means: its definition, a sentence that holds it, or a concept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from relatum.files.input_file import Progress
from relatum.files.table import Row, Table, column_key, find_named
from relatum.terms import MEANINGS, SHOWN_TO_RATERS, marked, meaning_fault, meaning_of, with_meaning

_NAMES = {
    "definition": ("definition", "def", "gloss", "meaning", "description"),
    "context": ("context", "sentence", "sent", "usage", "examplesentence", "contextsentence"),
    "concept": ("concept", "conceptid", "synset"),
}
_MISSING = ("na", "n/a", "#n/a", "nan", "null")
_REMARK = re.compile(r"\s*\(.*\)$")


def names_meaning(name: str) -> bool:
    """Whether it is the header of a column of definitions or contexts."""
    return column_key(_REMARK.sub("", name)) in (*_NAMES["definition"], *_NAMES["context"])


def meaning_columns(table: Table, at: int, *, is_only_word: bool = False) -> dict[str, int]:
    """By kind, the columns with the meaning of the words in column `at`.

    They are named as in `word1_definition` or `definition1`, or just `definition` if the column
    `is_only_word` of its table.
    """
    return _meaning_columns(tuple(table.header), at, is_only_word) if table.header else {}


@lru_cache(maxsize=64)
def _meaning_columns(header: tuple[str, ...], at: int, is_only_word: bool) -> dict[str, int]:
    key = column_key(header[at])
    side = re.fullmatch(r"(?:word|term|w|tag|phrase|concept)([12ab])", key)
    ends = [*([side[1]] if side else []), *[""] * is_only_word]
    bare = [_REMARK.sub("", x) if is_only_word else x for x in header]  # As `Definition (EN)`.
    found = {
        kind: find_named(
            bare, [*(key + name for name in names), *(n + e for n in names for e in ends)]
        )
        for kind, names in _NAMES.items()
    }
    return {kind: column for kind, column in found.items() if column is not None and column != at}


def read_term(table: Table, row: Row, word: str, columns: dict[str, int]) -> str:
    """The `word`, with whatever meaning the `row` has for it in the `columns`."""
    line, cells = row
    given = {kind: "".join(cells[at : at + 1]) for kind, at in columns.items()}
    # R and pandas fill empty cells with such marks, which raters must not see.
    empty = {kind: "" for kind in SHOWN_TO_RATERS if given.get(kind, "").lower() in _MISSING}
    term = with_meaning(word, given | empty)
    if fault := meaning_fault(term):
        raise table.error(f"the word {fault}.", line, code="bad_meaning")
    return term


def added_columns(
    header: Sequence[str], rows: Iterable[Sequence[object]]
) -> list[tuple[str, int, str]]:
    """The columns that a table needs for its terms' meanings: a name, the word's column, a kind."""
    found = {
        (at, kind)
        for row in rows
        for at, cell in enumerate(row)
        if type(cell) is not str and isinstance(cell, str)
        for kind in meaning_of(cell)
    }
    places = ((at, kind) for at in range(len(header)) for kind in MEANINGS)
    return [(f"{header[at]}_{kind}", at, kind) for at, kind in places if (at, kind) in found]


@dataclass(frozen=True, kw_only=True)
class OneWordTable(Table):
    """One word in two sentences a row, as in RAW-C. It gets a column for each of the two senses."""

    source: Table
    word: int

    def rows(self, progress: Progress | None = None) -> Iterator[Row]:
        width, names = self.source.width, self.source.columns
        sentences = [at for n in "12" if (at := find_named(names, (f"sentence{n}",))) is not None]
        as_written = find_named(names, ("string", "form"))
        for row in self.source.rows(progress):
            self.source.require_width(row, needed=max(self.word, *sentences) + 1)
            line, cells = row[0], [*row[1], *[""] * (width - len(row[1]))]
            for at in sentences if as_written is not None else ():
                cells[at] = marked(cells[at], cells[as_written or 0])
            yield line, [*cells, cells[self.word], cells[self.word]]


def with_two_senses(table: Table) -> OneWordTable | None:
    """The `table` with two columns of words, if it has one word and two sentences for it."""
    header, added = table.header or [], {str(table.width + 1), str(table.width + 2)}
    word = find_named(header, ("word", "lemma", "targetword"))
    has_sentences = {"sentence1", "sentence2"} <= set(map(column_key, header))
    told = {table.chosen.get(role) for role in ("word1", "word2")} - {None}
    if word is None or not has_sentences or not told <= added:
        return None
    return OneWordTable(**table.with_word_columns(("word1", "word2")), source=table, word=word)
