"""Hierarchies as tables: a child and its parent on each row, or a whole path as in ARX."""

import re
from dataclasses import replace
from itertools import pairwise

from relatum.errors import quoted
from relatum.tables.table import Row, Table, open_table
from relatum.tables.text import InputFile
from relatum.taxonomy.outline import ADDED_ROOT, Outline
from relatum.taxonomy.taxonomy import Taxonomy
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
    "name": ("preferredlabel", "preflabel", "label", "name", "term", "title"),
    "synonyms": ("synonyms", "synonym", "altlabel", "altlabels", "aliases"),
    "gloss": ("definition", "definitions", "gloss", "description"),
}
_LEVEL = re.compile(r"(level|lvl|l|tier|depth|generali[sz]ation)[ _-]?[0-9]+", re.I)


def read_table(file: InputFile) -> Taxonomy:
    table = open_table(file, roles=_ROLES, min_width=2)
    child, parent = table.find("child"), table.find("parent")
    if child is None or parent is None:
        return _read_paths(table)
    return _read_links(replace(table, roles=_DETAILS), child, parent)


def _read_links(table: Table, child: int, parent: int) -> Taxonomy:
    """Parents are named as children are, or by their labels. Several are joined by `|`."""
    outline = Outline(table.file.name, "a parent/child table")
    name, synonyms, gloss = (table.find(role) for role in _DETAILS)
    links = []
    for row in table.rows():
        line, cells = row[0], [*row[1], *[""] * table.width]
        if cause := table.check_width(row, needed=child + 1):
            raise table.error(cause, line)
        if not cells[child]:
            if child < parent or not cells[parent]:
                raise table.error("the row names no concept.", line)
            continue  # A parent listed by itself.
        concept = outline.concept(key := label_key(cells[child]))
        concept.id = cells[child]
        concept.name = concept.name or cells[child if name is None else name]
        concept.synonyms += [] if synonyms is None else re.split(r"[|;]", cells[synonyms])
        concept.gloss = concept.gloss or ("" if gloss is None else cells[gloss])
        links += [(key, one.strip()) for one in cells[parent].split("|") if one.strip()]
    keys = {label_key(concept.name): key for key, concept in outline.concepts.items()}
    keys |= {key: key for key in outline.concepts}
    for key, above in links:
        outline.link(key, keys.get(label_key(above)) or outline.named(above))
    return outline.build()


def _read_paths(table: Table) -> Taxonomy:
    """Rows of any length run from a leaf to the root, or all of them the other way."""
    outline = Outline(table.file.name, "a table of paths")
    rows = [(line, list(filter(None, cells))) for line, cells in _from_the_top(table)]
    rows = [row for row in rows if len(row[1]) > 1]
    if _is_header(rows):
        outline.note(f"line {rows.pop(0)[0]} was read as the header.")
    first, last = ({label_key(cells[end]) for _, cells in rows} for end in (0, -1))
    if last == {ADDED_ROOT}:
        outline.origin = "an ARX hierarchy"
    elif len(first - last) == len(last - first):
        raise table.error(
            "it is not clear which column holds the parents. Add the header “child,parent” or "
            "“parent,child”, or end each path with “*”."
        )
    else:
        if len(first - last) < len(last - first):
            rows = [(line, cells[::-1]) for line, cells in rows]
        below, above = (quoted(cell) for cell in rows[0][1][:2])
        outline.note(f"there is no header, so {below} was read as a kind of {above}, and so on.")
    for _, cells in rows:
        for below, above in pairwise(map(outline.named, cells)):
            outline.link(below, above)
    return outline.build()


def _from_the_top(table: Table) -> list[Row]:
    """Short first rows are paths here, and not the titles that they would be in another table."""
    return list(replace(table, header=None, first_line=1).rows())


def _is_header(rows: list[Row]) -> bool:
    """Whether the first row numbers the levels, or alone does not end in ARX's root."""
    if len(rows) < 2:
        return False
    first, ends = rows[0][1], {cells[-1] for _, cells in rows[1:]}
    return any(map(_LEVEL.fullmatch, first[1:])) or (ends == {ADDED_ROOT} != {first[-1]})
