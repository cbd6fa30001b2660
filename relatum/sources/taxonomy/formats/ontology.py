"""What SKOS and OWL statements mean for a taxonomy, whichever syntax they came in."""

import re
from collections import defaultdict
from urllib.parse import unquote

from relatum.files.text import writable
from relatum.sources.taxonomy.outline import Outline
from relatum.sources.taxonomy.taxonomy import Taxonomy

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_THING = f"{OWL}Thing"
_CONCEPT_TYPES = {f"{_SKOS}Concept", f"{OWL}Class", f"{RDFS}Class"}
_ROLES = {
    f"{_SKOS}prefLabel": "name",
    f"{_SKOS_XL}prefLabel": "name",
    f"{RDFS}label": "label",
    f"{_SKOS}altLabel": "synonym",
    f"{_SKOS_XL}altLabel": "synonym",
    f"{_OBO}hasExactSynonym": "synonym",
    f"{_SKOS}hiddenLabel": "near",
    **{f"{_OBO}has{scope}Synonym": "near" for scope in ("Related", "Narrow", "Broad")},
    f"{_OBO}hasAlternativeId": "near",
    f"{_SKOS_XL}literalForm": "form",
    f"{_SKOS}definition": "gloss",
    "http://purl.obolibrary.org/obo/IAO_0000115": "gloss",
    f"{_SKOS}scopeNote": "remark",
    f"{RDFS}comment": "remark",
    f"{_OBO}id": "id",
    f"{_SKOS}notation": "id",
}


class Ontology:
    """Takes statements one at a time, and keeps only those that a taxonomy needs."""

    def __init__(self, file: str) -> None:
        self._outline = Outline(file, "SKOS or OWL")
        self._texts: dict[tuple[str, str], list[tuple[bool, str]]] = defaultdict(list)
        self._links: dict[str, list[tuple[str, str]]] = {"SKOS": [], "OWL": []}
        self._declared: dict[str, list[str]] = {"SKOS": [], "OWL": []}
        self._deprecated: list[str] = []

    def add(self, subject: str, predicate: str, value: str, language: str | None = None) -> None:
        subject, value = writable(subject), writable(value)
        if role := _ROLES.get(predicate):
            foreign = not (language or "en").lower().startswith("en")
            self._texts[subject, role].append((foreign, value.strip()))
        elif predicate == f"{RDF}type" and value in _CONCEPT_TYPES:
            self._declared["SKOS" if value.startswith(_SKOS) else "OWL"].append(subject)
        elif predicate == f"{RDFS}subClassOf":
            self._links["OWL"].append((subject, value))
        elif predicate == f"{_SKOS}broader":
            self._links["SKOS"].append((subject, value))
        elif predicate == f"{_SKOS}narrower":
            self._links["SKOS"].append((value, subject))
        elif predicate == f"{OWL}deprecated" and value.lower() in ("true", "1"):
            self._deprecated.append(subject)

    def build(self) -> Taxonomy:
        """A thesaurus may also declare a few classes, so the commoner kind of link decides."""
        outline = self._outline
        kind = max(self._links, key=lambda name: len(self._links[name]))
        links = sorted(link for link in self._links[kind] if _THING not in link)
        if links:
            outline.origin = kind
        mentioned = {*self._declared[kind], *(end for link in self._links[kind] for end in link)}
        for iri in sorted(mentioned - {_THING}):
            self._describe(iri)
        for child, parent in links:
            outline.link(child, parent)
        outline.drop(self._deprecated, what="deprecated")
        return outline.build(guess_number=True)

    def _describe(self, iri: str) -> None:
        concept, local = (
            self._outline.concept(iri),
            unquote(re.split(r"[#/:]", iri.rstrip("/"))[-1]),
        )
        spelt_out = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", local)
        concept.name, *concept.synonyms = self._read(iri, "name", "label") or [spelt_out]
        concept.synonyms += self._read(iri, "synonym")
        concept.near_synonyms = self._read(iri, "near")
        concept.gloss = next(iter(self._read(iri, "gloss", "remark")), "")
        concept.id = next(iter(self._read(iri, "id")), local)

    def _read(self, iri: str, *roles: str) -> list[str]:
        """The texts in these roles, English first. A SKOS-XL label stands for its literal form."""
        found = []
        for role in roles:
            given = self._texts.get((iri, role), ())
            forms = (form for one in given for form in self._texts.get((one[1], "form"), [one]))
            found += [text for _, text in sorted(forms) if text]
        return found
