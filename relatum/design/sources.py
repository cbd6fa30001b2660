"""The words that a source other than a folksonomy offers for a vocabulary, best first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from textwrap import shorten

import numpy as np

from relatum.errors import RelatumError, quoted
from relatum.sources.corpus.corpus import Corpus
from relatum.sources.corpus.terms import find_terms
from relatum.sources.taxonomy.outline import ADDED_ROOT
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.sources.vectors.vectors import Vectors
from relatum.terms import meaning_of, with_meaning
from relatum.words import MAX_ITEM_LENGTH, word_fault

MOST_OFFERED = 10_000
TERMS_KEPT = 3000
_FUNCTION_WORDS = 200
_BRANCHES_SHOWN = 12


@dataclass(frozen=True)
class Candidate:
    word: str
    occurrences: int | None = None
    example: str = ""


@dataclass(frozen=True)
class Branch:
    id: str
    name: str
    concepts: int


def branch_terms(taxonomy: Taxonomy, branch: str = "") -> list[str]:
    """List the concepts of a branch as terms, each with its definition and its id.

    Args:
        taxonomy: The taxonomy.
        branch: The name or id of the concept at its top. By default, the whole taxonomy.

    Returns:
        Those with a definition and a name of up to three words first, and otherwise in a mixed but
        fixed order, so that any start of the list is spread over the branch.

    Raises:
        RelatumError: If no concept has that name, or none is below it.

    Examples:
        >>> taxonomy = relatum.read_taxonomy("taxonomy.csv")
        >>> sorted(term.concept for term in relatum.branch_terms(taxonomy, "pet"))[:2]
        ['cat', 'dog']
    """
    top = find_branch(taxonomy, branch)
    below = np.flatnonzero(taxonomy.ancestors[:, [top]].toarray()).tolist()
    names, glosses = taxonomy.names, taxonomy.glosses

    def order(at: int) -> tuple[bool, bool, bytes]:
        mixed = blake2b(f"{names[at]}{taxonomy.ids[at]}".encode(), digest_size=8).digest()
        return not glosses[at], len(names[at].split()) > 3, mixed

    usable = (at for at in below if names[at] != ADDED_ROOT and not word_fault(names[at]))
    return [concept_as_term(taxonomy, at) for at in sorted(usable, key=order)[:MOST_OFFERED]]


def find_branch(taxonomy: Taxonomy, branch: str) -> int:
    """The concept that `branch` names. Of a word's senses, the one with most below it."""
    senses = (
        taxonomy.senses(with_meaning(branch, {"concept": branch})) if branch else [taxonomy.root]
    )
    if not senses:
        cause = f"The taxonomy has no concept {quoted(branch)}. Give a name or an id."
        raise RelatumError(cause, code="unknown_concept")
    if taxonomy.subsumed[top := max(senses, key=taxonomy.subsumed.__getitem__)] < 2:
        cause = f"Nothing is below {quoted(branch)}. Choose a broader concept."
        raise RelatumError(cause, code="empty_branch")
    return top


def outline(taxonomy: Taxonomy, branch: str) -> tuple[Branch, list[Branch], list[Branch]]:
    """A `branch`, those just above it, and the largest of those just below it."""
    top, sizes, names = find_branch(taxonomy, branch), taxonomy.subsumed, taxonomy.names

    def described(concepts: Iterable[int]) -> list[Branch]:
        largest = sorted((at for at in concepts if sizes[at] > 1), key=lambda at: -sizes[at])
        return [
            Branch(taxonomy.ids[at], names[at], int(sizes[at]) - (names[at] == ADDED_ROOT))
            for at in largest
        ]

    above, below = taxonomy.parents[[top]].nonzero()[1], taxonomy.parents[:, [top]].nonzero()[0]
    return described([top])[0], described(above), described(below)[:_BRANCHES_SHOWN]


def with_known_meaning(taxonomy: Taxonomy, word: str, branch: str = "") -> str:
    """The `word` with its definition, if it names just one concept, at least in the `branch`."""
    stated = meaning_of(word)
    senses = taxonomy.senses(word) if "concept" in stated or not stated else []
    if len(senses) > 1 and branch:
        top = find_branch(taxonomy, branch)
        senses = [at for at in senses if taxonomy.ancestors[at, top]]
    if len(senses) != 1 or (stated and taxonomy.stated_concept(word) is None):
        return word
    return with_meaning(word, meaning_of(concept_as_term(taxonomy, senses[0])) | stated)


def concept_as_term(taxonomy: Taxonomy, concept: int) -> str:
    definition = taxonomy.glosses[concept].partition('; "')[0]  # WordNet's end with examples.
    if taxonomy.origin == "OBO":  # Some write relations as in `has_material_basis_in`.
        definition = definition.replace("_", " ")
    meaning = {
        "definition": shorten(definition, MAX_ITEM_LENGTH, placeholder=" …"),
        "concept": taxonomy.ids[concept],
    }
    return with_meaning(taxonomy.names[concept].replace("_", " "), meaning)


def of_taxonomy(taxonomy: Taxonomy, branch: str) -> Sequence[Candidate]:
    return list(map(Candidate, branch_terms(taxonomy, branch)))


def of_corpus(corpus: Corpus, branch: str = "") -> Sequence[Candidate]:
    terms = corpus.terms or find_terms(corpus, count=TERMS_KEPT)
    return [Candidate(one.term, one.occurrences, one.example) for one in terms]


def of_vectors(vectors: Vectors, branch: str = "") -> Sequence[Candidate]:
    """In the file's order, which is by frequency, less the very commonest of a long list."""
    skipped = _FUNCTION_WORDS if len(vectors.words) > 10 * _FUNCTION_WORDS else 0
    words = (word.replace("_", " ") for word in vectors.words[skipped:])
    plain = (
        word for word in words if len(word) > 2 and word.replace(" ", "").replace("-", "").isalpha()
    )
    return [Candidate(word) for word in list(dict.fromkeys(plain))[:MOST_OFFERED]]
