"""Mechanical Turk's batch files: a row for each assignment, with one pair or several."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from relatum.errors import InputError
from relatum.files.joined import CLEAR_JOINERS, OTHER_JOINERS, find_joiner, split_pair
from relatum.files.numbers import is_number
from relatum.files.pairs import checked_pair, find_words
from relatum.files.table import Row, Table, find_named
from relatum.judgments.ratings.shapes.answers import hold_answers
from relatum.judgments.ratings.shapes.long import Columns, find_rating, read_rows
from relatum.judgments.ratings.shapes.shape import Shape, left_out_by_user
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken

_JOINERS = (*CLEAR_JOINERS, *OTHER_JOINERS)
_DIGITS = re.compile(r"[0-9]+")


def _starting(table: Table, start: str) -> list[int]:
    left_out = left_out_by_user(table)
    named = (at for at, name in enumerate(table.columns) if name.lower().startswith(start))
    return [at for at in named if at not in left_out]


def _fits(table: Table) -> bool:
    return table.find("rater") is not None and bool(_starting(table, "answer."))


def _answers(table: Table) -> list[int]:
    return [at for at in _starting(table, "answer.") if hold_answers(table.cells(at))]


def _inputs(table: Table) -> list[int]:
    return [at for at in _starting(table, "input.") if not all(map(is_number, table.cells(at)))]


def _series(table: Table, columns: list[int], run: int) -> list[dict[int, int]]:
    """Groups of `columns` whose names differ only in their first or last `run` of digits."""
    found = defaultdict[str, dict[int, int]](dict)
    for at in columns:
        if runs := list(_DIGITS.finditer(name := table.columns[at])):
            digits = runs[run]
            found[f"{name[: digits.start()]}#{name[digits.end() :]}"][int(digits[0][:9])] = at
    return list(found.values())


def _slots(table: Table) -> list[tuple[list[int], int]]:
    """With several pairs in an assignment: the columns of each one's words, and of its answer."""
    answers = max(_series(table, _answers(table), -1), key=len, default={})
    for run in (-1, 0) if len(answers) > 1 and "rating" not in table.chosen else ():
        inputs = [x for x in _series(table, _inputs(table), run) if x.keys() >= answers.keys()]
        is_joined = len(inputs) == 1 and find_joiner(table.cells(min(inputs[0].values())), _JOINERS)
        if len(inputs) == 2 or is_joined:
            return [([one[slot] for one in inputs], at) for slot, at in answers.items()]
    return []


def _buttons(table: Table) -> dict[int, int]:
    """Radio buttons have a column each, as in `Answer.rating.5`. By their points, those columns."""
    answers = _starting(table, "answer.")
    marked = [at for at in answers if set(map(str.lower, table.cells(at))) <= {"true", "false"}]
    buttons = max(_series(table, marked, -1), key=len, default={})
    return buttons if len(buttons) > 1 and "rating" not in table.chosen else {}


def _with_points(rows: Iterator[Row], buttons: dict[int, int]) -> Iterator[Row]:
    """Put the points of the chosen button in the first button's column."""
    for line, cells in rows:
        chosen = [x for x, at in buttons.items() if "".join(cells[at : at + 1]).lower() == "true"]
        at = min(buttons.values())
        yield line, [*cells[:at], " and ".join(map(str, chosen)), *cells[at + 1 :]]


def _columns(table: Table) -> Columns:
    others = [at for at in range(table.width) if at not in _inputs(table)]
    words = find_words(table, taken=others if table.width - len(others) > 1 else ())
    buttons = _buttons(table)
    rating = min(buttons.values()) if buttons else find_rating(table, _answers(table))
    return Columns(table.find("rater") or 0, *words, rating)


def _guess(table: Table) -> dict[str, int | None]:
    with suppress(InputError):
        return {} if _slots(table) or _buttons(table) else _columns(table)._asdict()
    return dict.fromkeys(Columns._fields) | {"rater": table.find("rater")}


def _accepted(table: Table, sheet: Sheet) -> Iterator[Row]:
    status, rejected = find_named(table.columns, ("assignmentstatus",)), []
    for line, cells in table.rows():
        if status is not None and cells[status : status + 1] == ["Rejected"]:
            rejected.append(line)
        else:
            yield line, cells
    sheet.note_left_out("rejected_rows", "rejected assignments", rejected)


def _read(table: Table, sheet: Sheet) -> Taken:
    if (rater := table.find("rater")) is None:
        raise table.error("no column is named “WorkerId”.", code="no_rater_column")
    if buttons := _buttons(table):
        taken = read_rows(
            table, sheet, _with_points(_accepted(table, sheet), buttons), _columns(table)
        )
        return replace(taken, used=[*taken.used, *buttons.values()], detail=" from radio buttons")
    if not (slots := _slots(table)):
        return read_rows(table, sheet, _accepted(table, sheet), _columns(table))
    used = [rater, *(at for inputs, answer in slots for at in (*inputs, answer))]
    joiner = find_joiner(table.cells(slots[0][0][0]), _JOINERS) if len(slots[0][0]) == 1 else None
    for line, cells in _accepted(table, sheet):
        table.require_width((line, cells), needed=max(used) + 1)
        for inputs, answer in slots:
            if any(words := [cells[at] for at in inputs]):  # The last assignment may have fewer.
                words = list(split_pair(words[0], joiner) or ("", "")) if joiner else words
                pair = checked_pair(table, line, words, inputs)
                sheet.add_cell(line, cells[rater], pair, cells[answer], answer)
    layout = f"{len(slots)} pairs in each assignment: {{raters}}, {{pairs}}"
    return Taken(layout, used, joins_spellings=True)


MTURK = Shape("mturk", "Mechanical Turk's batch file", _fits, _guess, _read)
