"""OWL in its own XML syntax, as Protégé saves it."""

from urllib.parse import urljoin
from xml.etree.ElementTree import Element

from relatum.files.input_file import InputFile
from relatum.files.markup import local_name, records, root_element_of
from relatum.sources.taxonomy.formats.ontology import OWL, RDF, RDFS, Ontology
from relatum.sources.taxonomy.taxonomy import Taxonomy

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_owl_xml(file: InputFile) -> Taxonomy:
    ontology, prefixes = Ontology(file.name), {"owl": OWL, "rdfs": RDFS}
    _, root = root_element_of(file)
    base = root.get("xml:base") or root.get("ontologyIRI", "")

    def absolute(reference: str) -> str:
        if reference.startswith("#"):  # `urljoin` leaves these alone under a base such as `urn:`.
            return base.partition("#")[0] + reference
        try:
            return reference if ":" in reference else urljoin(base, reference)
        except ValueError:
            return reference

    def iri(element: Element) -> str:
        text = (element.text or "").strip()
        short = text if local_name(element) == "AbbreviatedIRI" else element.get("abbreviatedIRI")
        if short is None:
            return absolute(element.get("IRI", text))
        prefix, _, rest = short.partition(":")
        return prefixes.get(prefix, f"{prefix}:") + rest

    for axiom in records(file):
        parts = [part for part in axiom if local_name(part) != "Annotation"]
        match local_name(axiom), [local_name(part) for part in parts]:
            case "Prefix", _:
                prefixes[axiom.get("name", "")] = absolute(axiom.get("IRI", ""))
            case "Declaration", ["Class"]:
                ontology.add(iri(parts[0]), f"{RDF}type", f"{OWL}Class")
            case "SubClassOf", ["Class", "Class"]:
                ontology.add(iri(parts[0]), f"{RDFS}subClassOf", iri(parts[1]))
            case "AnnotationAssertion", [_, _, "Literal"]:
                role, subject, value = parts
                ontology.add(iri(subject), iri(role), value.text or "", value.get(_LANGUAGE))
    return ontology.build()
