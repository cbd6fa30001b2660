"""SKOS and OWL as RDF/XML, Turtle or N-Triples. Imports are not followed."""

import logging
import re
from typing import Any, Literal
from xml.sax import SAXParseException

from relatum.errors import InputError
from relatum.files.input_file import InputFile, unpacked
from relatum.files.text import text_lines
from relatum.sources.taxonomy.formats.ontology import Ontology
from relatum.sources.taxonomy.taxonomy import Taxonomy

_BASE = "file:///taxonomy"
# Odd literals and IRIs do not matter here, and rdflib would log a traceback for each.
logging.getLogger("rdflib").setLevel(logging.ERROR)


def read_rdf(file: InputFile, syntax: Literal["xml", "turtle"]) -> Taxonomy:
    from rdflib import BNode, Graph  # Slow to import, and seldom needed.
    from rdflib.parser import InputSource

    ontology = Ontology(file.name)

    class Passing(Graph):
        """Stores nothing, so that memory does not grow with what the taxonomy does not need."""

        def add(self, triple: Any) -> "Passing":
            subject, predicate, value = triple
            # An unnamed class is a restriction or a union, and no concept.
            if "skos-xl#" in predicate or BNode not in (type(subject), type(value)):
                language = getattr(value, "language", None)
                ontology.add(str(subject), str(predicate), str(value), language)
            return self

    try:
        if syntax == "turtle":
            text = "\n".join(line for _, line in text_lines(file))
            Passing().parse(data=text, format=syntax, publicID=_BASE)
        else:
            with unpacked(file) as (stream, _):
                source = InputSource()
                source.setByteStream(stream)
                Passing().parse(source, format=syntax, publicID=_BASE)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # rdflib lets through whatever its parsers raise.
        raise _refusal(file, error, "Turtle" if syntax == "turtle" else "RDF/XML") from error
    return ontology.build()


def _refusal(file: InputFile, error: Exception, syntax: str) -> InputError:
    line, why = None, "it is incomplete or malformed"
    if isinstance(error, SAXParseException):
        line, why = error.getLineNumber(), error.getMessage()
    elif (found := re.search(r"at line (\d+) of .*?Bad syntax \((.*?)\) at", str(error), re.S)) or (
        found := re.search(r":(\d+):\d+: (.*)", str(error))
    ):
        line, why = int(found[1]), found[2]
    return InputError(
        file.name, f"this is not valid {syntax}: {why[:120]}.", line=line, code="bad_rdf"
    )
