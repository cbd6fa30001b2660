"""Medical Subject Headings, as tree files, ASCII records and descriptor XML.

A heading that stands in several places is one concept with several parents.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from relatum.errors import quoted
from relatum.files.detect import open_table
from relatum.files.input_file import InputFile
from relatum.files.markup import records
from relatum.files.text import text_lines
from relatum.sources.taxonomy.outline import Concept, Outline
from relatum.sources.taxonomy.taxonomy import Taxonomy

CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}
NEW_RECORD = "*NEWRECORD"
_TREE_NUMBER = re.compile(r"[A-Z][0-9]{2}(\.[0-9]{3})*")
_DESCRIPTOR = re.compile(r"D[0-9]{6,9}")
_ROLES = {
    "tree": ("treenumber", "treenumbers", "mn"),
    "id": ("descui", "descriptorui", "ui", "uniqueid", "meshid"),
    "name": ("term", "heading", "mh", "descriptorname", "name"),
}


def has_tree_numbers(lines: Sequence[str]) -> bool:
    """Whether most lines hold one tree number. With two, they are a child and its parent."""
    found = [
        [cell for cell in re.split(r'[\s;,|"]+|::', line) if _TREE_NUMBER.fullmatch(cell)]
        for line in lines
    ]
    single = [cells[0] for cells in found if len(cells) == 1]
    return len(single) > len(lines) / 2 and any("." in number for number in single)


def read_tree(file: InputFile) -> Taxonomy:
    """Rows of a heading and a tree number, in either order, with or without the heading's id."""
    table = open_table(file, roles=_ROLES, min_width=2)
    columns = list(zip(*(c for _, c in table.sample() if len(c) == table.width), strict=True))

    def column(pattern: re.Pattern[str]) -> int | None:
        shares = [sum(bool(pattern.fullmatch(c)) for c in cells) / len(cells) for cells in columns]
        return next((at for at, share in enumerate(shares) if share > 0.5), None)

    tree, id = column(_TREE_NUMBER), column(_DESCRIPTOR)
    free = (at for at in range(table.width) if at not in (tree, id))
    name = table.find("name") if table.header else next(free, None)
    if tree is None or name is None:
        raise table.error(
            "a MeSH tree file needs a column of headings and one of tree numbers.",
            code="unclear_columns",
        )
    outline, places = Outline(file.name, "MeSH"), {}
    for row in table.rows():
        line, cells = row
        table.require_width(row, needed=max(tree, name, id or 0) + 1)
        if not _TREE_NUMBER.fullmatch(cells[tree]):
            raise table.error(
                f"{quoted(cells[tree])} is not a MeSH tree number.", line, code="bad_tree_number"
            )
        places[cells[tree]] = key = cells[name if id is None else id]
        _name(outline.concept(key), cells[name])
    return _build(outline, places)


def read_descriptors(file: InputFile) -> Taxonomy:
    """NLM's descriptor XML. The terms of a heading's narrower concepts are near synonyms."""
    outline, places = Outline(file.name, "MeSH"), dict[str, str]()
    for record in records(file):
        if not (id := record.findtext("DescriptorUI", "").strip()):
            continue
        concept = outline.concept(id)
        _name(concept, record.findtext("DescriptorName/String", "").strip())
        places |= {(n.text or "").strip(): id for n in record.iterfind("TreeNumberList/TreeNumber")}
        for meaning in record.iterfind("ConceptList/Concept"):
            terms = [term.text or "" for term in meaning.iterfind("TermList/Term/String")]
            if meaning.get("PreferredConceptYN", "Y") == "Y":
                concept.synonyms += terms
                concept.gloss = meaning.findtext("ScopeNote", "").strip()
            else:
                concept.near_synonyms += terms
    return _build(outline, places)


def read_records(file: InputFile) -> Taxonomy:
    """NLM's ASCII records, each of which starts with `*NEWRECORD`."""
    outline, places = Outline(file.name, "MeSH"), dict[str, str]()
    lines = (line.strip() for _, line in text_lines(file))
    for _, record in groupby(lines, key=lambda line: line == NEW_RECORD):
        fields = defaultdict[str, list[str]](list)
        for key, _, value in (line.partition("=") for line in record):
            fields[key.strip()].append(value.strip())
        if not fields["MH"]:
            continue
        concept = outline.concept((fields["UI"] or fields["MH"])[0])
        _name(concept, fields["MH"][0])
        concept.gloss = "".join(fields["MS"][:1])
        places |= dict.fromkeys(fields["MN"], concept.id)
        for entry in (*fields["PRINT ENTRY"], *fields["ENTRY"]):
            term, *details = entry.split("|")
            is_near = {"NRW", "BRD", "REL"}.intersection(details)
            (concept.near_synonyms if is_near else concept.synonyms).append(term)
    return _build(outline, places)


def _name(concept: Concept, heading: str) -> None:
    """Headings are inverted for sorting: “Anemia, Sickle Cell” is also “Sickle Cell Anemia”."""
    concept.name, concept.near_synonyms = heading, [" ".join(reversed(heading.split(", ")))]


def _build(outline: Outline, places: dict[str, str]) -> Taxonomy:
    for number, key in filter(all, places.items()):
        concept, above = outline.concept(key), number.rpartition(".")[0]
        concept.near_synonyms.append(number)
        while above and above not in places:  # An extract may lack the levels between.
            above = above.rpartition(".")[0]
        if not above:
            category = outline.concept(f"category {number[0]}")
            category.name = CATEGORIES.get(number[0], "")
        outline.link(key, places[above] if above else category.id)
    return outline.build(guess_number=True)
