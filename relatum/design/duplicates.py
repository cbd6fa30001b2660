"""Tags that are probably other spellings of a more used tag."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from relatum.design.vocabulary import spelling_key
from relatum.files.input_file import TableLike
from relatum.files.write import write_table
from relatum.measures.folksonomy import ContextCosine
from relatum.measures.predictors import MOST_TAGS
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.given import as_folksonomy

MIN_COSINE = 0.6
_SHORTEST_MISSPELT, _LONGEST_MISSPELT = 7, 40
_LARGEST_GROUP = 30
_TIMES_RARER = 5
# A separator between two digits is kept, so that 1.0 stays apart from 10.
_SEPARATOR = re.compile(r"(?<!\d)[\s\-_./'\u2019]|[\s\-_./'\u2019](?!\d)")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
REASONS = {
    "punctuation": "spacing or signs",
    "ending": "the ending",
    "letter": "one letter",
}


@dataclass(frozen=True)
class Duplicate:
    tag: str
    merge_into: str
    uses: int
    uses_of_other: int
    differs_in: str
    """A key of `REASONS`."""

    @property
    def reason(self) -> str:
        return REASONS[self.differs_in]


def likely_duplicates(folksonomy: Folksonomy | TableLike) -> list[Duplicate]:
    """Find tags that could be merged into a more used one, among the 10,000 most used.

    Tags that differ in more than spacing, punctuation or accents must also be posted with the same
    other tags, which keeps `blue` apart from `blues`.

    Args:
        folksonomy: Where the tags come from. A data frame or a list of tuples will do.

    Returns:
        Each such tag with the one that it could join, most used first.

    Examples:
        >>> relatum.likely_duplicates(relatum.read_folksonomy("tags.csv"))
        []
    """
    folksonomy = as_folksonomy(folksonomy)
    tags, uses = folksonomy.tags[:MOST_TAGS], folksonomy.uses
    candidates = sorted(_candidates(tags).items())
    a, b = np.array([pair for pair, _ in candidates], dtype=np.int64).reshape(-1, 2).T
    alike = ContextCosine(folksonomy).score([(tags[x], tags[y]) for x, y in zip(a, b, strict=True)])
    joins: dict[int, tuple[int, str]] = {}
    for ((main, other), reason), cosine in zip(candidates, alike, strict=True):
        is_sure = reason == "punctuation" or cosine >= MIN_COSINE
        is_rare_enough = reason != "letter" or uses[other] * _TIMES_RARER <= uses[main]
        if is_sure and is_rare_enough and main not in joins:
            joins.setdefault(other, (main, reason))
    return [
        Duplicate(tags[other], tags[main], int(uses[other]), int(uses[main]), reason)
        for other, (main, reason) in sorted(joins.items())
    ]


def duplicates_table(duplicates: list[Duplicate], file_format: str) -> bytes:
    """The `duplicates` in a `file_format` that `read_merges` reads back."""
    header = ("tag", "merge_into", "uses", "uses_of_other", "differs_in")
    rows = ([getattr(one, name) for name in header] for one in duplicates)
    return write_table(header, rows, file_format=file_format)


def _candidates(tags: list[str]) -> dict[tuple[int, int], str]:
    """The rows of two tags that are spelled alike, the more used first, and how they differ."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, tag in enumerate(tags):
        for key in set(_keys(tag)):
            groups[key].append(row)
    found: dict[tuple[int, int], str] = {}
    for reason in REASONS:
        for (kind, _), rows in groups.items():
            for pair in combinations(rows[:_LARGEST_GROUP], 2) if kind == reason else ():
                found.setdefault(pair, reason)
    return found


def _keys(tag: str) -> Iterator[tuple[str, str]]:
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", tag.casefold()))
    if len(bare := _SEPARATOR.sub("", plain)) < 2:
        return
    yield "punctuation", bare
    if not bare.replace(
        "&", ""
    ).isalpha():  # One sign is all that parts C from C#, or 80s from 90s.
        return
    yield "ending", spelling_key(tag)
    if _SHORTEST_MISSPELT <= len(bare) <= _LONGEST_MISSPELT:
        # Two words that differ in one letter are equal once a letter is taken out of one or both.
        yield from (("letter", bare[:at] + bare[at + 1 :]) for at in range(1, len(bare) + 1))
