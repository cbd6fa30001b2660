"""The pairs in a survey's questions, such as `How related are these words? [cat - dog]`."""

import re
from collections import Counter
from collections.abc import Mapping
from os.path import commonprefix

from relatum.files.joined import (
    CLEAR_JOINERS,
    OTHER_JOINERS,
    SPACE,
    find_joiner,
    split_pair,
    without_markup,
)
from relatum.words import WordPair, normalise, word_fault

_NUMBERING = re.compile(r"(?i)(q|pair|item|question)?\s?[0-9]+[a-z]?([._][0-9]+)?[.):]?\s+(-\s)?")
_IN_BRACKETS = re.compile(r"(.*)\[([^\[\]]+)\]", re.S)
_IN_QUOTES = re.compile(
    r"""(?<!\w)["'\u2018\u201c\u201e\xab](.+?)["'\u2019\u201c\u201d\xbb](?!\w)"""
)
_AFTER_QUESTION = re.compile(
    r"(.*(?:[?:\uff1f\uff1a](?<! :)|\.(?= - )|\n))\s*(?:[-\u2013\u2014]\s)?(.*\w.*)", re.S
)
_SCALE_HINT = re.compile(r"\s*\([^()]*[0-9][^()]*\)\s*$")
_JOINED_HERE = re.compile("\0")
_LONGEST = 2000


def find_pairs(titles: Mapping[int, str]) -> dict[int, tuple[str, WordPair]]:
    """For each column whose title names a pair: the question around it, and the pair."""
    parts = {at: _split_title(title) for at, title in titles.items() if len(title) < _LONGEST}
    found: dict[int, tuple[str, WordPair]] = {}
    for question in dict.fromkeys(question for question, _ in parts.values()):
        texts = {at: text for at, (asked, text) in parts.items() if asked == question}
        pairs = _pairs_of(texts, is_bare=not question)
        found |= {at: (question, pair) for at, pair in pairs.items()}
    return dict(sorted(found.items()))


def _split_title(title: str) -> tuple[str, str]:
    """The question, which the columns of a grid share, and what is particular to this one."""
    title = _SCALE_HINT.sub("", without_markup(title))
    title = title[numbering.end() :] if (numbering := _NUMBERING.match(title)) else title
    if found := _IN_BRACKETS.fullmatch(title):
        question, text = found[1] or "[]", found[2]
    elif len(words := _IN_QUOTES.findall(title)) == 2:
        question, text = _IN_QUOTES.sub("", title) or '""', "\0".join(words)
    elif found := _AFTER_QUESTION.fullmatch(title):
        question, text = found.groups()
    elif title.count(" - ") == 2:  # Qualtrics puts a dash after the question.
        question, _, text = title.partition(" - ")
    else:
        question, text = "", title
    return re.sub(r"[0-9\s]+", " ", question), text.strip()


def _pairs_of(texts: dict[int, str], *, is_bare: bool) -> dict[int, WordPair]:
    given = list(texts.values())
    joiner = find_joiner(given, (_JOINED_HERE, *CLEAR_JOINERS), share=0.01 if is_bare else 0.5)
    if is_bare and (not joiner or sum(map(bool, map(joiner.search, given))) < 2):
        # Names such as `start_time` are split too, so it takes several of one kind.
        share = max(0.4, 3 / len(given))
        joiner = find_joiner(given, OTHER_JOINERS[:1], share=2 / len(given))
        joiner = joiner or find_joiner(given, OTHER_JOINERS, share=share)
    elif not joiner and len(given) > 1:
        joiner = find_joiner(given, (*OTHER_JOINERS, SPACE))
    split = {
        at: words for at, text in texts.items() if joiner and (words := split_pair(text, joiner))
    }
    pairs = {
        at: WordPair(*(normalise(word, lowercase=False) for word in words))
        for at, words in _without_wording(split).items()
    }
    return {at: pair for at, pair in pairs.items() if not any(map(word_fault, pair))}


def _without_wording(split: dict[int, tuple[str, str]]) -> dict[int, tuple[str, str]]:
    """From `How related are cat` and `dog?`, drop what most columns share."""
    starts = Counter(
        tuple(first.split()[:2]) for first, _ in split.values() if first.count(" ") > 1
    )
    for start, count in starts.most_common(1):
        if count > 1 and 2 * count > len(split):
            split = {at: one for at, one in split.items() if tuple(one[0].split()[:2]) == start}
            firsts = [first.split() for first, _ in split.values()]
            seconds = [second.rstrip("?.").split()[::-1] for _, second in split.values()]
            before, after = (len(commonprefix([x[:-1] for x in xs])) for xs in (firsts, seconds))
            return {
                at: (" ".join(first[before:]), " ".join(second[after:][::-1]))
                for at, first, second in zip(split, firsts, seconds, strict=True)
            }
    return split
