"""WordNet, a project's own taxonomies, and several together."""

from typing import IO

from measures.kinds.base import EXAMPLES, Conversion, Report, Setting, SourceKind, from_artefact
from relatum.design.sources import of_taxonomy
from relatum.sources.taxonomy.read import read_taxonomy
from relatum.sources.taxonomy.taxonomy import Taxonomy


def store_taxonomy(taxonomy: Taxonomy, out: IO[bytes]) -> Report:
    taxonomy.save(out)
    names, links = taxonomy.names, taxonomy.parents.tocoo()
    step = max(links.nnz // EXAMPLES, 1)
    shown = zip(links.row[::step][:EXAMPLES], links.col[::step], strict=False)
    return {
        "format": taxonomy.origin,
        "concepts": len(taxonomy),
        "labels": len(taxonomy.lexicon.labels),
        "definitions": sum(map(bool, taxonomy.glosses)),
        "depth": taxonomy.max_depth,
        "corpora": list(taxonomy.counts),
        "examples": [f"{names[child]} is under {names[parent]}" for child, parent in shown],
        "notes": list(taxonomy.notes),
    }


def _taxonomy(task: Conversion) -> Report:
    taxonomy = read_taxonomy(task.file)
    return store_taxonomy(taxonomy, task.out) | {"reading": f"{taxonomy.reading}."}


WORDNET = SourceKind(
    "wordnet",
    "WordNet",
    provides="taxonomy",
    load=from_artefact(Taxonomy.load),
    words=lambda taxonomy: (taxonomy.lexicon.labels, "WordNet's nouns"),
    candidates=of_taxonomy,
    is_single_taxonomy=True,
    is_built_in=True,
)
TAXONOMY = SourceKind(
    "taxonomy",
    "Taxonomy",
    provides="taxonomy",
    load=from_artefact(Taxonomy.load),
    convert=_taxonomy,
    help="MeSH, OBO, SKOS, OWL, a table with the header child,parent, or an ARX hierarchy.",
    settings=(
        Setting(
            "no_measures",
            "Only for anonymising",
            "It then adds no measures to the results.",
            is_flag=True,
        ),
    ),
    words=lambda taxonomy: (taxonomy.names, "the names of its concepts"),
    candidates=of_taxonomy,
    is_single_taxonomy=True,
)
COMBINED = SourceKind(
    "combined",
    "Taxonomies together",
    provides="taxonomy",
    load=lambda source: [
        part.definition.load(part) for part in source.parts.order_by("created_at")
    ],
)
