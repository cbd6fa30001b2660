"""jsPsych's data: a row for each trial, among them instructions and questions about the rater."""

from collections import defaultdict
from collections.abc import Iterator

from relatum.files.pairs import WORD_ROLES, read_pair, used_by, words_from
from relatum.files.table import Row, Table, column_key, find_named
from relatum.judgments.ratings.shapes.answers import hold_answers, parse_json
from relatum.judgments.ratings.shapes.questions import find_pairs
from relatum.judgments.ratings.shapes.shape import Shape
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken

_PHASES = ("task", "phase", "block", "trialtag", "testpart")


def _named(table: Table, *names: str) -> int | None:
    return find_named(table.header or [], names)


def _fits(table: Table) -> bool:
    return None not in (_named(table, "trialtype"), _named(table, "trialindex"))


def _guess(table: Table) -> dict[str, int | None]:
    rater, rating = table.find("rater"), table.find("rating")
    if "rating" not in table.chosen:  # Before version 7, each kind of trial had its own column.
        named = (rating, _named(table, "responses"), _named(table, "buttonpressed"))
        rating = max(
            (at for at in named if at is not None),
            key=lambda at: len(table.cells(at)),
            default=None,
        )
    words = {role: table.find(role) for role in WORD_ROLES}
    return {
        "rater": _named(table, "runid") if rater is None and "rater" not in table.chosen else rater,
        **({} if None in words.values() else words),
        "rating": rating,
    }


def _trials(table: Table, rater: int | None) -> Iterator[tuple[str, Row]]:
    """Each row with its rater. Without ids, the next begins where the count of trials does."""
    index, before, runs = _named(table, "trialindex") or 0, -1, 1
    phases = [at for at, name in enumerate(table.columns) if column_key(name) in _PHASES]
    for row in table.rows():
        table.require_width(row, needed=1)
        line, cells = row[0], [*row[1], *[""] * (table.width - len(row[1]))]
        if cells[index].isdecimal():
            runs, before = runs + (int(cells[index][:9]) <= before), int(cells[index][:9])
        is_practice = any(cells[at].lower().startswith("practice") for at in phases)
        if not is_practice:
            yield f"run {runs}" if rater is None else cells[rater], (line, cells)


def _read(table: Table, sheet: Sheet) -> Taken:
    rater, *words, column = _guess(table).values()
    if column is None or (kind := _named(table, "trialtype")) is None:
        cause = f"it needs the columns “trial_type” and “response”. {table.describe_columns()}"
        raise table.error(cause, code="no_rating_column")
    trials = list(_trials(table, rater))
    columns = [at for at in words if at is not None]
    if columns:
        first, second = columns
        rated = _rating_trials(trials, (first, second), kind, column)
        for name, row in rated:
            pair = read_pair(table, row, (first, second), needed=1)
            sheet.add_cell(row[0], name, pair, row[1][column], column)
        count, detail = len(rated), f", with words {words_from(table, (first, second))}"
        columns = used_by(table, (first, second))
    else:
        count, detail = _read_named_answers(table, sheet, trials, column), ""
    if others := sum(1 for _ in table.rows()) - count:
        sheet.note(
            "other_trials", f"practice and trials without a pair were left out ({others:,})."
        )
    used = [column, *columns, *([] if rater is None else [rater])]
    return Taken("jsPsych's trials: {raters}, {pairs}", used, detail, joins_spellings=True)


def _rating_trials(
    trials: list[tuple[str, Row]], words: tuple[int, int], kind: int, column: int
) -> list[tuple[str, Row]]:
    """Those with a pair, of the types that are answered with ratings and not with a key."""
    paired = [
        trial
        for trial in trials
        if any(trial[1][1][at].lower() not in ("", "null") for at in words)
    ]
    answers = defaultdict[str, list[str]](list)
    for _, (_, cells) in paired:
        answers[cells[kind]].append(cells[column])
    kinds = {name for name, cells in answers.items() if hold_answers(cells[:200])} or {*answers}
    # Instructions have one button, so their answer never varies.
    kinds = {name for name in kinds if len(set(answers[name])) > 1} or kinds
    return [trial for trial in paired if trial[1][1][kind] in kinds]


def _read_named_answers(
    table: Table, sheet: Sheet, trials: list[tuple[str, Row]], column: int
) -> int:
    """Read answers such as `{"cat - dog": 5, "cup - mug": 6}`, and count the trials with any."""
    parsed = [(name, row, parse_json(row[1][column])) for name, row in trials]
    given = [trial for trial in parsed if isinstance(trial[2], dict)]
    keys = list(dict.fromkeys(key for _, _, answers in given for key in answers))
    pairs = {keys[at]: pair for at, pair in find_pairs(dict(enumerate(keys))).items()}
    if not pairs:
        cause = (
            f"the trials name no words. {table.describe_columns()} Choose the two words' columns "
            "(--take word1=COLUMN --take word2=COLUMN), or the one with both (--take pair=COLUMN)."
        )
        raise table.error(cause, code="no_word_columns")
    for name, row, answers in given:
        for key in filter(pairs.__contains__, answers):
            cell = str(answers[key] or "")
            sheet.add_cell(row[0], name, pairs[key], cell, column)
    return sum(not pairs.keys().isdisjoint(answers) for _, _, answers in given)


JSPSYCH = Shape("jspsych", "jsPsych's trials", _fits, _guess, _read)
