"""Finding the user, tag and resource in a file."""

import re
from dataclasses import dataclass, replace

from relatum.errors import InputError, Message, RelatumError, prefixed, quoted, unknown
from relatum.files.cells import parse_number
from relatum.files.detect import first_lines, open_table
from relatum.files.input_file import InputFile, TableLike
from relatum.files.records import open_records
from relatum.files.table import Table, TableFormat, column_key
from relatum.files.text import detect_encoding, encoding_notes
from relatum.files.workbook import is_workbook
from relatum.sources.folksonomy.dumps import DUMPS, assignments_in
from relatum.sources.folksonomy.tag_cells import TAG_SEPARATORS, detect_tag_separator
from relatum.words import counted

_RESOURCES = (
    *("resource", "item", "url", "urlhash", "movie", "artist", "article", "bookmark"),
    *("link", "uri", "document", "doc", "book", "photo", "track", "object", "post", "video"),
    *("paper", "product", "question", "song", "album", "image", "content"),
)
_PLURALS = ("tags", "keywords", "labels", "hashtags", "taglist", "tagnames", "usertags")
ROLES = {
    "user": ("user", "userid", "username", "uid", "owneruserid", "owner", "tagger", "author"),
    "tag": ("tag", "tagname", "tagvalue", "tagid", *_PLURALS, "keyword", "hashtag", "label"),
    "resource": ("resource", "item", *(f"{name}id" for name in _RESOURCES), *_RESOURCES[2:]),
}
LAYOUTS = ("table", *DUMPS)
TRAILING = "trailing"
_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Columns:
    """Columns by header or by number, counted from 1. None leaves a choice to the reader.

    Examples:
        >>> swapped = relatum.Columns(user="resource", tag="tag", resource="user")
        >>> relatum.read_folksonomy("tags.csv", columns=swapped).report.raw.users
        6
    """

    user: str | None = None
    tag: str | None = None
    resource: str | None = None
    tag_separator: str | None = None
    """What stands between the tags in one cell: one of `TAG_SEPARATORS`."""
    layout: str | None = None
    """A known dump's, or `table` for none of them."""


@dataclass(frozen=True)
class Layout:
    """A file of assignments, opened."""

    table: Table
    name: str = "table"

    @property
    def title(self) -> str | None:
        return DUMPS[self.name].title if self.name in DUMPS else None

    def guess_columns(self) -> dict[str, int | None]:
        """Go by the header. Three unnamed columns are user, tag and resource, if they can be."""
        table = self.table
        found = {role: table.find(role) for role in ROLES}
        if self.name == "stackexchange":
            found["resource"] = table.locate("id")
        left = [at for at in range(table.width) if at not in found.values()]
        if table.width != 3 or (len(left) == 3 and self._are_ids(1) and not self._are_ids(2)):
            return found
        return {role: left.pop(0) if at is None else at for role, at in found.items()}

    def guess_tag_separator(self, column: int) -> str:
        if self.name == "delicious" and column == self.table.width - 1:
            return TRAILING
        if self.name not in ("table", "stackexchange"):
            return "none"
        is_plural = self.is_plural(column)
        try:
            cells = self.cells(column, _SAMPLE_ROWS * (30 if is_plural else 1))
            return detect_tag_separator(cells, is_plural=is_plural)
        except RelatumError as error:
            raise self.table.error(str(error), code=error.code) from None

    def is_plural(self, column: int) -> bool:
        return column_key(self.table.columns[column]) in _PLURALS

    def has_only_numbers(self, column: int) -> bool:
        return all(parse_number(text) is not None for text in self.cells(column))

    def cells(self, column: int, rows: int = _SAMPLE_ROWS) -> list[str]:
        return [row[column] for _, row in self.table.sample(rows) if column < len(row)]

    def _are_ids(self, column: int) -> bool:
        shaped = (
            parse_number(c) is not None or re.match(r"https?://", c) for c in self.cells(column)
        )
        return all(shaped)


@dataclass(frozen=True)
class Plan:
    """How each row gives its assignments."""

    layout: Layout
    user: int
    tag: int
    resource: int
    tag_separator: str
    notes: list[str]

    def describe(self, assignments: int) -> str:
        """One line on how the file gave that many `assignments`."""
        table, columns = self.layout.table, (self.user, self.tag, self.resource)
        user, tag, resource = map(table.short_label, columns)
        taken = (
            f"{counted(assignments, 'assignment')}, with users from {user}, tags from {tag} and "
            f"resources from {resource}"
        )
        return table.describe_reading(taken, columns)


def open_assignments(
    source: TableLike, table_format: TableFormat | None = None, layout: str | None = None
) -> Layout:
    file, corrections = assignments_in(InputFile.of(source)), table_format or TableFormat()
    if layout and layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    if (
        layout != "table"
        and not file.form
        and not is_workbook(file)
        and not open_records(file, ROLES, corrections)
    ):
        encoding = corrections.encoding or detect_encoding(file)
        lines = [line for _, line in first_lines(file, encoding, lenient=True)]
        is_open = layout is None and not (corrections.separator or corrections.header)
        for name, dump in DUMPS.items():
            if dump.line and (name == layout or (is_open and dump.fits(lines))):
                header = list(dump.names)
                table = Table(file, ROLES, encoding, dump.separator, header, len(header), 1)
                table = replace(table, told=corrections, lenient=True, split=dump.split)
                guessed = () if corrections.encoding else encoding_notes(file, encoding)
                return Layout(replace(table, notes=tuple(guessed)), name)
    table = open_table(file, roles=ROLES, min_width=3, table_format=corrections, lenient=True)
    fitting = [name for name, dump in DUMPS.items() if dump.heads(table)]
    if layout in DUMPS and layout not in fitting:
        cause = f"this is not the layout of {DUMPS[layout].title}. {table.describe_columns()}"
        raise InputError(file.name, cause, code="wrong_layout")
    return Layout(table, layout or next(iter(fitting), "table"))


def plan_rows(layout: Layout, columns: Columns, *, has_names: bool) -> Plan:
    table, guessed = layout.table, layout.guess_columns()
    named = {role: table.locate(name) for role in ROLES if (name := getattr(columns, role))}
    found = guessed | named
    if missing := [role for role, at in found.items() if at is None]:
        raise table.error(
            f"it is not clear which column holds the {' or the '.join(missing)}. "
            f"{table.describe_columns()} Name them, as with --columns USER,TAG,RESOURCE.",
            code="unclear_columns",
        )
    user, tag, resource = chosen = [at for at in found.values() if at is not None]
    if len(set(chosen)) < 3:
        raise table.error(
            "the user, the tag and the resource need a column each.", code="same_column"
        )
    if columns.tag_separator and columns.tag_separator not in TAG_SEPARATORS:
        raise unknown("tag separator", columns.tag_separator, TAG_SEPARATORS)
    separator = layout.name != "delicious" and columns.tag_separator
    separator = separator or layout.guess_tag_separator(tag)

    unnamed = [role for role in ROLES if role not in named and table.find(role) is None]
    notes: list[str] = []
    if len(unnamed) == len(ROLES):
        notes.append(
            Message("columns_by_position", "the columns were taken as user, tag and resource.")
        )
    elif layout.name == "table":
        places = dict(zip(ROLES, chosen, strict=True))
        notes += [
            Message(
                "column_guessed",
                f"no column is named “{role}”, so {quoted(table.columns[places[role]])} "
                "was taken for it.",
            )
            for role in unnamed
        ]
    for role, at in zip(ROLES, chosen, strict=True):
        fitting = (name for name in table.columns if column_key(name) in ROLES[role])
        other = next((name for name in fitting if name != table.columns[at]), None)
        if other and role not in named and layout.name == "table":
            notes.append(
                f"{quoted(table.columns[at])} was taken as the {role}, and not {quoted(other)}."
            )
    if separator not in ("none", TRAILING) and not columns.tag_separator:
        notes.append(f"each cell was read as several tags, as in {TAG_SEPARATORS[separator]}.")
    if not has_names and layout.has_only_numbers(tag):
        notes.append(
            Message(
                "numeric_tags",
                "the tags are all numbers. If they are ids, add the file that gives their names.",
            )
        )
    notes = [*table.notes, *(prefixed(f"{table.file.name}: ", note) for note in notes)]
    return Plan(layout, user, tag, resource, separator, notes)
