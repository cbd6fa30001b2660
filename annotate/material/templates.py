"""The texts, consent form and comprehension check that a campaign starts with."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from annotate.material.wording import COMMON
from relatum.judgments.kinds import KINDS, Kind
from relatum.judgments.material import QUESTIONS, Entry, words_of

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


_ANY_SCALE = range(2)
_COMMON_IN_VERSION_1 = {
    "withdraw_help": "This deletes your ratings, answers and comment for good. A record that you "
    "took part is kept, for payment. Averages that were already computed remain.",
}


def default_texts(question: str, kind: Kind, *, version: int = VERSION) -> dict[str, str]:
    asked, common = QUESTIONS[question], COMMON
    if version == 1:
        asked, common = replace(asked, top_label="the same"), COMMON | _COMMON_IN_VERSION_1
    material = kind.material(asked, _ANY_SCALE)
    common = common | kind.own_texts(asked)
    return common | {
        "title": material.title,
        "instructions": f"{material.task}\n\n{asked.meaning} Go with your first impression.",
        "label_low": "not at all",
        "label_high": asked.top_label,
    }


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
            "answer": 0 if asked.opposites_count else 1,
        },
    ]


def has_template_text(texts: Iterable[str]) -> bool:
    """Whether one of `texts` is a template's sentence, paragraph, or words with spaces between."""
    return not _template_texts().isdisjoint(map(str.strip, texts))


def _template_texts() -> frozenset[str]:
    found = set(CONSENT.split("\n\n"))
    for question, kind in product(QUESTIONS, KINDS.values()):
        for check in default_comprehension(question):
            found |= {check["question"], *check["options"]}
        material = kind.material(QUESTIONS[question], _ANY_SCALE)
        for entry in (*material.examples, *material.practice):
            found |= {" ".join(words_of(entry)), entry.get("feedback", "")}
    return frozenset(found - {"", "No"})  # "No" is a word of other languages too.
