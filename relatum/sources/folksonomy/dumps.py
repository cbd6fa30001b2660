"""The layouts of well-known dumps, and the files that come with them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from relatum.errors import code_of, quoted
from relatum.files.cells import split_escaped, split_tabs
from relatum.files.detect import open_table
from relatum.files.input_file import FileLike, InputFile, TableLike, archive_members
from relatum.files.numbers import numeric_columns
from relatum.files.table import Table, column_key
from relatum.files.text import detect_encoding

TAG_NAMES_FILE = "tags.dat"
RESOURCE_FILES = [name + end for name in ("bookmark", "bibtex") for end in ("", ".gz", ".bz2")]
_DATE = r"\d{4}-\d\d-\d\d"
_HASH = re.compile(r"[0-9a-f]{32}")
_ASSIGNMENTS_IN_AN_ARCHIVE = (
    r"user_tagged[a-z]+\.dat",
    r"tas",
    r"Posts\.(xml|csv)",
    r"tags\.(csv|dat)",
)
_TAG_NAME_ROLES = {"id": ("tagid", "id"), "name": ("tagvalue", "tagname", "tag", "name", "value")}


@dataclass(frozen=True)
class Dump:
    """A layout without a header is known by its `line`, and one with a header by its `names`."""

    title: str
    names: Sequence[str]
    line: str | None = None
    separator: str = "\t"
    split: Callable[[str], list[str]] | None = None

    def fits(self, lines: Sequence[str]) -> bool:
        fitting = [bool(self.line and re.match(self.line, line)) for line in lines]
        return fitting[0] and sum(fitting) > 0.8 * len(lines)

    def heads(self, table: Table) -> bool:
        return not self.line and {*self.names} <= {column_key(name) for name in table.columns}


def _split_citeulike(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|", 3)]


def _split_movielens(line: str) -> list[str]:
    """A tag may itself hold colons, or end in one."""
    start, _, time = line.rpartition("::")
    return [cell.strip() for cell in (*start.split("::", 2), time)]


DUMPS = {
    "bibsonomy": Dump(
        "BibSonomy",
        ("user", "tag", "content id", "content type", "date"),
        rf"[^\t]+\t.*\t\d+\t[12]\t{_DATE}",
        split=split_escaped,
    ),
    "delicious": Dump(
        "Delicious",
        ("URL hash", "user", "address", "time", "tags"),
        rf"[0-9a-f]{{32}}\t[^\t]+\t[^\t]*\t(\d{{9,13}}(\t|$)|{_DATE})",
        split=split_tabs,
    ),
    "citeulike": Dump(
        "CiteULike",
        ("article", "user", "time", "tag"),
        rf"\d+\|[^|]+\|{_DATE}[^|]*\|",
        "|",
        _split_citeulike,
    ),
    "movielens-10m": Dump(
        "MovieLens 10M",
        ("user", "movie", "tag", "time"),
        r"\d+::\d+::.*::\d{9,}\s*$",
        "::",
        _split_movielens,
    ),
    "movielens": Dump("MovieLens", ("userid", "movieid", "tag")),
    "hetrec": Dump("HetRec", ("userid", "tagid")),
    "stackexchange": Dump("Stack Exchange", ("id", "owneruserid", "tags")),
}


def assignments_in(file: InputFile) -> InputFile:
    """The file of assignments in a dump's archive, or else the file itself."""
    members = archive_members(file)
    for pattern in _ASSIGNMENTS_IN_AN_ARCHIVE if len(members) > 1 else ():
        if found := [member for name, member in members.items() if re.fullmatch(pattern, name)]:
            return found[0]
    return file


def read_tag_names(file: TableLike) -> tuple[dict[str, str], Sequence[str]]:
    """Read a table of tag ids and names, such as HetRec's `tags.dat`, and notes on it."""
    table = open_table(file, roles=_TAG_NAME_ROLES, min_width=2, lenient=True)
    if not table.header:  # The first name, or most, may hold the separator.
        first = replace(table, first_line=1).sample(1)[0]
        start = first[0] if first[1][0].isdigit() else table.first_line
        notes = [note for note in table.notes if code_of(note) or start == table.first_line]
        narrow = replace(table, width=2, first_line=start, notes=tuple(notes))
        table = narrow if any(len(cells) == 2 for _, cells in narrow.sample()) else table
    key, name = table.find_two("id", "name")
    if all(at in (key, name) or at in numeric_columns(table) for at in range(table.width)):
        table = replace(table, open_column=name)
    if table.separator == "\t" and table.header in (["tagID", "tagValue"], ["id", "value"]):
        table = replace(table, split=split_tabs if table.form == "text" else None)
    names: dict[str, str] = {}
    for row in table.rows():
        line, cells = row
        table.require_width(row, needed=max(key, name) + 1)
        if names.setdefault(cells[key], cells[name]) != cells[name]:
            raise table.error(
                f"the id {quoted(cells[key])} already has another name.",
                line,
                code="id_named_twice",
            )
    return names, table.notes


def read_resources(files: Iterable[FileLike], *, most: int | None = None) -> dict[str, str]:
    """From BibSonomy's `bookmark` and `bibtex`: the resource that each content id is a post of.

    A bookmark has its URL's hash in the second column. A publication has three hashes in a row,
    of which the second, `simhash1`, is the one that users share.
    """
    resources: dict[str, str] = {}
    for file in map(InputFile.of, files):
        encoding, before = detect_encoding(file), len(resources)
        table = Table(file, {}, encoding, "\t", None, 2, 1, lenient=True, split=split_escaped)
        for _, cells in table.sample(most) if most else table.rows():
            hashed = "".join("#" if len(c) == 32 and _HASH.fullmatch(c) else "-" for c in cells)
            if (at := hashed.find("###")) > 1:
                resources[cells[0]] = f"p{cells[at + 1]}"
            elif hashed[1:2] == "#":
                resources[cells[0]] = cells[1]
        if len(resources) == before:
            raise table.error(
                "this is neither BibSonomy's bookmark nor its bibtex table.", code="not_bibsonomy"
            )
    return resources
