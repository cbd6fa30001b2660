"""Files of judgments, as Relatum writes them: those that counted, and all answers as shown."""

import io
from collections.abc import Iterator
from itertools import starmap
from unicodedata import normalize

from relatum.errors import RelatumError, quoted
from relatum.files.meanings import meaning_columns
from relatum.files.pairs import read_pair
from relatum.files.table import Row, Table, column_key
from relatum.files.write import Cell, stream_table, write_table
from relatum.judgments.kinds import KINDS, UNNAMED, J, Judgment, JudgmentKind, Judgments, Kind
from relatum.judgments.material import word_names
from relatum.terms import meaning_of
from relatum.words import WordPair, counted, listed


def write_judgments(
    kind: JudgmentKind[J], judgments: J, *, file_format: str, simulated: bool = False
) -> bytes:
    header, pairs = ("rater", *kind.columns), judgments.pairs

    def row(rater: str, judged: tuple[int, ...], answer: float) -> list[Cell]:
        cells: list[Cell] = [rater, *(word for at in judged for word in pairs[at]), answer]
        return cells[: len(header)]

    out, (rows, again) = io.BytesIO(), (starmap(row, kind.rows(judgments)) for _ in range(2))
    like = again if any(meaning_of(word) for pair in pairs for word in pair) else ()
    stream_table(out, header, rows, like=like, file_format=file_format, simulated=simulated)
    return out.getvalue()


def write_layout(
    kind: JudgmentKind[J], judgments: J, layout: str, *, file_format: str, simulated: bool = False
) -> bytes:
    """In one of the kind's `layouts`, for other tools."""
    if layout not in kind.layouts:
        known = f" Choose {listed(list(kind.layouts), 'or')}." if kind.layouts else ""
        cause = f"These {kind.terms.noun}s have no layout {quoted(layout)}.{known}"
        raise RelatumError(cause, code="unknown_layout")
    header, rows = kind.in_layout(judgments, layout)
    return write_table(header, rows, file_format=file_format, simulated=simulated)


def answer_columns(kind: Kind) -> list[str]:
    """The words as they were shown, and the answer."""
    return [*word_names(kind.size), "rating" if kind.has_scale else "choice"]


def choices_in(table: Table) -> Kind | None:
    """The kind without a scale whose columns the table has, if there is one."""
    names = set(map(column_key, table.columns))
    choices = [kind for kind in KINDS.values() if not kind.has_scale]
    for kind in sorted(choices, key=lambda kind: -kind.size):
        if _has_own_columns(table, kind) or names.issuperset(answer_columns(kind)[-2:]):
            return kind
    return next((kind for kind in choices if kind.has_layout(table)), None)


def read_choices(table: Table, kind: JudgmentKind[J], notes: list[str]) -> tuple[J, str]:
    """Read a file of a kind without a scale, and say how. What is left out joins `notes`."""
    if kind.has_layout(table):
        judgments, reading = kind.read_layout(table, notes)
    else:
        judgments, reading = _read_own(table, kind, notes)
    pairs = [" - ".join(pair.key) for pair in judgments.pairs]
    for what, names in (("raters", judgments.raters), ("pairs", pairs)):
        first: dict[str, str] = {}
        for name in names:
            if (
                other := first.setdefault(normalize("NFKC", name).casefold().replace(".", ""), name)
            ) != name:
                text = f"{quoted(other)} and {quoted(name)} were read as two {what}."
                notes.append(table.note("nearly_the_same", text))
                break
    return judgments, reading


def _read_own(table: Table, kind: JudgmentKind[J], notes: list[str]) -> tuple[J, str]:
    is_as_shown = not _has_own_columns(table, kind)
    columns = [table.locate(n) for n in (answer_columns(kind) if is_as_shown else kind.columns)]
    rater = rater_column(table, notes, is_needed=kind.needs_raters)
    used = columns if rater is None else [rater, *columns]
    answers = [str(answer) for answer in kind.answers(range(0))]
    index: dict[tuple[str, str], tuple[int, WordPair]] = {}
    rows, needed = list[Judgment](), max(used) + 1
    for row in counted_rows(table, notes):
        line, cells = row
        pairs = [
            read_pair(table, row, (columns[2 * at], columns[2 * at + 1]), needed=needed)
            for at in range(kind.size)
        ]
        choice = cells[columns[-1]] if is_as_shown else answers[0]
        judged = tuple(index.setdefault(pair.key, (len(index), pair))[0] for pair in pairs)
        who = UNNAMED if rater is None else cells[rater]
        if choice not in answers or not who or len(set(judged)) < kind.size:
            needs = f"{kind.size} different pairs and a choice of {listed(answers, 'or')}"
            raise table.error(f"a row needs a rater, {needs}.", line, code="bad_choice")
        rows.append((who, judged, int(choice)))
    if not rows:
        raise table.error(f"there are no {kind.terms.noun}s in it.", code="no_judgments")
    judgments = kind.collect([pair for _, pair in index.values()], rows)
    used = [*used, *(column for at in columns for column in meaning_columns(table, at).values())]
    return judgments, table.describe_reading(describe_choices(judgments, kind.terms.noun), used)


def rater_column(table: Table, notes: list[str], *, is_needed: bool = False) -> int | None:
    if (rater := table.find("rater")) is None:
        if is_needed:
            raise table.error(
                f"no column is named “rater”. {table.describe_columns()}", code="no_rater_column"
            )
        text = (
            f"no column names the raters (--take rater=COLUMN), so all answers stand under "
            f"“{UNNAMED}”, and nobody can be screened."
        )
        notes.append(table.note("no_raters", text))
    return rater


def describe_choices(judgments: Judgments, noun: str) -> str:
    """As in `12 comparisons of 6 pairs by 2 raters`."""
    is_unnamed = list(judgments.raters) == [UNNAMED]
    raters = "unnamed raters" if is_unnamed else counted(len(judgments.raters), "rater")
    return f"{counted(len(judgments), noun)} of {counted(len(judgments.pairs), 'pair')} by {raters}"


def counted_rows(table: Table, notes: list[str]) -> Iterator[Row]:
    """All rows or, in Relatum's own file of all answers, those that counted."""
    if not {"status", "late", "position"} <= set(table.columns):
        return table.rows()
    status = table.locate("status")
    notes.append(f"{table.file.name}: only the answers whose status is “counted” were read.")
    return (row for row in table.rows() if row[1][status : status + 1] == ["counted"])


def _has_own_columns(table: Table, kind: Kind) -> bool:
    return set(map(column_key, table.columns)) >= set(list(kind.columns)[::2])
