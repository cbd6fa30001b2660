"""From each kind of file to its stored artefact, with a report of what it holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import IO, Any

from measures.models import Source
from relatum.distributional.read_corpus import read_corpus
from relatum.distributional.read_vectors import convert_vectors
from relatum.own.scores import GivenScores, read_scores
from relatum.tables.files import FileLike, Progress
from relatum.taxonomy.counts import read_counts
from relatum.taxonomy.read import read_taxonomy
from relatum.taxonomy.taxonomy import Taxonomy

Report = dict[str, Any]
_EXAMPLES = 12


@dataclass(frozen=True)
class Conversion:
    file: FileLike
    settings: Mapping[str, Any]
    progress: Progress
    out: IO[bytes]


def store_taxonomy(taxonomy: Taxonomy, out: IO[bytes]) -> Report:
    taxonomy.save(out)
    names, links = taxonomy.names, taxonomy.parents.tocoo()
    step = max(links.nnz // _EXAMPLES, 1)
    shown = zip(links.row[::step][:_EXAMPLES], links.col[::step], strict=False)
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


def store_scores(scores: GivenScores, out: IO[bytes]) -> Report:
    scores.save(out)
    first = zip(scores.pairs[:_EXAMPLES], scores.values.tolist(), strict=False)
    examples = [f"{a} / {b}: {value:g}" for (a, b), value in first]
    return {"pairs": len(scores.pairs), "examples": examples, "notes": list(scores.notes)}


def _taxonomy(task: Conversion) -> Report:
    return store_taxonomy(read_taxonomy(task.file), task.out)


def _scores(task: Conversion) -> Report:
    column = task.settings.get("score_column")
    return store_scores(read_scores(task.file, score_column=column), task.out)


def _corpus(task: Conversion) -> Report:
    unit = task.settings.get("documents") or None
    corpus = read_corpus(task.file, documents=unit, progress=task.progress)
    corpus.save(task.out)
    sizes = {
        "documents": corpus.documents,
        "tokens": len(corpus.tokens),
        "words": len(corpus.words),
    }
    return sizes | {"examples": list(corpus.words[:_EXAMPLES]), "notes": list(corpus.notes)}


def _vectors(task: Conversion) -> Report:
    facts = convert_vectors(task.file, task.out, progress=task.progress)
    sizes = {"words": facts["count"], "dimensions": facts["dimensions"]}
    return sizes | {"examples": facts["words"][:_EXAMPLES], "notes": facts["notes"]}


def _counts(task: Conversion) -> Report:
    counted = read_counts(task.file)
    counted.save(task.out)
    examples = [f"{word}: {count:g}" for word, count in list(counted.counts.items())[:_EXAMPLES]]
    return {"words": len(counted.counts), "examples": examples, "notes": []}


CONVERSIONS: dict[str, Callable[[Conversion], Report]] = {
    Source.Kind.TAXONOMY: _taxonomy,
    Source.Kind.CORPUS: _corpus,
    Source.Kind.VECTORS: _vectors,
    Source.Kind.SCORES: _scores,
    Source.Kind.COUNTS: _counts,
}
