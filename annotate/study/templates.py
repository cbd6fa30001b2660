"""Ready-made material for asking about relatedness or similarity, by rating or by comparing."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from annotate.study.shapes import words_of
from annotate.study.wording import COMMON

Entry = dict[str, Any]
VERSION = 2
"""A campaign keeps the version that it was made with. In 1, every scale ends at “the same”,
and the text on withdrawing differs."""

CONTACT_BLANK = "[your name, institution and email address]"
CONSENT = (
    "This study collects judgments about the meanings of words, for research. It is run by "
    f"{CONTACT_BLANK}.\n\n"
    "We store your answers, how long they took, and your participant ID. The ID is used only for "
    "payment. Your answers may be published under a random pseudonym.\n\n"
    "Taking part is voluntary. You can stop at any time, and withdraw from this page, which "
    "deletes your answers."
)


@dataclass(frozen=True)
class Question:
    """Scores run from 0 to 1 here, and are stretched over the campaign's scale."""

    adjective: str
    top_label: str
    meaning: str
    examples: tuple[tuple[str, str, float], ...]
    practice: tuple[tuple[str, str, float, float, str], ...]
    connected_counts: bool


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
        connected_counts=True,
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
        connected_counts=False,
    ),
}


_COMMON_IN_VERSION_1 = {
    "withdraw_help": "This deletes your ratings, answers and comment for good. A record that you "
    "took part is kept, for payment. Averages that were already computed remain.",
}


def default_texts(question: str, *, comparative: bool, version: int = VERSION) -> dict[str, str]:
    asked = QUESTIONS[question]
    top = asked.top_label if version > 1 else "the same"
    if comparative:
        title = f"Which two words are more {asked.adjective}?"
        task = (
            "You will see two pairs of words at a time. Choose the pair whose meanings are more "
            f"{asked.adjective}."
        )
    else:
        title = f"How {asked.adjective} are these words?"
        task = (
            f"You will see two words at a time. Rate how {asked.adjective} their meanings are, "
            f"from {{low}} (not at all) to {{high}} ({top})."
        )
    return (
        COMMON
        | (_COMMON_IN_VERSION_1 if version == 1 else {})
        | {
            "title": title,
            "instructions": f"{task}\n\n{asked.meaning} Go with your first impression.",
            "label_low": "not at all",
            "label_high": top,
        }
    )


def default_examples(question: str, scale: range, *, comparative: bool) -> list[Entry]:
    examples = QUESTIONS[question].examples
    if comparative:
        return [_words(*examples[0][:2], *examples[1][:2])]
    return [_words(a, b) | {"rating": _point(score, scale)} for a, b, score in examples]


def default_practice(question: str, scale: range, *, comparative: bool) -> list[Entry]:
    same, connected, distant = practice = QUESTIONS[question].practice
    if comparative:
        return [
            _words(*same[:2], *distant[:2]) | {"feedback": "“Begin” and “start” mean the same."},
            _words("quick", "fast", *connected[:2])
            | {"feedback": "Bees and honey go together, but “quick” and “fast” mean the same."},
        ]
    return [
        _words(a, b) | {"low": _point(low, scale), "high": _point(high, scale), "feedback": why}
        for a, b, low, high, why in practice
    ]


def default_comprehension(question: str) -> list[Entry]:
    asked = QUESTIONS[question]
    return [
        {
            "question": "What should you judge?",
            "options": [
                "How alike the words are spelled",
                f"How {asked.adjective} the words' meanings are",
                "How much I like the words",
            ],
            "answer": 1,
        },
        {
            "question": f"Do opposites count as {asked.adjective} in this study?",
            "options": ["Yes", "No"],
            "answer": 0 if asked.connected_counts else 1,
        },
    ]


def has_template_text(texts: Iterable[str]) -> bool:
    """Whether one of `texts` is a template's sentence, paragraph, or words with spaces between."""
    return not _template_texts().isdisjoint(map(str.strip, texts))


@cache
def _template_texts() -> frozenset[str]:
    found = set(CONSENT.split("\n\n"))
    for question, comparative in product(QUESTIONS, (False, True)):
        for check in default_comprehension(question):
            found |= {check["question"], *check["options"]}
        for make in (default_examples, default_practice):
            for entry in make(question, range(2), comparative=comparative):
                found |= {" ".join(words_of(entry)), entry.get("feedback", "")}
    return frozenset(found - {"", "No"})  # "No" is a word of other languages too.


def _words(*words: str) -> Entry:
    return {f"word{number}": word for number, word in enumerate(words, 1)}


def _point(score: float, scale: range) -> int:
    return scale[round(score * (len(scale) - 1))]
