"""The questions that raters can be asked, and the form of examples, practice and gold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Entry = dict[str, Any]
"""Pairs as `word1`, `word2` and so on. Where there are several, the closest comes first."""


@dataclass(frozen=True)
class Material:
    """What a new campaign shows to its raters, until the researcher changes it."""

    title: str
    task: str
    """`{low}` and `{high}` stand for the ends of the scale."""
    examples: list[Entry]
    practice: list[Entry]


@dataclass(frozen=True)
class Question:
    """Scores run from 0 to 1 here, and are stretched over the campaign's scale."""

    adjective: str
    top_label: str
    meaning: str
    examples: tuple[tuple[str, str, float], ...]
    practice: tuple[tuple[str, str, float, float, str], ...]
    opposites_count: bool


QUESTIONS = {
    "relatedness": Question(
        "related",
        "very strongly related",
        "Any connection counts, and opposites are related too.",
        (("sofa", "couch", 1), ("pencil", "paper", 0.7), ("pillow", "volcano", 0)),
        (
            ("begin", "start", 0.8, 1, "They mean the same."),
            ("bee", "honey", 0.6, 1, "They are different things, but closely connected."),
            ("spoon", "glacier", 0, 0.2, "They have nothing to do with each other."),
        ),
        opposites_count=True,
    ),
    "similarity": Question(
        "similar",
        "the same",
        "Similar words name nearly the same thing. Words that only go together, and opposites, "
        "are not similar.",
        (("sofa", "couch", 1), ("pencil", "paper", 0.2), ("pillow", "volcano", 0)),
        (
            ("begin", "start", 0.8, 1, "They mean the same."),
            ("bee", "honey", 0, 0.3, "They go together, but an insect is not like a food."),
            ("spoon", "glacier", 0, 0.2, "They have nothing in common."),
        ),
        opposites_count=False,
    ),
}


def word_names(pairs: int) -> list[str]:
    """The keys of the words of so many pairs."""
    return [f"word{number}" for number in range(1, 2 * pairs + 1)]


def as_entry(words: Sequence[str], **more: object) -> Entry:
    return {f"word{number}": word for number, word in enumerate(words, 1)} | more


def words_of(entry: Mapping[str, Any]) -> list[str]:
    return [entry[key] for key in word_names(len(entry)) if key in entry]


def in_pairs(words: Sequence[str]) -> list[Sequence[str]]:
    return [words[at : at + 2] for at in range(0, len(words), 2)]
