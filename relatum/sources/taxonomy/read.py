"""Reading a taxonomy in whichever form it comes. The content decides, never the name."""

import re
from dataclasses import replace
from itertools import islice

from relatum.errors import InputError
from relatum.files.input_file import InputFile, TableLike
from relatum.files.markup import root_element, starts_as_xml
from relatum.files.text import detect_encoding, encoding_notes, text_lines
from relatum.files.workbook import as_text_table
from relatum.sources.taxonomy.formats import lmf, mesh, obo, owl_xml, rdf, tables
from relatum.sources.taxonomy.taxonomy import Taxonomy

_FIRST_LINES = 500
_TURTLE = re.compile(r"(@prefix|@base|prefix|base)\s+\S*\s*<|(<\w+:\S+>|_:\S+)\s+(a|<\w+:)", re.I)
_FORMS = "MeSH, OBO, WN-LMF, SKOS or OWL as RDF/XML, OWL/XML or Turtle, or a table"


def read_taxonomy(file: TableLike) -> Taxonomy:
    """Read MeSH, OBO, WN-LMF, SKOS, OWL, a parent/child table or an ARX hierarchy.

    Args:
        file: A path or a data frame. Its content decides how it is read.

    Returns:
        The taxonomy, under one root.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> len(relatum.read_taxonomy("taxonomy.csv"))
        10
    """
    file = as_text_table(InputFile.of(file))
    if starts_as_xml(file):
        return _read_xml(file)
    taxonomy = _read_text(file)
    return replace(taxonomy, notes=[*encoding_notes(file, detect_encoding(file)), *taxonomy.notes])


def _read_text(file: InputFile) -> Taxonomy:
    lines = [line.strip() for _, line in islice(text_lines(file), _FIRST_LINES)]
    lines = [line for line in lines if line and not line.startswith(("#", "!"))]
    if lines and (lines[0].startswith("format-version:") or "[Term]" in lines):
        return obo.read_obo(file)
    if mesh.NEW_RECORD in lines:
        return mesh.read_records(file)
    if lines and _TURTLE.match(lines[0]):
        return rdf.read_rdf(file, "turtle")
    if lines and re.match(r'\{\s*("|$)|\[\s*(\{|$)|(Prefix|Ontology)[(:]', lines[0]):
        raise InputError(
            file.name,
            f"this syntax is not read. Save the taxonomy as {_FORMS}.",
            code="unread_syntax",
        )
    if mesh.has_tree_numbers(lines) and not tables.names_parents(lines[0]):
        return mesh.read_tree(file)
    return tables.read_table(file)


def _read_xml(file: InputFile) -> Taxonomy:
    match root_element(file):
        case "DescriptorRecordSet":
            return mesh.read_descriptors(file)
        case "LexicalResource":
            return lmf.read_lmf(file)
        case "RDF":
            return rdf.read_rdf(file, "xml")
        case "Ontology":
            return owl_xml.read_owl_xml(file)
    raise InputError(
        file.name, f"this XML is not a taxonomy. Bring {_FORMS}.", code="not_a_taxonomy"
    )
