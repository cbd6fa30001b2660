"""Finding the terms in a text that say too much, after Sánchez, Batet and Viejo. It is an aid."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import combinations

import numpy as np

from relatum.errors import Message, RelatumError, quoted
from relatum.measures.taxonomy.information import information_content
from relatum.privacy.terms import STOP_WORDS, WORD
from relatum.sources.corpus.corpus import Corpus
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.sources.taxonomy.wordnet import ADD_ONE_COUNTS
from relatum.words import label_key

NO_GUARANTEE: str = Message(
    "no_guarantee",
    "Sanitising is not a guarantee. Style and context can still identify a writer, so "
    "read the result, and do not call it anonymous.",
)
REDACTED = "[removed]"
_CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]*@[\w.-]*\w|(?:https?://|www\.)\S*[\w/]|\+?\d[\d ()./-]{5,}\d"
)
_LONGEST_TERM = 4
_USUAL_SHARE = 0.8
_LARGEST_COMBINATION, _MOST_COMBINED, _LEAST_DOCUMENTS = 3, 20, 2


@dataclass(frozen=True)
class Change:
    start: int
    end: int
    original: str
    replacement: str
    reason: str


class Sanitiser:
    """Proposes changes to the terms in a text that say too much. It is an aid, and no guarantee.

    Args:
        taxonomy: Gives the more general terms.
        corpus: With it, terms that go with a sensitive one are changed too.
        sensitive: Terms to hide, with every kind of them.
        threshold: An information content in nats, or a term. Any term as informative is changed.
        disclosure: The share of a sensitive term's information content that gives it away: as the
            PMI of other terms with it, or in a broader term, as "malignant tumor" is of "cancer".

    Raises:
        RelatumError: If the taxonomy does not know the term given as `threshold`.

    Examples:
        >>> taxonomy = relatum.read_taxonomy("taxonomy.csv")
        >>> (change,) = relatum.Sanitiser(taxonomy, sensitive=["cat"]).changes("my cat")
        >>> change.original, change.reason
        ('cat', 'names “cat”, or a kind of it')
    """

    def __init__(
        self,
        taxonomy: Taxonomy,
        *,
        corpus: Corpus | None = None,
        sensitive: Sequence[str] = (),
        threshold: float | str | None = None,
        disclosure: float = 0.75,
    ) -> None:
        self.taxonomy, self.corpus, self.disclosure = taxonomy, corpus, disclosure
        self.sensitive = [key for term in sensitive if (key := label_key(term))]
        counted = ADD_ONE_COUNTS if ADD_ONE_COUNTS in taxonomy.counts else "sanchez"
        self._content = information_content(taxonomy, counted)
        self._documents = cache(self._find_documents)
        most = math.log(len(corpus.tokens) + 1) if corpus else float(np.nanmax(self._content))
        if isinstance(threshold, str):
            if (found := self.informativeness(threshold)) is None:
                raise RelatumError(
                    f"The taxonomy does not know {quoted(threshold)}.", code="unknown_term"
                )
            threshold = found
        self.threshold = _USUAL_SHARE * most if threshold is None else threshold

    @property
    def warnings(self) -> list[str]:
        found = [NO_GUARANTEE]
        if self.corpus is None:
            found.append(
                "Without a corpus, combinations of terms are not looked for, and a word in "
                "lower case that the taxonomy does not know is left as it is."
            )
        elif unseen := [t for t in self.sensitive if len(self._documents(t)) < _LEAST_DOCUMENTS]:
            found.append(f"The corpus cannot tell what goes with {', '.join(map(quoted, unseen))}.")
        return found

    def informativeness(self, term: str) -> float | None:
        """From the corpus or, without one, that of the term's most general sense."""
        if self.corpus:
            return math.log((len(self.corpus.tokens) + 1) / (len(self.corpus.find(term)[0]) + 1))
        senses = self.taxonomy.senses(term)
        return float(self._content[senses].min()) if senses else None

    def changes(self, text: str) -> list[Change]:
        found = [
            Change(*match.span(), match[0], REDACTED, "an address or a number")
            for match in _CONTACT.finditer(text)
        ]
        masked = _CONTACT.sub(lambda match: "\0" * len(match[0]), text)
        spans = list(self._terms(masked))
        wording: dict[str, str | None] = {
            label_key(text[a:b]): label_key(text[a:b]) for a, b in spans
        }
        reasons = {term: why for term in wording if (why := self._objection(term))}
        for start, end in spans:
            if _is_name(masked, start, end, known=self._is_ordinary(text[start:end])):
                reasons.setdefault(term := label_key(text[start:end]), "perhaps a name")
                wording[term] = None if not self._is_proper(term) else wording[term]
        for term in reasons:
            wording[term] = wording[term] and self._generalise(term, wording[term])
        for secret in self.sensitive if self.corpus else ():
            while together := self._revealing(secret, sorted(set(filter(None, wording.values())))):
                for term in [term for term, now in wording.items() if now == together[0]]:
                    company = f", with {', '.join(map(quoted, together[1:]))}" * (len(together) > 1)
                    reasons.setdefault(term, f"reveals {quoted(secret)}{company}")
                    wording[term] = self._generalise(term, together[0])
        for start, end in spans:
            if (term := label_key(text[start:end])) in reasons:
                replacement = f"[{wording[term]}]" if wording[term] else REDACTED
                found.append(Change(start, end, text[start:end], replacement, reasons[term]))
        return sorted(found, key=lambda change: change.start)

    def _terms(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest runs of words that are known or sensitive, and otherwise single words."""
        words, at = [match.span() for match in WORD.finditer(text)], 0
        longest = max([_LONGEST_TERM, *(len(WORD.findall(term)) for term in self.sensitive)])
        inside = {  # A run may not end on these, or it would cut a sensitive term in two.
            place
            for first in range(len(words) if self.sensitive else 0)
            for last in range(first + 1, min(first + longest, len(words)))
            if label_key(text[words[first][0] : words[last][1]]) in self.sensitive
            for place in range(first, last)
        }
        while at < len(words):
            for size in range(min(longest, len(words) - at), 0, -1):
                start, end = words[at][0], words[at + size - 1][1]
                key = label_key(text[start:end])
                is_plain = all(word in STOP_WORDS for word in (key.split()[0], key.split()[-1]))
                is_known = size == 1 or (at + size - 1 not in inside and self.taxonomy.knows(key))
                if key in self.sensitive or (is_known and not is_plain):
                    yield start, end
                    break
            at += size

    def _objection(self, term: str) -> str | None:
        senses = self.taxonomy.senses(term)
        above = set(self.taxonomy.ancestors[np.array(senses, dtype=np.int64)].indices.tolist())
        for secret in self.sensitive:
            if f" {secret} " in f" {term} " or above.intersection(self.taxonomy.senses(secret)[:1]):
                return f"names {quoted(secret)}, or a kind of it"
        if senses and senses[0] in self._near_synonyms:
            return f"says nearly as much as {quoted(self._near_synonyms[senses[0]])}"
        return "too informative" if (self.informativeness(term) or 0) >= self.threshold else None

    def _generalise(self, term: str, now: str | None) -> str | None:
        """The nearest ancestor of its commonest sense, above `now`, that says little enough."""
        taxonomy = self.taxonomy
        above = taxonomy.ancestors[np.array(taxonomy.senses(term)[:1], dtype=np.int64)]
        order = above.indices[np.argsort(above.data, kind="stable")][1:].tolist()
        useless = {taxonomy.root, *taxonomy.senses(term), *self._near_synonyms}
        for sense in taxonomy.senses(term)[:1]:
            useless.update(self._nearly_the_same(sense))
        names = list(dict.fromkeys(label_key(taxonomy.names[c]) for c in order if c not in useless))
        higher = names[names.index(now) + 1 :] if now in names else names
        return next((name for name in higher if name != term and not self._objection(name)), None)

    @cached_property
    def _near_synonyms(self) -> dict[int, str]:
        """The concepts above a sensitive term that give it away, each with that term."""
        return {
            concept: secret
            for secret in self.sensitive
            for sense in self.taxonomy.senses(secret)[:1]
            for concept in self._nearly_the_same(sense)
        }

    def _nearly_the_same(self, sense: int) -> list[int]:
        above = self.taxonomy.ancestors[np.array([sense])].indices
        return above[self._content[above] >= self.disclosure * self._content[sense]].tolist()

    def _is_ordinary(self, word: str) -> bool:
        """Taxonomies hold nouns, so their definitions must vouch for other words."""
        return self.taxonomy.knows(word) or word.lower() in self._defining_words

    @cached_property
    def _defining_words(self) -> set[str]:
        return set(re.findall(r"\b[a-z]+\b", " ".join(self.taxonomy.glosses)))

    def _is_proper(self, term: str) -> bool:
        """Whether the taxonomy has it as a name, like Paris, and not as a word, like baker."""
        return any(self.taxonomy.names[c][:1].isupper() for c in self.taxonomy.senses(term)[:1])

    def _find_documents(self, term: str) -> frozenset[int]:
        assert self.corpus
        return frozenset(self.corpus.document_of(self.corpus.find(term)[0]).tolist())

    def _revealing(self, secret: str, terms: list[str]) -> tuple[str, ...]:
        """The smallest combination that gives the secret away, its most telling term first."""
        assert self.corpus
        holders = self._documents(secret)

        def chance(together: Sequence[str]) -> float:
            documents = reduce(
                frozenset.intersection, sorted(map(self._documents, together), key=len)
            )
            both = len(documents & holders)
            return both / len(documents) if both >= _LEAST_DOCUMENTS else 0

        # PMI >= disclosure * IC means that the secret's chance rises from p to p^(1 - disclosure).
        usual = len(holders) / self.corpus.documents
        likely = sorted((t for t in terms if chance([t]) > usual), key=lambda t: -chance([t]))
        for size in range(1, _LARGEST_COMBINATION + 1):
            for together in combinations(likely[:_MOST_COMBINED], size):
                if chance(together) >= usual ** (1 - self.disclosure):
                    return together
        return ()


def apply_changes(text: str, changes: Sequence[Change]) -> str:
    """Make the changes that a `Sanitiser` proposed.

    Args:
        text: The text for which they were proposed.
        changes: Those to make. They must not overlap.

    Returns:
        The changed text.

    Examples:
        >>> text = "Write to ann@example.org"
        >>> taxonomy = relatum.read_taxonomy("taxonomy.csv")
        >>> changes = relatum.Sanitiser(taxonomy).changes(text)
        >>> relatum.apply_changes(text, changes[-1:])
        'Write to [removed]'
    """
    for change in sorted(changes, key=lambda change: -change.start):
        text = text[: change.start] + change.replacement + text[change.end :]
    return text


def _is_name(text: str, start: int, end: int, *, known: bool) -> bool:
    """A long run with digits, or a capital: at a sentence's start, only in an unknown word."""
    word, before = text[start:end], text[max(start - 20, 0) : start].rstrip(" \"'(“")
    if re.search(r"\d", word):
        return len(word) > 3
    opens = not before or (
        before[-1] in ".!?:\n" and not re.search(r"\b(Mrs?|Ms|Dr|Prof)\.$", before)
    )
    return word[0].isupper() and not (opens and known)
