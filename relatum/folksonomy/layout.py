"""Finding the user, tag and resource in a table's rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from relatum.errors import quoted
from relatum.tables.cells import parse_number
from relatum.tables.table import Table, TableFormat, column_key, open_table
from relatum.tables.text import FileLike, Progress
from relatum.words import word_fault

_RESOURCES = (
    *("resource", "item", "url", "urlhash", "movie", "artist", "article", "bookmark"),
    *("document", "doc", "book", "photo", "image", "track", "content", "object", "post"),
)
ROLES = {
    "user": ("user", "userid", "username", "uid", "owneruserid", "owner", "tagger", "author"),
    "tag": ("tag", "tagname", "tagvalue", "keyword", "label", "tagid", "tags"),
    "resource": tuple(name + ending for name in _RESOURCES for ending in ("", "id")),
}
_TAG_NAME_ROLES = {"id": ("tagid", "id"), "name": ("tagvalue", "tagname", "tag", "name", "value")}
MAX_SKIPPED_EXAMPLES = 100


@dataclass(frozen=True)
class Columns:
    """Columns by header or by number, counted from 1. None leaves one to be recognised."""

    user: str | None = None
    tag: str | None = None
    resource: str | None = None


@dataclass
class Skipped:
    """How many rows were left out, with the line and reason of the first hundred."""

    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)

    def add(self, line: int, reason: str) -> None:
        self.count += 1
        if len(self.examples) < MAX_SKIPPED_EXAMPLES:
            self.examples.append((line, reason))


def open_assignments(file: FileLike, table_format: TableFormat | None = None) -> Table:
    return open_table(file, roles=ROLES, min_width=3, table_format=table_format)


def guess_columns(table: Table) -> dict[str, int | None]:
    """Go by the header; a table of just three unnamed columns is user, tag, resource."""
    found = {role: table.find(role) for role in ROLES}
    if table.width == 3:
        left = [at for at in range(3) if at not in found.values()]
        found = {role: left.pop(0) if at is None else at for role, at in found.items()}
    return found


def resolve_columns(table: Table, columns: Columns, *, has_names: bool) -> tuple[int, int, int]:
    found = guess_columns(table)
    found |= {role: table.locate(name) for role in ROLES if (name := getattr(columns, role))}
    chosen = [at for at in found.values() if at is not None]
    if missing := [role for role, at in found.items() if at is None]:
        raise table.error(
            f"it is not clear which column holds the {' or the '.join(missing)}. "
            f"{table.describe_columns()} Name them with --columns USER,TAG,RESOURCE."
        )
    user, tag, resource = chosen
    if len(set(chosen)) < 3:
        raise table.error("the user, the tag and the resource need a column each.")
    if column_key(table.columns[tag]) == "tags" and not (columns.tag or has_names):
        for line, cells in table.sample():
            if tag < len(cells) and any(mark in cells[tag] for mark in (",", "|", "><", ";", " ")):
                raise table.error(
                    f"{quoted(cells[tag])} looks like several tags. Put one tag on each row or, "
                    "if it is one tag, name the columns with --columns.",
                    line,
                )
    return user, tag, resource


def column_notes(table: Table, columns: Columns, tag: int, *, has_names: bool) -> list[str]:
    notes = list(table.notes)
    if not columns.tag and all(table.find(role) is None for role in ROLES):
        notes.append(f"{table.file.name}: the columns were taken as user, tag and resource.")
    else:
        notes += [
            f"{table.file.name}: no column is headed “{role}”, so {quoted(table.columns[at])} "
            "was taken for it."
            for role, at in guess_columns(table).items()
            if at is not None and table.find(role) is None and not getattr(columns, role)
        ]
    tags = [cells[tag] for _, cells in table.sample() if tag < len(cells)]
    if not has_names and all(parse_number(text) is not None for text in tags):
        notes.append(
            f"{table.file.name}: the tags are all numbers. If they are ids, "
            "add the file that gives their names."
        )
    return notes


def read_tag_names(file: FileLike) -> dict[str, str]:
    """Read a table of tag ids and names, such as HetRec's `tags.dat`."""
    table = open_table(file, roles=_TAG_NAME_ROLES, min_width=2)
    key, name = table.find("id"), table.find("name")
    if key is None or name is None:
        if table.width != 2:
            raise table.error(f"it should hold a tag's id and name. {table.describe_columns()}")
        key, name = 0, 1
    names: dict[str, str] = {}
    for row in table.rows():
        line, cells = row
        if cause := table.check_width(row, needed=max(key, name) + 1):
            raise table.error(cause, line)
        if names.setdefault(cells[key], cells[name]) != cells[name]:
            raise table.error(f"the id {quoted(cells[key])} already has another name.", line)
    return names


def read_assignments(
    table: Table,
    columns: tuple[int, int, int],
    *,
    names: dict[str, str] | None,
    skipped: Skipped,
    progress: Progress | None = None,
) -> Iterator[tuple[str, str, str]]:
    """Yield (user, tag, resource) for each sound row, and record the others in `skipped`."""
    at_user, at_tag, at_resource = columns
    needed, width = max(columns) + 1, table.width
    for row in table.rows(progress):
        line, cells = row
        if not needed <= len(cells) <= width:
            skipped.add(line, table.check_width(row, needed=needed) or "")
            continue
        user, tag, resource = cells[at_user], cells[at_tag], cells[at_resource]
        if not (user and tag and resource):
            role = "user" if not user else "tag" if not tag else "resource"
            skipped.add(line, f"the {role} is missing.")
        elif names is not None and tag not in names:
            skipped.add(line, f"the tag id {quoted(tag)} is not in the file of tag names.")
        elif fault := word_fault(tag := tag if names is None else names[tag]):
            skipped.add(line, f"the tag {fault}.")
        else:
            yield user, tag, resource
