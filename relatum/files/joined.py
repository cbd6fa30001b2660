"""Two words in one cell, such as `cat - dog`."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from relatum.files.dates import is_date_or_time
from relatum.files.input_file import Progress
from relatum.files.numbers import is_number, numeric_columns
from relatum.files.table import NO_COLUMN, Row, Table, column_key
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
_BOLD = re.compile(r"<(?:b|strong)>([^<>]+)</", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
QUOTES = "\"'\u2018\u2019\u201c\u201d\u201e\xab\xbb"
_SHARE = 0.6
_OF_ITEMS = ("item", "words", "stim")
_NO_WORDS = re.compile(r".*id|rater|annotator|participant|worker|subject|user|comments?|notes?")


def without_markup(text: str) -> str:
    """The text of a stimulus or a question that is written in HTML, with a line for each block."""
    if not _TAG.search(text):
        return text
    lines = html.unescape(_TAG.sub("", _BLOCK_TAG.sub("\n", text))).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def split_pair(text: str, joiner: re.Pattern[str]) -> tuple[str, str] | None:
    """The two words of `text`. None unless the `joiner` stands in it exactly once."""
    if len(bold := _BOLD.findall(text)) == 2:
        return without_markup(bold[0]).strip(), without_markup(bold[1]).strip()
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
    is_called_pair = named is not None and "pair" in column_key(table.columns[named])
    if named is not None and (told or _partners(table, text, named) < 1 + is_called_pair):
        tries = [(named, (*every, SPACE), _SHARE), (named, every if told else CLEAR_JOINERS, 0.2)]
    for at in () if told else (at for at in text if not _partners(table, text, at)):
        # In a list, or beside other text, `well-being` is a word. Alone beside numbers, it is two.
        is_alone = len(text) == 1 < table.width or column_key(table.columns[at]) in _OF_ITEMS
        tries.append((at, every if is_alone and table.width > 1 else CLEAR_JOINERS, _SHARE))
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


def _partners(table: Table, text: Sequence[int], at: int) -> int:
    """How many of the columns of `text` may hold the word that goes with the one in column `at`."""

    def may_be_words(other: int) -> bool:
        cells = {cell for cell in table.cells(other) if not cell.startswith(("{", "[{"))}
        words = [x for x in cells if re.search(r"[^\W\d]{3}|^\D+$", x) and not is_date_or_time(x)]
        is_named_otherwise = _NO_WORDS.fullmatch(column_key(table.columns[other]))
        return 4 * len(words) >= 3 * len(set(table.cells(at))) and not is_named_otherwise

    is_trial = "trial_type" in table.columns
    return 0 if is_trial else sum(may_be_words(other) for other in text if other != at)


def _split(table: Table, at: int, joiner: re.Pattern[str]) -> JoinedTable:
    fields = table.with_word_columns(("first word", "second word"))
    return JoinedTable(**fields, source=table, joined=at, joiner=joiner)


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 2 and word[0] in QUOTES and word[-1] in QUOTES else word
