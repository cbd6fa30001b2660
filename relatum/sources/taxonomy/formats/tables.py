"""Hierarchies as tables: a child and its parent on each row, or a whole path as in ARX."""

import re
from dataclasses import replace
from itertools import islice, pairwise

from relatum.errors import quoted
from relatum.files.detect import open_table
from relatum.files.input_file import InputFile
from relatum.files.table import Row, Table, column_key
from relatum.files.text import text_lines
from relatum.sources.taxonomy.outline import ADDED_ROOT, Outline
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.words import label_key

_ROLES = {
    "child": (
        *("childid", "child", "narrower", "hyponym", "subclass", "subcategory", "id", "conceptid"),
        *("classid", "code", "concept", "term", "node", "class", "name", "label", "word", "tag"),
    ),
    "parent": (
        *("parentid", "parent", "parents", "parentids", "broader", "hypernym", "superclass", "isa"),
        *("subclassof", "parentcode", "parentname", "parentterm", "broaderterm", "category"),
    ),
}
_DETAILS = {
    "parent name": ("parentname", "parentlabel"),
    "name": (
        "childname",
        "childlabel",
        "preferredlabel",
        "preflabel",
        "label",
        "name",
        "term",
        "title",
    ),
    "synonyms": ("synonyms", "synonym", "altlabel", "altlabels", "aliases"),
    "gloss": ("definition", "definitions", "gloss", "description"),
}
_NO_PARENT = ("0", "-1", "-", "null", "none", "na", "n/a", "nan", "\\n")
_IS_A = ("isa", "subclassof", "rdfssubclassof", "broader", "skosbroader", "hypernym")
_LEVEL = re.compile(r"(level|lvl|l|tier|depth|generali[sz]ation)[ _-]?[0-9]+", re.I)


def read_table(file: InputFile) -> Taxonomy:
    lines = [line for _, line in islice(text_lines(file), 100) if line.strip()]
    if sum(" > " in line for line in lines) > len(lines) / 2:
        return _read_breadcrumbs(file)
    table = open_table(file, roles=_ROLES, min_width=2)
    child, parent = table.find("child"), table.find("parent")
    if child is None or parent is None:
        return _read_paths(table)
    return _read_links(replace(table, roles=_DETAILS), child, parent)


def names_parents(line: str) -> bool:
    """Whether a line is the header of a parent/child table."""
    return any(column_key(cell) in _ROLES["parent"][:-1] for cell in re.split(r"[,;|\t]", line))


def _read_links(table: Table, child: int, parent: int) -> Taxonomy:
    """Parents are named as children are, or by their labels. Several are joined by `|`."""
    outline = Outline(table.file.name, "a parent/child table")
    parent_name, name, synonyms, gloss = details = [table.find(role) for role in _DETAILS]
    if unused := [
        quoted(c) for at, c in enumerate(table.columns) if at not in (child, parent, *details)
    ]:
        outline.note(f"these columns were not used: {', '.join(unused[:10])}.")
    links = []
    for row in table.rows():
        line, cells = row[0], [*row[1], *[""] * table.width]
        table.require_width(row, needed=child + 1)
        if not cells[child]:
            if child < parent or not cells[parent]:
                raise table.error("the row names no concept.", line, code="no_concept")
            continue  # A parent listed by itself.
        concept = outline.concept(key := label_key(cells[child]))
        label = cells[child if name is None else name]
        if label and concept.name and label_key(label) != label_key(concept.name):
            cause = (
                f"{quoted(cells[child])} is called both {quoted(concept.name)} and {quoted(label)}."
            )
            raise table.error(
                f"{cause} If the rows are paths, name the columns level1, level2 …",
                line,
                code="concept_named_twice",
            )
        concept.id, concept.name = cells[child], concept.name or label
        concept.synonyms += [] if synonyms is None else re.split(r"[|;]", cells[synonyms])
        concept.gloss = concept.gloss or ("" if gloss is None else cells[gloss])
        called = "" if parent_name in (None, parent) else cells[parent_name or 0]
        links += [(key, one.strip(), called) for one in cells[parent].split("|") if one.strip()]
    _link(outline, links, by_id=name not in (None, child))
    return outline.build()


def _link(outline: Outline, links: list[tuple[str, str, str]], *, by_id: bool) -> None:
    keys = {label_key(concept.name): key for key, concept in outline.concepts.items()}
    keys |= {key: key for key in outline.concepts}
    unlisted: dict[str, None] = {}
    for key, above, called in links:
        # A column of ids with gaps leaves pandas as 1.0, 2.0 and so on.
        found = keys.get(label_key(above)) or keys.get(above.removesuffix(".0"))
        if not found and (called or above.lower() not in _NO_PARENT):
            found = outline.named(above)
            outline.concept(found).name = called or outline.concept(found).name
            unlisted |= {} if called else {above: None}
        if found:
            outline.link(key, found)
    if by_id and unlisted:
        first = quoted(next(iter(unlisted)))
        outline.note(
            f"some parents, such as {first}, have no row of their own ({len(unlisted):,})."
        )


def _read_breadcrumbs(file: InputFile) -> Taxonomy:
    """`Animals > Pets > Dogs`, perhaps after an id, as in Google's product taxonomy."""
    outline = Outline(file.name, "a list of paths")
    for _, line in text_lines(file):
        if line.strip() and not line.startswith("#"):
            names = re.sub(r"^[0-9]+( - |\t)", "", line.strip()).strip('"').split(" > ")
            for above, below in pairwise([outline.named(name.strip()) for name in names]):
                outline.link(below, above)
    return outline.build()


def _read_paths(table: Table) -> Taxonomy:
    """Rows of any length run from a leaf to the root, or all of them the other way."""
    outline = Outline(table.file.name, "a table of paths")
    rows = [(line, list(filter(None, cells))) for line, cells in _from_the_top(table)]
    rows = [row for row in rows if len(row[1]) > 1]
    if _is_header(rows):
        outline.note(f"line {rows.pop(0)[0]} was read as the header.")
    if any(len(cells) == 3 and column_key(cells[1]) in _IS_A for _, cells in rows):
        outline.note("the rows were read as statements, of which only “is a” counts.")
        for _, cells in rows:
            if len(cells) == 3 and column_key(cells[1]) in _IS_A:
                outline.link(outline.named(cells[0]), outline.named(cells[2]))
        return outline.build()
    first, last = ({label_key(cells[end]) for _, cells in rows} for end in (0, -1))
    if last == {ADDED_ROOT}:
        outline.origin = "an ARX hierarchy"
    elif len(first - last) == len(last - first):
        raise table.error(
            "it is not clear which column holds the parents. Add the header “child,parent” or "
            "“parent,child”, or end each path with “*”.",
            code="unclear_parent_column",
        )
    else:
        if len(first - last) < len(last - first):
            rows = [(line, cells[::-1]) for line, cells in rows]
        below, above = (quoted(cell) for cell in rows[0][1][:2])
        outline.note(f"no header names the parents, so {below} was read as a kind of {above}.")
    for _, cells in rows:
        for below, above in pairwise(map(outline.named, cells)):
            outline.link(below, above)
    return outline.build()


def _from_the_top(table: Table) -> list[Row]:
    """Short first rows are paths here, and not the titles that they would be in another table."""
    return (replace(table, header=None, first_line=1) if table.separator else table).all_rows()


def _is_header(rows: list[Row]) -> bool:
    """Whether the first row numbers the levels, or alone has nothing in common with the others."""
    if len(rows) < 2:
        return False
    first, others = rows[0][1], [cell for _, cells in rows[1:] for cell in cells]
    connected = len(set(others)) < len(others) or others[-1] == ADDED_ROOT
    return any(map(_LEVEL.fullmatch, first[1:])) or (connected and set(first).isdisjoint(others))
