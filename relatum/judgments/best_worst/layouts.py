"""Other tools' files: four pairs in a row, and a column each for the best and the worst."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from relatum.errors import RelatumError, quoted
from relatum.files.cells import EMPTY_MARKS, parse_number
from relatum.files.joined import CLEAR_JOINERS, OTHER_JOINERS, find_joiner, split_pair
from relatum.files.pairs import checked_pair, read_pair
from relatum.files.table import Row, Table, column_key, find_named
from relatum.files.write import Cell
from relatum.judgments.best_worst.answers import SIZE, BestWorst
from relatum.judgments.files import describe_choices, rater_column
from relatum.judgments.kinds import UNNAMED
from relatum.judgments.material import word_names
from relatum.terms import plain
from relatum.words import MAX_ITEM_LENGTH, WordPair, counted, normalise

LAYOUTS = {"semrel": "In SemRel's layout", "tuples": "As Item1 to Item4, BestItem and WorstItem"}
_STEMS = ("item", "pair", "option", "choice", "wordpair", "sentencepair")
_POSITION = re.compile(rf"(?:(?:{'|'.join(_STEMS)})[ _]?)?(?:([1-4])|([a-d]))")
_LINE_JOINERS = tuple(map(re.compile, (r"\n", r"\\n", r"\t")))
_LONGEST_LIST = 25 * MAX_ITEM_LENGTH  # Every character may be written as an escape.


def fits(table: Table) -> bool:
    return None not in (table.find("best"), table.find("worst")) and bool(_pair_columns(table))


def read_layout(table: Table, notes: list[str]) -> tuple[BestWorst, str]:
    """Read a table that `fits`, and say how. What is left out joins the `notes`."""
    columns, rater = _pair_columns(table), rater_column(table, notes)
    ends = [at for end in ("best", "worst") if (at := table.find(end)) is not None]
    used = [*columns, *ends, *([] if rater is None else [rater])]
    pair_in = _pair_reader(table, columns)
    index: dict[tuple[str, str], tuple[int, WordPair]] = {}
    rows, left_out = [], dict[tuple[str, str], list[int]]()
    status = find_named(table.header or [], ("assignmentstatus",))
    for line, cells in table.rows():
        table.require_width((line, cells), needed=max(columns) + 1)
        row = (line, cells := [*cells, *[""] * (table.width - len(cells))])
        if status is not None and cells[status] == "Rejected":
            left_out.setdefault(("rejected", "from a rejected assignment"), []).append(line)
            continue
        four = list(_four_pairs(table, row, columns, pair_in))
        if all(cells[at].lower() in EMPTY_MARKS for at in ends):
            left_out.setdefault(("unanswered", "without an answer"), []).append(line)
            continue
        best, worst = (_place(table, row, at, four, pair_in) for at in ends)
        if best == worst:
            why = ("best_is_worst", "with the same pair as the best and the worst")
            left_out.setdefault(why, []).append(line)
            continue
        shown = [index.setdefault(pair.key, (len(index), pair))[0] for pair in four]
        if not (who := UNNAMED if rater is None else normalise(cells[rater], lowercase=False)):
            raise table.error("the row names no rater.", line, code="no_rater")
        rows.append((who, shown, shown[best], shown[worst]))
    for (code, why_not), lines in left_out.items():
        text = f"left out {counted(len(lines), 'row')} {why_not}, the first on line {lines[0]}."
        notes.append(table.note(code, text))
    if not rows:
        raise table.error("no row has a best pair and another as the worst.", code="no_judgments")
    answers = BestWorst.from_rows([pair for _, pair in index.values()], rows)
    return answers, table.describe_reading(describe_choices(answers, "answer"), used)


def in_layout(answers: BestWorst, layout: str) -> tuple[list[str], list[list[Cell]]]:
    """The header and rows. A tuple lists its pairs in one order, whatever was chosen."""
    cells = [repr([plain(word) for word in pair]) for pair in answers.pairs]
    senses = {pair.key for pair in answers.pairs}
    if len({tuple(sorted(map(plain, key))) for key in senses}) < len(senses):
        cause = "This layout cannot tell two senses of a word apart. Use Relatum's own."
        raise RelatumError(cause, code="senses_lost")
    numbers, rows = range(1, SIZE + 1), list[list[Cell]]()
    shown = zip(answers.shown.tolist(), answers.rater.tolist(), strict=True)
    for four, rater, (best, *_, worst) in sorted((sorted(one), who, one) for one, who in shown):
        ends: list[Cell] = [four.index(best) + 1, four.index(worst) + 1]
        if layout == "tuples":
            ends = [cells[best], cells[worst], *[answers.raters[rater]] * answers.has_names]
        rows.append([*(cells[at] for at in four), *ends])
    if layout == "tuples":
        last = ["BestItem", "WorstItem", *["Rater"] * answers.has_names]
        return [*(f"Item{number}" for number in numbers), *last], rows
    return [*(f"pair_{number}" for number in numbers), "Most_Related", "Least_Related"], rows


def _pair_columns(table: Table) -> list[int]:
    """Four columns with a pair in each, eight with a word in each, or none."""
    keys = [column_key(name).removeprefix("input") for name in table.header or []]
    layouts = ([stem + end for end in ends] for stem in _STEMS for ends in ("12345", "abcde"))
    for *names, further in (*layouts, word_names(SIZE + 1)[:-1]):
        if set(names) <= set(keys):
            if further in keys:
                cause = f"Relatum reads tuples of four pairs, but there is a {quoted(further)}."
                raise table.error(cause, code="not_four")
            return [keys.index(name) for name in names]
    return []


_PairIn = Callable[[str], Sequence[str] | None]


def _pair_reader(table: Table, columns: Sequence[int]) -> _PairIn:
    """What gives the two words in a cell: as a list, or joined as the first rows join them."""
    texts = [cell for at in columns for cell in table.cells(at)]
    if 2 * sum(_as_list(cell) is not None for cell in texts) > len(texts):
        texts = []  # Among lists, any other cell is a damaged list.
    # A comma or a hyphen may be part of a word or a sentence, unless every cell has just one.
    clear = (*_LINE_JOINERS, *CLEAR_JOINERS)
    joiner = (
        find_joiner(texts, clear, share=1)
        or find_joiner(texts, clear)
        or find_joiner(texts, OTHER_JOINERS, share=1)
    )

    @cache
    def pair_in(cell: str) -> Sequence[str] | None:
        if (words := _as_list(cell)) is None:
            return split_pair(cell, joiner) if joiner else None
        return words if len(words) == 2 and all(isinstance(x, str) for x in words) else None

    return pair_in


def _as_list(cell: str) -> Sequence[str] | None:
    """The list that a cell holds, as JSON or as Python prints it."""
    if cell[:1] + cell[-1:] in ("[]", "()") and len(cell) <= _LONGEST_LIST:
        for parse in (json.loads, ast.literal_eval):
            faults = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
            with suppress(*faults), warnings.catch_warnings(action="ignore"):
                return found if isinstance(found := parse(cell), list | tuple) else None
    return None


def _four_pairs(
    table: Table, row: Row, columns: Sequence[int], pair_in: _PairIn
) -> Iterator[WordPair]:
    (line, cells), seen = row, set()
    for place in range(SIZE):
        if len(columns) > SIZE:
            pair = read_pair(table, row, (columns[2 * place], columns[2 * place + 1]), needed=0)
        elif words := pair_in(cells[at := columns[place]]):
            pair = checked_pair(table, line, words, [at])
        else:
            cause = (
                f"{quoted(cells[at])} in {table.column_label(at)} is not a pair. Write each as "
                "['cat', 'dog'] or, in every row alike, as cat - dog."
            )
            raise table.error(cause, line, code="no_joined_pair")
        if pair.key in seen:
            cause = f"the pair {quoted(' - '.join(pair))} stands twice among the four."
            raise table.error(cause, line, code="pair_twice")
        seen.add(pair.key)
        yield pair


def _place(table: Table, row: Row, at: int, four: Sequence[WordPair], pair_in: _PairIn) -> int:
    """Which of the `four` the column `at` names, by its position or by its words. From 0."""
    line, cell = row[0], row[1][at]
    if (number := parse_number(cell)) in range(1, SIZE + 1):
        return int(number or 0) - 1
    if found := _POSITION.fullmatch(cell.lower()):
        return int(found[1]) - 1 if found[1] else "abcd".index(found[2])
    keys = [pair.key for pair in four]
    if (words := pair_in(cell)) and (key := checked_pair(table, line, words, [at]).key) in keys:
        return keys.index(key)
    cause = (
        f"{table.column_label(at)} {f'holds {quoted(cell)}' if cell else 'is empty'}. It needs a "
        "position from 1 to 4, or one of the row's four pairs."
    )
    raise table.error(cause, line, code="bad_choice")
