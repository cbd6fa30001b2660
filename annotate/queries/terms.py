"""What a corpus, a taxonomy, vectors or one's own list offer to the vocabulary picker."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotate.models import Vocabulary
from annotate.queries.pilots import unknown_to_raters
from annotate.queries.tags import UNKNOWN, LeftOut, TagList
from measures.queries import load_source, source_candidates
from relatum.design.sources import Branch, Candidate, outline
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.terms import meaning_of, plain, respelt
from relatum.words import normalise

SHOWS = {"all": "All terms", "chosen": "Chosen", "unchosen": "Not chosen"}


@dataclass(frozen=True)
class TermRow:
    term: str
    occurrences: int | None
    example: str
    chosen: bool


def taxonomy_of(vocabulary: Vocabulary) -> Taxonomy | None:
    source = vocabulary.source
    return load_source(source) if source and source.definition.is_single_taxonomy else None


def offered(vocabulary: Vocabulary) -> Sequence[Candidate]:
    """Nothing for one's own list, or for a folksonomy, whose tags `TagList` ranks."""
    source = vocabulary.source
    has_terms = source is not None and source.definition.candidates
    return source_candidates(source, vocabulary.branch) if has_terms else []


class Chosen:
    """Terms that count as chosen. A word without a meaning does if any of its senses is."""

    def __init__(self, terms: Iterable[str], *, match_case: bool = False) -> None:
        self._terms, self._spelling = set[str](), plain if match_case else normalise
        for term in terms:
            self.add(term)

    def add(self, term: str) -> None:
        self._terms |= {respelt(term, self._spelling), self._spelling(term)}

    def __contains__(self, term: str) -> bool:
        return respelt(term, self._spelling) in self._terms


class TermList:
    """The source's terms, best first, after any that were added to them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def _rows(self) -> list[TermRow]:
        terms, candidates = self._vocabulary.texts, offered(self._vocabulary)
        own, chosen = dict.fromkeys(terms), Chosen(terms)
        senses = {plain(term): term for term in terms}
        rows = []
        for one in candidates:
            # A word of a corpus stands for itself with its example, too.
            term = one.word if meaning_of(one.word) else senses.get(one.word, one.word)
            own.pop(term, None)
            rows.append(TermRow(term, one.occurrences, one.example, term in chosen))
        return [*(TermRow(term, None, "", True) for term in own), *rows]

    def search(self, *, q: str = "", show: str = "all") -> list[int]:
        """The rows of the matching terms, in order."""
        tests: dict[str, Callable[[TermRow], bool]] = {
            "all": lambda row: True,
            "chosen": lambda row: row.chosen,
            "unchosen": lambda row: not row.chosen,
        }
        needle, rows = normalise(q), enumerate(self._rows)
        return [at for at, row in rows if needle in row.term.lower() and tests[show](row)]

    def words(self, rows: Iterable[int]) -> list[str]:
        return [self._rows[at].term for at in rows]

    def describe(self, rows: Iterable[int]) -> list[TermRow]:
        return [self._rows[at] for at in rows]

    def left_out(self) -> list[LeftOut]:
        """The words that were removed as a pilot's raters did not know them."""
        found = unknown_to_raters(self._vocabulary.pilots.all())
        chosen = set(self._vocabulary.texts if found else ())
        unknown = [one.word for one in found if one.word not in chosen]
        return [LeftOut("unknown", UNKNOWN, unknown)] if unknown else []

    def outline(self) -> tuple[Branch, list[Branch], list[Branch]] | None:
        """In a taxonomy: the branch, and those above and below it."""
        taxonomy = taxonomy_of(self._vocabulary)
        return None if taxonomy is None else outline(taxonomy, self._vocabulary.branch)


def offer_for(vocabulary: Vocabulary) -> TagList | TermList:
    return TagList(vocabulary) if vocabulary.is_of_tags else TermList(vocabulary)
