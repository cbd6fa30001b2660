"""Suggesting a vocabulary that strangers can rate."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
import regex

from relatum.folksonomy.folksonomy import Folksonomy

MIN_USERS = 3
MAX_SHARE_OF_ONE_USER = 0.6

# English words that describe the tagger or their opinion, not the resource.
_PERSONAL = re.compile(
    r"\b(i|me|my|mine|you|your|own|owned|fav|favs|faves?|favou?rit\w*|best|top|good|great|cool"
    r"|awesome|amazing|nice|perfect|brilliant|excellent|interesting|loved|seen|heard|watched"
    r"|wishlist|watchlist|queue|later|stuff|want|check|to ?(read|do|buy|see|watch|listen|try)"
    r"|fuck\w*|shit\w*|crap)\b"
)
_FILLER = re.compile(
    r"imported|unfiled|untagged|no ?tags?|misc|miscellaneous|other|others|general|various|unknown"
    r"|test|temp|tmp|null|none|the|and|for|with|from|this|that|all|new|bookmarks?( bar| toolbar)?"
)
_WORDLIKE = regex.compile(r"\p{L}[\p{L}\p{M}]*(['\u2019&\- ]{1,3}\p{L}[\p{L}\p{M}]*){0,2}")
_CONNECTIVE = re.compile(r"\b(and|n)\b|&")
_ENDING = re.compile(r"(?<=\w{3})(ies|ie|es|s|y|e)$")


def objection(folksonomy: Folksonomy, row: int) -> str | None:
    """Why a tag, taken alone, is a poor word to rate: `junk`, `personal`, or None if it is fine."""
    tag = folksonomy.tags[row].lower()
    words = re.sub(r"[\W_]+", " ", tag)
    too_short = len(tag) < 3 and tag.isascii()
    if too_short or not _WORDLIKE.fullmatch(tag) or _FILLER.fullmatch(words):
        return "junk"
    by_user = folksonomy.by_user
    busiest = by_user.data[by_user.indptr[row] : by_user.indptr[row + 1]].max()
    if (
        _PERSONAL.search(words)
        or folksonomy.users[row] < min(MIN_USERS, folksonomy.report.filtered.users)
        or busiest > MAX_SHARE_OF_ONE_USER * folksonomy.uses[row]
    ):
        return "personal"
    return None


def suggest_vocabulary(
    folksonomy: Folksonomy, *, size: int = 122, top: int = 3000, keep: Sequence[str] = ()
) -> list[str]:
    """Fill `keep` up to `size` words with the most mature tags among the `top`.

    Junk and personal tags are passed over, and only the most mature spelling of a word is taken.
    The result is shorter if too few tags qualify.
    """
    chosen, keys = list(keep), {spelling_key(word) for word in keep}
    for row in np.lexsort((-folksonomy.users[:top], -folksonomy.maturity[:top])).tolist():
        if len(chosen) >= size:
            break
        key = spelling_key(folksonomy.tags[row])
        if objection(folksonomy, row) or key in keys:
            continue
        if not any(_is_misspelling(key, other) for other in keys):
            chosen.append(folksonomy.tags[row])
            keys.add(key)
    return chosen


def spelling_key(tag: str) -> str:
    """Equal for tags that differ in case, accents, spacing, `&` for `and`, or a plural ending."""
    text = unicodedata.normalize("NFKD", _CONNECTIVE.sub("n", tag.casefold()))
    return _ENDING.sub("", "".join(filter(str.isalnum, text)))


def _is_misspelling(a: str, b: str) -> bool:
    """Long words that start alike and differ in a letter or two, as `electronic`, `electronica`."""
    if min(len(a), len(b)) < 6 or abs(len(a) - len(b)) > 2 or a[:2] != b[:2]:
        return False
    return SequenceMatcher(None, a, b).ratio() >= 0.88
