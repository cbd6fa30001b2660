"""A row for each rater and a column for each pair, as Google Forms and its like export them."""

import re
from dataclasses import replace

from relatum.errors import code_of, quoted
from relatum.files.dates import is_date_or_time
from relatum.files.headers import with_questions
from relatum.files.joined import JoinedTable
from relatum.files.table import Row, Table, column_key, find_named
from relatum.files.totals import without_totals
from relatum.judgments.ratings.shapes.answers import hold_answers
from relatum.judgments.ratings.shapes.questions import find_pairs
from relatum.judgments.ratings.shapes.shape import Shape, left_out_by_user, refuse_far_columns
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken
from relatum.words import WordPair

# What the tools add to the answers.
_TIMING = re.compile(
    r"firstclick|lastclick|pagesubmit|clickcount|displayorder|^(question|group)time"
)
_BOOKKEEPING = re.compile(
    r"(start|end|total|completion|interview|submit|recorded)(time|date)|lastpage|years\w+"
    r"|(response|respondent|participant|subject|user|session|study|prolific|worker|rater)p?id"
)
_PERSONAL = re.compile(r"(?i)\b(name|gender|sex|language|country|e-?mail|comments?|status)\b")
_OF_SURVEYS = ("timestamp", "startdate", "starttime", "datesubmitted", "responseid")
_PREVIEWS = {
    "status": ("Survey Preview", "Survey Test"),
    "distributionchannel": ("preview", "test"),
}


def _prepare(table: Table) -> Table:
    table = table.source if isinstance(table, JoinedTable) else table
    if not table.header and table.told.header is None and len(rows := table.sample(2)) == 2:
        header = [*rows[0][1], *[""] * table.width][: table.width]
        table = replace(table, header=header, first_line=rows[1][0])
    sure = (note for note in table.notes if code_of(note) != "header_guessed")
    return with_questions(replace(table, notes=tuple(sure)))


def _fits(table: Table) -> bool:
    source = table.source if isinstance(table, JoinedTable) else table
    if any(role in source.chosen or source.find(role) is not None for role in ("word1", "word2")):
        return False
    is_joined, table = isinstance(table, JoinedTable), _prepare(table)
    pairs = _pair_columns(table)
    words = [
        at
        for at in range(min(table.width, 100))
        if not hold_answers(cells := table.cells(at)) and len(set(cells)) > 1
        if not any(map(is_date_or_time, cells)) and not _is_about_the_rater(table, at)
    ]
    has_words = is_joined or len(words) > 1
    if len(pairs) < 2:  # A survey whose titles name no pair gets this reader's message.
        return not has_words and find_named(table.header or [], _OF_SURVEYS) is not None
    # With raters called `Annotator - Ann` or `r_a`, the pairs are in the rows.
    share_a_word = any(len({pair[side] for pair in pairs.values()}) == 1 for side in (0, 1))
    has_spaces = any(" " in table.title(at) for at in pairs)
    is_before = table.find("pair") is not None or sum(at < min(pairs) for at in words) > 1
    return not (is_before and (share_a_word or not has_spaces))


def _is_bookkeeping(table: Table, at: int) -> bool:
    title = table.title(at)
    is_own = " - " not in title and _BOOKKEEPING.fullmatch(column_key(title))
    return bool(is_own or _TIMING.search(column_key(title)))


def _is_about_the_rater(table: Table, at: int) -> bool:
    return _is_bookkeeping(table, at) or bool(_PERSONAL.search(table.title(at)))


def _pair_columns(table: Table) -> dict[int, WordPair]:
    first, last = table.find("first pair"), table.find("last pair")
    left_out = left_out_by_user(table) if table.header else set(range(table.width))
    titles = {at: table.title(at) for at in range(table.width) if not _is_bookkeeping(table, at)}
    answered = {
        at: x for at, x in titles.items() if hold_answers(table.cells(at)) or not table.cells(at)
    }
    # If all answers are labels, the message should say so, and not that there are no pairs.
    found = find_pairs(answered) or {
        at: pair
        for at, pair in find_pairs(titles).items()
        if len(titles[at]) > len("".join(pair)) + 9
    }
    return {
        at: pair
        for at, pair in found.items()
        if at not in left_out and (first or 0) <= at <= (table.width if last is None else last)
    }


def _find_rater(table: Table) -> int | None:
    """Without a column of ids, raters are named after their lines."""
    if "rater" in table.chosen:
        return table.find("rater")
    found = (table.find("rater"), find_named(table.header or [], ("responseid",)))
    rows = len(table.sample())
    return next((at for at in found if at is not None and 2 * len(table.cells(at)) > rows), None)


def _guess(table: Table) -> dict[str, int | None]:
    columns = list(_pair_columns(table))
    ends = {"first pair": columns[0], "last pair": columns[-1]} if columns else {}
    return {"rater": _find_rater(table), **ends}


def _read(table: Table, sheet: Sheet) -> Taken:
    if not (pairs := _pair_columns(table)):
        cause = (
            "it looks like a survey, with a row for each rater, but its columns' titles name no "
            f"pairs. Rename them, as in “cat - dog”. {table.describe_columns()}"
        )
        raise table.error(cause, code="no_pair_columns")
    _check_repeats(table, pairs, sheet)
    beside = [at for at in (min(pairs) - 1, max(pairs) + 1) if 0 <= at < table.width]
    beside = [at for at in beside if re.search(r"[-/\[]", table.title(at))]
    among = {*range(min(pairs), max(pairs)), *beside} - pairs.keys() - left_out_by_user(table)
    unnamed = [
        at
        for at in sorted(among)
        if hold_answers(table.cells(at)) and not _is_bookkeeping(table, at)
    ]
    if unnamed:
        names = ", ".join(quoted(table.title(at)[-60:]) for at in unnamed[:5])
        sheet.note("not_pairs", f"columns of numbers that name no pair were left out ({names}).")
    refuse_far_columns(table, list(pairs), sheet)
    rows, totals = without_totals(table, table.all_rows())
    sheet.pairs += pairs.values()
    sheet.notes += totals
    rater, first_lines, empty = _find_rater(table), dict[str, int](), []
    for row in _without_previews(table, rows, sheet):
        line, cells = row
        table.require_width(row, needed=1)
        cells = [*cells, *[""] * (table.width - len(cells))]
        values = [sheet.value(cells[at], line, at) for at in pairs]
        if values.count(None) == len(values):
            empty.append(line)
            continue
        name = (rater is not None and cells[rater]) or f"line {line}"
        if (before := first_lines.setdefault(name, line)) != line:
            cause = (
                f"rater {quoted(name)} already answered on line {before}. Keep one of the two "
                "rows, or count each row as a rater (--take rater=none)."
            )
            raise table.error(cause, line, code="rated_twice")
        for place, value in enumerate(values):
            if value is not None:
                sheet.add(line, name, place, value)
    sheet.note_left_out("unrated_rows", "rows without a rating", empty)
    example = quoted(" / ".join(sheet.pairs[0]))
    used = [*pairs, *([] if rater is None else [rater])]
    return Taken("{raters} in rows, {pairs} in columns", used, f"; the first pair is {example}")


def _check_repeats(table: Table, pairs: dict[int, WordPair], sheet: Sheet) -> None:
    firsts: dict[tuple[str, str], int] = {}
    again = [at for at, pair in pairs.items() if firsts.setdefault(pair.key, at) != at]
    if len(again) > 1 and 2 * len(again) >= len(pairs):
        cause = (
            f"the pairs are asked twice, as in columns {firsts[pairs[again[0]].key] + 1} and "
            f"{again[0] + 1}. Choose one question's columns (--take first-pair=COLUMN --take "
            "last-pair=COLUMN), or leave out the other's (--without COLUMN)."
        )
        raise table.error(cause, code="two_questions")
    if again:
        sheet.note(
            "repeated_pair", f"columns that repeat a pair count as their own ({len(again)})."
        )


def _without_previews(table: Table, rows: list[Row], sheet: Sheet) -> list[Row]:
    """Qualtrics exports the researcher's own trials among the answers."""
    keys = [column_key(name) for name in table.columns]
    marks = {keys.index(key): values for key, values in _PREVIEWS.items() if key in keys}
    trials = [
        line
        for line, cells in rows
        if any("".join(cells[at : at + 1]) in values for at, values in marks.items())
    ]
    if len(trials) == len(rows):
        return rows
    sheet.note_left_out("previews", "previews of the survey", trials)
    left_out = set(trials)
    return [row for row in rows if row[0] not in left_out]


SURVEY = Shape("survey", "A row for each rater", _fits, _guess, _read, _prepare)
