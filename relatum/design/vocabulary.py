"""Suggesting a vocabulary that strangers can rate."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
import regex

from relatum.files.input_file import TableLike
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.given import as_folksonomy

MIN_USERS = 3
MAX_SHARE_OF_ONE_USER = 0.6

# English words that describe the tagger or their opinion, not the resource.
_PERSONAL = re.compile(
    r"\b(i|me|my|mine|you|your|own|owned|fav|favs|faves?|favou?rit\w*|best|top|good|great|cool"
    r"|awesome|amazing|nice|perfect|brilliant|excellent|interesting|loved|seen|heard|watched"
    r"|wishlist|watchlist|queue|later|stuff|want|check|to ?(read|do|buy|see|watch|listen|try)"
    r"|fuck\w*|shit\w*|crap|guilty pleasures?|(love|like) it|(under|over)rated|masterpiece)\b"
)
# And those that describe the post: what its writer wants, or what has become of it.
_META = re.compile(
    r"\w+ (requests?|recommendations?|identification)|(status|needs) \w+( \w+)?"
    r"|recommendations?|requests?|questions?|homework|beginners?|newbie|help|discussion"
    r"|off topic|meta|faq|soft question|big list|self study|solved|unsolved|duplicate"
)
_FILLER = re.compile(
    r"imported|unfiled|untagged|no ?tags?|misc|miscellaneous|other|others|general|various|unknown"
    r"|test|temp|tmp|null|none|the|and|for|with|from|this|that|all|new|bookmarks?( bar| toolbar)?"
)
_WORDLIKE = regex.compile(r"\p{L}[\p{L}\p{M}]*(['\u2019&\- ]{1,3}\p{L}[\p{L}\p{M}]*){0,2}")
_CONNECTIVE = re.compile(r"\b(and|n)\b|&")
_ENDING = re.compile(r"(?<=\w{3})(ies|ie|es|s|y|e)$")
BIB100_WORDS = 122
REASONS = {
    "personal": "They describe the tagger or an opinion, not the resource.",
    "rare": "Only one or two people use them, or one person gave most of their uses.",
    "meta": "They describe the post, not its subject.",
    "junk": "They have digits or symbols, are very short or long, or are fillers such as “misc”.",
    "spelling": "They are spelled almost like a word that is chosen.",
}


def objection(folksonomy: Folksonomy, row: int) -> str | None:
    """Why a tag, taken alone, is a poor word to rate: `junk`, `meta`, `personal`, or None."""
    reason = _reason(folksonomy, row)
    return "personal" if reason == "rare" else reason


def _reason(folksonomy: Folksonomy, row: int) -> str | None:
    tag = folksonomy.tags[row].lower()
    words = re.sub(r"[\W_]+", " ", tag)
    too_short = len(tag) < 3 and tag.isascii()
    if too_short or not _WORDLIKE.fullmatch(tag) or _FILLER.fullmatch(words):
        return "junk"
    if _META.fullmatch(words):
        return "meta"
    if _PERSONAL.search(words):
        return "personal"
    by_user = folksonomy.by_user
    busiest = by_user.data[by_user.indptr[row] : by_user.indptr[row + 1]].max()
    if (
        folksonomy.users[row] < min(MIN_USERS, folksonomy.report.filtered.users)
        or busiest > MAX_SHARE_OF_ONE_USER * folksonomy.uses[row]
    ):
        return "rare"
    return None


def suggest_vocabulary(
    folksonomy: Folksonomy | TableLike,
    *,
    size: int = BIB100_WORDS,
    top: int = 3000,
    keep: Sequence[str] = (),
    avoid: Collection[str] = (),
) -> list[str]:
    """Choose the most mature tags. The result is shorter than asked if too few qualify.

    Junk, meta and personal tags are passed over, and only the most mature spelling of a word is
    taken.

    Args:
        folksonomy: Where the tags come from. A data frame or a list of tuples will do.
        size: How many words to return, with those of `keep`.
        top: Only so many of the most used tags are considered.
        keep: Words that are chosen already.
        avoid: Words not to suggest, in any spelling.

    Returns:
        The words of `keep`, and then the suggested ones, most mature first.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> len(relatum.suggest_vocabulary(folksonomy, size=4))
        4
    """
    folksonomy = as_folksonomy(folksonomy)
    chosen, spellings = list(keep), _Spellings([*keep, *avoid])
    for row in _by_maturity(folksonomy, top):
        if len(chosen) >= size:
            break
        if not objection(folksonomy, row) and (tag := folksonomy.tags[row]) not in spellings:
            chosen.append(tag)
            spellings.add(tag)
    return chosen


def passed_over(
    folksonomy: Folksonomy, chosen: Collection[str], *, top: int = 3000
) -> Iterator[tuple[str, str]]:
    """The tags that would be among as many as are chosen, but for a reason among `REASONS`."""
    spellings, room = _Spellings(chosen), len(chosen)
    for row in _by_maturity(folksonomy, top) if chosen else ():
        tag = folksonomy.tags[row]
        if tag not in chosen and (reason := _reason(folksonomy, row)):
            yield tag, reason
        elif tag not in chosen and tag in spellings:
            yield tag, "spelling"
        elif (room := room - 1) < 0:
            return


def _by_maturity(folksonomy: Folksonomy, top: int) -> list[int]:
    return np.lexsort((-folksonomy.users[:top], -folksonomy.maturity[:top])).tolist()


class _Spellings:
    """A set of words that also holds their other spellings, which start with the same letters."""

    def __init__(self, words: Collection[str]) -> None:
        self._by_start: dict[str, set[str]] = {}
        for word in words:
            self.add(word)

    def add(self, word: str) -> None:
        key = spelling_key(word)
        self._by_start.setdefault(key[:2], set()).add(key)

    def __contains__(self, word: str) -> bool:
        key = spelling_key(word)
        others = self._by_start.get(key[:2], set())
        return key in others or any(_is_misspelling(key, other) for other in others)


def spelling_key(tag: str) -> str:
    """Equal for tags that differ in case, accents, spacing, `&` for `and`, or a plural ending."""
    text = unicodedata.normalize("NFKD", _CONNECTIVE.sub("n", tag.casefold()))
    return _ENDING.sub("", "".join(filter(str.isalnum, text)))


def _is_misspelling(a: str, b: str) -> bool:
    """Long words that differ in a letter or two, as `electronic` and `electronica` do."""
    if min(len(a), len(b)) < 6 or abs(len(a) - len(b)) > 2:
        return False
    return SequenceMatcher(None, a, b).ratio() >= 0.88
