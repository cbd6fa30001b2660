"""Words with a stated meaning: a definition, a sentence in which they stand, or a concept."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

import regex

from relatum.words import UNSPACED, WordPair, item_fault, normalise

SHOWN_TO_RATERS = ("definition", "context")
MEANINGS = (*SHOWN_TO_RATERS, "concept")
Meaning = Mapping[str, str]
"""Those of the `MEANINGS` that a term has."""
_MARKED = re.compile(r"(.*?)\[\[(.+?)\]\](.*)", re.S)
_USUAL_MARKS = re.compile(
    r"\*\*([^*]+)\*\*|(?<![A-Za-z0-9])\*([^*\s][^*]*)\*"
    r"|<(?:b|strong|em|i|u|t|target|head|mark)>([^<>]+)</\w+>"
    r"|\[([^\[\]]+)\]|\{([^{}]+)\}"
)
_LETTER = r"[\p{L}\p{M}\p{N}]"
_LONGEST_HINT = 40


class Term(str):
    """A word with its meaning. As text it is the word, but two senses of it are not equal.

    Attributes:
        definition: What it means, for raters.
        context: A sentence in which it stands between `[[` and `]]`.
        concept: The id of what it means in a taxonomy.

    Examples:
        >>> river = relatum.Term("bank", context="They fished from the bank.")
        >>> river.context, river == relatum.Term("bank", definition="a firm that lends money")
        ('They fished from the [[bank]].', False)
    """

    definition: str
    context: str
    concept: str

    def __new__(cls, word: str, definition: str = "", context: str = "", concept: str = "") -> Self:
        term = super().__new__(cls, plain(word))
        texts = (
            " ".join(normalise(x, lowercase=False).split()) for x in (definition, context, concept)
        )
        term.definition, context, term.concept = texts
        term.context = marked(context, plain(word))
        return term

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return identity(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and identity(self) == identity(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: str) -> bool:
        return identity(self) < identity(other)

    def __le__(self, other: str) -> bool:
        return identity(self) <= identity(other)

    def __gt__(self, other: str) -> bool:
        return identity(self) > identity(other)

    def __ge__(self, other: str) -> bool:
        return identity(self) >= identity(other)

    def __hash__(self) -> int:
        return hash(identity(self)) if meaning_of(self) else super().__hash__()

    def __repr__(self) -> str:
        given = "".join(f", {name}={text!r}" for name, text in meaning_of(self).items())
        return f"Term({plain(self)!r}{given})"

    @property
    def sentence(self) -> str:
        """Its context, without the marks."""
        return "".join(self.around)

    @property
    def around(self) -> tuple[str, str, str]:
        """Its context: before the word, the word as it stands there, and after it."""
        found = _MARKED.fullmatch(self.context)
        return (found[1], found[2], found[3]) if found else (self.context, "", "")


def plain(word: str) -> str:
    """The word alone, without any meaning."""
    return str.__str__(word)


def identity(word: str) -> tuple[str, ...]:
    return (plain(word), *(getattr(word, name, "") for name in MEANINGS))


def meaning_of(word: str) -> dict[str, str]:
    if not isinstance(word, Term):
        return {}
    return {name: text for name in MEANINGS if (text := getattr(word, name))}


def with_meaning(word: str, meaning: Meaning | None) -> str:
    """A `Term` if there is a `meaning`, and otherwise the plain `word`."""
    given = {name: meaning[name] for name in MEANINGS if meaning and meaning.get(name)}
    return Term(word, **given) if given else plain(word)


def respelt(word: str, change: Callable[[str], str]) -> str:
    """The `word` after a `change` to its spelling, with the same meaning."""
    return with_meaning(change(word), meaning_of(word)) if isinstance(word, Term) else change(word)


def labelled(word: str) -> str:
    """For a line of text: the `word`, and in brackets enough of its meaning to tell its sense."""
    if not isinstance(word, Term):
        return word
    before, inner, after = word.around
    if inner and len(word.sentence) > _LONGEST_HINT and len(before) > _LONGEST_HINT // 2:
        before = "…" + before[-_LONGEST_HINT // 2 :].split(" ", 1)[-1]
    if len(hint := word.definition or before + inner + after or word.concept) > _LONGEST_HINT:
        hint = hint[:_LONGEST_HINT].rstrip() + "…"
    return f"{word} ({hint})" if hint not in ("", plain(word)) else plain(word)


def term_key(word: str) -> str:
    """Plain text that stands for the `word` in a form, and differs between its senses."""
    if not meaning_of(word):
        return plain(word)
    return f"{word} #{hashlib.sha256(repr(identity(word)).encode()).hexdigest()[:8]}"


def as_stored(word: str) -> Any:
    """For JSON: a plain word as it is, and a term as an object."""
    return {"word": plain(word), **meaning} if (meaning := meaning_of(word)) else word


def as_hashed(word: str) -> str:
    """For a content hash: a plain word as it is, and a term with its meaning after it."""
    return "\0".join(identity(word)) if meaning_of(word) else plain(word)


def meanings_as_json(words: Iterable[str], *, for_raters: bool = False) -> dict[str, Any]:
    """Beside `word1`, `word2` and so on: `meaning1` for the first of the `words`, if it has one.

    `for_raters` leaves out the concept, since similar ids would give the answer away.
    """
    found = [(at, meaning_of(word)) for at, word in enumerate(words, 1)]
    for _, meaning in found if for_raters else ():
        meaning.pop("concept", None)
    return {f"meaning{at}": meaning for at, meaning in found if meaning}


def from_stored(stored: Any) -> str:
    return stored if isinstance(stored, str) else with_meaning(stored["word"], stored)


def pair_from_stored(stored: Iterable[Any]) -> WordPair:
    return WordPair(*map(from_stored, stored))


def meaning_fault(word: str) -> str | None:
    """Why a word's meaning cannot be shown to raters, or None if it can."""
    for name, text in meaning_of(word).items():
        if fault := item_fault(text.replace("[[", "").replace("]]", "")):
            return f"has a {name} that {fault}"
    return None


def marked(sentence: str, word: str) -> str:
    """The `sentence` with `[[ ]]` around what is marked in another way, or else around the `word`.

    That may have another ending there. If it is not found, the sentence stays as it is.
    """
    if not sentence or _MARKED.fullmatch(sentence):
        return sentence
    marks = [(one, next(filter(None, one.groups()))) for one in _USUAL_MARKS.finditer(sentence)]
    # Brackets may hold a remark, so they count only around something like the word.
    for mark, inner in marks:
        if mark[0][0] in "*<" or inner[:3].lower() == word[:3].lower():
            inside = re.sub(r"\S(.*\S)?", r"[[\g<0>]]", inner, flags=re.S)
            return " ".join(f"{sentence[: mark.start()]}{inside}{sentence[mark.end() :]}".split())
    for pattern in _forms(word) if word else ():
        if found := regex.search(pattern, sentence, regex.I):
            return f"{sentence[: found.start()]}[[{found[0]}]]{sentence[found.end() :]}"
    return sentence


def _forms(word: str) -> Iterator[str]:
    """Patterns for the `word` in a sentence, the likeliest first.

    Each takes a whole written word, since a mark inside one breaks up Arabic or Hindi letters.
    """
    whole, stem = ("[ -]".join(map(regex.escape, re.split("[ -]", x))) for x in (word, word[:-1]))
    if UNSPACED.search(word):
        yield whole
        return
    forms = [whole, f"{whole}(?:e?[sd]|ing)", f"{whole}{_LETTER}{{1,5}}"]
    if len(word) > 3 and (word[-1] in "aefiouy" or not word[-1].isascii()):  # As in baking.
        forms.append(f"{stem}{_LETTER}{{1,5}}")
    # The end of a compound or, in other scripts, a word with a prefix and perhaps an ending.
    forms.append(f"{_LETTER}+{whole}" + ("" if word.isascii() else f"{_LETTER}{{0,5}}"))
    yield from (f"(?<!{_LETTER}){form}(?!{_LETTER})" for form in forms)
