"""Two words in one cell, such as `cat - dog`."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

from relatum.files.dates import is_date_or_time
from relatum.files.input_file import Progress
from relatum.files.numbers import is_number, numeric_columns
from relatum.files.table import NO_COLUMN, Row, Table
from relatum.files.totals import is_total_label

PAIR_NAMES = ("pair", "wordpair", "pairs", "wordpairs", "inputpair", "stimulus", "stimuli")
# In order of preference, since a word may hold any of the later ones.
CLEAR_JOINERS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\s(?:-{1,2}|[\u2013\u2014~]|<?->|\u2194)\s",
        r"\s[/|:+&]\s",
        r"\s(?i:vs\.?|versus)\s",
        r"[\u2013\u2014\n]",
    )
)
OTHER_JOINERS = tuple(map(re.compile, (r"\sand\s", *map(re.escape, "|;,/:_-+"))))
SPACE = re.compile(r"\s+")
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|td|h[1-6])\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_QUOTES = "\"'\u2018\u2019\u201c\u201d\u201e\xab\xbb"
_SHARE = 0.6


def without_markup(text: str) -> str:
    """The text of a stimulus or a question that is written in HTML, with a line for each block."""
    if not _TAG.search(text):
        return text
    lines = html.unescape(_TAG.sub("", _BLOCK_TAG.sub("\n", text))).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def split_pair(text: str, joiner: re.Pattern[str]) -> tuple[str, str] | None:
    """The two words of `text`. None unless the `joiner` stands in it exactly once."""
    text = without_markup(text)
    if len(lines := [line for line in text.split("\n") if joiner.search(line)]) == 1:
        text = lines[0]  # The others hold the question.
    if text[:1] + text[-1:] in ("()", "[]"):  # As Python prints a pair.
        text = text[1:-1]
    parts = [_unquoted(part.strip()) for part in joiner.split(text, 2)]
    return (parts[0], parts[1]) if len(parts) == 2 and all(parts) else None


def find_joiner(
    texts: Sequence[str], joiners: Sequence[re.Pattern[str]], *, share: float = _SHARE
) -> re.Pattern[str] | None:
    """The first of the `joiners` that splits that `share` of the `texts` into two words."""

    def splits(text: str, joiner: re.Pattern[str]) -> bool:
        is_other = is_date_or_time(text) or text.startswith(("{", "[{"))
        words = None if is_other else split_pair(text, joiner)
        return words is not None and not any(map(is_number, words))

    enough = max(share * len(texts), 1)
    return next((one for one in joiners if sum(splits(x, one) for x in texts) >= enough), None)


@dataclass(frozen=True, kw_only=True)
class JoinedTable(Table):
    """A table with two more columns at its end, which hold the words of its column of pairs."""

    source: Table
    joined: int
    joiner: re.Pattern[str]

    @property
    def columns(self) -> list[str]:
        return [*self.source.columns, "first word", "second word"]

    @property
    def simulated(self) -> bool:
        return self.source.simulated

    def rows(self, progress: Progress | None = None) -> Iterator[Row]:
        width, known = self.source.width, dict[str, tuple[str, str]]()
        for row in self.source.rows(progress):
            line, cells = row
            self.source.require_width(row, needed=self.joined + 1)
            if (words := known.get(cell := cells[self.joined])) is None:
                no_pair = (cell if is_total_label(cell) else "", "")
                words = known[cell] = split_pair(cell, self.joiner) or no_pair
            yield line, [*cells, *[""] * (width - len(cells)), *words]


def with_split_pairs(table: Table) -> JoinedTable | None:
    """The `table` with its pairs split, if it has a column of them and not one for each word."""
    told = table.chosen.get("pair")
    if told == NO_COLUMN or (not told and _has_word_columns(table)):
        return None
    numeric = numeric_columns(table)
    text = [at for at in range(min(table.width, 100)) if at not in numeric and table.cells(at)]
    every = (*CLEAR_JOINERS, *OTHER_JOINERS)
    named = table.find("pair")
    tries: list[tuple[int, Sequence[re.Pattern[str]], float]] = []
    if named is not None and (told or not _has_more_words(table, text, named)):
        tries = [(named, (*every, SPACE), _SHARE), (named, every if told else CLEAR_JOINERS, 0.2)]
    if not told:
        # In a list, or beside other text, `well-being` is a word. Alone beside numbers, it is two.
        joiners: Sequence[re.Pattern[str]] = (
            every if len(text) == 1 < table.width else CLEAR_JOINERS
        )
        tries += [(at, joiners, _SHARE) for at in text if not _has_more_words(table, text, at)]
    for at, joiners, share in tries:
        if joiner := find_joiner(table.cells(at), joiners, share=share):
            return _split(table, at, joiner)
    if told and named is not None:
        cause = f"{table.column_label(named)} does not hold two words, as in “cat - dog”."
        raise table.error(cause, code="no_joined_pairs")
    return None


def _has_word_columns(table: Table) -> bool:
    """The columns that splitting adds do not count, though a preview's form names them."""
    added = {str(table.width + 1), str(table.width + 2)}
    roles = ("word1", "word2")
    return not added & {table.chosen.get(role) for role in roles} and None not in map(
        table.find, roles
    )


def _has_more_words(table: Table, text: Sequence[int], at: int) -> bool:
    """Whether two other columns may be the words. Unlike ids and times, words are letters."""
    columns = (table.cells(other) for other in text if other != at)
    return sum(2 * len(set(filter(str.isalpha, cells))) > len(cells) for cells in columns) >= 2


def _split(table: Table, at: int, joiner: re.Pattern[str]) -> JoinedTable:
    words = {"word1": str(table.width + 1), "word2": str(table.width + 2)}
    shared = {field.name: getattr(table, field.name) for field in fields(Table)} | {
        "header": table.header and [*table.header, "first word", "second word"],
        "width": table.width + 2,
        "told": replace(table.told, columns={**words, **table.chosen}),
    }
    return JoinedTable(**shared, source=table, joined=at, joiner=joiner)


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 2 and word[0] in _QUOTES and word[-1] in _QUOTES else word
