"""The questions that raters can be asked, and the form of examples, practice and gold.

Texts are in English here. Each is marked with `_`, and the site translates it as a whole.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Entry = dict[str, Any]
"""Pairs as `word1`, `word2` and so on. Where there are several, the closest comes first."""


def gettext_noop(message: str) -> str:
    """Mark a text for the translation files."""
    return message


_ = gettext_noop


@dataclass(frozen=True)
class Material:
    """What a new campaign shows to its raters, until the researcher changes it."""

    title: str
    task: str
    """`{low}` and `{high}` stand for the ends of the scale, and `{top_label}` for a label."""
    examples: list[Entry]
    practice: list[Entry]


@dataclass(frozen=True)
class Question:
    """Scores run from 0 to 1 here, and are stretched over the campaign's scale."""

    name: str
    items: str
    """What it is asked of: `words` or `sentences`."""
    top_label: str
    meaning: str
    examples: tuple[tuple[str, str, float], ...]
    practice: tuple[tuple[str, str, float, float, str], ...]
    """Two items that mean the same, two that go together, and two that are far apart."""
    opposites_count: bool

    @property
    def key(self) -> tuple[str, str]:
        """For a kind's table of texts, which has one for each question."""
        return self.name, self.items


# Translators: each pair needs two different everyday words, as close as these two are.
_SOFA, _BEGIN = (_("sofa"), _("couch")), (_("begin"), _("start"))
_PENCIL, _BEE = (_("pencil"), _("paper")), (_("bee"), _("honey"))
_PILLOW, _SPOON = (_("pillow"), _("volcano")), (_("spoon"), _("glacier"))

QUESTIONS = {
    "relatedness": Question(
        "relatedness",
        "words",
        _("very strongly related"),
        _("Any connection counts, and opposites are related too."),
        ((*_SOFA, 1), (*_PENCIL, 0.7), (*_PILLOW, 0)),
        (
            (*_BEGIN, 0.8, 1, _("They mean the same.")),
            (*_BEE, 0.6, 1, _("They are different things, but closely connected.")),
            (*_SPOON, 0, 0.2, _("They have nothing to do with each other.")),
        ),
        opposites_count=True,
    ),
    "similarity": Question(
        "similarity",
        "words",
        _("the same"),
        _(
            "Similar words name nearly the same thing. Words that only go together, and opposites, "
            "are not similar."
        ),
        ((*_SOFA, 1), (*_PENCIL, 0.2), (*_PILLOW, 0)),
        (
            (*_BEGIN, 0.8, 1, _("They mean the same.")),
            (*_BEE, 0, 0.3, _("They go together, but an insect is not like a food.")),
            (*_SPOON, 0, 0.2, _("They have nothing in common.")),
        ),
        opposites_count=False,
    ),
}

_SHOP = _("The shop is closed today."), _("The store is not open today.")
_RAIN = _("It rained all morning."), _("She took her umbrella.")
_CAT = _("The cat is asleep."), _("Prices rose last year.")
_TRAIN = _("The train was late."), _("The train did not arrive on time.")
_BAKER = _("The baker gets up early."), _("Fresh bread smells good.")
_GUITAR = _("He plays the guitar."), _("The lake is very deep.")

SENTENCE_QUESTIONS = {
    "relatedness": Question(
        "relatedness",
        "sentences",
        _("very strongly related"),
        _(
            "Sentences are related if they are about the same topic or situation, even if they "
            "contradict each other. Sharing a word is not enough."
        ),
        ((*_SHOP, 1), (*_RAIN, 0.7), (*_CAT, 0)),
        (
            (*_TRAIN, 0.8, 1, _("They say the same in different words.")),
            (*_BAKER, 0.5, 0.9, _("They say different things, but their topics are connected.")),
            (*_GUITAR, 0, 0.2, _("They have nothing to do with each other.")),
        ),
        opposites_count=True,
    ),
    "similarity": Question(
        "similarity",
        "sentences",
        _("the same"),
        _(
            "Similar sentences say nearly the same thing. Sentences that only share a topic, or "
            "that contradict each other, are not similar."
        ),
        ((*_SHOP, 1), (*_RAIN, 0.2), (*_CAT, 0)),
        (
            (*_TRAIN, 0.8, 1, _("They say the same in different words.")),
            (*_BAKER, 0, 0.3, _("Their topics are connected, but they say different things.")),
            (*_GUITAR, 0, 0.2, _("They have nothing in common.")),
        ),
        opposites_count=False,
    ),
}


def question_about(items: str, name: str) -> Question:
    return {"words": QUESTIONS, "sentences": SENTENCE_QUESTIONS}[items][name]


def word_names(pairs: int) -> list[str]:
    """The keys of the words of so many pairs."""
    return [f"word{number}" for number in range(1, 2 * pairs + 1)]


def as_entry(words: Sequence[str], **more: object) -> Entry:
    return {f"word{number}": word for number, word in enumerate(words, 1)} | more


def words_of(entry: Mapping[str, Any]) -> list[str]:
    return [entry[key] for key in word_names(len(entry)) if key in entry]


def in_pairs(words: Sequence[str]) -> list[Sequence[str]]:
    return [words[at : at + 2] for at in range(0, len(words), 2)]
