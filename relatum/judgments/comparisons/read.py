"""Files of comparisons, as Relatum writes them."""

from relatum.files.pairs import read_pair
from relatum.files.table import Table, column_key
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.ratings.read import counted_rows
from relatum.words import WordPair

_CHOSEN_FIRST = ("chosen1", "chosen2", "other1", "other2")
_AS_SHOWN = ("word1", "word2", "word3", "word4", "choice")


def read_comparisons(table: Table, notes: list[str]) -> Comparisons:
    """The chosen pair and the other one; or four words, and which pair was chosen as 1 or 2."""
    names = _CHOSEN_FIRST if "chosen1" in map(column_key, table.columns) else _AS_SHOWN
    columns, rater = [table.locate(name) for name in names], table.find("rater")
    if rater is None:
        raise table.error(f"no column is headed “rater”. {table.describe_columns()}")
    index: dict[tuple[str, str], tuple[int, WordPair]] = {}
    rows, needed = [], max(rater, *columns) + 1
    for row in counted_rows(table, notes):
        line, cells = row
        pairs = [
            read_pair(table, row, (columns[at], columns[at + 1]), needed=needed) for at in (0, 2)
        ]
        choice = cells[columns[4]] if names == _AS_SHOWN else "1"
        if choice not in ("1", "2") or not cells[rater] or pairs[0].key == pairs[1].key:
            raise table.error(
                "a row needs a rater, two different pairs and a choice of 1 or 2.", line
            )
        first, second = (index.setdefault(pair.key, (len(index), pair))[0] for pair in pairs)
        rows.append(
            (cells[rater], first, second) if choice == "1" else (cells[rater], second, first)
        )
    if not rows:
        raise table.error("there are no comparisons in it.")
    return Comparisons.from_rows([pair for _, pair in index.values()], rows)
