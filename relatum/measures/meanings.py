"""What a measure makes of a term's stated meaning.

A measure that uses one has a method `meaning_used(word)`, which names the part that it takes.
"""

from collections import Counter

from relatum.errors import Message
from relatum.measures.protocol import Pairs
from relatum.terms import Term, meaning_of, plain
from relatum.words import WordPair, counted, listed, normalise


class ReadsText:
    """For models, which are given a term as `bank: They fished from the bank.`"""

    def meaning_used(self, word: str) -> str | None:
        return _part_for_models(word)


def as_text(word: str) -> str:
    """What a model reads for a `word`: the word, and then its context or else its definition."""
    text = normalise(word, lowercase=False)
    if not isinstance(word, Term) or not (part := _part_for_models(word)):
        return text
    return f"{text}: {word.sentence if part == 'context' else word.definition}"


def _part_for_models(word: str) -> str | None:
    return next((part for part in ("context", "definition") if part in meaning_of(word)), None)


def pairs_for(measure: object, pairs: Pairs) -> Pairs:
    """The `pairs` as the `measure` can take them: as plain words, unless it uses meanings."""
    if hasattr(measure, "meaning_used") or not any(meaning_of(w) for pair in pairs for w in pair):
        return pairs
    return [WordPair(*map(plain, pair)) for pair in pairs]


def meanings_used(measure: object, pairs: Pairs) -> Message | None:
    """A sentence on what the `measure` took of the `pairs`' meanings. None if they have none."""
    if not (terms := {word for pair in pairs for word in pair if meaning_of(word)}):
        return None
    used = Counter(map(getattr(measure, "meaning_used", lambda word: None), terms))
    unused, total = used.pop(None, 0), counted(len(terms), "term")
    if not used:
        return Message("words_alone", f"It used the words alone, for all {total} with a meaning.")
    parts = listed([f"the {part} of {count:,}" for part, count in sorted(used.items())])
    rest = f" For the other {unused:,}, it used the word alone." if unused else ""
    return Message("meanings_used", f"Of {total} with a stated meaning, it used {parts}.{rest}")
