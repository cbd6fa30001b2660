"""A row for each pair and a column for each rater, among which other numbers must not pass."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from relatum.files.cells import EMPTY_MARKS
from relatum.files.dates import is_date_or_time
from relatum.files.pairs import SCORE_NAMES, find_words, guess_words, read_pair, used_by, word_notes
from relatum.files.table import Row, Table, column_key
from relatum.files.totals import without_totals
from relatum.judgments.ratings.shapes.answers import hold_answers, parse_answer
from relatum.judgments.ratings.shapes.shape import Shape, left_out_by_user, refuse_far_columns
from relatum.judgments.ratings.shapes.sheet import Sheet, Taken

_SUMMARY = re.compile(
    r".*(mean|average|median).*|avg.*|sd|std|stdev|stddev|se|sem|variance|var|min|max|range|mode"
    r"|n|count|total|sum|adjusted|id|index|no|nr|number|item|itemid|pair|pairid|row|unnamed0|"
    r"(n|num|no)(of)?(raters|ratings|annotators)|block|list|set|diff|cosine|consensus|freq(uency)?|"
    + "|".join(name for name in SCORE_NAMES if name != "rating")
)
_DEVIATION = re.compile(r"(?<![a-z])(sd|std|stdev|stddev)(?![a-z])", re.I)
_ROWS_TO_JUDGE = 5
_SHAPES = (
    "Ratings come long (rater, word1, word2, rating), wide (two words, then a column per rater) or "
    "as a survey (a column per pair, named as in “cat - dog”), and are numbers."
)


@dataclass(frozen=True)
class _Columns:
    raters: list[int]
    left_out: dict[str, list[int]]
    """By the reason, those that are no raters though no name said so."""
    doubtful: int | None
    """One of the raters that may be a mean."""


def _read(table: Table, sheet: Sheet) -> Taken:
    words, header = find_words(table), table.columns
    rows, totals = without_totals(table, table.all_rows(), labels=words)
    found = _rater_columns(table, words, rows)
    raters, shapes = found.raters, f"{_SHAPES} {table.describe_columns()}"
    if not (raters or table.header) and len(rows) == 1:
        raise table.error(
            "there is a header, but no row under it.", rows[0][0], code="only_a_header"
        )
    if not raters or ("columns of text" in found.left_out and table.find("rating") in raters):
        raise table.error(f"it holds no raters' columns. {shapes}", code="no_rater_columns")
    if (at := found.doubtful) is not None:
        end = "first" if at < raters[len(raters) // 2] else "last"
        cause = (
            f"{header[at]} looks like a mean of the others. Leave it out (--without {at + 1}), or "
            f"choose it as a rater (--take {end}-rater={at + 1})."
        )
        raise table.error(cause, code="mean_column")
    _refuse_benchmark(table, raters)
    refuse_far_columns(table, raters, sheet)
    sheet.notes += [*word_notes(table, words), *totals]
    for why, columns in found.left_out.items():
        names = ", ".join(map(table.short_label, columns[:10]))
        sheet.note("not_raters", f"{why} are not raters ({names}).")
    repeated = Counter(header[at] for at in raters)
    name = {at: header[at] + (f" ({at + 1})" if repeated[header[at]] > 1 else "") for at in raters}
    for row in rows:
        line, cells = row
        sheet.pairs.append(read_pair(table, row, words, needed=max(words) + 1))
        for at in raters:
            if at < len(cells) and (value := sheet.value(cells[at], line, at)) is not None:
                sheet.add(line, name[at], len(sheet.pairs) - 1, value)
    repeats = len(rows) - len({pair.key for pair in sheet.pairs})
    if repeats > 1 and 2 * repeats >= len(rows):
        cause = (
            "most pairs come on several rows, so name the rater's column, as with --take rater=1."
        )
        raise table.error(f"{cause} {shapes}", code="unclear_rater_column")
    if repeats:
        sheet.note("repeated_pair", f"rows that repeat a pair count as their own ({repeats}).")
    return Taken("{pairs} in rows, {raters} in columns", [*used_by(table, words), *raters])


def _refuse_benchmark(table: Table, raters: list[int]) -> None:
    """A deviation that does not come from the other columns belongs to ratings that are absent."""
    for at in raters:
        cells = map(parse_answer, table.cells(at))
        if _DEVIATION.search(table.columns[at]) and any(x and x * 2 % 1 > 0 for x in cells):
            cause = (
                f"it seems to hold scores, with their deviation in {table.short_label(at)}, and no "
                f"single ratings. Use it as a benchmark, or leave that out (--without {at + 1})."
            )
            raise table.error(cause, code="scores_not_ratings")


def _guess(table: Table) -> dict[str, int | None]:
    first, second = (words := guess_words(table)).values()
    guessed = {"rater": None, **words, "rating": None}
    if first is None or second is None:
        return guessed
    rows = table.sample()
    found = _rater_columns(
        table, (first, second), without_totals(table, rows, labels=(first, second))[0]
    )
    ends = zip(("first rater", "last rater"), (*found.raters[:1], *found.raters[-1:]), strict=False)
    return guessed | {role: None if at == found.doubtful else at for role, at in ends}


def _rater_columns(table: Table, words: tuple[int, int], rows: list[Row]) -> _Columns:
    first, last = table.find("first rater"), table.find("last rater")
    span = range(first or 0, table.width if last is None else last + 1)
    header, taken = table.header or [], {*used_by(table, words), *left_out_by_user(table)}
    left = [
        at
        for at in span
        if at not in taken
        and not (header and _SUMMARY.fullmatch(column_key(header[at])) and (header[at] or at == 0))
    ]
    left = sorted({*left, *_called_max_or_min(table, [at for at in span if at not in taken], left)})
    cells = {at: ["".join(row[at : at + 1]) for _, row in rows[:200]] for at in left}
    numbers = {at: np.array(list(map(parse_answer, cells[at])), dtype=np.float64) for at in left}
    found = {"columns of text": [at for at in left if _is_text(cells[at])]}
    left = [at for at in left if at not in found["columns of text"]]
    if first is None:
        found["row numbers"] = [at for at in left[:1] if _counts_up(numbers[at], at < min(taken))]
        left = [at for at in left if at not in found["row numbers"]]
    summaries, doubtful = _summaries({at: numbers[at] for at in left}, chosen={first, last})
    if summaries and len(rows) < _ROWS_TO_JUDGE:
        summaries, doubtful = [], summaries[0]
    found["means and the like"] = summaries
    return _Columns(
        [at for at in left if at not in summaries],
        {why: columns for why, columns in found.items() if columns},
        None if header else doubtful,  # A name such as a rater might have settles it.
    )


def _called_max_or_min(table: Table, among: list[int], raters: list[int]) -> list[int]:
    """Max and Min are raters if their answers are not always at the others' ends."""

    def is_rater(at: int, end: Callable[..., float]) -> bool:
        rows = [
            [parse_answer("".join(row[x : x + 1])) for x in (at, *raters)]
            for _, row in table.sample()
        ]
        given = [[x for x in row if x is not None and x == x] for row in rows if row[0] is not None]
        return any(row[0] != end(row) for row in given if row)

    ends = {"Max": max, "Min": min}
    return [at for at in among if (end := ends.get(table.columns[at])) and is_rater(at, end)]


def _summaries(
    numbers: dict[int, np.ndarray], *, chosen: set[int | None]
) -> tuple[list[int], int | None]:
    """The columns that are computed from the others, and one that may be."""
    columns = list(numbers)
    # Raters give whole or half points, and a mean or a deviation has further digits.
    fine = [at for at in columns if np.mean(numbers[at] * 2 % 1 > 0) >= 0.25]
    coarse = [numbers[at] for at in columns if at not in fine]
    found, doubtful = [], None
    if len(fine) <= 3 and len(coarse) > 1:
        for at in (at for at in fine if at not in chosen):
            if _share_computed(numbers[at], coarse) >= 0.5:
                found.append(at)
            elif len(coarse) > 2 and all((one[one == one] % 1 == 0).all() for one in coarse):
                doubtful = at
    left = [at for at in columns if at not in found]
    for at in {*left[:1], *left[-1:]} - chosen:
        others = [numbers[other] for other in left if other != at]
        if len(others) > 1 and _share_computed(numbers[at], others, sums=True) == 1:
            found.append(at)
    return sorted(found), None if doubtful in found else doubtful


def _share_computed(values: np.ndarray, others: list[np.ndarray], *, sums: bool = False) -> float:
    """On what share of the rows the `values` are the `others`' mean, or their deviation or sum."""
    given = np.ma.masked_invalid(others)
    if not given.std(axis=0).max() > 0:
        return 0
    more = [given.sum(axis=0)] if sums else [given.std(axis=0), given.std(axis=0, ddof=1)]
    gaps = (np.abs(one - values).filled(np.nan) for one in (given.mean(axis=0), *more))
    return max(float((gap < 0.06).mean()) for gap in gaps)


def _is_text(cells: list[str]) -> bool:
    given = [cell for cell in cells if cell.lower() not in EMPTY_MARKS]
    is_text = any(map(str.isalpha, "".join(given))) or any(map(is_date_or_time, given))
    return is_text and not hold_answers(given)


def _counts_up(values: np.ndarray, is_first: bool) -> bool:
    """Before the words, a few rows show it. Elsewhere it takes more than a scale has steps."""
    is_long = len(values) > (2 if is_first else 11)
    return is_long and bool((np.diff(values) == 1).all())


WIDE = Shape("wide", "A row for each pair", lambda table: True, _guess, _read)
