"""The pairs in a survey's questions, such as `How related are these words? [cat - dog]`.

The wording is what neighbouring titles share at their start and end, and the pair is the rest.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from relatum.files.joined import (
    CLEAR_JOINERS,
    OTHER_JOINERS,
    QUOTES,
    SPACE,
    find_joiner,
    split_pair,
    without_markup,
)
from relatum.words import WordPair, item_fault, normalise

_NUMBERING = re.compile(r"(?i)(pair |item |question |[a-z]{0,2})[0-9][a-z0-9._]*[.):]?\s+(-\s)?")
_TOKEN = re.compile(r"\w+(?:['\u2019]\w+)*|\s+|.", re.S)
_WORD_JOINER = re.compile(r"\s(?:to|with|und|et|y|e|en|och|og|i|\u0438|\u0648)\s|\u548c")
_ATTENTION = re.compile(r"(?i)attention\s+check|\b(select|choose|pick|click|answer)\s+\W?[0-9]")
_LONGEST = 5000
_TITLES_COMPARED = 300


class Wording(NamedTuple):
    before: str
    after: str

    def inside(self, title: str) -> str | None:
        is_framed = title.startswith(self.before) and title.endswith(self.after)
        return title[len(self.before) : len(title) - len(self.after)] if is_framed else None


def find_pairs(titles: Mapping[int, str]) -> dict[int, WordPair]:
    """For each column whose title names a pair, that pair."""
    left = {
        at: title[found.end() :] if (found := _NUMBERING.match(title)) else title
        for at, text in titles.items()
        if len(text) < _LONGEST and not _ATTENTION.search(text[-60:])
        if (title := without_markup(text))
    }
    bare, pairs = _bare_pairs(left), dict[int, WordPair]()
    worded = {one: _worded_pairs(left, one) for one in _wordings(list(left.values()))}
    # The wording of most columns comes first, and of two that fit the same, the longer.
    for one in sorted(worded, key=lambda one: (-len(worded[one]), -len("".join(one)))):
        is_one_word = "".join(one).strip().isalpha()  # As `ice` in `ice cream` and `ice hockey`.
        least = max(3, 0.8 * len(bare)) if is_one_word else max(2, 0 if pairs else len(bare) / 2)
        if len(worded[one]) >= least and not pairs.keys() & worded[one].keys():
            pairs |= _by_each_question(one, worded)
    return dict(sorted((pairs or bare or _spaced_pairs(left, list(worded))).items()))


def _by_each_question(
    shared: Wording, worded: Mapping[Wording, dict[int, WordPair]]
) -> dict[int, WordPair]:
    """`How similar are` and `How related are` share only their start, but are both wording."""
    pairs: dict[int, WordPair] = {}
    for one in sorted(worded, key=lambda one: (-len(worded[one]), -len("".join(one)))):
        more = one.before.removeprefix(shared.before).split()
        is_longer = one.before.startswith(shared.before) and len(more) > 1
        if is_longer and len(worded[one]) > 1 and not pairs.keys() & worded[one].keys():
            pairs |= worded[one]
    return pairs if pairs.keys() == worded[shared].keys() else worded[shared]


def _wordings(titles: Sequence[str]) -> list[Wording]:
    found: dict[Wording, None] = {}
    for neighbours in pairwise(titles[:_TITLES_COMPARED]):
        tokens = [_TOKEN.findall(title) for title in neighbours]
        starts, ends = (commonprefix([one[::step] for one in tokens]) for step in (1, -1))
        for before in _shortened(starts):
            found |= {Wording("".join(before), "".join(x[::-1])): None for x in _shortened(ends)}
    return [one for one in found if "".join(one).strip()]


def _shortened(shared: Sequence[str]) -> Iterator[Sequence[str]]:
    """Two pairs may share a word too, so the wording may end at one of the last marks."""
    yield shared
    marks = [
        at for at, token in enumerate(shared, 1) if not (token[0].isalnum() or token.isspace())
    ]
    yield from (shared[:at] for at in (0, *marks)[-3:])


def _worded_pairs(
    titles: Mapping[int, str], wording: Wording, joiners: Sequence[re.Pattern[str]] = ()
) -> dict[int, WordPair]:
    texts = {at: text for at, title in titles.items() if (text := wording.inside(title))}
    joiners = joiners or (*CLEAR_JOINERS, OTHER_JOINERS[0], _WORD_JOINER, *OTHER_JOINERS[1:])
    return _split(texts, find_joiner(list(texts.values())[:50], joiners, share=0.5))


def _spaced_pairs(titles: Mapping[int, str], wordings: list[Wording]) -> dict[int, WordPair]:
    """Any answer of two words splits at its space, so that is tried last, and for a grid only."""
    grids = (_worded_pairs(titles, one, [SPACE]) for one in wordings if one.after == "]")
    return pairs if len(pairs := max(grids, key=len, default={})) > 2 else {}


def _bare_pairs(titles: Mapping[int, str]) -> dict[int, WordPair]:
    # Names such as `start_time` are split too, so a mark without spaces takes more of one kind.
    for joiners, least in (((*CLEAR_JOINERS, OTHER_JOINERS[0]), 2), (OTHER_JOINERS, 3)):
        pairs = max((_split(titles, joiner) for joiner in joiners), key=len)
        if len(pairs) >= max(least, 0.4 * len(titles) * (least > 2)):
            is_lower = 2 * sum(pair.word1.islower() for pair in pairs.values()) > len(pairs)
            # Among words in lower case, `Language skills - Reading` asks for something else.
            return {
                at: pair
                for at, pair in pairs.items()
                if not (is_lower and " " in pair.word1 and pair.word1 == pair.word1.capitalize())
            }
    return {}


def _split(texts: Mapping[int, str], joiner: re.Pattern[str] | None) -> dict[int, WordPair]:
    split = {at: split_pair(text, joiner) for at, text in texts.items() if joiner}
    pairs = {
        at: WordPair(*(normalise(word.strip(QUOTES), lowercase=False) for word in words))
        for at, words in split.items()
        if words and not any(map(str.isdigit, words))
    }
    return {at: pair for at, pair in pairs.items() if not any(map(item_fault, pair))}
