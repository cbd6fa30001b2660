"""Text corpora, and what is made from them: word vectors and word counts."""

from dataclasses import replace
from functools import lru_cache, partial

from django.core.files.storage import default_storage

from measures.kinds.base import EXAMPLES, Conversion, Report, Setting, SourceKind, from_artefact
from relatum.design.sources import TERMS_KEPT, of_corpus, of_vectors
from relatum.sources.corpus.corpus import Corpus
from relatum.sources.corpus.read import read_corpus
from relatum.sources.corpus.terms import NO_TERMS, find_terms
from relatum.sources.taxonomy.counts import WordCounts, read_counts
from relatum.sources.vectors.read import convert_vectors
from relatum.sources.vectors.vectors import Vectors

_MOST_WORDS = 5_000
_DOCUMENTS = {
    "": "Each file of a zip, or each line of a single file",
    "line": "Each line",
    "paragraph": "Each paragraph",
    "file": "Each file",
}


def _corpus(task: Conversion) -> Report:
    unit = task.settings.get("documents") or None
    corpus = read_corpus(task.file, documents=unit, progress=task.progress)
    terms = find_terms(task.file, count=TERMS_KEPT, documents=unit)
    replace(corpus, terms=terms).save(task.out)
    sizes = {
        "documents": corpus.documents,
        "tokens": len(corpus.tokens),
        "words": len(corpus.words),
    }
    notes = [*corpus.notes, *([] if terms else [NO_TERMS])]
    shown = {"examples": list(corpus.words[:EXAMPLES]), "notes": notes}
    return sizes | shown | {"reading": f"{corpus.reading}."}


def _vectors(task: Conversion) -> Report:
    facts = convert_vectors(task.file, task.out, progress=task.progress)
    sizes = {"words": facts["count"], "dimensions": facts["dimensions"]}
    return sizes | {
        "examples": facts["words"][:EXAMPLES],
        "notes": facts["notes"],
        "reading": facts["reading"],
    }


def _counts(task: Conversion) -> Report:
    counted = read_counts(task.file)
    counted.save(task.out)
    examples = [f"{word}: {count:g}" for word, count in list(counted.counts.items())[:EXAMPLES]]
    return {
        "words": len(counted.counts),
        "examples": examples,
        "notes": list(counted.notes),
        "reading": counted.reading,
    }


def _most_common_words(corpus: Corpus) -> tuple[list[str], str]:
    words = list(corpus.words[:_MOST_WORDS])
    return words, f"its {len(words):,} most common words"


@lru_cache(maxsize=4)
def _open_vectors(key: str) -> Vectors:
    """They stay in storage, and their rows are read as they are needed."""
    return Vectors.open(partial(default_storage.open, key))


CORPUS = SourceKind(
    "corpus",
    "Text corpus",
    provides="corpus",
    load=from_artefact(Corpus.load),
    convert=_corpus,
    help="Plain text or JSON lines, or a zip of text files.",
    settings=(Setting("documents", "A document is", choices=_DOCUMENTS),),
    words=_most_common_words,
    candidates=of_corpus,
    gives_counts=True,
)
VECTORS = SourceKind(
    "vectors",
    "Word vectors",
    provides="vectors",
    load=lambda source: _open_vectors(source.artefact),
    convert=_vectors,
    help="word2vec as text or binary, GloVe, or fastText's .vec, zipped or not.",
    words=lambda vectors: (vectors.words, f"its first {len(vectors.words):,} words"),
    candidates=of_vectors,
)
COUNTS = SourceKind(
    "counts",
    "Word counts",
    provides="counts",
    load=from_artefact(WordCounts.load),
    convert=_counts,
    help="A word and its count on each row, or one of Pedersen's IC files. Choose it when you "
    "register resnik, lin or jiang-conrath.",
    gives_counts=True,
)
